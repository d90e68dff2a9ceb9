//! The mesher's product, before it is encoded.

use glam::IVec3;

use super::{look::LookId, shading::Shading};

/// The two triangles of a quad, from its four vertices.
pub(crate) const QUAD_INDICES: [u16; 6] = [0, 1, 2, 2, 3, 0];

/// No quad is wider or higher than this, so that its size fits a byte.
pub(super) const MAX_QUAD_SIDE: u8 = 16;

/// A cell of the chunk: `| 14..10: z | 9..5: y | 4..0: x |`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cell(pub u16);

impl Cell {
    #[inline]
    pub fn new(IVec3 { x, y, z }: IVec3) -> Self {
        Self((x | y << 5 | z << 10) as u16)
    }

    #[inline]
    pub fn position(self) -> IVec3 {
        let bits = i32::from(self.0);
        IVec3::new(bits & 31, bits >> 5 & 31, bits >> 10 & 31)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Quad {
    pub shading: Shading,
    pub look: LookId,
    /// The one with the lowest coordinates, if it spans several.
    pub cell: Cell,
    /// Width and height in cells.
    pub size: [u8; 2],
}

impl Quad {
    #[inline]
    pub fn single(cell: IVec3, look: LookId, shading: Shading) -> Self {
        Self { shading, look, cell: Cell::new(cell), size: [1, 1] }
    }
}
