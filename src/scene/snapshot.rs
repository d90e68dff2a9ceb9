//! All resident meshes. A clone shares every region of nodes, and a change copies only its own, so
//! the upload stage can go on changing a scene while frames draw from an earlier one.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{
    draw_table::DrawTable,
    meshes::{ChunkMesh, MeshPart, NodeMeshes, Sequence, TerrainStats},
};
use crate::{
    ChunkPos, Direction, Stage,
    gpu::{Allocation, Move},
    mesh::Span,
    world::{Node, NodeChunk, StackPos},
};

/// In nodes of one level.
const REGION_SIDE: i32 = 8;

/// The lowest and the highest corner of a box of chunks of full detail.
pub(crate) type Bounds = [IVec3; 2];

pub(crate) enum Update {
    Meshed {
        node: Node,
        /// Set if the chunks that are not listed are air, as of these orders.
        complete_as_of: Option<Sequence>,
        chunks: Vec<ChunkMesh>,
    },
    /// The chunk's translucent parts, in a new order.
    Sorted(NodeChunk, Vec<MeshPart>),
    /// The chunk is hidden, and gives up its quads until a view sees it.
    Hollowed(NodeChunk),
    /// Nodes of another level take its place, so it goes no sooner than they come.
    Replaced(Node),
    Evicted(Node),
}

impl Update {
    pub fn node(&self) -> Node {
        match self {
            Self::Meshed { node, .. } | Self::Replaced(node) | Self::Evicted(node) => *node,
            Self::Sorted(chunk, _) | Self::Hollowed(chunk) => chunk.node,
        }
    }

    /// The range that `copy` replaces, if it is one of this update's.
    pub fn original_of(&mut self, copy: &Move) -> Option<&mut Arc<Allocation>> {
        let parts = match self {
            Self::Meshed { node, chunks, .. } if *node == copy.chunk.node => {
                &mut chunks.iter_mut().find(|chunk| chunk.y == copy.chunk.y)?.parts
            }
            Self::Sorted(_, parts) => parts,
            _ => return None,
        };
        parts.iter_mut().find_map(|part| part.range_mut(copy.from))
    }
}

#[derive(Clone)]
struct Region {
    /// In rows along X.
    nodes: [Option<Arc<NodeMeshes>>; (REGION_SIDE * REGION_SIDE) as usize],
    bounds: Option<Bounds>,
}

impl Region {
    /// The first node of the region that holds `node`, and that one's index in it.
    #[inline]
    fn of(node: Node) -> (Node, usize) {
        let IVec2 { x, y: z } = IVec2::new(node.x, node.z) & (REGION_SIDE - 1);
        (Node { x: node.x - x, z: node.z - z, ..node }, (z * REGION_SIDE + x) as usize)
    }

    fn nodes(&self, first: Node) -> impl Iterator<Item = (Node, &NodeMeshes)> {
        (0..).zip(&self.nodes).filter_map(move |(index, meshes)| {
            let (x, z) = (first.x + index % REGION_SIDE, first.z + index / REGION_SIDE);
            Some((Node { x, z, ..first }, meshes.as_deref()?))
        })
    }
}

/// Where the terrain's levels end, as the budget leaves them. In blocks.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Radii {
    /// Of full detail, if the levels are rings around the cameras.
    pub detail: Option<u32>,
    /// Where the budget ends the terrain, if it does.
    pub horizon: Option<u32>,
    /// Whether the budget leaves less detail than was asked for.
    pub is_detail_cut: bool,
}

/// In one that is drawn, no node lies within another.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    regions: FxHashMap<Node, Arc<Region>>,
    pub stats: TerrainStats,
    /// The chunk meshes that have arrived so far.
    pub uploads: u64,
    pub radii: Radii,
    /// `None` where the GPU does not cull, and while there is no room for it.
    pub table: Option<Arc<DrawTable>>,
}

impl Scene {
    /// `None` unless it is drawn.
    #[inline]
    pub fn node(&self, node: Node) -> Option<&NodeMeshes> {
        let (region, index) = Region::of(node);
        self.regions.get(&region)?.nodes[index].as_deref()
    }

    /// `None` unless it is drawn at full detail.
    #[inline]
    pub fn stack(&self, position: StackPos) -> Option<&NodeMeshes> {
        self.node(position.into())
    }

    /// Whether a coarser node is drawn in the place of `node`.
    pub fn covers(&self, node: Node) -> bool {
        node.ancestors().any(|ancestor| self.node(ancestor).is_some())
    }

    /// Whether `span` is a skirt of `stack` that stands against another stack of full detail.
    #[inline]
    pub(super) fn hides(&self, stack: StackPos, span: &Span) -> bool {
        let step = || Direction::ALL[usize::from(span.group)].step().xz();
        span.is_skirt && self.stack(StackPos(stack.0 + step())).is_some()
    }

    /// In no order.
    pub fn nodes(&self) -> impl Iterator<Item = (Node, &NodeMeshes)> {
        self.regions.iter().flat_map(|(&first, region)| region.nodes(first))
    }

