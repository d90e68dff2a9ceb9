//! A schematic's biomes, thinned to one for each cube of 4³ blocks.

use glam::{IVec3, UVec3};
use rustc_hash::FxHashMap;

use super::cells::cells;
use crate::{BiomeId, Blocks, SectionPos};

pub(super) struct Biomes {
    names: FxHashMap<u32, String>,
    /// In cubes.
    size: UVec3,
    /// A key of `names` for each cube.
    numbers: Vec<u32>,
}

impl Biomes {
    /// Keeps the number amid each cube, of one for each block. `None` if one of those has no name.
    pub fn sample(
        size: UVec3,
        names: FxHashMap<u32, String>,
        numbers: impl Iterator<Item = u32>,
    ) -> Option<Self> {
        let is_middle = |cell: UVec3| cell == (cell / 4 * 4 + 2).min(size - 1);
        let middles = cells(size).zip(numbers).filter(|(cell, _)| is_middle(*cell));
        let numbers: Vec<u32> = middles.map(|(_, number)| number).collect();
        let are_named = numbers.iter().all(|number| names.contains_key(number));
        are_named.then_some(Self { names, size: (size + 3) / 4, numbers })
    }

    /// Beyond the box, the nearest cube's biome goes on. The box must not be empty.
    pub fn of_section(&self, section: SectionPos, blocks: &Blocks) -> [BiomeId; 64] {
        let first = IVec3::from(section.min_block()).as_uvec3() / 4;
        let mut known = FxHashMap::default();
        let mut biomes = [BiomeId::default(); 64];
        for (biome, cube) in biomes.iter_mut().zip(cells(UVec3::splat(4))) {
            let UVec3 { x, y, z } = (first + cube).min(self.size - 1);
            let number = self.numbers[((y * self.size.z + z) * self.size.x + x) as usize];
            *biome = *known.entry(number).or_insert_with(|| blocks.biome(&self.names[&number]));
        }
        biomes
    }
}
