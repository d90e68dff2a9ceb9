//! Meshes in video memory, in either encoding.

use std::sync::Arc;

use crate::{
    Result,
    block::Generation,
    gpu::{Allocation, Arena, Category, Gpu, Uploader},
    mesh::{IndexedMesh, Mesh, PackedMesh, Part},
};

const MIB: u64 = 1 << 20;

/// How terrain is stored on the GPU. Both draw the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Geometry {
    /// A word for each quad, expanded in the vertex shader. Needs storage buffers there.
    Packed,
    /// Deduplicated vertices and indices: several times larger, and runs anywhere.
    Indexed,
}

/// What the resident terrain consists of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TerrainStats {
    /// Chunks that have anything to draw.
    pub chunks: u64,
    /// Whole block and fluid sides that show, before merging.
    pub faces: u64,
    /// Quads after merging, those of models included.
    pub quads: u64,
    /// Stored vertices, of which the packed encoding has none.
    pub vertices: u64,
}

impl TerrainStats {
    /// Applies `operation` to each pair of counts.
    pub(crate) fn combine(&mut self, other: Self, operation: fn(u64, u64) -> u64) {
        self.chunks = operation(self.chunks, other.chunks);
        self.faces = operation(self.faces, other.faces);
        self.quads = operation(self.quads, other.quads);
        self.vertices = operation(self.vertices, other.vertices);
    }
}

pub(crate) struct ChunkMesh {
    pub stats: TerrainStats,
    /// In drawing order.
    pub parts: Vec<Arc<GpuPart>>,
}

pub(crate) struct GpuPart {
    pub part: Part,
    /// Whose sprites and templates it refers to.
    pub generation: Generation,
    pub placement: Placement,
}

pub(crate) enum Placement {
    /// `tables` and `records` count words from the start of the page.
    Packed {
        words: Allocation,
        tables: u32,
        records: u32,
    },
    Indexed {
        vertices: Allocation,
        indices: Allocation,
    },
}

/// A worker's scratch for one encoding.
pub(super) enum Encoded {
    Packed(PackedMesh),
    Indexed(IndexedMesh),
}

impl Encoded {
    pub fn new(geometry: Geometry) -> Self {
        match geometry {
            Geometry::Packed => Self::Packed(PackedMesh::default()),
            Geometry::Indexed => Self::Indexed(IndexedMesh::default()),
        }
    }

    pub fn encode(&mut self, mesh: &Mesh) {
        match self {
            Self::Packed(packed) => packed.encode(mesh),
            Self::Indexed(indexed) => indexed.encode(mesh),
        }
    }
}

/// All stages of all chunks share these. An arena that is not used has no page.
pub(super) struct Arenas {
    words: Arena,
    /// Apart from the indices, because WebGL allows no buffer to hold both.
    vertices: Arena,
    indices: Arena,
}

impl Arenas {
    pub fn new(gpu: &Gpu, page_layout: Option<wgpu::BindGroupLayout>) -> Self {
        Self {
            words: Arena::new(
                gpu,
                Category::Terrain,
                "voxlean packed quads",
                wgpu::BufferUsages::STORAGE,
                MIB,
                page_layout,
            ),
            vertices: Arena::new(
                gpu,
                Category::Terrain,
                "voxlean vertices",
                wgpu::BufferUsages::VERTEX,
                4 * MIB,
                None,
            ),
            indices: Arena::new(
                gpu,
                Category::Terrain,
                "voxlean indices",
                wgpu::BufferUsages::INDEX,
                2 * MIB,
                None,
            ),
        }
    }

    /// Stages `encoded`, which is `mesh` in the renderer's encoding.
    pub fn store(
        &mut self,
        mesh: &Mesh,
        encoded: &Encoded,
        uploader: &mut Uploader,
    ) -> Result<ChunkMesh> {
        let mut stats = TerrainStats {
            chunks: 1,
            faces: mesh.face_count().into(),
            quads: mesh.quad_count().into(),
            vertices: 0,
        };
        let mut parts = Vec::new();
        let mut add = |part, placement| {
            parts.push(Arc::new(GpuPart { part, generation: mesh.bakery.generation, placement }))
        };
        match encoded {
            Encoded::Packed(packed) => {
                for (layout, words) in packed.parts() {
                    let words = self.words.store(bytemuck::cast_slice(words), uploader)?;
                    let [tables, records] =
                        [layout.tables, layout.records].map(|word| words.first_word() + word);
                    add(layout.part, Placement::Packed { words, tables, records });
                }
            }
            Encoded::Indexed(indexed) => {
                for (part, vertices, indices) in indexed.parts() {
                    stats.vertices += vertices.len() as u64;
                    let vertices = self.vertices.store(bytemuck::cast_slice(vertices), uploader)?;
                    let indices = self.indices.store(bytemuck::cast_slice(indices), uploader)?;
                    add(part, Placement::Indexed { vertices, indices });
                }
            }
        }
        Ok(ChunkMesh { stats, parts })
    }
}
