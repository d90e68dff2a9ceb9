//! All resident meshes. A clone shares every region of stacks, and a change copies only its own, so
//! the upload stage can go on changing a scene while frames draw from an earlier one.

use std::sync::Arc;

use glam::{IVec2, IVec3};
use rustc_hash::FxHashMap;

use super::{
    draw_table::DrawTable,
    meshes::{ChunkMesh, MeshPart, Sequence, StackMeshes, TerrainStats},
};
use crate::{
    ChunkPos, Stage,
    gpu::{Allocation, Move},
    world::StackPos,
};

/// In stacks.
const REGION_SIDE: i32 = 8;

/// The lowest and the highest corner of a box of chunks.
pub(crate) type Bounds = [IVec3; 2];

pub(crate) enum Update {
    Meshed {
        stack: StackPos,
        /// Set if the chunks that are not listed are air, as of these orders.
        complete_as_of: Option<Sequence>,
        chunks: Vec<ChunkMesh>,
    },
    /// The chunk's translucent parts, in a new order.
    Sorted(ChunkPos, Vec<MeshPart>),
    /// The chunk is hidden, and gives up its quads until a view sees it.
    Hollowed(ChunkPos),
    Evicted(StackPos),
}

impl Update {
    pub fn stack(&self) -> StackPos {
        match self {
            Self::Meshed { stack, .. } | Self::Evicted(stack) => *stack,
            Self::Sorted(chunk, _) | Self::Hollowed(chunk) => chunk.stack(),
        }
    }

    /// The range that `copy` replaces, if it is one of this update's.
    pub fn original_of(&mut self, copy: &Move) -> Option<&mut Arc<Allocation>> {
        let parts = match self {
            Self::Meshed { stack, chunks, .. } if *stack == copy.chunk.stack() => {
                &mut chunks.iter_mut().find(|chunk| chunk.y == copy.chunk.0.y)?.parts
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
    stacks: [Option<Arc<StackMeshes>>; (REGION_SIDE * REGION_SIDE) as usize],
    bounds: Option<Bounds>,
}

impl Region {
    /// Its position, and the stack's index in it.
    #[inline]
    fn of(stack: StackPos) -> (IVec2, usize) {
        let within = stack.0 & (REGION_SIDE - 1);
        (stack.0 - within, (within.y * REGION_SIDE + within.x) as usize)
    }

    fn stacks(&self, corner: IVec2) -> impl Iterator<Item = (StackPos, &StackMeshes)> {
        (0..).zip(&self.stacks).filter_map(move |(index, stack)| {
            let within = IVec2::new(index % REGION_SIDE, index / REGION_SIDE);
            Some((StackPos(corner + within), stack.as_deref()?))
        })
    }
}

#[derive(Clone, Default)]
pub(crate) struct Scene {
    regions: FxHashMap<IVec2, Arc<Region>>,
    pub stats: TerrainStats,
    /// The chunk meshes that have arrived so far.
    pub uploads: u64,
    /// Where the budget ends the terrain, if it does.
    pub horizon: Option<u32>,
    /// `None` where the GPU does not cull, and while there is no room for it.
    pub table: Option<Arc<DrawTable>>,
}

impl Scene {
    /// `None` unless it has been built.
    #[inline]
    pub fn stack(&self, position: StackPos) -> Option<&StackMeshes> {
        let (region, index) = Region::of(position);
        self.regions.get(&region)?.stacks[index].as_deref()
    }

    /// In no order.
    pub fn stacks(&self) -> impl Iterator<Item = (StackPos, &StackMeshes)> {
        self.regions.iter().flat_map(|(&corner, region)| region.stacks(corner))
    }

    /// The stacks of those regions whose bounds `is_wanted`.
    pub(super) fn stacks_where(
        &self,
        is_wanted: impl Fn(Bounds) -> bool,
    ) -> impl Iterator<Item = (StackPos, &StackMeshes)> {
        let regions =
            self.regions.iter().filter(move |(_, own)| own.bounds.is_some_and(&is_wanted));
        regions.flat_map(|(&corner, region)| region.stacks(corner))
    }

    /// The chunks that have quads, in no order.
    pub fn meshes(&self) -> impl Iterator<Item = (ChunkPos, &ChunkMesh)> {
        let all = self.stacks().flat_map(|(position, stack)| {
            stack.chunks.iter().map(move |mesh| (position.chunk(mesh.y), mesh))
        });
        all.filter(|(_, mesh)| !mesh.parts.is_empty())
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.regions.values().filter_map(|region| region.bounds).reduce(union)
    }

    pub fn apply(&mut self, update: Update) {
        match update {
            Update::Meshed { stack, complete_as_of, mut chunks } => {
                self.uploads += chunks.iter().filter(|mesh| !mesh.parts.is_empty()).count() as u64;
                let former = self.stack(stack).filter(|_| complete_as_of.is_none());
                let mut kept = Vec::from_iter(former.iter().flat_map(|former| &former.chunks));
                kept.retain(|old| chunks.iter().all(|new| new.y != old.y));
                chunks.extend(kept.into_iter().cloned());
                let sequence = complete_as_of.or(former.map(|former| former.sequence));
                self.put(stack, Some(StackMeshes::new(chunks, sequence.unwrap_or_default())));
            }
            Update::Sorted(chunk, mut parts) => self.change(chunk, |mesh| {
                mesh.parts.retain(|part| part.stage != Stage::Translucent);
                mesh.parts.append(&mut parts);
            }),
            Update::Hollowed(chunk) => self.change(chunk, |mesh| mesh.parts = Vec::new()),
            Update::Evicted(stack) => self.put(stack, None),
        }
    }

    /// Takes the copy in place of its original, if that is still in use.
    pub fn relocate(&mut self, Move { chunk, from, to }: Move) {
        self.change(chunk, |mesh| {
            if let Some(range) = mesh.parts.iter_mut().find_map(|part| part.range_mut(from)) {
                *range = Arc::new(to);
            }
        });
    }

    fn change(&mut self, chunk: ChunkPos, change: impl FnOnce(&mut ChunkMesh)) {
        let Some(stack) = self.stack(chunk.stack()) else { return };
        let mut chunks = stack.chunks.clone();
        chunks.iter_mut().find(|mesh| mesh.y == chunk.0.y).map(change);
        self.put(chunk.stack(), Some(StackMeshes::new(chunks, stack.sequence)));
    }

    fn put(&mut self, position: StackPos, stack: Option<StackMeshes>) {
        let (corner, index) = Region::of(position);
        let empty = || Arc::new(Region { stacks: std::array::from_fn(|_| None), bounds: None });
        let region = Arc::make_mut(self.regions.entry(corner).or_insert_with(empty));
        if let Some(added) = &stack {
            self.stats.combine(added.stats, |total, added| total + added);
        }
        if let Some(removed) = std::mem::replace(&mut region.stacks[index], stack.map(Arc::new)) {
            self.stats.combine(removed.stats, |total, removed| total - removed);
        }
        let boxes = region
            .stacks(corner)
            .filter_map(|(position, stack)| Some(stack.heights()?.map(|y| position.chunk(y).0)));
        region.bounds = boxes.reduce(union);
        if region.stacks.iter().all(Option::is_none) {
            self.regions.remove(&corner);
        }
    }
}

fn union([min, max]: Bounds, [low, high]: Bounds) -> Bounds {
    [min.min(low), max.max(high)]
}
