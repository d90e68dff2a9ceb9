//! What lies along a line, cell by cell, in terrain that need not be loaded.

use std::collections::HashMap;

use glam::{DVec3, IVec3};
use voxlean::{BlockId, Blocks, Column, ColumnPos, World};

#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    /// Air, or a block that draws nothing.
    Empty,
    Opaque,
    /// Seen, but also seen past or through.
    Slight,
}

/// A ray's entry into a cell.
#[derive(Clone, Copy)]
pub struct Step {
    pub cell: IVec3,
    /// That of the face that it crosses.
    pub axis: usize,
    pub distance: f64,
}

/// It reads from the source and keeps its own columns, so the world's memory stays as it was.
pub struct BlockReader<'a> {
    world: &'a World,
    columns: HashMap<ColumnPos, Column>,
}

impl<'a> BlockReader<'a> {
    pub fn new(world: &'a World) -> Self {
        Self { world, columns: HashMap::new() }
    }

    pub fn block(&mut self, cell: IVec3) -> BlockId {
        self.column(ColumnPos::containing(cell.into())).block(cell.into())
    }

    pub fn cell(&mut self, cell: IVec3) -> Cell {
        let (block, blocks) = (self.block(cell), self.world.blocks());
        if block == BlockId::AIR || !blocks.is_visible(block) {
            Cell::Empty
        } else if blocks.opacity(block) == 15 {
            Cell::Opaque
        } else {
            Cell::Slight
        }
    }

    pub fn pillar(&mut self, x: i32, z: i32) -> Vec<i32> {
        let blocks = self.world.blocks();
        visible_heights(self.column(ColumnPos::containing([x, 0, z])), [x, z], blocks)
    }

    /// The lowest and highest visible block of a column.
    pub fn bounds(&mut self, position: ColumnPos) -> Option<[IVec3; 2]> {
        let blocks = self.world.blocks();
        Some(self.column(position).visible_bounds(position, blocks)?.map(IVec3::from))
    }

    /// One that cannot be read is empty. Its source has warned of it.
    fn column(&mut self, position: ColumnPos) -> &Column {
        let read = || self.world.read_source(position).ok().flatten().unwrap_or_default();
        self.columns.entry(position).or_insert_with(read)
    }
}

/// Of the visible blocks at one X and Z, rising.
pub fn visible_heights(column: &Column, [x, z]: [i32; 2], blocks: &Blocks) -> Vec<i32> {
    let heights = column.sections().flat_map(|(y, _)| y * 16..y * 16 + 16);
    heights.filter(|&y| blocks.is_visible(column.block([x, y, z]))).collect()
}

/// The cells that a ray enters within `reach`. `direction` is of unit length.
pub fn steps(origin: DVec3, direction: DVec3, reach: f64) -> impl Iterator<Item = Step> {
    let (mut cell, spacing) = (origin.floor().as_ivec3(), direction.recip().abs());
    let ahead = (cell.as_dvec3() + 0.5 + direction.signum() * 0.5 - origin).abs();
    let mut exits = DVec3::select(spacing.is_finite_mask(), ahead * spacing, DVec3::INFINITY);
    std::iter::from_fn(move || {
        let axis = exits.min_position();
        let distance = exits[axis];
        cell[axis] += direction[axis].signum() as i32;
        exits[axis] += spacing[axis];
        (distance <= reach).then_some(Step { cell, axis, distance })
    })
}
