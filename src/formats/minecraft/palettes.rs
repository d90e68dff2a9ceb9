//! From palette entries to ids. A world repeats a few hundred entries in all its sections, so each
//! is parsed once and then known by its bytes.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::{
    BiomeId, BlockId, Blocks, SourceError,
    block::Bakery,
    formats::nbt::{PaletteEntry, Tag, Text, outdated},
};

/// A cache that has grown past this starts over.
const MAX_CACHE_BYTES: usize = 1 << 20;

/// Keeps a cache for each thread that loads at once, so that none waits for another.
#[derive(Default)]
pub(super) struct Resolvers(Mutex<Vec<Cache>>);

/// For the entries of one chunk.
pub(super) struct Resolver<'a> {
    pub blocks: &'a Blocks,
    cache: Cache,
}

#[derive(Default)]
struct Cache {
    /// Tells the table from others, and from itself once a block in use has other defaults.
    bakery: Weak<Bakery>,
    outdated_version: Option<i32>,
    /// By payload, each with its kind of tag.
    entries: FxHashMap<Box<[u8]>, (u8, Meaning)>,
    bytes: usize,
}

#[derive(Clone, Copy)]
enum Meaning {
    Block(State),
    Biome(BiomeId),
}

#[derive(Clone, Copy)]
pub(super) struct State {
    pub id: BlockId,
    pub is_markable: bool,
}

impl Resolvers {
    /// `version` is the chunk's data version.
    pub fn take<'a>(&self, blocks: &'a Blocks, version: Option<i32>) -> Resolver<'a> {
        let (bakery, outdated_version) = (Arc::downgrade(&blocks.bakery()), outdated(version));
        let holds = |cache: &Cache| {
            cache.bakery.ptr_eq(&bakery) && cache.outdated_version == outdated_version
        };
        let kept = self.0.lock().pop();
        let cache = kept.filter(holds);
        Resolver {
            blocks,
            cache: cache.unwrap_or(Cache { bakery, outdated_version, ..Cache::default() }),
        }
    }

    pub fn put_back(&self, Resolver { cache, .. }: Resolver) {
        if cache.bytes <= MAX_CACHE_BYTES {
            self.0.lock().push(cache);
        }
    }
}

impl Resolver<'_> {
    pub fn block(&mut self, entry: Tag) -> Result<State, SourceError> {
        if let Some(Meaning::Block(state)) = self.cache.get(entry) {
            return Ok(state);
        }
        let mut buffer = Vec::new();
        let parsed: PaletteEntry = entry.deserialize(&mut buffer)?;
        let id = parsed.resolve(self.cache.outdated_version, self.blocks)?;
        let state = State { id, is_markable: parsed.is_markable() };
        self.cache.insert(entry, Meaning::Block(state));
        Ok(state)
    }

    pub fn biome(&mut self, entry: Tag) -> Result<BiomeId, SourceError> {
        if let Some(Meaning::Biome(id)) = self.cache.get(entry) {
            return Ok(id);
        }
        let id = self.blocks.saved_biome(&entry.deserialize::<Text>(&mut Vec::new())?.0);
        self.cache.insert(entry, Meaning::Biome(id));
        Ok(id)
    }
}

impl Cache {
    fn get(&self, entry: Tag) -> Option<Meaning> {
        let &(kind, meaning) = self.entries.get(entry.payload())?;
        (kind == entry.kind()).then_some(meaning)
    }

    fn insert(&mut self, entry: Tag, meaning: Meaning) {
        self.bytes += entry.payload().len() + size_of::<(Box<[u8]>, u8, Meaning)>();
        self.entries.insert(entry.payload().into(), (entry.kind(), meaning));
    }
}
