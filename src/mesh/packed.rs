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

use super::{
    key_set::KeySet,
    look::Look,
    output::{MAX_PART_QUADS, Mesh, Part},
    quad::Quad,
    shading::{EVERY_CORNER, Shading},
};
use crate::{
    block::Stage,
    cpu::{compiled_for, with_best_cpu},
};

const MAX_ENTRY_WORDS: usize = 1 << 12;
const MAX_LOOKS: usize = 1 << 8;
/// The bits of a record from here on follow from its entry.
const POINTER_SHIFT: u32 = 18;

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
    /// By the mesh's look index.
    known_looks: Vec<Option<KnownLook>>,
    entries: Vec<u32>,
    /// Each entry's [`Key`].
    keys: KeySet,
    /// By the number of a key: its entry's bits of a record.
    pointers: Vec<u32>,
    /// Until the part is closed, the number of its key stands in a record for those bits.
    records: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct KnownLook {
    /// Its number in the part.
    number: u8,
    side: u8,
}

/// All that an entry says: a [`Shading`], whose four spare nibbles hold the width less one, the
/// height less one, and the look's number.
#[derive(Clone, Copy)]
struct Key(u64);

impl PackedMesh {
    /// Replaces the content with `mesh`.
    pub fn encode(&mut self, mesh: &Mesh) {
        self.words.clear();
        self.parts.clear();
        self.open.known_looks.resize(mesh.looks.len(), None);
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
        self.words.extend(open.looks.drain(..).rev().flatten());
        let tables = (self.words.len() - start) as u32;
        self.words.append(&mut open.entries);
        let records = (self.words.len() - start) as u32;
        let part = Part { stage, quads: open.records.len() as u32 };
        let point = |record: u32| {
            open.pointers[record as usize >> POINTER_SHIFT] | record & ((1 << POINTER_SHIFT) - 1)
        };
        self.words.extend(open.records.drain(..).map(point));
        self.parts.push(PackedPart { part, words: start..self.words.len(), tables, records });
        open.known_looks.fill(None);
        open.keys.clear();
        open.pointers.clear();
    }
}

impl OpenPart {
    /// How many more quads surely fit, unless they bring too many looks.
    fn room(&self) -> usize {
        let entries = MAX_ENTRY_WORDS.saturating_sub(self.entries.len()).div_ceil(2);
        let records = MAX_PART_QUADS as usize - self.records.len();
        if self.looks.len() == MAX_LOOKS { 0 } else { entries.min(records) }
    }

    /// Returns how many it took. Whether a quad's entry is new cannot be predicted, so the new
    /// ones are made in a loop of their own.
    #[inline(always)]
    fn add(&mut self, quads: &[Quad], mesh: &Mesh) -> usize {
        let start = self.records.len();
        self.records.resize(start + quads.len(), 0);
        let (mut keys, mut taken) = (self.keys.adder(), 0);
        for (quad, record) in quads.iter().zip(&mut self.records[start..]) {
            let look = match &mut self.known_looks[quad.patch.look().index()] {
                Some(known) => *known,
                None if self.looks.len() == MAX_LOOKS => break,
                unknown => {
                    *unknown.insert(add_look(&mut self.looks, &mesh.looks[quad.patch.look()]))
                }
            };
            let number = keys.number(Key::of(quad, look.number).0);
            *record = number << POINTER_SHIFT
                | u32::from(look.side) << 15
                | u32::from(quad.patch.place());
            taken += 1;
        }
        drop(keys);
        self.records.truncate(start + taken);

        for key in self.keys.list()[self.pointers.len()..].iter().copied().map(Key) {
            let (word, short) = (self.entries.len(), key.short_entry());
            let [first, second] = key.long_entry();
            self.entries.extend([short.unwrap_or(first), second]);
            self.entries.truncate(word + 1 + usize::from(short.is_none()));
            let splits_odd = key.shading().splits_odd();
            self.pointers.push(
                (word as u32) << 20
                    | u32::from(short.is_none()) << 19
                    | u32::from(splits_odd) << 18,
            );
        }
        taken
    }
}

#[cold]
fn add_look(looks: &mut Vec<[u32; 3]>, look: &Look) -> KnownLook {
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
    KnownLook { number: number as u8, side }
}

impl Key {
    #[inline(always)]
    fn of(quad: &Quad, look: u8) -> Self {
        let [width, height] = [quad.patch.width() - 1, quad.patch.height() - 1];
        let look = u64::from(look);
        Self(
            quad.shading.0
                | u64::from(width) << 12
                | u64::from(height) << 28
                | (look & 15) << 44
                | look >> 4 << 60,
        )
    }

    #[inline(always)]
    fn shading(self) -> Shading {
        Shading(self.0 & 0x0fff_0fff_0fff_0fff)
    }

    /// The width and the height, each less one, and the look.
    #[inline(always)]
    fn rest(self) -> (u32, u32, u32) {
        let nibble = |index: u32| (self.0 >> (16 * index + 12)) as u32 & 15;
        (nibble(0), nibble(1), nibble(3) << 4 | nibble(2))
    }

    #[inline(always)]
    fn long_entry(self) -> [u32; 2] {
        let (width, height, look) = self.rest();
        let corner = |index| u32::from(self.shading().corner(index).0);
        [
            look << 24 | corner(1) << 12 | corner(0),
            height << 28 | width << 24 | corner(3) << 12 | corner(2),
        ]
    }

    #[inline(always)]
    fn short_entry(self) -> Option<u32> {
        let (width, height, look) = self.rest();
        let [sky, block, occlusion] = self.shading().channels();
        let light = Shading(sky | block);
        let least = (0..4).fold(u16::MAX, |least, index| least.min(light.corner(index).0));
        let excess = light.0 - u64::from(least) * EVERY_CORNER;
        let nibbles = occlusion << 2 | excess;
        let corners = (nibbles | nibbles >> 12 | nibbles >> 24 | nibbles >> 36) as u16;
        let fits = ((sky == 0) | (block == 0))
            & (excess & !(3 * EVERY_CORNER) == 0)
            & (width | height < 2);
        let head = look << 3 | height << 2 | width << 1 | u32::from(sky == 0);
        fits.then_some(head << 21 | u32::from(least) << 16 | u32::from(corners))
    }
}
