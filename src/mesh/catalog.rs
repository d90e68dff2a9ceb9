//! A mesher's own copy of what it has asked the bakery, so that meshing takes no lock.

use std::sync::Arc;

use super::class::Classes;
use crate::block::{Appearance, Bakery, BiomeColors, BlockId, Blocks};

#[derive(Clone)]
pub(super) struct Entry {
    pub appearance: Arc<Appearance>,
    pub classes: Classes,
}

pub(super) struct Catalog {
    blocks: Blocks,
    pub bakery: Arc<Bakery>,
    pub biomes: Vec<BiomeColors>,
    /// By block id.
    entries: Vec<Option<Entry>>,
}

impl Catalog {
    /// Brings `slot` up to date with `blocks`, keeping what still holds.
    pub fn refreshed<'a>(slot: &'a mut Option<Self>, blocks: &Blocks) -> &'a mut Self {
        let bakery = blocks.bakery();
        slot.take_if(|catalog| !Arc::ptr_eq(&catalog.bakery, &bakery));
        let catalog = slot.get_or_insert_with(|| Self {
            blocks: blocks.clone(),
            bakery,
            biomes: Vec::new(),
            entries: Vec::new(),
        });
        blocks.copy_biome_colors(&mut catalog.biomes);
        catalog
    }

    /// Makes sure that [`get`](Self::get) knows each block of `palette`.
    pub fn learn(&mut self, palette: &[BlockId]) {
        for &id in palette {
            let index = id.0 as usize;
            if index >= self.entries.len() {
                self.entries.resize(index + 1, None);
            }
            self.entries[index].get_or_insert_with(|| {
                let appearance = self.bakery.appearance(id, &self.blocks);
                Entry { classes: Classes::of(&appearance), appearance }
            });
        }
    }

    #[inline]
    pub fn get(&self, id: BlockId) -> &Entry {
        self.entries[id.0 as usize].as_ref().expect("every palette around the chunk was learnt")
    }
}
