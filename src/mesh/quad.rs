//! The mesher's product, before it is encoded.

use bytemuck::{Pod, Zeroable};
use glam::IVec3;

use super::{material::MaterialId, shading::Shading};

/// The two triangles of a quad, from its four vertices.
pub(crate) const QUAD_INDICES: [u16; 6] = [0, 1, 2, 2, 3, 0];
/// No quad is wider or higher than this, so that its size fits a byte.
pub(super) const MAX_QUAD_SIDE: u8 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Quad {
    pub shading: Shading,
    pub patch: Patch,
}

/// What a quad shows and where, in one word so that the merger compares it at once.
///
/// ```text
/// patch   | 63..32: material | 31..16: place | 15..8: height | 7..0: width |
/// place   | 14..10: z | 9..5: y | 4..0: x |     of the cell with the lowest coordinates
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Patch(u64);

impl Patch {
    /// One cell large.
    #[inline]
    pub fn new(material: MaterialId, place: u16) -> Self {
        Self(u64::from(material.0) << 32 | u64::from(place) << 16 | 0x0101)
    }

    #[inline]
    pub fn material(self) -> MaterialId {
        MaterialId((self.0 >> 32) as u32)
    }

    #[inline]
    pub fn place(self) -> u16 {
        (self.0 >> 16) as u16
    }

    #[inline]
    pub fn cell(self) -> IVec3 {
        let place = i32::from(self.place());
        IVec3::new(place & 31, place >> 5 & 31, place >> 10 & 31)
    }

    #[inline]
    pub fn width(self) -> u8 {
        self.0 as u8
    }

    #[inline]
    pub fn height(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// `| 11..8: height − 1 | 3..0: width − 1 |`
    #[inline]
    pub fn size_less_one(self) -> u16 {
        self.0 as u16 - 0x0101
    }

    #[inline]
    pub fn at(self, IVec3 { x, y, z }: IVec3) -> Self {
        Self(self.0 & !0xffff_0000 | ((x | y << 5 | z << 10) as u64) << 16)
    }

    /// Zero if the two are equal.
    #[inline]
    pub fn difference(self, other: Self) -> u64 {
        self.0 ^ other.0
    }

    #[inline]
    pub fn moved(self, places: u16) -> Self {
        Self(self.0 + (u64::from(places) << 16))
    }

    pub fn with_material(self, material: MaterialId) -> Self {
        Self(self.0 & 0xffff_ffff | u64::from(material.0) << 32)
    }

    #[inline]
    pub fn with_width(self, width: u8) -> Self {
        Self(self.0 & !0xff | u64::from(width))
    }

    #[inline]
    pub fn with_height(self, height: u8) -> Self {
        Self(self.0 & !0xff00 | u64::from(height) << 8)
    }
}
