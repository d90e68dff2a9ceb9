//! The mesher's product, before it is encoded.

use bytemuck::{Pod, Zeroable};
use glam::IVec3;

use super::{material::MaterialId, shading::Shading};

/// The two triangles of a quad, from its four vertices.
pub(crate) const QUAD_INDICES: [u16; 6] = [0, 1, 2, 2, 3, 0];
/// No quad is wider or higher than this, so that its size fits a byte.
pub(super) const MAX_QUAD_SIDE: u8 = 16;

/// A cell of a chunk: `| 14..10: y | 9..5: z | 4..0: x |`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Place(pub u16);

impl Place {
    /// How far apart neighbours are along X, Y and Z.
    pub const STRIDES: [u16; 3] = [1, 1 << 10, 1 << 5];

    #[inline(always)]
    pub fn of(IVec3 { x, y, z }: IVec3) -> Self {
        Self((y << 10 | z << 5 | x) as u16)
    }

    #[inline(always)]
    pub fn cell(self) -> IVec3 {
        let place = i32::from(self.0);
        IVec3::new(place & 31, place >> 10 & 31, place >> 5 & 31)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Quad {
    pub shading: Shading,
    pub patch: Patch,
}

/// What a quad shows and where, in one word so that the merger compares it at once.
///
/// ```text
/// patch   | 63..32: material | 31..16: the place of its lowest cell | 15..8: height | 7..0: width |
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Patch(u64);

impl Patch {
    /// One cell large.
    #[inline]
    pub fn new(material: MaterialId, place: Place) -> Self {
        Self(u64::from(material.0) << 32 | u64::from(place.0) << 16 | 0x0101)
    }

    #[inline]
    pub fn material(self) -> MaterialId {
        MaterialId((self.0 >> 32) as u32)
    }

    #[inline]
    pub fn place(self) -> Place {
        Place((self.0 >> 16) as u16)
    }

    #[inline]
    pub fn cell(self) -> IVec3 {
        self.place().cell()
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

    /// Its width for 0, and its height for 1.
    #[inline(always)]
    pub fn length(self, direction: usize) -> u8 {
        (self.0 >> (8 * direction)) as u8
    }

    #[inline(always)]
    pub fn lengthened(self, direction: usize, by: u8) -> Self {
        Self(self.0 + (u64::from(by) << (8 * direction)))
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
