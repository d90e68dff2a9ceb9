//! The packed encoding: no vertices, only a word a quad that points into deduplicated tables.
//!
//! A part is one run of words. Its two tables grow away from one point, so a draw needs one address.
//! A tile's side is in its record, so that all six sides of a block share entries.
//!
//! ```text
//!  … look 1, look 0 ↑ entry, entry … | record 0, record 1 …
//!
//! record       | 31..20: entry's word | 19: is long | 18: splits 1–3 | 17..15: side | 14..0: cell |
//! long entry   | 31..24: look | 23..12: corner 1 | 11..0: corner 0 |
//!              | 31..28: height − 1 | 27..24: width − 1 | 23..12: corner 3 | 11..0: corner 2 |
//! short entry  | 31..24: look | 23: height − 1 | 22: width − 1 | 21: is block light | 20..16: least light |
//!              |   15..0: a nibble for each corner, its occlusion above its light over the least |
//! look         | 31..16: sprite | 15..0: template, without a tile's side |
//!              | 25: is translucent | 24: is water | 23..0: tint |
//!              | the drop of each corner, a byte each |
//! ```
//!
//! The short entry loses nothing. It serves the many small quads that have only one kind of light,
//! since light changes by at most a level from one cell to the next.

use rustc_hash::FxHashMap;

use super::{
    look::Look,
    output::{MAX_PART_QUADS, Mesh, Part},
    quad::Quad,
};
use crate::block::Stage;

const MAX_ENTRY_WORDS: usize = 1 << 12;
const MAX_LOOKS: usize = 1 << 8;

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
    looks: Vec<[u32; 3]>,
    /// By the mesh's look index: the look's number here, and its side.
    known_looks: Vec<Option<(u8, u8)>>,
    entries: Vec<u32>,
    /// From an entry's content to its bits of a record.
    known_entries: FxHashMap<u64, u32>,
    records: Vec<u32>,
}

impl PackedMesh {
    /// Replaces the content with `mesh`.
    pub fn encode(&mut self, mesh: &Mesh) {
        self.words.clear();
        self.parts.clear();
        self.open.known_looks.resize(mesh.looks.len(), None);
        for stage in Stage::ALL {
            mesh.stage(stage).for_each(|quad| {
                if self.open.is_full() {
                    self.close_part(stage);
                }
                self.open.add(quad, mesh);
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
        self.words.append(&mut open.entries);
        let records = (self.words.len() - start) as u32;
        let part = Part { stage, quads: open.records.len() as u32 };
        self.words.append(&mut open.records);
        self.parts.push(PackedPart { part, words: start..self.words.len(), tables, records });
        open.known_looks.fill(None);
        open.known_entries.clear();
    }
}

impl OpenPart {
    fn is_full(&self) -> bool {
        self.records.len() == MAX_PART_QUADS as usize
            || self.entries.len() >= MAX_ENTRY_WORDS
            || self.looks.len() == MAX_LOOKS
    }

    #[inline]
    fn add(&mut self, quad: &Quad, mesh: &Mesh) {
        let (look, side) = *self.known_looks[quad.patch.look().index()]
            .get_or_insert_with(|| add_look(&mut self.looks, &mesh.looks[quad.patch.look()]));
        let long = long_entry(quad, look);
        let entry = *self
            .known_entries
            .entry(u64::from(long[1]) << 32 | u64::from(long[0]))
            .or_insert_with(|| {
                let word = self.entries.len() as u32;
                let short = short_entry(quad, look);
                match short {
                    Some(short) => self.entries.push(short),
                    None => self.entries.extend(long),
                }
                word << 20
                    | u32::from(short.is_none()) << 19
                    | u32::from(quad.shading.splits_odd()) << 18
            });
        self.records.push(entry | u32::from(side) << 15 | u32::from(quad.patch.place()));
    }
}

/// Returns the look's number in `looks`, and its side.
fn add_look(looks: &mut Vec<[u32; 3]>, look: &Look) -> (u8, u8) {
    let side = look.template.as_tile().map_or(0, |(side, _)| side as u8);
    let is_translucent = u32::from(look.stage == Stage::Translucent);
    let words = [
        look.ids_word() ^ u32::from(side),
        look.tint_word() | is_translucent << 25,
        u32::from_le_bytes(look.drops),
    ];
    let number = looks.iter().position(|known| *known == words).unwrap_or_else(|| {
        looks.push(words);
        looks.len() - 1
    });
    (number as u8, side)
}

#[inline]
fn long_entry(quad: &Quad, look: u8) -> [u32; 2] {
    let (width, height) = (u32::from(quad.patch.width()) - 1, u32::from(quad.patch.height()) - 1);
    let corner = |index| u32::from(quad.shading.corner(index).0);
    [
        u32::from(look) << 24 | corner(1) << 12 | corner(0),
        height << 28 | width << 24 | corner(3) << 12 | corner(2),
    ]
}

#[inline]
fn short_entry(quad: &Quad, look: u8) -> Option<u32> {
    let (width, height) = (u32::from(quad.patch.width()) - 1, u32::from(quad.patch.height()) - 1);
    let (mut any_sky, mut any_block, mut least) = (0, 0, u16::MAX);
    for index in 0..4 {
        let [sky, block, _] = quad.shading.corner(index).channels();
        (any_sky, any_block, least) = (any_sky | sky, any_block | block, least.min(sky | block));
    }
    let (mut corners, mut spread) = (0, 0);
    for index in 0..4 {
        let [sky, block, occlusion] = quad.shading.corner(index).channels();
        let excess = (sky | block) - least;
        spread |= excess;
        corners |= u32::from(occlusion << 2 | excess) << (4 * index);
    }
    let fits = ((any_sky == 0) | (any_block == 0)) & (spread < 4) & (width | height < 2);
    let head = u32::from(look) << 3 | height << 2 | width << 1 | u32::from(any_sky == 0);
    fits.then_some(head << 21 | u32::from(least) << 16 | corners)
}
