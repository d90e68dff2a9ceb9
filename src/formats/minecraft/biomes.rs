//! A chunk's biomes: named in each section, or numbered for the whole column before 1.18.

use super::{
    chunk::{Chunk, Paletted},
    palettes::Resolver,
};
use crate::{Backdrop, BiomeId, Blocks, SourceError, formats::nbt::Packing};

/// Which kind of world the chunk is from.
pub(super) fn backdrop(chunk: &Chunk) -> Backdrop {
    let mut palettes = chunk.sections.iter().filter_map(|section| section.biomes.as_ref());
    let named = palettes.find_map(|biomes| biomes.palette.clone().next()?.identifier().ok());
    let name = named.or(chunk.numbered_biomes.first().map(|&number| name_of(number)));
    name.map(Backdrop::of_biome).unwrap_or_default()
}

/// The biome of each cube of 4³ blocks in the section at height `y`.
pub(super) fn read(
    chunk: &Chunk,
    named: Option<&Paletted>,
    y: i32,
    resolver: &mut Resolver,
) -> Result<[BiomeId; 64], SourceError> {
    let Some(Paletted { palette, longs }) = named else {
        return Ok(read_numbered(chunk.numbered_biomes, y, resolver.blocks));
    };
    let palette = palette.clone().map(|name| resolver.biome(name));
    unpack(&palette.collect::<Result<Vec<_>, _>>()?, longs)
        .ok_or_else(|| format!("section {y} has malformed biomes").into())
}

fn unpack(palette: &[BiomeId], longs: &[[u8; 8]]) -> Option<[BiomeId; 64]> {
    let mut biomes = [palette.first().copied().unwrap_or_default(); 64];
    if palette.len() <= 1 {
        return Some(biomes);
    }
    let packing = |count| Packing::infer(palette.len(), count, longs.len());
    let indices: [u16; 64] = match packing(64) {
        Some(packing) => packing.unpack(longs),
        None => {
            let per_block: [u16; 4096] = packing(4096)?.unpack(longs);
            std::array::from_fn(|cell| per_block[(cell >> 4 << 10) + 512 + middle_of(cell)])
        }
    };
    for (biome, index) in biomes.iter_mut().zip(indices) {
        *biome = *palette.get(usize::from(index))?;
    }
    Some(biomes)
}

/// There are 256 numbers, one for each block of a layer, or else 16 for every four layers.
fn read_numbered(numbers: &[[u8; 4]], y: i32, blocks: &Blocks) -> [BiomeId; 64] {
    let Some(top_layer) = (numbers.len() / 16).checked_sub(1) else {
        return [BiomeId::default(); 64];
    };
    let mut last = None;
    std::array::from_fn(|cell| {
        let layer = (y.max(0) as usize * 4 + (cell >> 4)).min(top_layer);
        let number =
            numbers[if numbers.len() == 256 { middle_of(cell) } else { layer * 16 + (cell & 15) }];
        last.take_if(|(known, _)| *known != number);
        last.get_or_insert_with(|| (number, blocks.biome(name_of(number)))).1
    })
}

/// The block in the middle of a biome cell, within a layer of 16×16.
fn middle_of(cell: usize) -> usize {
    ((cell >> 2 & 3) * 4 + 2) * 16 + (cell & 3) * 4 + 2
}

/// The present name of the biome that had the big-endian `number`.
fn name_of(number: [u8; 4]) -> &'static str {
    match i32::from_be_bytes(number) {
        0 => "ocean",
        2 | 17 | 130 => "desert",
        3 | 20 => "windswept_hills",
        4 | 18 => "forest",
        5 | 19 | 133 => "taiga",
        6 | 134 => "swamp",
        7 => "river",
        8 => "nether_wastes",
        9 => "the_end",
        10 => "frozen_ocean",
        11 => "frozen_river",
        12 | 13 => "snowy_plains",
        14 | 15 => "mushroom_fields",
        16 => "beach",
        21 | 22 | 149 => "jungle",
        23 | 151 => "sparse_jungle",
        24 => "deep_ocean",
        25 => "stony_shore",
        26 => "snowy_beach",
        27 | 28 => "birch_forest",
        29 | 157 => "dark_forest",
        30 | 31 | 158 => "snowy_taiga",
        32 | 33 => "old_growth_pine_taiga",
        34 => "windswept_forest",
        35 => "savanna",
        36 => "savanna_plateau",
        37 | 39 | 167 => "badlands",
        38 | 166 => "wooded_badlands",
        40 => "small_end_islands",
        41 => "end_midlands",
        42 => "end_highlands",
        43 => "end_barrens",
        44 | 47 => "warm_ocean",
        45 => "lukewarm_ocean",
        46 => "cold_ocean",
        48 => "deep_lukewarm_ocean",
        49 => "deep_cold_ocean",
        50 => "deep_frozen_ocean",
        127 => "the_void",
        129 => "sunflower_plains",
        131 | 162 => "windswept_gravelly_hills",
        132 => "flower_forest",
        140 => "ice_spikes",
        155 | 156 => "old_growth_birch_forest",
        160 | 161 => "old_growth_spruce_taiga",
        163 | 164 => "windswept_savanna",
        165 => "eroded_badlands",
        168 | 169 => "bamboo_jungle",
        170 => "soul_sand_valley",
        171 => "crimson_forest",
        172 => "warped_forest",
        173 => "basalt_deltas",
        174 => "dripstone_caves",
        175 => "lush_caves",
        _ => "plains",
    }
}
