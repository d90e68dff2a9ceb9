//! What the published blocks need to look as they did: the used parts of packs and tables, and the
//! colours of biomes that are not built in.

use std::path::PathBuf;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::leaf::Contents;
use crate::{
    BiomeColors, Blocks, Pack, Result,
    formats::{pack::PackExcerpt, table::TableExcerpt},
};

#[derive(Serialize, Deserialize)]
pub(super) struct Look {
    /// From the bottom up.
    pub packs: Vec<PackExcerpt>,
    tables: Vec<TableExcerpt>,
    /// Sorted. Each has the colours of its grass, foliage, dry foliage and water.
    biomes: Vec<(String, [[u8; 3]; 4])>,
}

impl Look {
    /// `contents` has the ids of `blocks`.
    pub fn of(
        contents: &Contents,
        blocks: &Blocks,
        packs: &[Pack],
        tables: &[PathBuf],
    ) -> Result<Self> {
        let states = Vec::from_iter(contents.states.iter().map(|&id| blocks.state_of(id)));
        // Water shows in waterlogged blocks too.
        let names = states.iter().map(|state| &*state.name).chain(["water"]);
        let names = FxHashSet::from_iter(names.filter_map(|name| blocks.present_name(name)));
        let tables = tables.iter().map(|path| TableExcerpt::of(path, &names).transpose());
        let tables = tables.flatten().collect::<Result<Vec<_>>>()?;

        let scratch = Blocks::vanilla();
        tables.iter().try_for_each(|table| table.define(&scratch))?;
        let packs = PackExcerpt::of(packs, &scratch, || {
            // Coarse cells hold a state without its markings.
            for state in states.iter().flat_map(|state| [(**state).clone(), state.unmarked()]) {
                let id = scratch.saved_state(&state.name, state.properties.iter());
                scratch.bakery().appearance(id, &scratch);
            }
        });

        let mut biomes = Vec::from_iter(contents.biomes.iter().filter_map(|&id| {
            let BiomeColors { grass, foliage, dry_foliage, water } = blocks.defined_colors(id)?;
            Some((blocks.biome_name(id), [grass, foliage, dry_foliage, water]))
        }));
        biomes.sort_unstable();
        Ok(Self { packs, tables, biomes })
    }

    pub fn is_built_in(&self) -> bool {
        self.packs.is_empty() && self.tables.is_empty() && self.biomes.is_empty()
    }

    /// Adds all but the packs, which are the host's to set.
    pub fn define(&self, blocks: &Blocks) {
        let faults = self.tables.iter().filter_map(|table| table.define(blocks).err());
        faults.for_each(|fault| blocks.warnings().push(fault));
        for &(ref name, [grass, foliage, dry_foliage, water]) in &self.biomes {
            blocks.define_biome(name, BiomeColors { grass, foliage, dry_foliage, water });
        }
    }
}
