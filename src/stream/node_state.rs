//! What the scheduler knows of one node.

use std::collections::BTreeMap;

use glam::IVec3;

use super::{
    budget::Sizes,
    job::{BuiltNode, Ticket, Translucency, Work, sorting_eye},
    quadtree::Role,
    queue::Heights,
};
use crate::{
    mesh::{EncodedPart, TranslucentQuads},
    world::{Node, Reduction, StackPos},
};

/// A chunk as it was last meshed.
struct ChunkRecord {
    bytes: u64,
    is_dark: bool,
    /// Whether its quads were left out, or given up since.
    is_hollow: bool,
    translucency: Option<Translucency>,
}

/// Which dark chunks of a node have been visible.
#[derive(Default)]
pub(super) struct Seen {
    /// Set once a camera has been so near that any of them could show by turning round.
    pub all: bool,
    pub heights: Heights,
}

impl Seen {
    fn hides(&self, y: i32, chunk: &ChunkRecord) -> bool {
        chunk.is_dark && !self.all && !self.heights.contains(&y)
    }
}

#[derive(Default)]
pub(super) struct NodeState {
    is_coarse: bool,
    pub role: Role,
    pub work: Work,
    /// How far a job on a coarse node got before it was set aside.
    pub reduction: Option<Reduction>,
    /// Whether a coarse node has changed since its reduction began. That is finished all the same,
    /// or steady edits would keep it from ever being built, and another follows.
    pub is_outdated: bool,
    pub is_refused: bool,
    pub is_built: bool,
    /// From when a job is given out until its meshes are on their way to a frame.
    pub job: Option<Ticket>,
    pub seen: Seen,
    /// By height, once it has been meshed. It outlasts eviction by the budget, which so learns what
    /// does not fit and does not try again.
    chunks: Option<BTreeMap<i32, ChunkRecord>>,
}

impl NodeState {
    pub fn unbuilt(node: Node) -> Self {
        Self { is_coarse: node.is_coarse(), work: Work::EVERYTHING, ..Self::default() }
    }

    /// A coarse node is far smaller than the average, so it counts only once it is built.
    pub fn sizes(&self) -> Sizes {
        let Some(chunks) = &self.chunks else {
            return if self.is_coarse { Sizes::default() } else { Sizes::UNMEASURED };
        };
        let shown = chunks.iter().filter(|&(&y, chunk)| !self.seen.hides(y, chunk));
        Sizes {
            whole_bytes: chunks.values().map(|chunk| chunk.bytes).sum(),
            lean_bytes: shown.map(|(_, chunk)| chunk.bytes).sum(),
            measured: 1,
            unmeasured: 0,
        }
    }

    /// All of it has to be built again.
    pub fn outdate(&mut self) {
        (self.work.everything, self.is_outdated) = (true, self.is_coarse);
    }

    /// Whether it is not worth reading columns for. Once it is drawn, it is.
    pub fn is_draft(&self) -> bool {
        self.role == Role::Draft && !self.is_built
    }

    /// Whether it was all air when it was last meshed.
    pub fn is_empty(&self) -> bool {
        self.chunks.as_ref().is_some_and(BTreeMap::is_empty)
    }

    /// Of its lowest chunk and its highest.
    pub fn heights(&self) -> Option<[i32; 2]> {
        let chunks = self.chunks.as_ref()?;
        Some([*chunks.first_key_value()?.0, *chunks.last_key_value()?.0])
    }

    pub fn has_translucency(&self) -> bool {
        self.chunks.iter().flatten().any(|(_, chunk)| chunk.translucency.is_some())
    }

    pub fn record(&mut self, built: &BuiltNode) {
        let chunks = self.chunks.get_or_insert_default();
        chunks.retain(|_, _| !built.is_complete);
        for chunk in &built.chunks {
            let (is_dark, translucency) = (chunk.is_dark, chunk.translucency.clone());
            let bytes = chunk.parts.iter().map(EncodedPart::bytes).sum();
            chunks.insert(chunk.y, ChunkRecord { bytes, is_dark, is_hollow: false, translucency });
        }
        for sorted in &built.sorted {
            let kept = chunks.get_mut(&sorted.y).and_then(|chunk| chunk.translucency.as_mut());
            kept.into_iter().for_each(|kept| kept.ordering = sorted.ordering);
        }
    }

    /// Keeps only its sizes, and what has been seen.
    pub fn evict(&mut self) {
        (self.work, self.is_built, self.job) = (Work::EVERYTHING, false, None);
        self.reduction = None;
        self.chunks.iter_mut().flatten().for_each(|(_, chunk)| chunk.translucency = None);
    }

    /// Marks as hollow those hidden chunks that are `among` some and were not, and returns their heights.
    pub fn hollow_out(&mut self, among: impl Fn(i32) -> bool) -> Vec<i32> {
        let mut heights = Vec::new();
        for (&y, chunk) in self.chunks.iter_mut().flatten() {
            if !chunk.is_hollow && self.seen.hides(y, chunk) && among(y) {
                (chunk.is_hollow, chunk.translucency) = (true, None);
                heights.push(y);
            }
        }
        heights
    }

    /// Adds to its work the chunks that are hollow and should not be.
    pub fn refill(&mut self, is_lean: bool) {
        let hollow = self.chunks.iter().flatten().filter(|(_, chunk)| chunk.is_hollow);
        let wanted = hollow.filter(|&(&y, chunk)| !(is_lean && self.seen.hides(y, chunk)));
        self.work.heights.extend(wanted.map(|(y, _)| y));
    }

    /// The chunks that are in the wrong order for `eye`, and will not be meshed anyway.
    pub fn disordered(
        &self,
        stack: StackPos,
        eye: IVec3,
    ) -> impl Iterator<Item = (i32, TranslucentQuads)> {
        self.chunks.iter().flatten().filter_map(move |(&y, chunk)| {
            let (Translucency { quads, ordering }, at) =
                (chunk.translucency.as_ref()?, stack.chunk(y));
            let is_fine = ordering.suits(at.local(sorting_eye(at, eye))) || self.work.includes(y);
            (!is_fine).then(|| (y, quads.clone()))
        })
    }
}
