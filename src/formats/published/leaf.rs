//! The record of 4×4 columns, with its own names. The same blocks always give the same bytes.

use std::{cell::OnceCell, io, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::blob::{self, damaged};
use crate::{
    BiomeId, BlockId, Blocks, Column, ColumnPos, Result, Section,
    formats::column_record::{ColumnRecord, NameNumbers, Names},
    world::{BlockGrid, Level, Node},
};

/// Of the node that a leaf lies under.
pub(super) const LEVEL: Level = Level(1);
/// In columns.
pub(super) const SIDE: i32 = 4;

pub(super) fn at(x: i32, z: i32) -> Node {
    Node { level: LEVEL, x, z }
}

pub(super) fn holding(column: ColumnPos) -> Node {
    Node::from(column.stack()).ancestor(LEVEL)
}

/// Those of `node` and of `margin` rings around it, in rows along X.
pub(super) fn columns(node: Node, margin: i32) -> impl Iterator<Item = ColumnPos> {
    let [first, last] = node.columns();
    let span = move |from: i32, to: i32| from - margin..=to + margin;
    span(first.z, last.z)
        .flat_map(move |z| span(first.x, last.x).map(move |x| ColumnPos::new(x, z)))
}

#[derive(Serialize, Deserialize)]
struct Record<'a> {
    /// Each one's name and properties, sorted.
    #[serde(borrow)]
    states: Vec<(&'a str, Vec<(&'a str, &'a str)>)>,
    /// Sorted.
    #[serde(borrow)]
    biomes: Vec<&'a str>,
    /// Each a [`ColumnRecord`] without light, or nothing where there is no block.
    #[serde(borrow)]
    columns: [&'a [u8]; (SIDE * SIDE) as usize],
}

/// The states and biomes that some columns hold.
#[derive(Default)]
pub(super) struct Contents {
    pub states: FxHashSet<BlockId>,
    pub biomes: FxHashSet<BiomeId>,
}

/// `columns` are in rows along X.
pub(super) fn encode(columns: &[Arc<Column>], table: &Blocks) -> Result<(Vec<u8>, Contents)> {
    let mut contents = Contents::default();
    for (_, section) in columns.iter().flat_map(|column| stored_sections(column)) {
        contents.states.extend(section.blocks.palette());
        contents.biomes.extend(section.biomes());
    }
    let mut states = Vec::from_iter(contents.states.iter().map(|&id| (table.state_of(id), id)));
    let mut biomes = Vec::from_iter(contents.biomes.iter().map(|&id| (table.biome_name(id), id)));
    states.sort_unstable();
    biomes.sort_unstable_by(|a, b| a.0.cmp(&b.0));

    // A palette's order depends on its ids, which differ from run to run. Numbers stand in for them.
    let stand_ins = FxHashMap::from_iter((0..).zip(&states).map(|(at, own)| (own.1, BlockId(at))));
    let numbers = NameNumbers {
        blocks: stand_ins.values().map(|&id| (id, id.0)).collect(),
        biomes: biomes.iter().map(|(_, id)| *id).zip(0..).collect(),
    };
    let encode_column = |column: &Arc<Column>| {
        let mut numbered = Column::default();
        for (y, section) in stored_sections(column) {
            let palette = Vec::from_iter(section.blocks.palette().iter().map(|id| stand_ins[id]));
            let blocks = BlockGrid::from_runs(&palette, &section.blocks.runs());
            let blocks = blocks.expect("the palette has kept its length").into();
            numbered.insert(y, Section { blocks, ..section.clone().without_light() });
        }
        match column.is_empty() {
            true => Ok(Vec::new()),
            false => blob::encode(&ColumnRecord::of(&numbered, &numbers)),
        }
    };
    let columns = columns.iter().map(encode_column).collect::<Result<Vec<_>>>()?;
    let record = Record {
        states: states
            .iter()
            .map(|(own, _)| (&*own.name, own.properties.iter().collect()))
            .collect(),
        biomes: biomes.iter().map(|(name, _)| &**name).collect(),
        columns: std::array::from_fn(|at| &*columns[at]),
    };
    Ok((blob::encode(&record)?, contents))
}

fn stored_sections(column: &Column) -> impl Iterator<Item = (i32, &Section)> {
    let has_blocks = !column.is_empty();
    column.sections().filter(move |(_, section)| has_blocks && !section.is_plain_air())
}

/// The column at `position`, which lies in this leaf.
pub(super) fn decode(
    bytes: &[u8],
    position: ColumnPos,
    table: &Blocks,
) -> io::Result<Option<Column>> {
    let record: Record = blob::decode(bytes)?;
    let [x, z] = [position.x, position.z].map(|own| own.rem_euclid(SIDE));
    let column @ [_, ..] = record.columns[(z * SIDE + x) as usize] else { return Ok(None) };
    let names = Resolver {
        states: vec![OnceCell::new(); record.states.len()],
        biomes: vec![OnceCell::new(); record.biomes.len()],
        record: &record,
        table,
    };
    blob::decode::<ColumnRecord>(column)?.column(&names).map(Some).map_err(damaged)
}

/// A name enters the table only when a column needs it.
struct Resolver<'a> {
    record: &'a Record<'a>,
    table: &'a Blocks,
    states: Vec<OnceCell<BlockId>>,
    biomes: Vec<OnceCell<BiomeId>>,
}

impl Names for Resolver<'_> {
    fn block(&self, number: u32) -> Option<BlockId> {
        let (name, properties) = self.record.states.get(number as usize)?;
        let resolve = || self.table.saved_state(name, properties.iter().copied());
        Some(*self.states[number as usize].get_or_init(resolve))
    }

    fn biome(&self, number: u32) -> Option<BiomeId> {
        let name = self.record.biomes.get(number as usize)?;
        Some(*self.biomes[number as usize].get_or_init(|| self.table.biome(name)))
    }
}
