//! One node's cells as bytes: a gzip of [`Record`] in postcard's encoding.

use std::{
    hash::Hash,
    io::{self, Read},
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    BlockId, Blocks,
    formats::file::read_bounded,
    world::{CellRun, Cells, NODE_CELLS, Node, StoreKey},
};

/// Raised whenever the same blocks would give other cells, or other bytes. Older files are made again.
const VERSION: u32 = 1;
/// Far more than any node takes.
const MAX_MEBIBYTES: u64 = 64;

type Key = (u32, u64, u64, u8, i32, i32);
/// A block's name and its properties.
type State = (String, Vec<(String, String)>);

/// Each field of the runs is a list of its own, which compresses best. Blocks and biomes are indices.
#[derive(Default, Deserialize, Serialize)]
struct Record {
    key: Key,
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

fn key_of(StoreKey { node: Node { level, x, z }, revision }: StoreKey) -> Key {
    (VERSION, revision.source, revision.version, level.0, x, z)
}

pub(super) fn encode(cells: &Cells, key: StoreKey, table: &Blocks) -> io::Result<Vec<u8>> {
    let (mut blocks, mut biomes) = (Numbering::default(), Numbering::default());
    let (mut record, mut last) =
        (Record { key: key_of(key), ..Record::default() }, CellRun::default());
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
    let bytes = postcard::to_stdvec(&record).map_err(io::Error::other)?;
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    io::Write::write_all(&mut packer, &bytes).and_then(|()| packer.finish())
}

/// `None` if it is damaged, or is of another key.
pub(super) fn decode(file: impl Read, key: StoreKey, table: &Blocks) -> Option<Cells> {
    let bytes = read_bounded(GzDecoder::new(file), MAX_MEBIBYTES).ok()?;
    let record =
        postcard::from_bytes::<Record>(&bytes).ok().filter(|own| own.key == key_of(key))?;
    let blocks = Vec::from_iter(record.blocks.iter().map(|(name, properties)| {
        table.saved_state(name, properties.iter().map(|(name, value)| (&**name, &**value)))
    }));
    let biomes = Vec::from_iter(record.biomes.iter().map(|name| table.biome(name)));
    let block = |index: u32| blocks.get(index as usize).copied().unwrap_or_default();

    let (mut cells, mut last) = (Cells::default(), CellRun::default());
    for index in 0..record.tops.len() {
        let (top, &(depth, water, biome, glow)) =
            (last.top.wrapping_add(record.tops[index]), record.rest.get(index)?);
        last = CellRun {
            bottom: last.bottom.wrapping_add(*record.bottoms.get(index)?),
            top,
            surface: top.checked_add_unsigned(depth)?,
            water: block(water),
            tops: record.top_samples.get(index)?.map(|pair| pair.map(block)),
            sides: record.side_samples.get(index)?.map(block),
            biome: *biomes.get(biome as usize)?,
            glow,
            relief: *record.reliefs.get(index)?,
        };
        cells.runs.push(last);
    }
    let mut end = 0_u32;
    for count in record.run_counts {
        end = end.checked_add(count)?;
        cells.ends.push(end);
    }
    cells.strata = record.strata.into_iter().map(|(y, index)| (y, block(index))).collect();
    let is_whole =
        end as usize == cells.runs.len() && (end == 0 || cells.ends.len() == NODE_CELLS.pow(2));
    is_whole.then_some(cells)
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
