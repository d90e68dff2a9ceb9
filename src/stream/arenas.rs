//! The arenas that hold terrain, in either encoding.

use std::sync::Arc;

use crate::{
    Geometry, Result, Stage,
    gpu::{Arena, ArenaLayout, Category, Gpu, Move, Owner, Uploader},
    mesh::{EncodedPart, IndexedVertex, PartData},
    scene::{MeshPart, Placement},
    world::NodeChunk,
};

/// The same for every arena, so that any page fits the hole that another leaves in wgpu's allocator.
const PAGE_BYTES: u64 = 1 << 20;

impl Geometry {
    /// One for words; or one for vertices and one for indices, as WebGL allows no buffer to hold both.
    fn arenas(self, binding: Option<wgpu::BindGroupLayout>) -> Vec<ArenaLayout> {
        let layout = |label, usage, unit_bytes, binding| ArenaLayout {
            category: Category::Meshes,
            label,
            usage,
            unit_bytes,
            page_units: PAGE_BYTES / unit_bytes,
            binding,
        };
        match self {
            Self::Packed => {
                vec![layout("voxlean packed quads", wgpu::BufferUsages::STORAGE, 4, binding)]
            }
            Self::Indexed => vec![
                layout(
                    "voxlean vertices",
                    wgpu::BufferUsages::VERTEX,
                    size_of::<IndexedVertex>() as u64,
                    None,
                ),
                layout("voxlean indices", wgpu::BufferUsages::INDEX, 4, None),
            ],
        }
    }

    /// The usual page of each of its arenas.
    pub(crate) fn page_bytes(self) -> u64 {
        self.arenas(None).iter().map(ArenaLayout::page_bytes).sum()
    }
}

/// All stages of all chunks share these.
pub(super) struct Arenas(Vec<Arena>);

impl Arenas {
    pub fn new(gpu: &Gpu, geometry: Geometry, binding: Option<wgpu::BindGroupLayout>) -> Self {
        Self(geometry.arenas(binding).into_iter().map(|layout| Arena::new(gpu, layout)).collect())
    }

    /// Says what is to come, as a share of what they hold.
    pub fn expect(&mut self, growth: f64) {
        self.0.iter_mut().for_each(|arena| arena.growth = growth);
    }

    /// What they take beyond whole pages.
    pub fn odd_bytes(&self) -> u64 {
        self.0.iter().map(Arena::odd_bytes).sum()
    }

    pub fn has_outsized_page(&self) -> bool {
        self.0.iter().any(Arena::has_outsized_page)
    }

    pub fn compact(&mut self, is_urgent: bool, uploader: &mut Uploader) -> Result<Vec<Move>> {
        let rounds = self.0.iter_mut().map(|arena| arena.compact(is_urgent, uploader));
        Ok(rounds.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// Finds room for each part, and writes nothing yet.
    pub fn place(&mut self, chunk: NodeChunk, parts: &[EncodedPart]) -> Result<Vec<MeshPart>> {
        let place = |part: &EncodedPart| {
            let owner = Some(Owner { chunk, is_translucent: part.stage == Stage::Translucent });
            let mut range = |arena: usize, bytes: usize| {
                self.0[arena].allocate(bytes as u64, owner).map(Arc::new)
            };
            let placement = match part.data {
                PartData::Packed { ref words, tables, records } => {
                    Placement::Packed { words: range(0, size_of_val(&**words))?, tables, records }
                }
                PartData::Indexed { ref vertices, ref indices } => Placement::Indexed {
                    vertices: range(0, size_of_val(&**vertices))?,
                    indices: range(1, size_of_val(&**indices))?,
                },
            };
            Ok(MeshPart { stage: part.stage, spans: part.spans.clone(), placement })
        };
        parts.iter().map(place).collect()
    }
}
