//! The names of a stream: each is sent once, and then goes by its number.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::coder::malformed;
use crate::{
    BiomeId, BlockId, Blocks, Error, Result,
    block::State,
    formats::column_record::{NameNumbers, Names},
};

impl NameNumbers {
    pub(super) fn len(&self) -> usize {
        self.blocks.len() + self.biomes.len()
    }

    /// Numbers those that are new to the stream, and returns their names. If it fails, it has numbered none.
    pub(super) fn learn(
        &mut self,
        blocks: impl Iterator<Item = BlockId>,
        biomes: impl Iterator<Item = BiomeId>,
        table: &Blocks,
    ) -> Result<Vec<Vec<u8>>> {
        let (known, mut names) = (self.len() as u32, Vec::new());
        let mut number = |name: String| {
            names.push(name);
            known + names.len() as u32 - 1
        };
        blocks.for_each(|id| {
            _ = self.blocks.entry(id).or_insert_with(|| number(table.state_of(id).to_string()))
        });
        biomes.for_each(|id| {
            _ = self.biomes.entry(id).or_insert_with(|| number(table.biome_name(id)))
        });
        // Files may name states with characters that would read back as something else.
        let reads_back =
            |name: &String| name.parse::<State>().is_ok_and(|state| state.to_string() == *name);
        let Some(name) = names.iter().find(|name| !reads_back(name)) else {
            return Ok(names.into_iter().map(String::into_bytes).collect());
        };
        self.forget_from(known as usize);
        Err(Error::invalid(format!(
            "the state `{name}` cannot be sent; name it like oak_log[axis=y], without spaces"
        )))
    }

    pub(super) fn forget_from(&mut self, first: usize) {
        self.blocks.retain(|_, number| (*number as usize) < first);
        self.biomes.retain(|_, number| (*number as usize) < first);
    }
}

pub(super) fn parse(names: &[Vec<u8>]) -> Result<Vec<State>> {
    let state = |name: &Vec<u8>| str::from_utf8(name).ok()?.parse().ok();
    names
        .iter()
        .map(|name| state(name).ok_or_else(|| malformed("a name is not that of a block state")))
        .collect()
}

/// The names that a stream has had, and those of one more message.
pub(super) struct Received<'a> {
    earlier: &'a [State],
    new: &'a [State],
    table: Option<&'a Blocks>,
    /// A message may use one long name millions of times.
    blocks: RefCell<FxHashMap<u32, BlockId>>,
    biomes: RefCell<FxHashMap<u32, BiomeId>>,
}

impl<'a> Received<'a> {
    /// Without a `table` it only checks numbers, as a table cannot shrink again if a message is then refused.
    pub fn new(earlier: &'a [State], new: &'a [State], table: Option<&'a Blocks>) -> Self {
        Self { earlier, new, table, blocks: RefCell::default(), biomes: RefCell::default() }
    }

    fn state(&self, number: u32) -> Option<&State> {
        self.earlier
            .get(number as usize)
            .or_else(|| self.new.get(number as usize - self.earlier.len()))
    }
}

impl Names for Received<'_> {
    fn block(&self, number: u32) -> Option<BlockId> {
        let State { name, properties } = self.state(number)?;
        let resolve = || {
            self.table.map_or(BlockId(number), |table| table.saved_state(name, properties.iter()))
        };
        Some(*self.blocks.borrow_mut().entry(number).or_insert_with(resolve))
    }

    fn biome(&self, number: u32) -> Option<BiomeId> {
        let State { name, .. } = self.state(number)?;
        let resolve = || self.table.map(|table| table.biome(name)).unwrap_or_default();
        Some(*self.biomes.borrow_mut().entry(number).or_insert_with(resolve))
    }
}
