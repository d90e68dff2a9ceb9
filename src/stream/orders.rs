//! What the render thread tells the workers. Its lock is only ever held for a swap.

use std::time::Instant;

use glam::{IVec2, IVec3, Vec3Swizzles};
use parking_lot::{Condvar, Mutex};

use super::ChunkMesh;
use crate::{
    Error, Result,
    block::Generation,
    world::{CHUNK_SIZE, Change, StackPos},
};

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

/// Where terrain is wanted.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Focus {
    /// The block that each view's camera is in. Translucent quads are ordered for the first.
    pub eyes: Vec<IVec3>,
    pub reach: Reach,
    pub generation: Generation,
}

impl Focus {
    /// The square of the level distance from the nearest eye to the nearest block of `stack`.
    pub(super) fn distance_squared(&self, stack: StackPos) -> i64 {
        let min = stack.0.as_i64vec2() * i64::from(CHUNK_SIZE);
        let to_eye = |eye: &IVec3| {
            let eye = eye.xz().as_i64vec2();
            let gap = (eye - eye.clamp(min, min + i64::from(CHUNK_SIZE - 1))).abs();
            gap.min(glam::I64Vec2::splat(1 << 30)).length_squared()
        };
        self.eyes.iter().map(to_eye).min().unwrap_or(i64::MAX)
    }

    /// Whether `stack` is within reach, or at most `slack` blocks beyond it.
    pub(super) fn covers(&self, stack: StackPos, slack: u32) -> bool {
        match self.reach {
            Reach::Distance(distance) => {
                self.distance_squared(stack) <= i64::from(distance + slack).pow(2)
            }
            Reach::Whole => true,
        }
    }

    /// The stacks within `distance` of an eye, some of them more than once.
    pub(super) fn stacks_within(&self, distance: u32) -> impl Iterator<Item = StackPos> {
        let square = move |eye: &IVec3| {
            let [first, last] = [-1, 1].map(|sign| {
                (eye.xz() + sign * distance as i32).div_euclid(IVec2::splat(CHUNK_SIZE))
            });
            (first.y..=last.y)
                .flat_map(move |z| (first.x..=last.x).map(move |x| StackPos(IVec2::new(x, z))))
        };
        self.eyes.iter().flat_map(square).filter(|&stack| self.covers(stack, 0))
    }
}

/// Numbers the orders, so that an answer can say which it has taken into account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sequence(u64);

#[derive(Default)]
pub(super) struct Orders {
    pub sequence: Sequence,
    pub focus: Option<Focus>,
    pub changes: Vec<Change>,
    /// Meshes that no draw list names any more, to be freed off the render thread.
    pub retired: Vec<ChunkMesh>,
}

#[derive(Default)]
pub(super) struct Mailbox {
    state: Mutex<State>,
    rung: Condvar,
}

#[derive(Default)]
struct State {
    orders: Orders,
    rings: u64,
    is_closed: bool,
}

impl Mailbox {
    pub fn post(&self, add: impl FnOnce(&mut Orders)) -> Sequence {
        let mut state = self.state.lock();
        add(&mut state.orders);
        state.orders.sequence.0 += 1;
        let sequence = state.orders.sequence;
        drop(state);
        self.ring();
        sequence
    }

    pub fn take(&self) -> Orders {
        let orders = &mut self.state.lock().orders;
        std::mem::replace(orders, Orders { sequence: orders.sequence, ..Orders::default() })
    }

    /// Wakes the workers.
    pub fn ring(&self) {
        self.state.lock().rings += 1;
        self.rung.notify_all();
    }

    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.ring();
    }

    /// How often it has rung, or `None` once it is closed.
    pub fn rings(&self) -> Option<u64> {
        let state = self.state.lock();
        (!state.is_closed).then_some(state.rings)
    }

    /// Sleeps until it has rung more than `rings` times, or until `deadline`.
    pub fn wait(&self, rings: u64, deadline: Option<Instant>) {
        let mut state = self.state.lock();
        match deadline {
            Some(deadline) => {
                self.rung.wait_while_until(&mut state, |state| state.rings == rings, deadline);
            }
            None => self.rung.wait_while(&mut state, |state| state.rings == rings),
        }
    }
}
