//! Applies the budget policy to the nodes, and finds those whose fate that changes.

use glam::IVec2;

use super::{
    budget::{self, Allowance, Limits},
    focus::drift,
    nodes::Nodes,
};
use crate::{ChunkPos, world::Node};

/// The rings are sorted again once a camera is this many blocks from their centre.
const RING_DRIFT: u32 = 4;
/// From further away, much of a world is equally far. If that does not fit, the budget is not at fault.
const FAR: u32 = 8192;
/// A squeeze gives up one part in this many of the room.
const SQUEEZE_PARTS: u64 = 32;

#[derive(Default)]
pub(super) struct BudgetFit {
    allowance: Option<Allowance>,
    limits: Limits,
    /// What the nodes that are kept take, or will.
    kept_bytes: u64,
    squeeze: Option<Squeeze>,
    /// The pages with which a squeeze was last tried again.
    retried_with: Option<u64>,
}

/// Less room than the allowance suggests, because the pages have turned out to hold no more.
struct Squeeze {
    room: u64,
    /// Where the cameras were. Other terrain may fit better.
    centres: Vec<IVec2>,
}

impl BudgetFit {
    /// Returns the nodes that may have to be hollowed, refilled, evicted or built. `visible` is
    /// called only if the terrain is lean, and lists the dark chunks that views see.
    pub fn update(
        &mut self,
        nodes: &mut Nodes,
        centres: Vec<IVec2>,
        allowance: Option<Allowance>,
        visible: impl FnOnce() -> Vec<ChunkPos>,
    ) -> Vec<Node> {
        // Without a camera, all stays as it was around the last.
        let last = nodes.rings.as_ref().filter(|_| centres.is_empty());
        let centres = last.map_or(centres, |rings| rings.centres.clone());
        let is_changed = std::mem::replace(&mut self.allowance, allowance) != allowance;
        let horizon = self.horizon().unwrap_or(u32::MAX);
        self.squeeze.take_if(|own| is_changed || drift(&own.centres, &centres) > horizon);
        if !budget::is_lean(nodes.sizes, self.room(), nodes.is_lean()) {
            (self.limits, self.kept_bytes) = (Limits::default(), nodes.sizes.whole_bytes);
            return nodes.rings.take().map_or(Vec::new(), |_| nodes.all().collect());
        }

        let mut changed = Vec::from_iter(visible().into_iter().filter_map(|chunk| {
            let node = Node::from(chunk.stack());
            nodes.change(node, |state| state.seen.heights.insert(chunk.0.y))?.then_some(node)
        }));
        // How far a node's distance may differ from that by which its fate was decided.
        let shift = match nodes.rings.as_ref().map_or(u32::MAX, |own| drift(&own.centres, &centres))
        {
            ..RING_DRIFT => 0,
            blocks => blocks.saturating_add(1),
        };
        let rings =
            if shift > 0 { Some(nodes.sort_into_rings(centres)) } else { nodes.rings.as_ref() };
        let (Some(rings), former) = (rings, self.limits) else { return changed };
        (self.limits, self.kept_bytes) = budget::limits(rings.sizes(), self.room());
        for ends in [[former.build, self.limits.build], [former.keep, self.limits.keep]] {
            let [a, b] = ends.map(|end| end.unwrap_or(u32::MAX));
            changed.extend(
                rings.nodes(a.min(b).saturating_sub(shift)..a.max(b).saturating_add(shift)),
            );
        }
        changed
    }

    pub fn allows(&self, nodes: &Nodes, node: Node) -> bool {
        nodes.rings.as_ref().zip(nodes.get(node)).is_none_or(|(rings, state)| {
            self.limits.allow(node.distance(&rings.centres), state.is_built || state.job.is_some())
        })
    }

    /// Plans for a little less than now, until the allowance changes or the cameras leave `centres`.
    pub fn squeeze(&mut self, centres: Vec<IVec2>) {
        let step = self.allowance.map_or(0, |allowance| allowance.room() / SQUEEZE_PARTS);
        let room = self.kept_bytes.min(self.room()).saturating_sub(step.max(1));
        self.squeeze = Some(Squeeze { room, centres });
    }

    pub fn relax(&mut self) {
        self.squeeze = None;
    }

    /// Takes back a squeeze, but only once for one allowance, so that terrain comes to rest. The pages
    /// that called for it may have gone with what it evicted. Returns whether it did.
    pub fn retry(&mut self) -> bool {
        let pages = self.allowance.map(|allowance| allowance.pages);
        let is_due = self.squeeze.is_some() && self.retried_with != pages;
        if is_due {
            (self.squeeze, self.retried_with) = (None, pages);
        }
        is_due
    }

    /// If not even the nearest nodes fit, an allowance in bytes that would hold them.
    pub fn least_allowance(&self, nodes: &Nodes) -> Option<u64> {
        let (distance, nearest) =
            nodes.rings.as_ref()?.sizes().next().filter(|(at, _)| *at <= FAR)?;
        let allowance = self.allowance.filter(|_| !self.limits.allow(distance, true))?;
        Some(allowance.raised_for(nearest.lean_bytes))
    }

    /// In blocks from the cameras: all terrain that is nearer is built, or will be.
    pub fn horizon(&self) -> Option<u32> {
        self.limits.build.map(|distance| distance.saturating_sub(RING_DRIFT).max(1))
    }

    /// For meshes, in bytes.
    pub fn room(&self) -> u64 {
        let squeezed = self.squeeze.as_ref().map_or(u64::MAX, |squeeze| squeeze.room);
        self.allowance.map_or(u64::MAX, Allowance::room).min(squeezed)
    }
}
