//! The packed encoding: no vertices, only a word a quad that points into deduplicated tables.
//!
//! A part is one run of words. Its two tables grow away from one point, so a draw needs one address.
//! A tile's side is in its record, so that all six sides of a block share entries.
//!
//! ```text
//!  … material 1, material 0 ↑ entry, entry … | record 0, record 1 …
//!
//! record       | 31..20: entry's word | 19: is long | 18: splits 1–3 | 17..15: side | 14..0: cell |
//! long entry   | 31..24: material | 23..12: corner 1 | 11..0: corner 0 |
//!              | 31..28: height − 1 | 27..24: width − 1 | 23..12: corner 3 | 11..0: corner 2 |
//! short entry  | 31..24: material | 23: height − 1 | 22: width − 1 | 21: is block light | 20..16: least light |
//!              |   15..0: a nibble for each corner, its occlusion above its light over the least |
//! material     | 31..16: sprite | 15..0: template, without a tile's side |
//!              | 25: is translucent | 24: is water | 23..0: tint |
//!              | the drop of each corner, a byte each |
//! ```
//!
//! The short entry loses nothing. It serves the many small quads that have only one kind of light,
//! since light changes by at most a level from one cell to the next.

use super::{
    key_set::KeySet,
    material::Material,
    output::{MAX_PART_QUADS, Mesh, Part},
    quad::Quad,
    shading::splits_odd,
};
use crate::{
    block::Stage,
    cpu::{compiled_for, with_best_cpu},
};

const MAX_ENTRY_WORDS: usize = 1 << 12;
const MAX_MATERIALS: usize = 1 << 8;
/// The bits of a record from here on follow from its entry.
const POINTER_SHIFT: u32 = 18;
const IS_LONG: u32 = 1 << 19;
const LANES: usize = 64;

/// Where one part lies in a [`PackedMesh`]'s words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PackedPart {
    pub part: Part,
    pub words: std::ops::Range<usize>,
    /// Where the tables meet, from the part's first word.
    pub tables: u32,
    /// The first record, from the part's first word.
    pub records: u32,
}

/// A [`Mesh`] in the renderer's smallest encoding. Its layout is private: it is public so that its
/// size and speed can be measured. Reuse one, and encoding allocates nothing.
#[derive(Debug, Default)]
pub struct PackedMesh {
    words: Vec<u32>,
    parts: Vec<PackedPart>,
    open: OpenPart,
}

#[derive(Debug, Default)]
struct OpenPart {
    materials: Vec<[u32; 3]>,
    /// By the mesh's material index.
    known_materials: Vec<Option<KnownMaterial>>,
    entries: Vec<u32>,
    /// Each entry's [`Key`].
    keys: KeySet,
    /// By the number of a key: its entry's bits of a record.
    pointers: Vec<u32>,
    /// Until the part is closed, the number of its key stands in a record for those bits.
    records: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct KnownMaterial {
    /// Its number in the part, as a [`Key`] holds it.
    key_bits: u64,
    /// Its side, as a record holds it.
    record_bits: u32,
}

/// All that an entry says: a shading, whose four spare nibbles hold the width less one, the
/// height less one, and the material's number.
#[derive(Clone, Copy)]
struct Key(u64);

impl PackedMesh {
    /// Replaces the content with `mesh`.
    pub fn encode(&mut self, mesh: &Mesh) {
        self.words.clear();
        self.parts.clear();
        self.open.known_materials.resize(mesh.materials.len(), None);
        for stage in Stage::ALL {
            for mut quads in mesh.groups[stage as usize].iter().map(Vec::as_slice) {
                while !quads.is_empty() {
                    if self.open.room() == 0 {
                        self.close_part(stage);
                    }
                    let batch = &quads[..quads.len().min(self.open.room())];
                    quads = &quads[with_best_cpu!(|cpu| compiled_for!(cpu, {
                        self.open.add(batch, mesh)
                    }))..];
                }
            }
            self.close_part(stage);
        }
    }

    /// The bytes that it takes on the GPU.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = (&PackedPart, &[u32])> {
        self.parts.iter().map(|part| (part, &self.words[part.words.clone()]))
    }

    fn close_part(&mut self, stage: Stage) {
        let open = &mut self.open;
        if open.records.is_empty() {
            return;
        }
        let start = self.words.len();
        self.words.extend(open.materials.drain(..).rev().flatten());
        let tables = (self.words.len() - start) as u32;
        self.words.append(&mut open.entries);
        let records = (self.words.len() - start) as u32;
        let part = Part { stage, quads: open.records.len() as u32 };
        let point = |record: u32| {
            open.pointers[record as usize >> POINTER_SHIFT] | record & ((1 << POINTER_SHIFT) - 1)
        };
        self.words.extend(open.records.drain(..).map(point));
        self.parts.push(PackedPart { part, words: start..self.words.len(), tables, records });
        open.known_materials.fill(None);
        open.keys.clear();
        open.pointers.clear();
    }
}

