//! The record of one coarse node's cells, in the cache and in a published world. Its struct is the
//! format: a change to it is a new version of both.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    BlockId, Blocks,
    world::{CellRun, Cells, NODE_CELLS},
};

/// A block's name and its properties.
type State = (String, Vec<(String, String)>);

/// Each field of the runs is a list of its own, which compresses best. Blocks and biomes are indices.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct CellsRecord {
    blocks: Vec<State>,
    biomes: Vec<String>,
    strata: Vec<(i32, u32)>,
    /// Of each cell.
    run_counts: Vec<u32>,
    /// Each from that of the run before.
    tops: Vec<i32>,
    bottoms: Vec<i32>,
    /// The depth and the block of each run's water, its biome and its glow.
    rest: Vec<(u32, u32, u32, u8)>,
    reliefs: Vec<u8>,
    top_samples: Vec<[[u32; 2]; 4]>,
    side_samples: Vec<[u32; 4]>,
}

impl CellsRecord {
    pub fn of(cells: &Cells, table: &Blocks) -> Self {
        let (mut blocks, mut biomes) = (Numbering::default(), Numbering::default());
        let (mut record, mut last) = (Self::default(), CellRun::default());
        record.strata = cells.strata.iter().map(|(&y, &block)| (y, blocks.number(block))).collect();
        let starts = [0].into_iter().chain(cells.ends.iter().copied());
        record.run_counts = cells.ends.iter().zip(starts).map(|(end, start)| end - start).collect();
        for &run in &cells.runs {
            record.tops.push(run.top.wrapping_sub(last.top));
            record.bottoms.push(run.bottom.wrapping_sub(last.bottom));
            let depth = run.surface.abs_diff(run.top);
            record.rest.push((depth, blocks.number(run.water), biomes.number(run.biome), run.glow));
            record.reliefs.push(run.relief);
            record.top_samples.push(run.tops.map(|pair| pair.map(|block| blocks.number(block))));
            record.side_samples.push(run.sides.map(|block| blocks.number(block)));
            last = run;
        }
        record.blocks = blocks.list.into_iter().map(|block| state_of(block, table)).collect();
        record.biomes = biomes.list.into_iter().map(|biome| table.biome_name(biome)).collect();
        record
    }

    /// `None` if it is malformed.
    pub fn cells(self, table: &Blocks) -> Option<Cells> {
        let blocks = Vec::from_iter(self.blocks.iter().map(|(name, properties)| {
            table.saved_state(name, properties.iter().map(|(name, value)| (&**name, &**value)))
        }));
        let biomes = Vec::from_iter(self.biomes.iter().map(|name| table.biome(name)));
        let block = |index: u32| blocks.get(index as usize).copied().unwrap_or_default();

        let (mut cells, mut last) = (Cells::default(), CellRun::default());
        for index in 0..self.tops.len() {
            let (top, &(depth, water, biome, glow)) =
                (last.top.wrapping_add(self.tops[index]), self.rest.get(index)?);
            last = CellRun {
                bottom: last.bottom.wrapping_add(*self.bottoms.get(index)?),
                top,
                surface: top.checked_add_unsigned(depth)?,
                water: block(water),
                tops: self.top_samples.get(index)?.map(|pair| pair.map(block)),
                sides: self.side_samples.get(index)?.map(block),
                biome: *biomes.get(biome as usize)?,
                glow,
                relief: *self.reliefs.get(index)?,
            };
            cells.runs.push(Some(last).filter(CellRun::is_in_range)?);
        }
        let mut end = 0_u32;
        for count in self.run_counts {
            end = end.checked_add(count)?;
            cells.ends.push(end);
        }
        cells.strata = self.strata.into_iter().map(|(y, index)| (y, block(index))).collect();
        let is_whole =
            end as usize == cells.runs.len() && (end == 0 || cells.ends.len() == NODE_CELLS.pow(2));
        is_whole.then_some(cells)
    }
}

fn state_of(block: BlockId, table: &Blocks) -> State {
    let state = table.state_of(block).unmarked();
    let properties = state.properties.iter().map(|(name, value)| (name.into(), value.into()));
    (state.name.clone(), properties.collect())
}

/// Numbers things as they first come.
#[derive(Default)]
struct Numbering<T> {
    list: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with(|| {
            self.list.push(item);
            self.list.len() as u32 - 1
        })
    }
}
