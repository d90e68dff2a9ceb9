//! The packed encoding: no vertices, only a word a quad that points into deduplicated tables.
//!
//! A part is one run of words. Its two tables grow away from one point, so a draw needs one address.
//!
//! ```text
//!  … look 1, look 0 ↑ entry 0, entry 1 … | record 0, record 1 …
//!
//! record    | 31..20: entry | 19..15: width − 1 | 14..10: z | 9..5: y | 4..0: x |
//! entry     | 31: split 1–3 | 28..24: height − 1 | 23..12: corner 1 | 11..0: corner 0 |   30..29: look, high bits
//!           | 31..24: look, low bits             | 23..12: corner 3 | 11..0: corner 2 |
//! look      | 31..16: sprite | 15..0: template |
//!           | 25: is translucent | 24: is water | 23..0: tint |
//!           | the drop of each corner, a byte each |
//! ```

use rustc_hash::FxHashMap;

use super::{
    look::Look,
    output::{MAX_PART_QUADS, Mesh, Part},
    quad::Quad,
};
use crate::block::Stage;

const MAX_ENTRIES: usize = 1 << 12;
const MAX_LOOKS: usize = 1 << 10;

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
    part: Part,
    looks: Vec<[u32; 3]>,
    /// By the mesh's look index.
    look_numbers: Vec<Option<u16>>,
    entries: Vec<[u32; 2]>,
    entry_numbers: FxHashMap<u64, u16>,
    records: Vec<u32>,
}

impl PackedMesh {
    /// Replaces the content with `mesh`.
    pub fn encode(&mut self, mesh: &Mesh) {
        self.words.clear();
        self.parts.clear();
        self.open.look_numbers.resize(mesh.looks.len(), None);
        for stage in Stage::ALL {
            mesh.stage(stage).for_each(|(group, quad)| {
                if self.open.is_full() {
                    self.close_part(stage);
                }
                self.open.add(group, quad, mesh);
            });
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
        self.words.extend(open.looks.drain(..).rev().flatten());
        let tables = (self.words.len() - start) as u32;
        self.words.extend_from_slice(open.entries.as_flattened());
        let records = (self.words.len() - start) as u32;
        self.words.append(&mut open.records);
        let part = Part { stage, ..std::mem::take(&mut open.part) };
        self.parts.push(PackedPart { part, words: start..self.words.len(), tables, records });
        open.look_numbers.fill(None);
        open.entries.clear();
        open.entry_numbers.clear();
    }
}

impl OpenPart {
    fn is_full(&self) -> bool {
        self.records.len() == MAX_PART_QUADS as usize
            || self.entries.len() == MAX_ENTRIES
            || self.looks.len() == MAX_LOOKS
    }

    #[inline]
    fn add(&mut self, group: usize, quad: &Quad, mesh: &Mesh) {
        let look = u32::from(*self.look_numbers[quad.look.index()].get_or_insert_with(|| {
            self.looks.push(look_words(&mesh.looks[quad.look]));
            self.looks.len() as u16 - 1
        }));
        let [width, height] = quad.size.map(|cells| u32::from(cells) - 1);
        let [a, b, c, d] = [0, 1, 2, 3].map(|corner| u32::from(quad.shading.corner(corner).0));
        let [low, high] = [a | b << 12 | height << 24 | look >> 8 << 29, c | d << 12 | look << 24];
        let entry = *self
            .entry_numbers
            .entry(u64::from(high) << 32 | u64::from(low))
            .or_insert_with(|| {
                self.entries.push([low | u32::from(quad.shading.splits_odd()) << 31, high]);
                self.entries.len() as u16 - 1
            });
        self.records.push(u32::from(quad.cell.0) | width << 15 | u32::from(entry) << 20);
        self.part.counts[group] += 1;
    }
}

fn look_words(look: &Look) -> [u32; 3] {
    let is_translucent = u32::from(look.stage == Stage::Translucent);
    [look.ids_word(), look.tint_word() | is_translucent << 25, u32::from_le_bytes(look.drops)]
}
