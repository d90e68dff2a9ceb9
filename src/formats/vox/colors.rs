//! The colour that each block is as a voxel, and the palette that holds those colours.

use std::collections::{BTreeMap, hash_map::Entry};

use rustc_hash::FxHashMap;

use super::{
    palette::{CLEAREST_GLASS, material_of},
    quantize::quantize,
};
use crate::{
    BiomeColors, BiomeId, BlockId, Blocks,
    atlas::to_srgb,
    block::{Bulk, MeanColors, Swatch},
    world::PaletteSlot,
};

const SLOTS: usize = 255;

/// All that a voxel's colour depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Voxel {
    pub block: BlockId,
    pub biome: BiomeId,
    /// Whether a solid block lies on it, so that it shows its sides and not its top.
    pub is_covered: bool,
}

pub(super) struct Colors {
    /// From index 1.
    pub slots: Vec<PaletteSlot>,
    pub indices: FxHashMap<Voxel, u8>,
}

impl Colors {
    /// For voxels with their `counts`. An `original` palette keeps its order and its materials, and
    /// new colours take the slots that no voxel needs.
    pub fn choose(
        counts: &FxHashMap<Voxel, u64>,
        original: Option<&[PaletteSlot]>,
        blocks: &Blocks,
    ) -> Self {
        let mut biomes = Vec::new();
        blocks.copy_biome_colors(&mut biomes);
        let swatches = FxHashMap::from_iter(counts.keys().map(|&voxel| {
            let biome = biomes.get(usize::from(voxel.biome.0)).copied().unwrap_or_default();
            (voxel, voxel.swatch(&biome, blocks))
        }));
        let mut used = BTreeMap::<Swatch, u64>::new();
        counts.iter().for_each(|(voxel, count)| *used.entry(swatches[voxel]).or_default() += count);
        if used.len() > SLOTS {
            blocks.warnings().push(format_args!(
                "a .vox holds {SLOTS} colours and this has {}, so similar ones are merged",
                used.len()
            ));
        }

        let mut slots = original.map_or_else(|| vec![PaletteSlot::default(); SLOTS], Vec::from);
        let mut places = original.map(|slots| places_of(slots, blocks)).unwrap_or_default();
        let groups = quantize(used.into_iter(), SLOTS);
        let places = Vec::from_iter(groups.iter().map(|(swatch, _)| places.remove(swatch)));
        let mut free = (0..SLOTS).filter(|&index| !places.contains(&Some(index)));
        let mut indices = FxHashMap::default();
        for ((swatch, members), &place) in groups.into_iter().zip(&places) {
            let index = place.unwrap_or_else(|| {
                let index = free.next().expect("there are no more groups than slots");
                slots[index] = PaletteSlot { swatch, ..PaletteSlot::default() };
                index
            });
            indices.extend(members.into_iter().map(|member| (member, index as u8 + 1)));
        }
        for slot in slots.iter_mut().filter(|slot| slot.material.is_empty()) {
            slot.material = material_of(slot.swatch);
        }
        let indices = swatches.into_iter().map(|(voxel, swatch)| (voxel, indices[&swatch]));
        Self { slots, indices: indices.collect() }
    }
}

/// Where each swatch is. Blocks do not tell two slots with one swatch apart, so the more used counts.
fn places_of(slots: &[PaletteSlot], blocks: &Blocks) -> FxHashMap<Swatch, usize> {
    let mut places = FxHashMap::<Swatch, usize>::default();
    for (index, slot) in slots.iter().enumerate() {
        let Entry::Occupied(mut place) = places.entry(slot.swatch) else {
            places.insert(slot.swatch, index);
            continue;
        };
        let twin = &slots[*place.get()];
        if twin.voxels.min(slot.voxels) > 0 && twin.material != slot.material {
            blocks.warnings().push(format_args!(
                "several colours of the palette are {}, and they now share one material",
                slot.swatch
            ));
        }
        if slot.voxels > twin.voxels {
            place.insert(index);
        }
    }
    places
}

impl Voxel {
    fn swatch(self, biome: &BiomeColors, blocks: &Blocks) -> Swatch {
        Swatch::of(&blocks.state_of(self.block)).unwrap_or_else(|| {
            let MeanColors { top, side } = blocks.mean_colors(self.block);
            let shows_side = top.coverage == 0.0 || side.coverage > top.coverage * 2.0;
            let seen =
                if shows_side || (self.is_covered && side.coverage > 0.0) { side } else { top };
            let light = blocks.emission(self.block);
            let is_glass = matches!(self.block.bulk(&blocks.optics()), Bulk::Clear | Bulk::Water);
            let glass = ((1.0 - seen.coverage) * 100.0).clamp(0.0, CLEAREST_GLASS) as u8;
            let glass = if is_glass && light == 0 { glass } else { 0 };
            Swatch { color: to_srgb(seen.in_biome(biome)), glass, light }
        })
    }
}
