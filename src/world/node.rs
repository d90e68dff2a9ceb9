//! The quadtree that terrain is streamed by. Its leaves are stacks, and each level above has cells
//! that are twice as wide.

use glam::{I64Vec2, IVec2, IVec3};

use super::position::{CHUNK_SIZE, ChunkPos, ColumnPos, StackPos};

/// A level of detail, whose cells are 2^level blocks wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Level(pub u8);

impl Level {
    pub const FULL_DETAIL: Self = Self(0);
    /// Its nodes are as wide as the longest view.
    pub const COARSEST: Self = Self(11);

    /// In blocks.
    pub fn cell_width(self) -> i32 {
        1 << self.0
    }

    /// In blocks: half the width, so that relief outlasts it, from 1 to 32. The shaders have the same rule.
    pub fn cell_height(self) -> i32 {
        1 << (self.0.clamp(1, 6) - 1)
    }

    /// Of a cell in blocks, and so of one of its chunks in chunks of full detail.
    pub fn scale(self) -> IVec3 {
        IVec3::splat(self.cell_width()).with_y(self.cell_height())
    }

    /// In blocks.
    pub fn node_width(self) -> i32 {
        CHUNK_SIZE << self.0
    }
}

/// 32×32 cells over the world's whole height. At full detail it is a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Node {
    pub level: Level,
    pub x: i32,
    pub z: i32,
}

impl From<StackPos> for Node {
    fn from(StackPos(position): StackPos) -> Self {
        Self { level: Level::FULL_DETAIL, x: position.x, z: position.y }
    }
}

impl Node {
    pub fn is_coarse(self) -> bool {
        self.level != Level::FULL_DETAIL
    }

    /// Whether it lies within the world's limits, whatever its level.
    #[cfg(feature = "published")]
    pub fn is_in_range(self) -> bool {
        let limit = (super::position::BLOCK_LIMIT / CHUNK_SIZE).unbounded_shr(self.level.0.into());
        [self.x, self.z].iter().all(|own| (-limit..limit).contains(own))
    }

    /// The stack in its lowest corner.
    pub fn stack(self) -> StackPos {
        StackPos(IVec2::new(self.x, self.z) << self.level.0)
    }

    /// The X and Z of its lowest block.
    pub fn origin(self) -> IVec2 {
        self.stack().0 * CHUNK_SIZE
    }

    /// Its first column and its last.
    pub fn columns(self) -> [ColumnPos; 2] {
        let (first, side) = (self.stack().0 * 2, 2 << self.level.0);
        [first, first + side - 1].map(|at| ColumnPos::new(at.x, at.y))
    }

    pub fn chunk(self, y: i32) -> NodeChunk {
        NodeChunk { node: self, y }
    }

    /// In rows along X. It must be coarse.
    pub fn children(self) -> [Self; 4] {
        let level = Level(self.level.0 - 1);
        [0, 1, 2, 3].map(|at| Self { level, x: self.x * 2 + at % 2, z: self.z * 2 + at / 2 })
    }

    /// The node that holds it at `level`, which must be no finer than its own.
    pub fn ancestor(self, level: Level) -> Self {
        let steps = level.0 - self.level.0;
        Self { level, x: self.x >> steps, z: self.z >> steps }
    }

    /// From its parent on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        (self.level.0 + 1..=Level::COARSEST.0).map(move |level| self.ancestor(Level(level)))
    }

    /// Whether `other` is it, or lies within it.
    pub fn contains(self, other: Self) -> bool {
        other.level <= self.level && other.ancestor(self.level) == self
    }

    /// From the column of blocks at `point` to its nearest one. Within the world's limits, its square fits.
    pub fn gap(self, point: IVec2) -> I64Vec2 {
        let (width, point) = (i64::from(self.level.node_width()), point.as_i64vec2());
        let min = IVec2::new(self.x, self.z).as_i64vec2() * width;
        point.clamp(min, min + (width - 1)) - point
    }

    /// In whole blocks, from the nearest of `points`.
    pub fn distance(self, points: &[IVec2]) -> u32 {
        let nearest = points.iter().map(|&point| self.gap(point).length_squared()).min();
        nearest.map_or(u32::MAX, |squared| squared.isqrt() as u32)
    }

    /// The nodes of `level` that have a block in the square of `half` blocks around `centre`.
    pub fn around(level: Level, centre: IVec2, half: i32) -> impl Iterator<Item = Self> {
        let width = IVec2::splat(level.node_width());
        let [first, last] = [-half, half].map(|step| (centre + step).div_euclid(width));
        (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| Self { level, x, z }))
    }
}

/// 32³ cells of a node: what is meshed and culled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NodeChunk {
    pub node: Node,
    /// In chunks of the node's level.
    pub y: i32,
}

impl From<ChunkPos> for NodeChunk {
    fn from(chunk: ChunkPos) -> Self {
        Node::from(chunk.stack()).chunk(chunk.0.y)
    }
}

impl NodeChunk {
    /// The chunk of full detail in its lowest corner.
    pub fn first(self) -> ChunkPos {
        self.node.stack().chunk(self.y * self.node.level.cell_height())
    }

    /// The one in its highest corner.
    pub fn last(self) -> ChunkPos {
        ChunkPos(self.first().0 + self.node.level.scale() - 1)
    }
}
