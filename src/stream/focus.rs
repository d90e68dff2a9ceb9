//! Where terrain is wanted, and how badly.

use glam::{I8Vec2, IVec2, IVec3, Vec3, Vec3Swizzles};

use super::thrift::Rank;
use crate::{
    Error, Result,
    block::Generation,
    world::{CHUNK_SIZE, StackPos},
};

/// Terrain that is this near is loaded whichever way the camera faces.
const ALL_AROUND: i64 = 48;

/// How much of a world is kept meshed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reach {
    /// Whatever lies within this many blocks of a camera, measured level. At most 8,192.
    Distance(u32),
    /// All of a finite world, wherever the cameras are.
    Whole,
}

impl Reach {
    pub(crate) fn check(self) -> Result<()> {
        match self {
            Self::Distance(0 | 8193..) => {
                Err(Error::invalid("the distance must be from 1 to 8,192 blocks"))
            }
            _ => Ok(()),
        }
    }
}

/// A camera, so coarsely that most frames leave it as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Eye {
    block: IVec3,
    /// Level, and about 2 long; zero if it looks straight up or down.
    heading: I8Vec2,
}

impl Eye {
    pub fn new(block: IVec3, forwards: Vec3) -> Self {
        Self { block, heading: (forwards.xz() * 2.0).round().as_i8vec2() }
    }

    /// From the eye to the nearest block of `stack`.
    fn gap(&self, stack: StackPos) -> glam::I64Vec2 {
        let (min, eye) =
            (stack.0.as_i64vec2() * i64::from(CHUNK_SIZE), self.block.xz().as_i64vec2());
        (eye.clamp(min, min + i64::from(CHUNK_SIZE - 1)) - eye)
            .map(|gap| gap.clamp(-1 << 29, 1 << 29))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Focus {
    /// Translucent quads are ordered for the first.
    pub eyes: Vec<Eye>,
    pub reach: Reach,
    pub generation: Generation,
    /// The budget and what meshes get of it. The workers read both from the ledger; they are here
    /// so that a change wakes them.
    pub memory: (Option<u64>, u64),
}

impl Default for Focus {
    fn default() -> Self {
        Self {
            eyes: Vec::new(),
            reach: Reach::Distance(1),
            generation: Generation::default(),
            memory: (None, 0),
        }
    }
}

impl Focus {
    pub(super) fn first_eye(&self) -> IVec3 {
        self.eyes.first().map_or(IVec3::ZERO, |eye| eye.block)
    }

    /// By the level distance from the nearest eye.
    pub(super) fn rank(&self, stack: StackPos) -> Rank {
        let distances = self.eyes.iter().map(|eye| eye.gap(stack).length_squared());
        (distances.min().unwrap_or(i64::MAX), stack.0.into())
    }

    /// Lower comes first. What is not ahead of an eye counts as twice as far.
    pub(super) fn urgency(&self, stack: StackPos) -> i64 {
        let for_eye = |eye: &Eye| {
            let (gap, heading) = (eye.gap(stack), eye.heading.as_i64vec2());
            let is_ahead = 2 * gap.dot(heading) >= gap.perp_dot(heading).abs();
            gap.length_squared()
                * if is_ahead || gap.length_squared() <= ALL_AROUND.pow(2) { 1 } else { 4 }
        };
        self.eyes.iter().map(for_eye).min().unwrap_or(i64::MAX)
    }

    /// Whether `stack` is within reach, or at most `slack` blocks beyond it.
    pub(super) fn covers(&self, stack: StackPos, slack: u32) -> bool {
        match self.reach {
            Reach::Distance(distance) => self.rank(stack).0 <= i64::from(distance + slack).pow(2),
            Reach::Whole => true,
        }
    }

    /// The stacks within `distance` of an eye, some of them more than once.
    pub(super) fn stacks_within(&self, distance: u32) -> impl Iterator<Item = StackPos> {
        let square = move |eye: &Eye| {
            let [first, last] = [-1, 1].map(|sign| {
                (eye.block.xz() + sign * distance as i32).div_euclid(IVec2::splat(CHUNK_SIZE))
            });
            (first.y..=last.y)
                .flat_map(move |z| (first.x..=last.x).map(move |x| StackPos(IVec2::new(x, z))))
        };
        self.eyes.iter().flat_map(square).filter(|&stack| self.covers(stack, 0))
    }
}
