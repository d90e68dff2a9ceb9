//! The blocks of a file that is read whole, as runs of indices into the reader's own palette.

use std::{collections::BTreeMap, num::NonZeroU16};

use glam::{I64Vec3, IVec3, UVec3};
use rustc_hash::FxHashMap;

use crate::{BlockId, ColumnPos, Result, Section, SectionPos, SourceError};

const MAX_SIDE: i64 = 1 << 20;
/// Light is computed over a whole height at once.
const MAX_HEIGHT: i64 = 1 << 16;
const MAX_BLOCKS: u64 = 100_000_000;
const MAX_SECTIONS: usize = 1 << 18;

/// Air has no index, and takes no memory.
pub(super) type Index = NonZeroU16;

/// Consecutive cells of a section, with X fastest, then Z, then Y. A later run covers an earlier one.
#[derive(Clone, Copy)]
struct Run {
    start: u16,
    end: u16,
    index: Index,
}

/// A box with its low corner at the origin, while it is being filled.
pub(super) struct Draft {
    sections: FxHashMap<SectionPos, Vec<Run>>,
    size: UVec3,
    blocks: u64,
    bounds: Option<[UVec3; 2]>,
}

impl Draft {
    /// Allocates nothing, whatever the size.
    pub fn new(size: I64Vec3) -> Result<Self, SourceError> {
        Self::check_size(size)?;
        Ok(Self { sections: FxHashMap::default(), size: size.as_uvec3(), blocks: 0, bounds: None })
    }

    pub fn check_size(size: I64Vec3) -> Result<(), SourceError> {
        if size.min_element() < 0 || size.max_element() > MAX_SIDE || size.y > MAX_HEIGHT {
            let I64Vec3 { x, y, z } = size;
            let problem =
                format!("its size is {x}×{y}×{z}, and may be 1,048,576 a side and 65,536 high");
            return Err(format!("{problem}; export a smaller part").into());
        }
        Ok(())
    }

    /// Refuses as many blocks as [`set`](Self::set) would.
    pub fn check_count(blocks: u64) -> Result<(), SourceError> {
        match blocks > MAX_BLOCKS {
            true => Err("it has over 100 million blocks; export a smaller part".into()),
            false => Ok(()),
        }
    }

    /// `block` must lie within the size.
    pub fn set(&mut self, block: UVec3, index: Index) -> Result<(), SourceError> {
        debug_assert!(block.cmplt(self.size).all());
        self.blocks += 1;
        Self::check_count(self.blocks)?;
        let [min, max] = self.bounds.unwrap_or([block; 2]);
        self.bounds = Some([min.min(block), max.max(block)]);

        let runs =
            self.sections.entry(SectionPos::containing(block.as_ivec3().into())).or_default();
        let cell = ((block.y & 15) << 8 | (block.z & 15) << 4 | block.x & 15) as u16;
        match runs.last_mut() {
            Some(run) if (run.end, run.index) == (cell, index) => run.end += 1,
            _ => runs.push(Run { start: cell, end: cell + 1, index }),
        }
        Self::check_sections(self.sections.len())
    }

    pub fn check_sections(sections: usize) -> Result<(), SourceError> {
        match sections > MAX_SECTIONS {
            true => Err("it fills over 262,144 sections of 16³; export a smaller part".into()),
            false => Ok(()),
        }
    }

    pub fn finish(self) -> Volume {
        let mut columns = BTreeMap::<ColumnPos, BTreeMap<_, _>>::new();
        for (position, runs) in self.sections {
            columns.entry(position.column()).or_default().insert(position.y, runs.into());
        }
        let bounds = self.bounds.map(|corners| corners.map(|corner| corner.as_ivec3()));
        Volume { columns, bounds, size: self.size }
    }
}

#[derive(Default)]
pub(super) struct Volume {
    /// The sections of each, by height.
    columns: BTreeMap<ColumnPos, BTreeMap<i32, Box<[Run]>>>,
    bounds: Option<[IVec3; 2]>,
    /// Of the box that was saved.
    #[cfg_attr(not(feature = "schematics"), expect(dead_code))]
    pub size: UVec3,
}

impl Volume {
    /// The lowest and the highest corner of its blocks.
    pub fn bounds(&self) -> Option<[[i32; 3]; 2]> {
        self.bounds.map(|corners| corners.map(Into::into))
    }

    pub fn columns(&self) -> impl Iterator<Item = ColumnPos> {
        self.columns.keys().copied()
    }

    /// The sections of `column` with their heights. `resolve` is asked once for each index in use.
    pub fn sections(
        &self,
        column: ColumnPos,
        resolve: impl Fn(Index) -> Result<BlockId>,
    ) -> Result<Vec<(i32, Section)>> {
        let mut known = FxHashMap::default();
        let mut sections = Vec::new();
        for (&y, runs) in self.columns.get(&column).into_iter().flatten() {
            let mut cells = [BlockId::AIR; 4096];
            for run in runs {
                let block =
                    known.get(&run.index).map_or_else(|| resolve(run.index), |&id| Ok(id))?;
                known.insert(run.index, block);
                cells[run.start.into()..run.end.into()].fill(block);
            }
            sections.push((y, Section::dense(&cells)));
        }
        Ok(sections)
    }

    /// Every block that was set. Of two in one place, the later counts.
    #[cfg(feature = "vox")]
    pub fn blocks(&self) -> impl Iterator<Item = (IVec3, Index)> {
        let sections = self.columns.iter().flat_map(|(column, sections)| {
            sections.iter().map(|(&y, runs)| (IVec3::from(column.section(y).min_block()), runs))
        });
        sections.flat_map(|(origin, runs)| {
            runs.iter().flat_map(move |run| {
                let cells = i32::from(run.start)..run.end.into();
                cells
                    .map(move |at| (origin + IVec3::new(at & 15, at >> 8, at >> 4 & 15), run.index))
            })
        })
    }
}
