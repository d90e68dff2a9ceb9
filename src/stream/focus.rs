//! Where terrain is wanted, and how badly.

use glam::{I8Vec2, IVec2, IVec3, Vec3, Vec3Swizzles};

use super::lens::Lens;
use crate::{
    Error, Result,
    block::Generation,
    world::{ChunkPos, Node},
};

/// Terrain that is this near is loaded whichever way the camera faces.
const ALL_AROUND: i64 = 48;

/// How much of a world is kept meshed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// Whatever lies within this many blocks of a camera, measured level. At most 65,536.
    Distance(u32),
    /// All of a finite world, wherever the cameras are.
    Whole,
}

impl Reach {
    pub(crate) fn check(self) -> Result<()> {
        match self {
            Self::Distance(0 | 65_537..) => {
                Err(Error::invalid("the distance must be from 1 to 65,536 blocks"))
            }
            _ => Ok(()),
        }
    }
}

/// A camera, so coarsely that most frames leave it as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Eye {
    pub(super) block: IVec3,
    /// Level, and about 2 long; zero if it looks straight up or down.
    heading: I8Vec2,
}

impl Eye {
    pub fn new(block: IVec3, forwards: Vec3) -> Self {
        Self { block, heading: (forwards.xz() * 2.0).round().as_i8vec2() }
    }

    pub(super) fn column(&self) -> IVec2 {
        self.block.xz()
    }

    /// Whether the order of loading that suited `former` still suits.
    pub(super) fn is_like(&self, former: &Self) -> bool {
        let chunk = |eye: &Self| ChunkPos::containing(eye.block.into());
        (chunk(self), self.heading) == (chunk(former), former.heading)
    }

    /// Lower comes first. What is not ahead counts as twice as far.
    fn priority(&self, node: Node) -> i64 {
        let (gap, heading) = (node.gap(self.column()), self.heading.as_i64vec2());
        let is_ahead = 2 * gap.dot(heading) >= gap.perp_dot(heading).abs();
        let is_first = is_ahead || gap.length_squared() <= ALL_AROUND.pow(2);
        gap.length_squared().saturating_mul(if is_first { 1 } else { 4 })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Focus {
    /// Translucent quads are ordered for the first.
    pub eyes: Vec<Eye>,
    pub lenses: Vec<Lens>,
    pub reach: Reach,
    /// The radius of full detail, if any terrain is beyond it.
    pub detail: Option<u32>,
    pub generation: Generation,
}

impl Default for Focus {
    fn default() -> Self {
        Self {
            eyes: Vec::new(),
            lenses: Vec::new(),
            reach: Reach::Distance(1),
            detail: None,
            generation: Generation::default(),
        }
    }
}

impl Focus {
    /// Whether every stack of the world is wanted, so that there is no cut to follow.
    pub(super) fn wants_all_stacks(&self) -> bool {
        self.reach == Reach::Whole && self.detail.is_none()
    }

    pub(super) fn first_eye(&self) -> IVec3 {
        self.eyes.first().map_or(IVec3::ZERO, |eye| eye.block)
    }

    pub(super) fn centres(&self) -> Vec<IVec2> {
        self.eyes.iter().map(Eye::column).collect()
    }

    /// Lower comes first.
    pub(super) fn priority(&self, node: Node) -> i64 {
        self.eyes.iter().map(|eye| eye.priority(node)).min().unwrap_or(i64::MAX)
    }
}

/// The furthest that any centre has moved, in whole blocks.
pub(super) fn drift(former: &[IVec2], centres: &[IVec2]) -> u32 {
    let steps = former.iter().zip(centres).map(|(a, b)| a.as_dvec2().distance(b.as_dvec2()) as u32);
    if former.len() == centres.len() { steps.max().unwrap_or(0) } else { u32::MAX }
}
