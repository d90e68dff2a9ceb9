//! An unchanging view of the columns that one stack's meshes depend on.

use std::sync::Arc;

use glam::IVec3;

use super::{ChunkPos, Column, ColumnPos, Section, StackPos};
use crate::BlockId;

pub(crate) struct Area {
    pub(super) stack: StackPos,
    /// The stack's 2×2 columns and the ring around them, in rows along X.
    pub(super) columns: [Arc<Column>; 16],
}

impl Area {
    /// Its columns need be neither in a world's memory nor lit.
    pub fn gather<E>(
        stack: StackPos,
        mut column_at: impl FnMut(ColumnPos) -> Result<Arc<Column>, E>,
    ) -> Result<Self, E> {
        let mut columns = [const { None }; 16];
        for (column, position) in columns.iter_mut().zip(stack.columns(1)) {
            *column = Some(column_at(position)?);
        }
        Ok(Self { stack, columns: columns.map(|column| column.expect("there are 4×4")) })
    }

    /// In rows along X.
    pub(super) fn own_columns(&self) -> impl Iterator<Item = &Arc<Column>> {
        [5, 6, 9, 10].into_iter().map(|index| &self.columns[index])
    }

    /// The chunks of the stack that hold anything but air, from the bottom up.
    pub fn chunks(&self) -> Vec<ChunkPos> {
        let own = self.own_columns().flat_map(|column| column.sections());
        let mut heights: Vec<i32> =
            own.filter(|(_, section)| !section.is_all_air()).map(|(y, _)| y >> 1).collect();
        heights.sort_unstable();
        heights.dedup();
        heights.into_iter().map(|y| self.stack.chunk(y)).collect()
    }

    /// Whether there is no block above, below or in a cell, counted from the stack's corner.
    pub fn is_empty_at(&self, cell: IVec3) -> bool {
        let IVec3 { x, z, .. } = (cell >> 4) + 1;
        let is_clear = |section: &Section| {
            section.is_all_air()
                || (0..16).all(|y| section.block([cell.x as u8, y, cell.z as u8]) == BlockId::AIR)
        };
        self.columns[(z * 4 + x) as usize].sections().all(|(_, section)| is_clear(section))
    }

    /// Whether sky light reaches into `chunk` or the section over it.
    pub fn is_near_daylight(&self, chunk: ChunkPos) -> bool {
        let heights = chunk.0.y * 2..=chunk.0.y * 2 + 2;
        let sections = |y| self.own_columns().map(move |column| column.section_or_empty(y));
        heights.flat_map(sections).any(|own| own.shown_light().sky().as_uniform() != Some(0))
    }

    /// Looks up the block in a cell of `chunk`.
    pub fn blocks_of(&self, chunk: ChunkPos) -> impl Fn(IVec3) -> BlockId {
        let sections = self.sections_around(chunk);
        move |cell| {
            let IVec3 { x, y, z } = (cell >> 4) + 1;
            sections[(y * 16 + z * 4 + x) as usize].block(cell.as_u8vec3().into())
        }
    }

    /// The chunk's 2³ sections and the shell around them, at `y * 16 + z * 4 + x`.
    pub fn sections_around(&self, chunk: ChunkPos) -> [&Section; 64] {
        debug_assert_eq!(chunk.stack(), self.stack);
        let bottom = chunk.0.y * 2 - 1;
        let mut sections = [Section::empty(); 64];
        for (index, column) in self.columns.iter().enumerate() {
            for (y, section) in column.sections_from(bottom).take_while(|(y, _)| *y < bottom + 4) {
                sections[(y - bottom) as usize * 16 + index] = section;
            }
        }
        sections
    }
}
