//! From a chunk's stored sections to ours.

use std::{cell::LazyCell, ops::Range};

use glam::IVec3;

use super::{
    biomes,
    chunk::{Chunk, Paletted, StoredSection},
    palettes::Resolver,
};
use crate::{
    BlockId, ChunkWriter, ColumnPos, Light, LightLevels, Section, SourceError,
    formats::nbt::{Markings, Packing},
    world::planes_of,
};

/// Four times what the game allows, in sections.
const HEIGHTS: Range<i32> = -512..512;
/// In all sections together. Each may enter the block table for good.
const MAX_PALETTE_ENTRIES: usize = 1 << 18;

pub(super) fn write(
    chunk: &Chunk,
    column: ColumnPos,
    has_sky: bool,
    resolver: &mut Resolver,
    writer: &mut ChunkWriter,
) -> Result<(), SourceError> {
    let (Some(lowest), Some(highest)) = (chunk.sections.first(), chunk.sections.last()) else {
        return Ok(());
    };
    let (bottom, top) = (lowest.y, highest.y);
    if !(HEIGHTS.contains(&bottom) && HEIGHTS.contains(&top)) {
        return Err("it reaches over 8,192 blocks high or deep".into());
    }
    if chunk.sections.len() > HEIGHTS.len() {
        return Err("it has over 1,024 sections".into());
    }
    let entries = chunk.sections.iter().map(|section| section.blocks.palette.clone().count());
    if entries.sum::<usize>() > MAX_PALETTE_ENTRIES {
        return Err("its palettes list over 262,144 block states".into());
    }
    let markings = LazyCell::new(|| Markings::read(chunk.bytes, chunk.version, |_| IVec3::ZERO));
    let mut sky_above = sky_above(chunk, has_sky);
    let mut lower = &chunk.sections[..];
    for y in (bottom..=top).rev() {
        // Some servers store a section's light in an entry of its own.
        let own;
        (lower, own) = lower.split_at(lower.partition_point(|section| section.y < y));
        let stored = || own.iter();
        let mut section = match stored().find(|section| !section.blocks.is_empty()) {
            Some(stored) => match read_blocks(stored, resolver)? {
                (section, true) => markings.apply(section, column.section(y), resolver.blocks),
                (section, false) => section,
            },
            None => Section::uniform(BlockId::AIR),
        };
        let named_biomes = stored().find_map(|section| section.biomes.as_ref());
        section = section.with_biomes(&biomes::read(chunk, named_biomes, y, resolver)?);
        if let Some(above) = &mut sky_above {
            let sky = read_light(stored().find_map(|section| section.sky_light))?;
            let glow = read_light(stored().find_map(|section| section.block_light))?;
            *above = sky.unwrap_or_else(|| bottom_layer_repeated(above));
            section = section
                .with_light(Light::new(above.clone(), glow.unwrap_or(LightLevels::uniform(0))));
        }
        writer.insert(y, section);
    }
    Ok(())
}

/// The sky light over the topmost section, or `None` if the chunk's light is absent or not to be trusted.
fn sky_above(chunk: &Chunk, has_sky: bool) -> Option<LightLevels> {
    let has_sky_light = chunk.sections.iter().any(|section| section.sky_light.is_some());
    // Most of the End is lit and has no light to store.
    let is_lit = chunk.is_light_on && (has_sky_light || !has_sky);
    is_lit.then(|| LightLevels::uniform(15 * u8::from(has_sky_light)))
}

/// The game leaves out sky light that only continues straight down from the section above.
fn bottom_layer_repeated(above: &LightLevels) -> LightLevels {
    match above.as_uniform() {
        Some(level) => LightLevels::uniform(level),
        None => LightLevels::from_rows(&std::array::from_fn(|row| above.row(row as u8 & 15))),
    }
}

fn read_light(stored: Option<&[u8]>) -> Result<Option<LightLevels>, SourceError> {
    let Some(stored) = stored.filter(|bytes| !bytes.is_empty()) else { return Ok(None) };
    let nibbles = stored.try_into().map_err(|_| "a light array is not 2,048 bytes long")?;
    Ok(Some(LightLevels::from_nibbles(nibbles)))
}

/// With whether any of them can have markings.
fn read_blocks(
    StoredSection { y, blocks: Paletted { palette: entries, longs }, .. }: &StoredSection,
    resolver: &mut Resolver,
) -> Result<(Section, bool), SourceError> {
    let (mut palette, mut is_markable) = (Vec::with_capacity(32), false);
    for entry in entries.clone() {
        let state = resolver.block(entry)?;
        palette.push(state.id);
        is_markable |= state.is_markable;
    }
    if let [only] = palette[..] {
        return Ok((Section::uniform(only), is_markable));
    }
    let packing = Packing::infer(palette.len(), 4096, longs.len()).ok_or_else(|| {
        format!("section {y} has {} longs for a palette of {}", longs.len(), palette.len())
    })?;
    let section = match packing.is_nibbles() {
        true => Section::of_planes(&palette, &planes_of(|word| u64::from_be_bytes(longs[word]))),
        false => Section::paletted(&palette, &packing.unpack(longs)),
    };
    Ok((section?, is_markable))
}
