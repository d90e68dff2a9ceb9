//! The distinct block states of a schematic, which belong to no table yet.

use rustc_hash::FxHashMap;

use super::container::damaged;
use crate::{
    BlockId, Blocks, Result, SourceError,
    block::{markings::is_markable, state::State},
    formats::{
        nbt::{PaletteEntry, upgraded},
        volume::Index,
    },
};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Entry {
    AsSaved(State),
    /// Leaves out the properties that have their defaults.
    Short(State),
}

#[derive(Default)]
pub(super) struct Palette {
    /// Index 1 is the first.
    entries: Vec<Entry>,
    indices: FxHashMap<Entry, Index>,
}

impl Palette {
    /// Adds a state such as `minecraft:oak_log[axis=y]`. Air has no index.
    pub fn add_text(&mut self, text: &str) -> Result<Option<Index>, SourceError> {
        self.add(Entry::AsSaved(text.parse().map_err(damaged)?))
    }

    /// The index of each of `entries`. Air has none.
    pub fn add_list(
        &mut self,
        entries: &[PaletteEntry],
    ) -> Result<Vec<Option<Index>>, SourceError> {
        let add = |entry: &PaletteEntry| {
            let state = entry.state().map_err(damaged)?;
            self.add(if entry.is_short() { Entry::Short(state) } else { Entry::AsSaved(state) })
        };
        entries.iter().map(add).collect()
    }

    pub fn resolve(&self, index: Index, version: Option<i32>, blocks: &Blocks) -> Result<BlockId> {
        match &self.entries[usize::from(index.get()) - 1] {
            Entry::AsSaved(state) => {
                let today = upgraded(&state.name, || state.properties.clone(), version);
                let State { name, properties } = today.as_ref().unwrap_or(state);
                Ok(blocks.saved_state(name, properties.iter()))
            }
            Entry::Short(state) => Ok(blocks.completed_state(state.clone())),
        }
    }

    pub fn is_markable(&self) -> bool {
        self.entries
            .iter()
            .any(|(Entry::AsSaved(state) | Entry::Short(state))| is_markable(&state.name))
    }

    fn add(&mut self, entry: Entry) -> Result<Option<Index>, SourceError> {
        let (Entry::AsSaved(state) | Entry::Short(state)) = &entry;
        if state.name == "minecraft:air" {
            return Ok(None);
        }
        if let Some(&known) = self.indices.get(&entry) {
            return Ok(Some(known));
        }
        let index = u16::try_from(self.entries.len() + 1).ok().and_then(Index::new);
        let index =
            index.ok_or("it has over 65,535 distinct block states; export a smaller part")?;
        self.entries.push(entry.clone());
        self.indices.insert(entry, index);
        Ok(Some(index))
    }
}

pub(super) fn not_listed(number: impl std::fmt::Display) -> SourceError {
    damaged(format_args!("a block has the state {number}, which its palette lacks"))
}
