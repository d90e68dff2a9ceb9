//! Columns in a message, exactly as they are, with the names of their blocks in place of ids.

use std::{hash::Hash, sync::Arc};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    BiomeId, BlockId, Blocks, Column, ColumnPos, Error, Result,
    block::State,
    formats::{ColumnRecord, NameNumbers, Names},
    world::ColumnVersion,
};

#[derive(Serialize, Deserialize)]
pub(super) struct ColumnsRecord<'a> {
    states: Vec<State>,
    biomes: Vec<String>,
    #[serde(borrow)]
    columns: Vec<([i32; 2], Option<LitRecord<'a>>)>,
}

/// A [`ColumnRecord`] leaves out light that was computed, so it is given all light as the sections' own.
#[derive(Serialize, Deserialize)]
struct LitRecord<'a> {
    #[serde(borrow)]
    column: ColumnRecord<'a>,
    /// By section.
    is_light_computed: Vec<bool>,
}

struct Ids(Vec<BlockId>, Vec<BiomeId>);

impl Names for Ids {
    fn block(&self, number: u32) -> Option<BlockId> {
        self.0.get(number as usize).copied()
    }

    fn biome(&self, number: u32) -> Option<BiomeId> {
        self.1.get(number as usize).copied()
    }
}

impl ColumnsRecord<'_> {
    pub fn of(columns: &[ColumnVersion], blocks: &Blocks) -> Self {
        let sections = || columns.iter().flat_map(|(_, own)| own).flat_map(|own| own.sections());
        let mut numbers = NameNumbers::default();
        let states =
            number(sections().flat_map(|(_, own)| own.blocks.palette()), &mut numbers.blocks);
        let biomes = number(sections().flat_map(|(_, own)| own.biomes()), &mut numbers.biomes);
        let record = |column: &Column| {
            let mut column = column.clone();
            let is_light_computed = Vec::from_iter(column.light_flags().map(std::mem::take));
            LitRecord { column: ColumnRecord::of(&column, &numbers), is_light_computed }
        };
        Self {
            states: states.into_iter().map(|id| State::clone(&blocks.state_of(id))).collect(),
            biomes: biomes.into_iter().map(|id| blocks.biome_name(id)).collect(),
            columns: columns
                .iter()
                .map(|(at, own)| ([at.x, at.z], own.as_deref().map(record)))
                .collect(),
        }
    }

    pub fn columns(self, blocks: &Blocks) -> Result<Vec<ColumnVersion>> {
        let ids = Ids(
            self.states.into_iter().map(|state| blocks.intern(state)).collect(),
            self.biomes.iter().map(|name| blocks.biome(name)).collect(),
        );
        let column = |record: LitRecord| -> Result<_> {
            let mut column = record.column.column(&ids).map_err(Error::BadMessage)?;
            column.light_flags().zip(record.is_light_computed).for_each(|(flag, own)| *flag = own);
            Ok(Arc::new(column))
        };
        let columns = self.columns.into_iter();
        columns
            .map(|([x, z], own)| Ok((ColumnPos::new(x, z), own.map(column).transpose()?)))
            .collect()
    }
}

/// Numbers each of `ids` once, and returns them in that order.
fn number<'a, Id: Copy + Eq + Hash + 'a>(
    ids: impl Iterator<Item = &'a Id>,
    numbers: &mut FxHashMap<Id, u32>,
) -> Vec<Id> {
    let mut distinct = Vec::new();
    for &id in ids {
        numbers.entry(id).or_insert_with(|| {
            distinct.push(id);
            distinct.len() as u32 - 1
        });
    }
    distinct
}
