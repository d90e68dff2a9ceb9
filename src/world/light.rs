//! The light of one section.

use std::sync::Arc;

use super::{
    cell::{cell_at, row_of},
    ram::ARC_HEADER_BYTES,
};

/// The words at the start of [`Form::Shared`] that hold its choices.
const CHOICE_WORDS: usize = 256 / 8;

static UNIFORM_ROWS: [u64; 16] = {
    let (mut rows, mut level) = ([0; 16], 0);
    while level < 16 {
        rows[level] = level as u64 * 0x1111_1111_1111_1111;
        level += 1;
    }
    rows
};

static IN_ORDER: [u8; 256] = {
    let (mut choices, mut row) = ([0; 256], 0);
    while row < 256 {
        choices[row] = row as u8;
        row += 1;
    }
    choices
};

#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    choices: &'a [u8; 256],
    distinct: &'a [u64],
}

impl Rows<'_> {
    /// As [`LightLevels::row`].
    #[inline(always)]
    pub fn get(self, row: u8) -> u64 {
        self.distinct[usize::from(self.choices[usize::from(row)])]
    }
}

/// One level from 0 to 15 for each cell of a section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LightLevels(Form);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Form {
    Uniform(u8),
    /// A byte for each row, that chooses one of the distinct rows after those bytes.
    Shared(Arc<[u64]>),
    Dense(Arc<[u64; 256]>),
}

impl LightLevels {
    /// The same level everywhere. Above 15 counts as 15.
    pub const fn uniform(level: u8) -> Self {
        Self(Form::Uniform(if level < 15 { level } else { 15 }))
    }

    /// Two cells to a byte, the low half first, with X running fastest and then Z.
    pub fn from_nibbles(nibbles: &[u8; 2048]) -> Self {
        let rows = nibbles.as_chunks::<8>().0;
        Self::from_rows(&std::array::from_fn(|row| u64::from_le_bytes(rows[row])))
    }

    /// Each is as [`row`](Self::row) gives it.
    pub(crate) fn from_rows(rows: &[u64; 256]) -> Self {
        let level = rows[0] as u8 & 15;
        if rows.iter().all(|&row| row == UNIFORM_ROWS[usize::from(level)]) {
            return Self::uniform(level);
        }
        Self(shared(rows).map_or_else(|| Form::Dense(Arc::new(*rows)), Form::Shared))
    }

    /// The level that `level` gives for each `[x, y, z]`. Above 15 counts as 15.
    pub fn from_fn(mut level: impl FnMut([u8; 3]) -> u8) -> Self {
        let mut cell = |index| level(cell_at(index)).min(15);
        Self::from_nibbles(&std::array::from_fn(|pair| cell(pair * 2) | cell(pair * 2 + 1) << 4))
    }

    /// The level at `[x, y, z]`, each taken modulo 16.
    #[inline]
    pub fn get(&self, [x, y, z]: [u8; 3]) -> u8 {
        (self.row(row_of(y, z)) >> (4 * (x & 15)) & 15) as u8
    }

    /// The 16 levels of row `y * 16 + z`, the first in the lowest nibble.
    #[inline]
    pub(crate) fn row(&self, row: u8) -> u64 {
        self.rows().get(row)
    }

    /// Its rows in one shape for all forms, so that reading many does not branch.
    #[inline]
    pub(crate) fn rows(&self) -> Rows<'_> {
        match &self.0 {
            Form::Uniform(level) => {
                Rows { choices: &[0; 256], distinct: &UNIFORM_ROWS[usize::from(*level)..] }
            }
            Form::Shared(words) => {
                let (choices, distinct) =
                    words.split_first_chunk::<CHOICE_WORDS>().expect("they come first");
                Rows { choices: bytemuck::cast_ref(choices), distinct }
            }
            Form::Dense(rows) => Rows { choices: &IN_ORDER, distinct: &**rows },
        }
    }

    pub(crate) fn as_uniform(&self) -> Option<u8> {
        match self.0 {
            Form::Uniform(level) => Some(level),
            Form::Shared(_) | Form::Dense(_) => None,
        }
    }

    fn heap_bytes(&self) -> usize {
        match &self.0 {
            Form::Uniform(_) => 0,
            Form::Shared(words) => ARC_HEADER_BYTES + size_of_val(&**words),
            Form::Dense(rows) => ARC_HEADER_BYTES + size_of_val(&**rows),
        }
    }
}

/// Each distinct row once, if that is smaller. Most rows are wholly dark or wholly bright.
fn shared(rows: &[u64; 256]) -> Option<Arc<[u64]>> {
    const VACANT: u8 = u8::MAX;
    let (mut words, mut used) = ([0; 256], CHOICE_WORDS);
    let mut choices = [VACANT; 1024];
    for (place, &row) in rows.iter().enumerate() {
        let mut slot = (row.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize;
        while choices[slot] != VACANT && words[CHOICE_WORDS + usize::from(choices[slot])] != row {
            slot = (slot + 1) % choices.len();
        }
        if choices[slot] == VACANT {
            (*words.get_mut(used)?, choices[slot]) = (row, (used - CHOICE_WORDS) as u8);
            used += 1;
        }
        words[place / 8] |= u64::from(choices[slot]) << (place % 8 * 8);
    }
    Some(words[..used].into())
}

/// How much light reaches each cell of a section from the sky and from glowing blocks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Light {
    pub(crate) sky: LightLevels,
    pub(crate) block: LightLevels,
}

impl Light {
    /// Full sky light and no other.
    pub const OPEN_SKY: Self = Self::new(LightLevels::uniform(15), LightLevels::uniform(0));

    /// Light from its two channels.
    pub const fn new(sky: LightLevels, block: LightLevels) -> Self {
        Self { sky, block }
    }

    /// The light from the sky.
    pub fn sky(&self) -> &LightLevels {
        &self.sky
    }

    /// The light from glowing blocks.
    pub fn block(&self) -> &LightLevels {
        &self.block
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>() + self.sky.heap_bytes() + self.block.heap_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_read_back_and_take_room_only_for_distinct_rows() {
        for (distinct, bytes) in [(2, 288), (100, 1072), (224, 2064), (225, 2064), (256, 2064)] {
            let level = |[x, y, z]: [u8; 3]| {
                ((u16::from(row_of(y, z)) % distinct) >> (x % 2 * 4)) as u8 & 15
            };
            let levels = LightLevels::from_fn(level);
            assert!((0..4096).map(cell_at).all(|cell| levels.get(cell) == level(cell)));
            assert_eq!(levels.heap_bytes(), bytes);
        }
    }
}
