//! The light of one section.

use std::sync::Arc;

/// One level from 0 to 15 for each cell of a section.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LightLevels(Form);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Form {
    Uniform(u8),
    Nibbles(Arc<[u8; 2048]>),
}

impl LightLevels {
    /// The same level everywhere. Above 15 counts as 15.
    pub const fn uniform(level: u8) -> Self {
        Self(Form::Uniform(if level < 15 { level } else { 15 }))
    }

    /// Two cells to a byte, the low half first, with X running fastest and then Z.
    pub fn from_nibbles(nibbles: &[u8; 2048]) -> Self {
        let level = nibbles[0] & 15;
        match *nibbles == [level * 0x11; 2048] {
            true => Self::uniform(level),
            false => Self(Form::Nibbles(Arc::new(*nibbles))),
        }
    }

    /// The level that `level` gives for each `[x, y, z]`. Above 15 counts as 15.
    pub fn from_fn(mut level: impl FnMut([u8; 3]) -> u8) -> Self {
        let mut cell = |index| level(super::section::cell_at(index)).min(15);
        Self::from_nibbles(&std::array::from_fn(|pair| cell(pair * 2) | cell(pair * 2 + 1) << 4))
    }

    /// The level at `[x, y, z]`, each taken modulo 16.
    #[inline]
    pub fn get(&self, [x, y, z]: [u8; 3]) -> u8 {
        (self.row(super::section::row_of(y, z)) >> (4 * (x & 15)) & 15) as u8
    }

    /// The 16 levels of row `y * 16 + z`, the first in the lowest nibble.
    #[inline]
    pub(crate) fn row(&self, row: u8) -> u64 {
        match &self.0 {
            Form::Uniform(level) => u64::from(*level) * 0x1111_1111_1111_1111,
            Form::Nibbles(nibbles) => u64::from_le_bytes(nibbles.as_chunks().0[usize::from(row)]),
        }
    }

    pub(crate) fn as_uniform(&self) -> Option<u8> {
        match self.0 {
            Form::Uniform(level) => Some(level),
            Form::Nibbles(_) => None,
        }
    }

    fn heap_bytes(&self) -> usize {
        match &self.0 {
            Form::Uniform(_) => 0,
            Form::Nibbles(nibbles) => super::section::ARC_HEADER_BYTES + nibbles.len(),
        }
    }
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
