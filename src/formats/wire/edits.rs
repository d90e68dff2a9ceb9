//! A batch of edits. Fields are in the order that they are sent.
//!
//! ```text
//! edits   | list of names that are new to the stream | list of steps |
//! step    | 1: is a fill | a fill or a run |
//! fill    | 3 × 32: lowest corner | 3 × 24: sides, less one | block |
//! run     | vector: its chunk, from the previous run's | list of sets |
//! set     | 3 × 5: cell in the chunk | block |
//! block   the number of its name, in as many bits as the stream's highest number has
//! ```

use std::collections::BTreeMap;

use glam::{I64Vec3, IVec3, UVec3};
use rustc_hash::FxHashSet;

use super::{
    coder::{Coder, malformed},
    names::{self, Received},
};
use crate::{
    BlockId, Blocks, ColumnPos, Edit, Error, Result, SectionPos, World,
    block::State,
    formats::column_record::{NameNumbers, Names},
    world::{points, sections_of_fill},
};

const CELL_BITS: u32 = 5;
/// Enough for the longest fill that an edit takes.
const SIDE_BITS: u32 = 24;

/// How much work one message may ask for.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// Each fill counts all that it spans, and sets count each one once.
    sections: u64,
    /// Each may have to be loaded or generated.
    columns: usize,
}

impl Limits {
    /// For a stream that is trusted.
    pub const NONE: Self = Self { sections: u64::MAX, columns: usize::MAX };
}

impl Default for Limits {
    fn default() -> Self {
        Self { sections: 32_768, columns: 2048 }
    }
}

#[derive(Default)]
pub(super) struct Edits {
    new_names: Vec<Vec<u8>>,
    steps: Vec<Step>,
}

enum Step {
    Fill { min: [u32; 3], sides: [u32; 3], block: u32 },
    Run { chunk_offset: [i32; 3], sets: Vec<([u32; 3], u32)> },
}

impl Default for Step {
    fn default() -> Self {
        Self::Run { chunk_offset: [0; 3], sets: Vec::new() }
    }
}

/// The layout.
impl Edits {
    /// `known_names` were sent in earlier messages.
    pub fn code(&mut self, coder: &mut impl Coder, known_names: usize) -> Result<()> {
        coder.list(&mut self.new_names, Coder::bytes)?;
        let highest = (known_names + self.new_names.len()).saturating_sub(1) as u32;
        let block_bits = u32::BITS - highest.leading_zeros();
        coder.list(&mut self.steps, |coder, step| {
            let mut is_fill = matches!(step, Step::Fill { .. });
            coder.flag(&mut is_fill)?;
            if is_fill && matches!(step, Step::Run { .. }) {
                *step = Step::Fill { min: [0; 3], sides: [0; 3], block: 0 };
            }
            match step {
                Step::Fill { min, sides, block } => {
                    min.iter_mut().try_for_each(|axis| coder.bits(axis, u32::BITS))?;
                    sides.iter_mut().try_for_each(|side| coder.bits(side, SIDE_BITS))?;
                    coder.bits(block, block_bits)
                }
                Step::Run { chunk_offset, sets } => {
                    coder.vector(chunk_offset)?;
                    coder.list(sets, |coder, (cell, block)| {
                        cell.iter_mut().try_for_each(|axis| coder.bits(axis, CELL_BITS))?;
                        coder.bits(block, block_bits)
                    })
                }
            }
        })
    }
}