impl OpenPart {
    /// How many more quads surely fit, unless they bring too many materials.
    fn room(&self) -> usize {
        let entries = MAX_ENTRY_WORDS.saturating_sub(self.entries.len()).div_ceil(2);
        let records = MAX_PART_QUADS as usize - self.records.len();
        if self.materials.len() == MAX_MATERIALS { 0 } else { entries.min(records) }
    }

    /// Returns how many it took. Whether a quad's entry is new cannot be predicted, so the new
    /// ones are made in a loop of their own.
    #[inline(always)]
    fn add(&mut self, quads: &[Quad], mesh: &Mesh) -> usize {
        let start = self.records.len();
        self.records.resize(start + quads.len(), 0);
        let (mut keys, known_materials, mut taken) =
            (self.keys.adder(), &mut self.known_materials[..], 0);
        for (quad, record) in quads.iter().zip(&mut self.records[start..]) {
            let material = match &mut known_materials[quad.patch.material().index()] {
                Some(known) => *known,
                None if self.materials.len() == MAX_MATERIALS => break,
                unknown => *unknown.insert(add_material(
                    &mut self.materials,
                    &mesh.materials[quad.patch.material()],
                )),
            };
            let number = keys.number(Key::of(quad, material.key_bits).0);
            *record =
                number << POINTER_SHIFT | material.record_bits | u32::from(quad.patch.place());
            taken += 1;
        }
        drop(keys);
        self.records.truncate(start + taken);

        let (new, mut word) = (&self.keys.list()[self.pointers.len()..], self.entries.len());
        self.entries.resize(word + new.len() * 2, 0);
        for keys in new.chunks(LANES) {
            // Side by side, so that the compiler makes many at once.
            let [mut firsts, mut seconds, mut flags] = [[0; LANES]; 3];
            for (lane, &key) in keys.iter().enumerate().take(LANES) {
                [firsts[lane], seconds[lane], flags[lane]] = Key(key).entry();
            }
            self.pointers.extend((0..keys.len().min(LANES)).map(|lane| {
                self.entries[word..word + 2].copy_from_slice(&[firsts[lane], seconds[lane]]);
                let pointer = (word as u32) << 20 | flags[lane];
                word += 1 + usize::from(flags[lane] & IS_LONG != 0);
                pointer
            }));
        }
        self.entries.truncate(word);
        taken
    }
}

#[cold]
fn add_material(materials: &mut Vec<[u32; 3]>, material: &Material) -> KnownMaterial {
    let side = material.template.as_tile().map_or(0, |(side, _)| side as u8);
    let is_translucent = u32::from(material.stage == Stage::Translucent);
    let words = [
        material.ids_word() ^ u32::from(side),
        material.tint_word() | is_translucent << 25,
        u32::from_le_bytes(material.drops),
    ];
    let number = materials.iter().position(|known| *known == words).unwrap_or_else(|| {
        materials.push(words);
        materials.len() - 1
    });
    KnownMaterial { key_bits: Key::material_bits(number as u8), record_bits: u32::from(side) << 15 }
}

impl Key {
    fn material_bits(number: u8) -> u64 {
        u64::from(number & 15) << 44 | u64::from(number >> 4) << 60
    }

    #[inline(always)]
    fn of(quad: &Quad, material_bits: u64) -> Self {
        // The product puts a copy of the width at bit 12, and one of the height at bit 28.
        let size = (u64::from(quad.patch.size_less_one()) * 0x0010_1000) & 0xf000_f000;
        Self(quad.shading.0 | size | material_bits)
    }

    /// The entry's words, of which a short one has only the first, and its flags for a record.
    #[inline(always)]
    fn entry(self) -> [u32; 3] {
        let (low, high) = (self.0 as u32, (self.0 >> 32) as u32);
        let (width, height, material) =
            (low >> 12 & 15, low >> 28, high >> 28 << 4 | high >> 12 & 15);
        let corners = [low & 0xfff, low >> 16 & 0xfff, high & 0xfff, high >> 16 & 0xfff];

        let (mut any, mut least) = (0, u32::MAX);
        for corner in corners {
            (any, least) = (any | corner, least.min((corner | corner >> 5) & 31));
        }
        let (mut nibbles, mut spread) = (0, 0);
        for (index, corner) in corners.into_iter().enumerate() {
            let excess = ((corner | corner >> 5) & 31) - least;
            (nibbles, spread) =
                (nibbles | (corner >> 10 << 2 | excess) << (4 * index), spread | excess);
        }
        let (has_sky, has_block) = (any & 31 != 0, any >> 5 & 31 != 0);
        let is_long = (has_sky & has_block) | (spread > 3) | (width | height > 1);
        let short = height << 23 | width << 22 | u32::from(!has_sky) << 21 | least << 16 | nibbles;
        [
            material << 24 | if is_long { corners[1] << 12 | corners[0] } else { short },
            height << 28 | width << 24 | corners[3] << 12 | corners[2],
            (u32::from(is_long) * IS_LONG) | u32::from(splits_odd(corners)) << 18,
        ]
    }
}
