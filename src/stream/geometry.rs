//! Meshes in video memory, in either encoding.

use std::sync::atomic::AtomicBool;

use crate::{
    ChunkPos, Result, Stage,
    block::Generation,
    gpu::{Allocation, Arena, ArenaLayout, Category, Gpu, Move, Owner, Uploader},
    mesh::{IndexedMesh, IndexedVertex, Mesh, PackedMesh, Part, RoomSet, Rooms, Span},
};

/// The same for every arena, so that any page fits the hole that another leaves in wgpu's allocator.
const PAGE_BYTES: u64 = 1 << 20;

/// How terrain is stored on the GPU. Both draw the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "reports",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Geometry {
    /// A word for each quad, expanded in the vertex shader. Needs storage buffers there.
    Packed,
    /// Deduplicated vertices and indices: several times larger, and runs anywhere.
    Indexed,
}

/// What the resident terrain consists of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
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
    pub rooms: Rooms,
    /// In drawing order. None if there is nothing to draw, or the chunk is left out while hidden.
    pub parts: Box<[GpuPart]>,
    /// Whether any of them might show outside the chunk's rooms.
    pub has_roomless_quads: bool,
    /// What its parts take, rounded up.
    pub kibibytes: i16,
    /// Whose sprites and templates it refers to.
    pub generation: Generation,
    /// Set for a dark chunk, until a view has seen it and the workers have been told.
    pub awaits_sighting: AtomicBool,
}

pub(crate) struct GpuPart {
    pub stage: Stage,
    pub spans: Box<[Span]>,
    pub placement: Placement,
}

pub(crate) enum Placement {
    /// `tables` and `records` count words from the start of the range.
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

impl GpuPart {
    pub fn ranges(&self) -> impl Iterator<Item = &Allocation> {
        let ranges = match &self.placement {
            Placement::Packed { words, .. } => [Some(words), None],
            Placement::Indexed { vertices, indices } => [Some(vertices), Some(indices)],
        };
        ranges.into_iter().flatten()
    }

    pub fn bytes(&self) -> u64 {
        self.ranges().map(Allocation::bytes).sum()
    }
}

impl ChunkMesh {
    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(GpuPart::bytes).sum()
    }

    /// Without any of `mesh`'s quads.
    pub fn hollow(mesh: &Mesh) -> Self {
        Self {
            stats: TerrainStats::default(),
            rooms: mesh.rooms.clone(),
            parts: Box::default(),
            has_roomless_quads: false,
            kibibytes: 0,
            generation: mesh.bakery.generation,
            awaits_sighting: (mesh.quad_count() > 0 && mesh.is_dark()).into(),
        }
    }

    /// Gives up its quads, as a mesh to be freed, and keeps its rooms.
    pub fn hollow_out(&mut self) -> Self {
        let (stats, parts) = (std::mem::take(&mut self.stats), std::mem::take(&mut self.parts));
        Self {
            stats,
            rooms: Rooms::default(),
            parts,
            has_roomless_quads: std::mem::take(&mut self.has_roomless_quads),
            kibibytes: std::mem::take(&mut self.kibibytes),
            generation: self.generation,
            awaits_sighting: false.into(),
        }
    }

    /// Takes the copy in place of its original. Returns the one that is not in use afterwards.
    pub fn relocate(&mut self, Move { from, to, .. }: Move) -> Allocation {
        let mut ranges = self.parts.iter_mut().flat_map(|part| match &mut part.placement {
            Placement::Packed { words, .. } => [Some(words), None],
            Placement::Indexed { vertices, indices } => [Some(vertices), Some(indices)],
        });
        match ranges.find_map(|range| range.filter(|range| range.serial == from)) {
            Some(range) => std::mem::replace(range, to),
            None => to,
        }
    }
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

    pub fn bytes(&self) -> u64 {
        match self {
            Self::Packed(packed) => packed.bytes() as u64,
            Self::Indexed(indexed) => indexed.bytes() as u64,
        }
    }
}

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

    /// A page of each of its arenas.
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

    pub fn compact(&mut self, is_urgent: bool, uploader: &mut Uploader) -> Result<Vec<Move>> {
        let rounds = self.0.iter_mut().map(|arena| arena.compact(is_urgent, uploader));
        Ok(rounds.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// Stages `encoded`, which is `mesh` in the renderer's encoding.
    pub fn store(
        &mut self,
        chunk: ChunkPos,
        mesh: &Mesh,
        encoded: &Encoded,
        uploader: &mut Uploader,
    ) -> Result<ChunkMesh> {
        let mut put = |arena: usize, bytes: &[u8], part: Part| {
            let owner = Owner { chunk, is_translucent: part.stage == Stage::Translucent };
            self.0[arena].store(bytes, Some(owner), uploader)
        };
        let (mut parts, mut placed, mut vertices) = (Vec::new(), [0; 3], 0);
        let mut add = |Part { stage, quads }, placement| {
            parts.push(GpuPart {
                stage,
                spans: mesh.spans(stage, placed[stage as usize], quads).collect(),
                placement,
            });
            placed[stage as usize] += quads;
        };
        match encoded {
            Encoded::Packed(packed) => {
                for (layout, words) in packed.parts() {
                    let words = put(0, bytemuck::cast_slice(words), layout.part)?;
                    add(
                        layout.part,
                        Placement::Packed { words, tables: layout.tables, records: layout.records },
                    );
                }
            }
            Encoded::Indexed(indexed) => {
                for (part, own, indices) in indexed.parts() {
                    vertices += own.len() as u64;
                    let vertices = put(0, bytemuck::cast_slice(own), part)?;
                    add(
                        part,
                        Placement::Indexed {
                            vertices,
                            indices: put(1, bytemuck::cast_slice(indices), part)?,
                        },
                    );
                }
            }
        }
        let stats = TerrainStats {
            chunks: 1,
            faces: mesh.face_count().into(),
            quads: mesh.quad_count().into(),
            vertices,
        };
        let has_roomless_quads = parts
            .iter()
            .flat_map(|part| &part.spans)
            .any(|span| span.rooms.meets(RoomSet::ROOMLESS));
        let kibibytes = encoded.bytes().div_ceil(1024).try_into().unwrap_or(i16::MAX);
        Ok(ChunkMesh {
            stats,
            parts: parts.into(),
            has_roomless_quads,
            kibibytes,
            ..ChunkMesh::hollow(mesh)
        })
    }
}
