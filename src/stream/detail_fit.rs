//! Under a budget, finds the share of the detail at which all levels fit.
//!
//! It starts small and grows, which only splits nodes, so nothing is built in vain. Memory grows
//! more slowly than the radius's square, so a step by the root of the room that is left falls short.

use glam::IVec2;

use super::{
    focus::{Focus, Reach, drift},
    quadtree::{Plan, Summary},
};

/// In blocks. With less, the horizon closes in instead.
const LEAST_DETAIL: u32 = 24;
const FIRST_DETAIL: f64 = 64.0;
/// Of what a narrow or an orthographic camera needs.
const LEAST_LENS_SHARE: f64 = 1.0 / 512.0;
/// Shares of the room. Above the last it shrinks and below the first it grows, each towards the second.
const MARKS: [f64; 3] = [0.8, 0.86, 0.92];
/// A share that proved too large is tried again with this many times the room.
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
    share: Option<f64>,
    /// The room and the cameras with which it last had to shrink. It does not grow while those hold.
    overflow: Option<(u64, Vec<IVec2>)>,
}

impl DetailFit {
    /// What is left of `focus`.
    pub fn plan(&self, focus: &Focus) -> Plan {
        let share = self.share.unwrap_or(1.0);
        let radius =
            |wanted: u32| ((f64::from(wanted) * share) as u32).max(LEAST_DETAIL.min(wanted));
        Plan {
            distance: if let Reach::Distance(blocks) = focus.reach { Some(blocks) } else { None },
            detail: focus.detail.map(radius),
            lenses: focus.lenses.clone(),
            lens_share: share as f32,
        }
    }

    /// Says that less may be wanted than when it last had to shrink.
    pub fn relax(&mut self) {
        self.overflow = None;
    }

    /// `load` is `None` without a budget. The share grows only until it first shrinks, so calling
    /// this until the plan stays as it is comes to an end.
    pub fn update(&mut self, focus: &Focus, load: Option<Load>) {
        let (Some(wanted), Some(Load { bytes, room, tree, is_stuck })) =
            (focus.detail.map(f64::from), load)
        else {
            return *self = Self::default();
        };
        let share =
            self.share.unwrap_or(if bytes == 0 { FIRST_DETAIL / wanted } else { 1.0 }).min(1.0);
        self.overflow.take_if(|(former_room, centres)| {
            room as f64 > *former_room as f64 * MORE_ROOM
                || f64::from(drift(centres, &focus.centres())) > wanted * share.max(0.1)
        });
        let ([low, aim, high], filled) = (MARKS, bytes as f64 / room.max(1) as f64);
        let fitting = share * (aim / filled).sqrt();
        self.share = Some(if is_stuck || (filled > high && !tree.is_merging) {
            self.overflow = Some((room, focus.centres()));
            let least = if focus.lenses.is_empty() {
                f64::from(LEAST_DETAIL) / wanted
            } else {
                LEAST_LENS_SHARE
            };
            fitting.min(share * 0.97).max(least.min(share))
        } else if filled < low && !tree.is_refining && !tree.is_merging && self.overflow.is_none() {
            fitting.min(1.0)
        } else {
            share
        });
    }
}
