//! The grids that a world is cut into.

use glam::{IVec2, IVec3, Vec3Swizzles};

use crate::{Error, Result};

/// No block lies this far from the origin on any axis, so sums of coordinates cannot overflow.
pub(super) const BLOCK_LIMIT: i32 = 1 << 30;
/// The side of a mesh chunk in blocks.
pub(crate) const CHUNK_SIZE: i32 = 32;

/// A column of 16×16 blocks over the world's whole height, counted in columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColumnPos {
    /// Eastwards.
    pub x: i32,
    /// Southwards.
    pub z: i32,
}

impl ColumnPos {
    /// The column at `x`, `z`.
    pub const fn new(x: i32, z: i32) -> Self {
        Self { x, z }
    }

    /// The column that holds `block`.
    pub const fn containing([x, _, z]: [i32; 3]) -> Self {
        Self::new(x >> 4, z >> 4)
    }

    /// The section of this column at height `y`, counted in sections.
    pub const fn section(self, y: i32) -> SectionPos {
        SectionPos::new(self.x, y, self.z)
    }

    pub(crate) fn offset(self, x: i32, z: i32) -> Self {
        Self::new(self.x + x, self.z + z)
    }

    pub(crate) fn stack(self) -> StackPos {
        StackPos(IVec2::new(self.x, self.z) >> 1)
    }

    /// Which of its stack's four it is, in rows along X.
    pub(super) fn quarter(self) -> usize {
        ((self.z & 1) * 2 + (self.x & 1)) as usize
    }
}

/// A cube of 16³ blocks, counted in sections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectionPos {
    /// Eastwards.
    pub x: i32,
    /// Upwards.
    pub y: i32,
    /// Southwards.
    pub z: i32,
}

impl SectionPos {
    /// The section at `x`, `y`, `z`.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self { x, y, z }
    }

    /// The section that holds `block`.
    pub const fn containing([x, y, z]: [i32; 3]) -> Self {
        Self::new(x >> 4, y >> 4, z >> 4)
    }

    /// The column that it is part of.
    pub const fn column(self) -> ColumnPos {
        ColumnPos::new(self.x, self.z)
    }

    /// Its block with the lowest coordinates.
    pub const fn min_block(self) -> [i32; 3] {
        [self.x.saturating_mul(16), self.y.saturating_mul(16), self.z.saturating_mul(16)]
    }

    pub(crate) fn check(self) -> Result<()> {
        let block = self.min_block();
        if block.iter().all(|coordinate| (-BLOCK_LIMIT..BLOCK_LIMIT).contains(coordinate)) {
            return Ok(());
        }
        Err(Error::invalid(format!("{block:?} is more than {BLOCK_LIMIT} blocks from the origin")))
    }
}

/// A box of blocks that is meshed as one piece. Its size is not part of the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ChunkPos(pub(crate) IVec3);

impl ChunkPos {
    /// The chunk that holds `block`.
    pub fn containing(block: [i32; 3]) -> Self {
        Self(IVec3::from(block).div_euclid(IVec3::splat(CHUNK_SIZE)))
    }

    /// Its block with the lowest coordinates.
    pub fn min_block(self) -> [i32; 3] {
        (self.0 * CHUNK_SIZE).into()
    }

    /// Its block with the highest coordinates.
    pub fn max_block(self) -> [i32; 3] {
        (self.0 * CHUNK_SIZE + (CHUNK_SIZE - 1)).into()
    }

    /// `block` as counted from the chunk's lowest one.
    pub(crate) fn local(self, block: IVec3) -> IVec3 {
        block.saturating_sub(self.min_block().into())
    }

    pub(crate) fn stack(self) -> StackPos {
        StackPos(self.0.xz())
    }

    /// The chunks whose meshes depend on the blocks from `min` to `max`. Biome colours blend over
    /// two blocks, which is further than faces and shading look.
    pub(crate) fn affected_by(min: IVec3, max: IVec3) -> impl Iterator<Item = Self> {
        let [first, last] = [min - 2, max + 2].map(|block| Self::containing(block.into()).0);
        points(first, last).map(Self)
    }
}

/// Every point from `min` to `max`, both included.
pub(crate) fn points(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    (min.y..=max.y).flat_map(move |y| {
        (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| IVec3::new(x, y, z)))
    })
}

/// The chunks above one another, on 2×2 columns: what streams in and out together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct StackPos(pub IVec2);

impl StackPos {
    pub fn chunk(self, y: i32) -> ChunkPos {
        ChunkPos(IVec3::new(self.0.x, y, self.0.y))
    }

    /// The four that share a side with it.
    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
            .into_iter()
            .map(move |step| Self(self.0 + step))
    }

    /// Its own columns and `margin` more on each side, in rows along X.
    pub fn columns(self, margin: i32) -> impl Iterator<Item = ColumnPos> + Clone {
        let first = ColumnPos::new(self.0.x * 2, self.0.y * 2);
        let span = -margin..2 + margin;
        span.clone().flat_map(move |z| span.clone().map(move |x| first.offset(x, z)))
    }
}
