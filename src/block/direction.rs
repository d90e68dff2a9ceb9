//! The six sides of a block, and how a texture lies on each.

use glam::{IVec3, Vec2, Vec3};

/// A side of a block. Y is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// Towards −X.
    West,
    /// Towards +X.
    East,
    /// Towards −Y.
    Down,
    /// Towards +Y.
    Up,
    /// Towards −Z.
    North,
    /// Towards +Z.
    South,
}

impl Direction {
    /// Every direction, in the order of their discriminants.
    pub const ALL: [Self; 6] =
        [Self::West, Self::East, Self::Down, Self::Up, Self::North, Self::South];
    /// The four sides, clockwise as seen from above.
    pub(crate) const AROUND: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// The step to the neighbour on this side.
    pub const fn normal(self) -> [i32; 3] {
        let mut normal = [0; 3];
        normal[self.axis()] = if self.is_positive() { 1 } else { -1 };
        normal
    }

    pub(crate) const fn step(self) -> IVec3 {
        IVec3::from_array(self.normal())
    }

    pub(crate) const fn axis(self) -> usize {
        self as usize / 2
    }

    pub(crate) const fn is_positive(self) -> bool {
        self as usize % 2 == 1
    }

    pub(crate) const fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    pub(crate) fn name(self) -> &'static str {
        ["west", "east", "down", "up", "north", "south"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.name() == name)
    }

    /// The direction that `vector` points along most.
    pub(crate) fn nearest(vector: Vec3) -> Self {
        let axis = vector.abs().max_position();
        Self::ALL[axis * 2 + usize::from(vector[axis] > 0.0)]
    }

    /// The axes along which a face on this side has its width and its height.
    pub(crate) const fn plane_axes(self) -> [usize; 2] {
        [[2, 1], [0, 2], [0, 1]][self.axis()]
    }

    /// Whether width then height turns clockwise as seen from outside.
    pub(crate) const fn is_mirrored(self) -> bool {
        matches!(self, Self::East | Self::Up | Self::North)
    }

    /// Where `point` falls on an upright texture on this side, with V counted from the top.
    pub(crate) fn project(self, Vec3 { x, y, z }: Vec3) -> Vec2 {
        match self {
            Self::West => Vec2::new(z, 1.0 - y),
            Self::East => Vec2::new(1.0 - z, 1.0 - y),
            Self::Down => Vec2::new(x, 1.0 - z),
            Self::Up => Vec2::new(x, z),
            Self::North => Vec2::new(1.0 - x, 1.0 - y),
            Self::South => Vec2::new(x, 1.0 - y),
        }
    }

    /// The point on this side of the unit cube that projects to `uv`.
    pub(crate) fn unproject(self, Vec2 { x: u, y: v }: Vec2) -> Vec3 {
        match self {
            Self::West => Vec3::new(0.0, 1.0 - v, u),
            Self::East => Vec3::new(1.0, 1.0 - v, 1.0 - u),
            Self::Down => Vec3::new(u, 0.0, 1.0 - v),
            Self::Up => Vec3::new(u, 1.0, v),
            Self::North => Vec3::new(1.0 - u, 1.0 - v, 0.0),
            Self::South => Vec3::new(u, 1.0 - v, 1.0),
        }
    }
}
