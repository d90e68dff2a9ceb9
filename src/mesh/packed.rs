//! The packed encoding: no vertices, only a record a quad that points into deduplicated tables.
//!
//! A part is one run of words. Its tables grow down from one point, its *origin*, and its quads grow
//! up, so a draw needs one address. `entry.rs` and `records.rs` give the bits of those two.
//!
//! ```text
//!  entry, entry … | … material 1, material 0 ↑ records
//!
//! material     | 31..16: sprite | 15..0: template, without a tile's side |
//!              | 25: is translucent | 24: is water | 23..0: tint |
//!              | the drop of each corner, a byte each |
//! ```
//!
//! A tile's side is with its record, so that all six sides of a block share entries.

use std::{fmt, ops::Range};

use fearless_simd::{Level, Simd, dispatch};

use super::{
    entry::{EntryTable, Key},
    material::Material,
    output::{MAX_PART_QUADS, Mesh, Part},
    quad::Quad,
    records::Records,
};
use crate::block::Stage;

const MAX_MATERIALS: usize = 1 << 8;
pub(super) const MATERIAL_WORDS: usize = 3;

/// How one part's words are divided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PackedLayout {
    /// The first word of its materials.
    pub materials: u16,
    pub origin: u16,
    pub record_bits: u8,
}

impl PackedLayout {
    /// What a draw tells the shader of a part that starts at the word `first` of its page: its
    /// records' size, to which the number of the first quad is added, and its origin.
    pub fn addresses(self, first: u32) -> [u32; 2] {
        [u32::from(self.record_bits) << 16, first + u32::from(self.origin)]
    }
}

/// A [`Mesh`] in the renderer's smallest encoding. Its layout is private: it is public so that its
/// size and speed can be measured. Reuse one, and encoding allocates nothing.
#[derive(Default)]
pub struct PackedMesh {
    words: Vec<u32>,
    parts: Vec<(Part, PackedLayout, Range<usize>)>,
    open: OpenPart,
    entries: EntryTable,
    records: Records,
}

#[derive(Default)]
struct OpenPart {
    materials: Vec<[u32; MATERIAL_WORDS]>,
    /// By the mesh's material index.
    known_materials: Vec<Option<KnownMaterial>>,
    /// These two are by quad.
    keys: Vec<Key>,
    /// With its side above.
    places: Vec<u32>,
}

#[derive(Clone, Copy)]
struct KnownMaterial {
    /// In the part.
    number: u8,
    side: u8,
}

impl PackedMesh {
    /// Replaces the content with `mesh`.
    pub fn encode(&mut self, mesh: &Mesh) {
        dispatch!(Level::new(), simd => self.encode_on(simd, mesh));
    }

    pub(super) fn encode_on(&mut self, simd: impl Simd, mesh: &Mesh) {
        self.words.clear();
        self.parts.clear();
        self.open.known_materials.resize(mesh.materials.len(), None);
        for stage in Stage::ALL {
            for mut quads in mesh.groups[stage as usize].iter().map(Vec::as_slice) {
                while !quads.is_empty() {
                    if self.open.room() == 0 {
                        self.close_part(simd, stage);
                    }
                    let batch = &quads[..quads.len().min(self.open.room())];
                    quads = &quads[self.open.add(batch, mesh)..];
                }
            }
            self.close_part(simd, stage);
        }
    }

    /// The bytes that it takes on the GPU.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = (Part, PackedLayout, &[u32])> {
        self.parts.iter().map(|(part, layout, words)| (*part, *layout, &self.words[words.clone()]))
    }

    fn close_part(&mut self, simd: impl Simd, stage: Stage) {
        let Self { words, parts, open, entries, records } = self;
        if open.keys.is_empty() {
            return;
        }
        let start = words.len();
        entries.write(simd, &open.keys, words);
        let materials = (words.len() - start) as u16;
        words.extend_from_slice(open.materials.as_flattened());
        words[start + usize::from(materials)..].as_chunks_mut::<MATERIAL_WORDS>().0.reverse();
        let origin = (words.len() - start) as u16;
        let distances = entries.words().map(|word| origin - word);
        let record_bits = records.write(simd, &open.places, distances, origin, words);
        let layout = PackedLayout { materials, origin, record_bits };
        parts.push((Part { stage, quads: open.keys.len() as u32 }, layout, start..words.len()));
        open.materials.clear();
        open.known_materials.fill(None);
        open.keys.clear();
        open.places.clear();
    }
}

impl fmt::Debug for PackedMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("PackedMesh").field("bytes", &self.bytes()).finish()
    }
}

impl OpenPart {
    /// How many more quads fit, unless they bring too many materials.
    fn room(&self) -> usize {
        let quads = MAX_PART_QUADS as usize - self.keys.len();
        if self.materials.len() == MAX_MATERIALS { 0 } else { quads }
    }

    /// Returns how many it took.
    #[inline(never)]
    fn add(&mut self, quads: &[Quad], mesh: &Mesh) -> usize {
        let (start, mut taken) = (self.keys.len(), 0);
        self.keys.resize(start + quads.len(), Key::default());
        self.places.resize(start + quads.len(), 0);
        let (keys, places) = (&mut self.keys[start..], &mut self.places[start..]);
        let known_materials = &mut self.known_materials[..];
        for (quad, (key, place)) in quads.iter().zip(keys.iter_mut().zip(places)) {
            let material = match &mut known_materials[quad.patch.material().index()] {
                Some(known) => *known,
                None if self.materials.len() == MAX_MATERIALS => break,
                unknown => *unknown.insert(add_material(
                    &mut self.materials,
                    &mesh.materials[quad.patch.material()],
                )),
            };
            *key = Key::of(quad, material.number);
            *place = u32::from(material.side) << 15 | u32::from(quad.patch.place().0);
            taken += 1;
        }
        self.keys.truncate(start + taken);
        self.places.truncate(start + taken);
        taken
    }
}

#[cold]
fn add_material(materials: &mut Vec<[u32; MATERIAL_WORDS]>, material: &Material) -> KnownMaterial {
    let is_translucent = u32::from(material.stage == Stage::Translucent);
    let words = [
        material.sideless_ids_word(),
        material.tint_word() | is_translucent << 25,
        u32::from_le_bytes(material.drops),
    ];
    let number = materials.iter().position(|known| *known == words).unwrap_or_else(|| {
        materials.push(words);
        materials.len() - 1
    });
    KnownMaterial { number: number as u8, side: material.side_bits() }
}
