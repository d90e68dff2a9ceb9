//! From a chunk's stored sections to ours.

use std::ops::Range;

use fastnbt::ByteArray;
use glam::IVec3;

use super::{
    biomes,
    chunk::{Chunk, StoredSection},
};
use crate::{
    BlockId, Blocks, ChunkRequest, ChunkWriter, Light, LightLevels, Section, SourceError,
    formats::nbt::{Markings, Packing, PaletteEntry},
};

/// Four times what the game allows, in sections.
const HEIGHTS: Range<i32> = -512..512;
/// In all sections together. Each may enter the block table for good.
const MAX_PALETTE_ENTRIES: usize = 1 << 18;

pub(super) fn write(
    chunk: &Chunk,
    has_sky: bool,
    request: &ChunkRequest,
    writer: &mut ChunkWriter,
) -> Result<(), SourceError> {
    let blocks = request.blocks();
    let heights = chunk.sections.iter().map(|section| i32::from(section.y));
    let (Some(bottom), Some(top)) = (heights.clone().min(), heights.max()) else { return Ok(()) };
    if !(HEIGHTS.contains(&bottom) && HEIGHTS.contains(&top)) {
        return Err("it reaches over 8,192 blocks high or deep".into());
    }
    if chunk.sections.len() > HEIGHTS.len() {
        return Err("it has over 1,024 sections".into());
    }
    if chunk.sections.iter().map(|section| section.blocks().0.len()).sum::<usize>()
        > MAX_PALETTE_ENTRIES
    {
        return Err("its palettes list over 262,144 block states".into());
    }
    let is_markable =
        chunk.sections.iter().flat_map(|section| section.blocks().0).any(PaletteEntry::is_markable);
    let markings = match is_markable {
        true => Markings::read(chunk.bytes, chunk.version, |_| IVec3::ZERO),
        false => Markings::default(),
    };
    let mut sky_above = sky_above(chunk, has_sky);
    for y in (bottom..=top).rev() {
        // Some servers store a section's light in an entry of its own.
        let stored = || chunk.sections.iter().filter(|section| i32::from(section.y) == y);
        let mut section = match stored().find(|section| !matches!(section.blocks(), ([], []))) {
            Some(stored) => markings.apply(
                read_blocks(stored, chunk.version, blocks)?,
                request.column().section(y),
                blocks,
            ),
            None => Section::uniform(BlockId::AIR),
        };
        let named_biomes = stored().find_map(|section| section.biomes.as_ref());
        section = section.with_biomes(&biomes::read(chunk, named_biomes, y, blocks)?);
        if let Some(above) = &mut sky_above {
            let sky = read_light(stored().find_map(|section| section.sky_light.as_ref()))?;
            let glow = read_light(stored().find_map(|section| section.block_light.as_ref()))?;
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
    let is_lit = chunk.is_light_on.is_some_and(|flag| flag != 0) && (has_sky_light || !has_sky);
    is_lit.then(|| LightLevels::uniform(15 * u8::from(has_sky_light)))
}

/// The game leaves out sky light that only continues straight down from the section above.
fn bottom_layer_repeated(above: &LightLevels) -> LightLevels {
    match above.as_uniform() {
        Some(level) => LightLevels::uniform(level),
        None => LightLevels::from_fn(|[x, _, z]| above.get([x, 0, z])),
    }
}

fn read_light(stored: Option<&ByteArray>) -> Result<Option<LightLevels>, SourceError> {
    let Some(stored) = stored.filter(|bytes| !bytes.is_empty()) else { return Ok(None) };
    let nibbles = bytemuck::cast_slice::<i8, u8>(stored).try_into();
    Ok(Some(LightLevels::from_nibbles(
        nibbles.map_err(|_| "a light array is not 2,048 bytes long")?,
    )))
}

fn read_blocks(
    stored: &StoredSection,
    version: Option<i32>,
    blocks: &Blocks,
) -> Result<Section, SourceError> {
    let (entries, longs) = stored.blocks();
    let palette = entries
        .iter()
        .map(|entry| entry.resolve(version, blocks))
        .collect::<Result<Vec<_>, _>>()?;
    if let [only] = palette[..] {
        return Ok(Section::uniform(only));
    }
    let packing = Packing::infer(palette.len(), 4096, longs).ok_or_else(|| {
        format!("section {} has {} longs for a palette of {}", stored.y, longs.len(), palette.len())
    })?;
    Ok(Section::paletted(&palette, &packing.unpack(longs))?)
}
