//! The arenas that hold terrain, in either encoding.

use std::sync::Arc;

use crate::{
    Geometry, Result, Stage,
    gpu::{Arena, ArenaLayout, Category, Gpu, Move, Owner, PageKind, Uploader},
    mesh::{ATTRIBUTES_A_ROW, Attributes, EncodedPart, PartData},
    scene::{MeshPart, Placement},
    world::NodeChunk,
};

/// The same for every buffer, so that any page fits the hole that another leaves in wgpu's allocator.
const PAGE_BYTES: u64 = 1 << 20;
/// Attributes take about an eighth of what vertices do.
const ATTRIBUTE_PAGE_BYTES: u64 = PAGE_BYTES / 8;

impl Geometry {
    /// One for words; or one each for vertices, indices and attributes. WebGL allows no buffer to hold
    /// both of the first, and its shaders read only textures.
    fn arenas(self, binding: Option<wgpu::BindGroupLayout>) -> Vec<ArenaLayout> {
        let buffers = |label, usage| ArenaLayout {
            category: Category::Meshes,
            label,
            kind: PageKind::Buffer(usage),
            unit_bytes: 4,
            page_units: PAGE_BYTES / 4,
            binding: None,
        };
        let row_bytes = (ATTRIBUTES_A_ROW * size_of::<Attributes>()) as u64;
        match self {
            Self::Packed => vec![ArenaLayout {
                binding,
                ..buffers("voxlean packed quads", wgpu::BufferUsages::STORAGE)
            }],
            Self::Indexed => vec![
                buffers("voxlean vertices", wgpu::BufferUsages::VERTEX),
                buffers("voxlean indices", wgpu::BufferUsages::INDEX),
                ArenaLayout {
                    category: Category::Meshes,
                    label: "voxlean vertex attributes",
                    kind: PageKind::Texture,
                    unit_bytes: row_bytes,
                    page_units: ATTRIBUTE_PAGE_BYTES / row_bytes,
                    binding,
                },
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
    pub fn new(gpu: &Gpu, geometry: Geometry, binding: wgpu::BindGroupLayout) -> Self {
        Self(
            geometry
                .arenas(Some(binding))
                .into_iter()
                .map(|layout| Arena::new(gpu, layout))
                .collect(),
        )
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
                PartData::Packed { ref words, layout } => {
                    Placement::Packed { words: range(0, size_of_val(&**words))?, layout }
                }
                PartData::Indexed { ref vertices, ref indices, ref attributes } => {
                    Placement::Indexed {
                        vertices: range(0, size_of_val(&**vertices))?,
                        indices: range(1, size_of_val(&**indices))?,
                        attributes: range(2, size_of_val(&**attributes))?,
                    }
                }
            };
            Ok(MeshPart { stage: part.stage, spans: part.spans.clone(), placement })
        };
        parts.iter().map(place).collect()
    }
}
