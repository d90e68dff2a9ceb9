//! From colours and materials to what we can draw of them: colour, glass and light.

use dot_vox::{DEFAULT_PALETTE, Material};

use super::chunks::{Chunk, Chunks, take_words};
use crate::{SourceError, block::Swatch, formats::volume::Index, world::PaletteSlot};

/// In percent. We draw no reflections, so clearer glass could not be seen.
pub(super) const CLEAREST_GLASS: f32 = 90.0;
const CLOUD_TRANSPARENCY: f32 = 0.8;

/// By colour index, of which 0 is not used.
pub(super) struct Palette(Box<[PaletteSlot; 256]>);

/// Each from 0 to 1.
enum Finish {
    Matte,
    Transparent(f32),
    Glowing(f32),
}

impl Palette {
    pub fn read(chunks: &Chunks) -> Result<Self, SourceError> {
        let mut palette = Self(Box::new(std::array::from_fn(|_| PaletteSlot::default())));
        palette.paint(DEFAULT_PALETTE.iter().map(Into::into));
        for &chunk in &chunks.descriptions {
            palette.add(chunk).ok_or_else(|| chunk.malformed())?;
        }
        Ok(palette)
    }

    pub fn get(&self, index: Index) -> Swatch {
        self.0[usize::from(index.get())].swatch
    }

    pub fn count_voxel(&mut self, index: Index) {
        self.0[usize::from(index.get())].voxels += 1;
    }

    /// From index 1.
    pub fn slots(&self) -> &[PaletteSlot] {
        &self.0[1..]
    }

    /// `None` if it is a malformed palette or material.
    fn add(&mut self, mut chunk: Chunk) -> Option<()> {
        match chunk.id {
            b"RGBA" => self.paint(chunk.content.as_chunks().0.get(..255)?.iter().copied()),
            b"MATL" => {
                let material = parse_material(chunk.content)?;
                self.finish(material.id, Finish::of(&material));
                if let Some(slot) = self.0.get_mut(material.id as usize) {
                    slot.material = material.properties.into_iter().collect();
                    slot.material.sort_unstable();
                }
            }
            // What MagicaVoxel 0.98 wrote.
            b"MATT" => match take_words(&mut chunk.content)? {
                [id, 2, weight] => self.finish(id, Finish::Transparent(f32::from_bits(weight))),
                [id, 3, weight] => self.finish(id, Finish::Glowing(f32::from_bits(weight))),
                _ => {}
            },
            _ => {}
        }
        Some(())
    }

    /// The first colour is that of index 1. Alpha means nothing to the editor.
    fn paint(&mut self, colors: impl Iterator<Item = [u8; 4]>) {
        for (slot, [r, g, b, _]) in self.0[1..].iter_mut().zip(colors) {
            slot.swatch.color = [r, g, b];
        }
    }

    fn finish(&mut self, index: u32, finish: Finish) {
        let Some(PaletteSlot { swatch, .. }) = self.0.get_mut(index as usize) else { return };
        (swatch.glass, swatch.light) = match finish {
            Finish::Matte => (0, 0),
            Finish::Transparent(share) => {
                ((share * 100.0).clamp(0.0, CLEAREST_GLASS).round() as u8, 0)
            }
            // Light fades by a level a block, so a level is a distance: the root of a power.
            Finish::Glowing(power) => (0, (power.clamp(0.0, 1.0).sqrt() * 15.0).ceil() as u8),
        };
    }
}

impl Finish {
    /// Before 0.99.6, `_weight` held the amount of whatever the type was. A value that is 0 is left out.
    fn of(material: &Material) -> Self {
        let or_weight = |amount: Option<f32>| amount.or(material.weight()).unwrap_or(0.0);
        match material.material_type() {
            Some("_glass" | "_blend") => {
                Self::Transparent(or_weight(material.transparency().or(material.opacity())))
            }
            Some("_media") => Self::Transparent(CLOUD_TRANSPARENCY),
            Some("_emit") => {
                let boost = material.radiant_flux().unwrap_or(0.0).exp2();
                Self::Glowing(or_weight(material.emission()) * boost)
            }
            _ => Self::Matte,
        }
    }
}

/// The material that is read as `swatch`, which cannot be both glass and a light.
pub(super) fn material_of(swatch: Swatch) -> Vec<(String, String)> {
    let properties = match (f32::from(swatch.glass) / 100.0, f32::from(swatch.light)) {
        // A hair under the level, which is rounded up when it is read.
        (_, level @ 1.0..) => {
            vec![("_emit", ((level - 0.01) / 15.0).powi(2).to_string()), ("_type", "_emit".into())]
        }
        (0.0, _) => Vec::new(),
        (share, _) => vec![
            ("_alpha", share.to_string()),
            ("_trans", share.to_string()),
            ("_type", "_glass".into()),
        ],
    };
    properties.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

/// `dot_vox` parses a material only as part of a file, so it gets one that holds nothing else.
fn parse_material(content: &[u8]) -> Option<Material> {
    let length = content.len() as u32;
    let [version, none, outer, inner] = [200, 0, length + 12, length].map(u32::to_le_bytes);
    let header = [*b"VOX ", version, *b"MAIN", none, outer, *b"MATL", inner, none];
    dot_vox::load_bytes(&[header.as_flattened(), content].concat()).ok()?.materials.pop()
}
