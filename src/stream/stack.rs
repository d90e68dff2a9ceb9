//! What the plan knows of one stack.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec3;

use super::Update;
use crate::{mesh::Ordering, world::StackPos};

/// The chunks of a stack that need meshing.
#[derive(Clone, Debug, Default)]
pub(super) struct Work {
    pub everything: bool,
    pub heights: BTreeSet<i32>,
}

impl Work {
    pub fn is_empty(&self) -> bool {
        !self.everything && self.heights.is_empty()
    }
}

/// A chunk as it was last meshed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meshed {
    pub bytes: u64,
    pub is_dark: bool,
    /// Whether its quads were left out, or given up since.
    pub is_hollow: bool,
    /// Set if its translucent quads suit only some eyes.
    pub ordering: Option<Ordering>,
}

/// Which dark chunks of a stack have been in sight.
#[derive(Clone, Debug, Default)]
pub(super) struct Sightings {
    /// Set once a camera has been so near that any of them could show by turning round.
    pub all: bool,
    pub heights: BTreeSet<i32>,
}

impl Sightings {
    pub fn is_hidden(&self, y: i32, is_dark: bool) -> bool {
        is_dark && !self.all && !self.heights.contains(&y)
    }
}

/// What a stack's meshes take.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub whole: u64,
    /// Without its hidden chunks.
    pub lean: u64,
}

#[derive(Default)]
pub(super) struct Stack {
    pub work: Work,
    pub is_built: bool,
    pub is_busy: bool,
    pub is_queued: bool,
    /// By height, once it has been built. It outlasts eviction by the budget, which so learns what
    /// does not fit and does not try again.
    pub chunks: Option<BTreeMap<i32, Meshed>>,
    pub sightings: Sightings,
}

impl Stack {
    pub fn unbuilt() -> Self {
        Self { work: Work { everything: true, ..Work::default() }, ..Self::default() }
    }

    pub fn cost(&self) -> Option<Cost> {
        let add = |sum: Cost, (&y, chunk): (&i32, &Meshed)| Cost {
            whole: sum.whole + chunk.bytes,
            lean: sum.lean
                + if self.sightings.is_hidden(y, chunk.is_dark) { 0 } else { chunk.bytes },
        };
        Some(self.chunks.as_ref()?.iter().fold(Cost::default(), add))
    }

    /// Asks for the chunks that are hollow and should not be, or in the wrong order for `eye`. If
    /// `is_lean`, hollows those that are hidden.
    pub fn adapt(
        &mut self,
        position: StackPos,
        eye: IVec3,
        is_lean: bool,
        updates: &mut Vec<Update>,
    ) {
        for (&y, chunk) in self.chunks.iter_mut().flatten() {
            let is_spared = is_lean && self.sightings.is_hidden(y, chunk.is_dark);
            let is_disordered =
                || chunk.ordering.is_some_and(|order| !order.suits(position.chunk(y).local(eye)));
            if !is_spared && (chunk.is_hollow || is_disordered()) {
                self.work.heights.insert(y);
            } else if is_spared && !std::mem::replace(&mut chunk.is_hollow, true) {
                updates.push(Update::Hollowed(position.chunk(y)));
            }
        }
    }
}
