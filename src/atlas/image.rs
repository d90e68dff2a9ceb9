//! A plain RGBA picture.

use glam::UVec2;

use crate::{Error, Result};

/// Red, green and blue in sRGB, and straight alpha.
pub(crate) type Texel = [u8; 4];

/// A rectangle of texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rect {
    pub origin: UVec2,
    pub size: UVec2,
}

impl Rect {
    pub fn spanning(origin: UVec2, end: UVec2) -> Self {
        Self { origin, size: end.saturating_sub(origin) }
    }

    pub fn end(self) -> UVec2 {
        self.origin + self.size
    }

    pub fn union(self, other: Self) -> Self {
        Self::spanning(self.origin.min(other.origin), self.end().max(other.end()))
    }

    /// Each texel, in rows from the top.
    pub fn places(self) -> impl Iterator<Item = UVec2> {
        let (origin, end) = (self.origin, self.end());
        (origin.y..end.y).flat_map(move |y| (origin.x..end.x).map(move |x| UVec2::new(x, y)))
    }

    /// The smallest rectangle around this one whose edges are multiples of `step`.
    pub fn rounded_out(self, step: u32) -> Self {
        let end = self.end().map(|edge| edge.next_multiple_of(step));
        Self::spanning(self.origin / step * step, end)
    }
}

/// An sRGB picture with straight alpha, in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    size: UVec2,
    texels: Vec<Texel>,
}

impl Image {
    /// Copies `rgba`, four bytes a texel.
    ///
    /// # Errors
    /// If a side is zero, or the slice's length does not match the size.
    pub fn new([width, height]: [u32; 2], rgba: &[u8]) -> Result<Self> {
        let expected = u128::from(width) * u128::from(height) * 4;
        if expected == 0 || expected != rgba.len() as u128 {
            return Err(Error::invalid(format!(
                "{} bytes are not a {width}×{height} RGBA image",
                rgba.len()
            )));
        }
        Ok(Self { size: UVec2::new(width, height), texels: bytemuck::cast_slice(rgba).to_vec() })
    }

    /// Width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        self.size.into()
    }

    /// The texels, four bytes each.
    pub fn rgba(&self) -> &[u8] {
        self.texels.as_flattened()
    }

    /// Paints each `[x, y]`, counted from the top left. A side of zero counts as one.
    pub fn painted(size: [u32; 2], mut rgba: impl FnMut([u32; 2]) -> [u8; 4]) -> Self {
        Self::from_fn(UVec2::from(size).max(UVec2::ONE), |at| rgba(at.into()))
    }

    pub(crate) fn from_fn(size: UVec2, mut texel: impl FnMut(UVec2) -> Texel) -> Self {
        let mut texels = Vec::with_capacity(size.x as usize * size.y as usize);
        for y in 0..size.y {
            texels.extend((0..size.x).map(|x| texel(UVec2::new(x, y))));
        }
        Self { size, texels }
    }

    pub(crate) fn extent(&self) -> UVec2 {
        self.size
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = UVec2> + use<> {
        Rect { origin: UVec2::ZERO, size: self.size }.places()
    }

    pub(crate) fn texels(&self) -> &[Texel] {
        &self.texels
    }

    pub(crate) fn texels_mut(&mut self) -> &mut [Texel] {
        &mut self.texels
    }

    /// The texel at `at`, or the nearest one if that is outside.
    pub(crate) fn texel(&self, at: UVec2) -> Texel {
        self.texels[self.offset(at.min(self.size - 1))]
    }

    /// A copy of `rect`. Where that overhangs, the edge repeats.
    pub(crate) fn crop(&self, rect: Rect) -> Self {
        Self::from_fn(rect.size, |at| self.texel(rect.origin + at))
    }

    /// Draws `source`, which must fit, with its top left corner at `origin`.
    pub(crate) fn paste(&mut self, source: &Self, origin: UVec2) {
        for (y, row) in (0..).zip(source.texels.chunks_exact(source.size.x as usize)) {
            let start = self.offset(origin + UVec2::new(0, y));
            self.texels[start..start + row.len()].copy_from_slice(row);
        }
    }

    fn offset(&self, at: UVec2) -> usize {
        at.y as usize * self.size.x as usize + at.x as usize
    }
}