    /// The nodes of those regions whose bounds `is_wanted`.
    pub fn nodes_where(
        &self,
        is_wanted: impl Fn(Bounds) -> bool,
    ) -> impl Iterator<Item = (Node, &NodeMeshes)> {
        let regions =
            self.regions.iter().filter(move |(_, own)| own.bounds.is_some_and(&is_wanted));
        regions.flat_map(|(&first, region)| region.nodes(first))
    }

    /// The chunks that have quads, in no order.
    pub fn meshes(&self) -> impl Iterator<Item = (NodeChunk, &ChunkMesh)> {
        let all = self.nodes().flat_map(|(node, meshes)| {
            meshes.chunks.iter().map(move |mesh| (node.chunk(mesh.y), mesh))
        });
        all.filter(|(_, mesh)| !mesh.parts.is_empty())
    }

    /// Those of them that are at full detail.
    pub fn detailed_meshes(&self) -> impl Iterator<Item = (ChunkPos, &ChunkMesh)> {
        let detailed = self.meshes().filter(|(chunk, _)| !chunk.node.is_coarse());
        detailed.map(|(chunk, mesh)| (chunk.first(), mesh))
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.regions.values().filter_map(|region| region.bounds).reduce(union)
    }

    /// Of the stacks that are drawn at full detail.
    pub fn detail_bounds(&self) -> Option<Bounds> {
        let regions = self.regions.iter().filter(|(first, _)| !first.is_coarse());
        regions.filter_map(|(_, region)| region.bounds).reduce(union)
    }

    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Meshed { node, complete_as_of, mut chunks } => {
                self.uploads += chunks.iter().filter(|mesh| !mesh.parts.is_empty()).count() as u64;
                let former = self.node(node).filter(|_| complete_as_of.is_none());
                let mut kept = Vec::from_iter(former.iter().flat_map(|former| &former.chunks));
                kept.retain(|old| chunks.iter().all(|new| new.y != old.y));
                chunks.extend(kept.into_iter().cloned());
                let sequence = complete_as_of.or(former.map(|former| former.sequence));
                self.put(node, Some(NodeMeshes::new(chunks, sequence.unwrap_or_default()).into()));
            }
            Update::Sorted(chunk, mut parts) => self.change(chunk, |mesh| {
                mesh.parts.retain(|part| part.stage != Stage::Translucent);
                mesh.parts.append(&mut parts);
            }),
            Update::Hollowed(chunk) => self.change(chunk, |mesh| mesh.parts = Vec::new()),
            Update::Replaced(node) | Update::Evicted(node) => drop(self.put(node, None)),
        }
    }

    /// Takes over from `staged` the coarsest nodes within one that has left, and returns those.
    pub fn reveal(&mut self, staged: &mut Self, left: Node) -> Vec<Node> {
        let mut nodes = Vec::from_iter(
            staged.nodes().map(|(node, _)| node).filter(|&node| left.contains(node)),
        );
        nodes.sort_unstable_by(|a, b| b.cmp(a));
        nodes.retain(|&node| {
            let is_free = !self.covers(node);
            if is_free {
                self.put(node, staged.put(node, None));
            }
            is_free
        });
        self.uploads += std::mem::take(&mut staged.uploads);
        nodes
    }

    /// Takes the copy in place of its original, if that is still in use.
    pub fn relocate(&mut self, Move { chunk, from, to }: Move) {
        self.change(chunk, |mesh| {
            if let Some(range) = mesh.parts.iter_mut().find_map(|part| part.range_mut(from)) {
                *range = Arc::new(to);
            }
        });
    }

    fn change(&mut self, NodeChunk { node, y }: NodeChunk, change: impl FnOnce(&mut ChunkMesh)) {
        let Some(meshes) = self.node(node) else { return };
        let mut chunks = meshes.chunks.clone();
        chunks.iter_mut().find(|mesh| mesh.y == y).map(change);
        self.put(node, Some(NodeMeshes::new(chunks, meshes.sequence).into()));
    }

    /// Returns what was there.
    fn put(&mut self, node: Node, meshes: Option<Arc<NodeMeshes>>) -> Option<Arc<NodeMeshes>> {
        let (first, index) = Region::of(node);
        let empty = || Arc::new(Region { nodes: std::array::from_fn(|_| None), bounds: None });
        let region = Arc::make_mut(self.regions.entry(first).or_insert_with(empty));
        if let Some(added) = &meshes {
            self.stats.combine(added.stats, |total, added| total + added);
        }
        let removed = std::mem::replace(&mut region.nodes[index], meshes);
        if let Some(removed) = &removed {
            self.stats.combine(removed.stats, |total, removed| total - removed);
        }
        region.bounds =
            region.nodes(first).filter_map(|(node, own)| own.bounds(node)).reduce(union);
        if region.nodes.iter().all(Option::is_none) {
            self.regions.remove(&first);
        }
        removed
    }
}

fn union([min, max]: Bounds, [low, high]: Bounds) -> Bounds {
    [min.min(low), max.max(high)]
}
