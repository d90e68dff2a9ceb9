//! Applies the budget policy to the scheduler's nodes.

use glam::IVec2;

use super::Scheduler;
use crate::{
    ChunkPos,
    stream::{
        budget::{self, Allowance, Limits},
        node::Node,
    },
};

/// The rings are sorted again once a camera is this many blocks from their centre.
const RING_DRIFT: u32 = 4;
/// A squeeze gives up one part in this many of the room.
const SQUEEZE_PARTS: u64 = 32;

#[derive(Default)]
pub(super) struct Fit {
    allowance: Option<Allowance>,
    limits: Limits,
    /// What the nodes that are kept take, or will.
    kept_bytes: u64,
    squeeze: Option<Squeeze>,
}

/// Less room than the allowance suggests, because the pages have turned out to hold no more.
struct Squeeze {
    room: u64,
    /// Where the cameras were. Other terrain may fit better.
    centres: Vec<IVec2>,
}

impl Fit {
    pub fn relax(&mut self) {
        self.squeeze = None;
    }
}

impl Scheduler {
    /// Hollows, evicts and queues what `allowance` calls for. `visible` is called only while the
    /// budget is short, and lists the dark chunks that views see.
    pub fn fit_budget(
        &mut self,
        allowance: Option<Allowance>,
        visible: impl FnOnce() -> Vec<ChunkPos>,
    ) {
        let (centres, horizon) = (self.focus.centres(), self.horizon().unwrap_or(u32::MAX));
        let is_changed = std::mem::replace(&mut self.fit.allowance, allowance) != allowance;
        self.fit.squeeze.take_if(|own| is_changed || drift(&own.centres, &centres) > horizon);
        let room = self.room();

        let was_lean = self.nodes.rings.is_some();
        if !budget::is_lean(self.nodes.sizes, room, was_lean) {
            (self.fit.limits, self.fit.kept_bytes) =
                (Limits::default(), self.nodes.sizes.whole_bytes);
            if self.nodes.rings.take().is_some() {
                Vec::from_iter(self.nodes.all()).into_iter().for_each(|node| self.review(node));
            }
            return;
        }

        let mut changed = Vec::new();
        for chunk in visible() {
            let node = Node::from(chunk.stack());
            let is_new = self.nodes.change(node, |state| state.seen.heights.insert(chunk.0.y));
            changed.extend(Some(node).filter(|_| is_new == Some(true)));
        }
        let rings = self.nodes.rings.as_ref();
        let drift = rings.map(|rings| drift(&rings.centres, &centres)).unwrap_or(u32::MAX);
        let drift = if drift >= RING_DRIFT { drift.saturating_add(1) } else { 0 };
        if drift > 0 {
            self.nodes.sort_into_rings(centres);
        }
        let Some(rings) = &self.nodes.rings else { return };
        let former = self.fit.limits;
        (self.fit.limits, self.fit.kept_bytes) = budget::limits(rings.sizes(), room);

        // A node's fate can change only if a limit has passed it, or it has passed a limit.
        let limits = self.fit.limits;
        for ends in [[former.build, limits.build], [former.keep, limits.keep]] {
            let [a, b] = ends.map(|end| end.unwrap_or(u32::MAX));
            changed.extend(
                rings.nodes(a.min(b).saturating_sub(drift)..a.max(b).saturating_add(drift)),
            );
        }
        if drift == u32::MAX {
            changed = self.nodes.all().collect();
        }
        changed.into_iter().for_each(|node| self.review(node));
    }

    /// Plans for a little less than now, until the allowance or the terrain changes.
    pub fn squeeze(&mut self) {
        let step = self.fit.allowance.map_or(0, |allowance| allowance.room() / SQUEEZE_PARTS);
        let room = self.fit.kept_bytes.min(self.room()).saturating_sub(step.max(1));
        self.fit.squeeze = Some(Squeeze { room, centres: self.focus.centres() });
    }

    pub fn relax(&mut self) {
        self.fit.relax();
    }

    /// If not even the nearest nodes fit, an allowance in bytes that would hold them.
    pub fn least_allowance(&self) -> Option<u64> {
        let (distance, nearest) = self.nodes.rings.as_ref()?.sizes().next()?;
        let allowance = self.fit.allowance.filter(|_| !self.fit.limits.allow(distance, true))?;
        Some(allowance.raised_for(nearest.lean_bytes))
    }

    /// In blocks from the cameras: all terrain that is nearer is built, or will be.
    pub fn horizon(&self) -> Option<u32> {
        self.fit.limits.build.map(|distance| distance.saturating_sub(RING_DRIFT).max(1))
    }

    pub(super) fn fits(&self, node: Node) -> bool {
        self.nodes.rings.as_ref().zip(self.nodes.get(node)).is_none_or(|(rings, state)| {
            let is_resident = state.is_built || state.job.is_some();
            self.fit.limits.allow(node.distance(&rings.centres), is_resident)
        })
    }

    fn room(&self) -> u64 {
        let squeezed = self.fit.squeeze.as_ref().map_or(u64::MAX, |squeeze| squeeze.room);
        self.fit.allowance.map_or(u64::MAX, Allowance::room).min(squeezed)
    }
}

/// The furthest that any centre has moved, in whole blocks.
fn drift(former: &[IVec2], centres: &[IVec2]) -> u32 {
    let steps = former.iter().zip(centres).map(|(a, b)| a.as_dvec2().distance(b.as_dvec2()) as u32);
    if former.len() == centres.len() { steps.max().unwrap_or(0) } else { u32::MAX }
}
