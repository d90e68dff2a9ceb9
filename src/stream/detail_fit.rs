//! Under a budget, finds the radius of full detail at which all levels fit.
//!
//! It starts small and grows, which only splits nodes, so nothing is built in vain. Memory grows
//! more slowly than the radius's square, so a step by the root of the room that is left falls short.

use glam::IVec2;

use super::{focus::drift, quadtree::Summary};

/// In blocks. With less, the horizon closes in instead.
const LEAST_DETAIL: u32 = 24;
const FIRST_DETAIL: u32 = 64;
/// Shares of the room. Above the last it shrinks and below the first it grows, each towards the second.
const MARKS: [f64; 3] = [0.8, 0.86, 0.92];
/// A radius that proved too large is tried again with this many times the room.
const MORE_ROOM: f64 = 1.1;

/// What the meshes take, and may.
#[derive(Clone, Copy)]
pub(super) struct Load {
    pub bytes: u64,
    pub room: u64,
    pub tree: Summary,
    /// Whether nothing more can be built, and yet some terrain is missing.
    pub is_stuck: bool,
}

#[derive(Default)]
pub(super) struct DetailFit {
    /// `None` while no budget limits it.
    radius: Option<u32>,
    /// The room and the cameras with which it last had to shrink. It does not grow while those hold.
    overflow: Option<(u64, Vec<IVec2>)>,
}

impl DetailFit {
    /// What is left of the `wanted` radius.
    pub fn radius(&self, wanted: u32) -> u32 {
        self.radius.map_or(wanted, |radius| radius.min(wanted))
    }

    pub fn update(
        &mut self,
        wanted: u32,
        centres: Vec<IVec2>,
        Load { bytes, room, tree, is_stuck }: Load,
    ) {
        let radius = if bytes == 0 && self.radius.is_none() {
            FIRST_DETAIL.min(wanted)
        } else {
            self.radius(wanted)
        };
        self.overflow.take_if(|(former_room, former)| {
            room as f64 > *former_room as f64 * MORE_ROOM || drift(former, &centres) > radius
        });
        let ([low, aim, high], share) = (MARKS, bytes as f64 / room.max(1) as f64);
        let fitting = (f64::from(radius) * (aim / share).sqrt()) as u32;
        self.radius = Some(if is_stuck || (share > high && !tree.is_merging) {
            self.overflow = Some((room, centres));
            fitting.min(radius * 31 / 32).max(LEAST_DETAIL.min(radius))
        } else if share < low && !tree.is_refining && !tree.is_merging && self.overflow.is_none() {
            fitting.min(wanted)
        } else {
            radius
        });
    }
}