/// Sending.
impl Edits {
    /// Adds the new states to `numbering`, unless it fails.
    pub fn of(edit: &Edit, blocks: &Blocks, numbering: &mut NameNumbers) -> Result<Self> {
        let boxes: Vec<_> = edit.boxes().collect();
        columns_within(Limits::default(), boxes.iter().map(|&(corners, _)| corners))?;
        let new_names =
            numbering.learn(boxes.iter().map(|&(_, block)| block), std::iter::empty(), blocks)?;
        let numbering = &numbering.blocks;

        let (mut steps, mut previous_chunk) = (Vec::new(), IVec3::ZERO);
        let is_set = |([min, max], _): &([IVec3; 2], BlockId)| min == max;
        // Between two fills, only the order of sets of one cell matters, and grouping keeps that.
        for group in boxes.chunk_by(|a, b| is_set(a) && is_set(b)) {
            if let [fill @ ([min, max], block)] = group
                && !is_set(fill)
            {
                let [min, sides] = [*min, max - min].map(|vector| vector.as_uvec3().into());
                steps.push(Step::Fill { min, sides, block: numbering[block] });
                continue;
            }
            let mut runs: BTreeMap<[i32; 3], Vec<_>> = BTreeMap::new();
            for ([at, _], block) in group {
                let cell = (at & ((1 << CELL_BITS) - 1)).as_uvec3().into();
                runs.entry((at >> CELL_BITS).into()).or_default().push((cell, numbering[block]));
            }
            for (chunk, sets) in runs {
                let chunk_offset = (IVec3::from(chunk) - previous_chunk).into();
                steps.push(Step::Run { chunk_offset, sets });
                previous_chunk = chunk.into();
            }
        }
        Ok(Self { new_names, steps })
    }
}

/// Receiving.
impl Edits {
    /// Makes the edits and adds the new states to `states`, or else changes nothing.
    pub fn apply(self, world: &mut World, states: &mut Vec<State>, limits: Limits) -> Result<()> {
        let new_states = names::parse(&self.new_names)?;
        let boxes = self.boxes()?;
        let columns = columns_within(limits, boxes.iter().map(|&(corners, _)| corners))
            .map_err(|error| Error::BadMessage(error.to_string()))?;
        if boxes.iter().any(|&(_, block)| block as usize >= states.len() + new_states.len()) {
            return Err(malformed("a block's name was never sent"));
        }
        // The block table cannot shrink again, so all that could fail comes before it grows.
        columns.into_iter().try_for_each(|column| world.terrain.load(column).map(drop))?;

        let blocks = world.blocks().clone();
        let names = Received::new(states, &new_states, Some(&blocks));
        world.edit(|edit| {
            for ([min, max], number) in boxes {
                edit.fill(min.into(), max.into(), names.block(number).unwrap_or_default());
            }
        })?;
        states.extend(new_states);
        Ok(())
    }

    /// Each change as its two corners and the number of its block.
    fn boxes(&self) -> Result<Vec<([IVec3; 2], u32)>> {
        let narrow =
            |wide: I64Vec3| IVec3::try_from(wide).map_err(|_| malformed("a position overflows"));
        let wide = |vector: [u32; 3]| UVec3::from(vector).as_i64vec3();
        let (mut boxes, mut chunk) = (Vec::new(), IVec3::ZERO);
        for step in &self.steps {
            match step {
                Step::Fill { min, sides, block } => {
                    let min = UVec3::from(*min).as_ivec3();
                    boxes.push(([min, narrow(min.as_i64vec3() + wide(*sides))?], *block));
                }
                Step::Run { chunk_offset, sets } => {
                    chunk = narrow(chunk.as_i64vec3() + IVec3::from(*chunk_offset).as_i64vec3())?;
                    for &(cell, block) in sets {
                        let at = narrow((chunk.as_i64vec3() << CELL_BITS) + wide(cell))?;
                        boxes.push(([at; 2], block));
                    }
                }
            }
        }
        Ok(boxes)
    }
}

/// The columns that a batch changes. Both ends hold it to the same limits.
fn columns_within(
    limits: Limits,
    boxes: impl Iterator<Item = [IVec3; 2]>,
) -> Result<FxHashSet<ColumnPos>> {
    let (mut filled, mut set, mut columns) = (0, FxHashSet::default(), FxHashSet::default());
    let excess = || {
        Error::invalid(
            "one message may change 32,768 sections in 2,048 columns, and this one asks for more; \
             split the batch",
        )
    };
    for [min, max] in boxes {
        let sections = sections_of_fill(min, max)?;
        match min == max {
            true => _ = set.insert(SectionPos::containing(min.into())),
            false => filled += sections,
        }
        if filled + set.len() as u64 > limits.sections {
            return Err(excess());
        }
        let places = points(min.with_y(0) >> 4, max.with_y(0) >> 4);
        columns.extend(places.map(|at| ColumnPos::new(at.x, at.z)));
        if columns.len() > limits.columns {
            return Err(excess());
        }
    }
    Ok(columns)
}
