//! The meshes of a chunk and of a node, by where they lie in video memory.

use std::sync::Arc;

use glam::IVec3;

use crate::{
    Stage,
    block::Generation,
    gpu::{Allocation, Page, Serial},
    mesh::{IndexedVertex, PackedLayout, RoomSet, Rooms, Span, WaterLevel},
    world::Node,
};

/// Numbers the render thread's orders, so that a mesh can say which it takes into account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sequence(pub u64);

/// What the resident terrain consists of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct TerrainStats {
    /// Chunks that have anything to draw.
    pub chunks: u64,
    /// Whole block and fluid sides that show, before merging, and one for each coarse quad.
    pub faces: u64,
    /// Quads after merging, those of models included.
    pub quads: u64,
    /// Stored vertices, of which the packed encoding has none.
    pub vertices: u64,
}

impl TerrainStats {
    /// Applies `operation` to each pair of counts.
    pub(super) fn combine(&mut self, other: Self, operation: fn(u64, u64) -> u64) {
        self.chunks = operation(self.chunks, other.chunks);
        self.faces = operation(self.faces, other.faces);
        self.quads = operation(self.quads, other.quads);
        self.vertices = operation(self.vertices, other.vertices);
    }
}

#[derive(Clone)]
pub(crate) enum Placement {
    Packed { words: Arc<Allocation>, layout: PackedLayout },
    Indexed { vertices: Arc<Allocation>, indices: Arc<Allocation>, attributes: Arc<Allocation> },
}

/// Quads of one stage that are drawn from the same ranges.
#[derive(Clone)]
pub(crate) struct MeshPart {
    pub stage: Stage,
    pub spans: Box<[Span]>,
    pub placement: Placement,
}

impl MeshPart {
    pub fn ranges(&self) -> impl Iterator<Item = &Allocation> {
        let ranges = match &self.placement {
            Placement::Packed { words, .. } => [Some(&**words), None, None],
            Placement::Indexed { vertices, indices, attributes } => {
                [&**vertices, indices, attributes].map(Some)
            }
        };
        ranges.into_iter().flatten()
    }

    /// That of its words, or of its vertices.
    pub fn page(&self) -> &Arc<Page> {
        let (Placement::Packed { words: range, .. } | Placement::Indexed { vertices: range, .. }) =
            &self.placement;
        &range.page
    }

    pub fn bytes(&self) -> u64 {
        self.ranges().map(Allocation::bytes).sum()
    }

    pub fn quads(&self) -> u32 {
        self.spans.iter().map(|span| span.quads).sum()
    }

    fn vertices(&self) -> u64 {
        match &self.placement {
            Placement::Packed { .. } => 0,
            Placement::Indexed { vertices, .. } => {
                vertices.bytes() / size_of::<IndexedVertex>() as u64
            }
        }
    }

    pub(super) fn range_mut(&mut self, serial: Serial) -> Option<&mut Arc<Allocation>> {
        let ranges = match &mut self.placement {
            Placement::Packed { words, .. } => [Some(words), None, None],
            Placement::Indexed { vertices, indices, attributes } => {
                [vertices, indices, attributes].map(Some)
            }
        };
        ranges.into_iter().flatten().find(|range| range.serial == serial)
    }
}

#[derive(Clone)]
pub(crate) struct ChunkMesh {
    /// In chunks of its level.
    pub y: i32,
    pub faces: u32,
    pub rooms: Rooms,
    /// In drawing order. None if there is nothing to draw, or the chunk is hollow.
    pub parts: Vec<MeshPart>,
    /// Whether it has quads, resident or not, and no sky light falls on any.
    pub is_dark: bool,
    /// None in a coarse chunk.
    pub water: WaterLevel,
    /// Whose sprites and templates it refers to.
    pub generation: Generation,
    pub sequence: Sequence,
}

impl ChunkMesh {
    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(MeshPart::bytes).sum()
    }

    /// What its parts take, rounded up.
    pub fn kibibytes(&self) -> u16 {
        self.bytes().div_ceil(1024).min(i16::MAX as u64) as u16
    }

    pub fn stats(&self) -> TerrainStats {
        let chunks = u64::from(!self.parts.is_empty());
        TerrainStats {
            chunks,
            faces: chunks * u64::from(self.faces),
            quads: self.parts.iter().map(|part| u64::from(part.quads())).sum(),
            vertices: self.parts.iter().map(MeshPart::vertices).sum(),
        }
    }

    /// Whether any of its quads might show outside its rooms.
    pub(super) fn has_roomless_quads(&self) -> bool {
        let mut spans = self.parts.iter().flat_map(|part| &part.spans);
        spans.any(|span| span.rooms.meets(RoomSet::ROOMLESS))
    }
}

#[derive(Default)]
pub(crate) struct NodeMeshes {
    /// By rising height. Where there is none, there is air.
    pub chunks: Vec<ChunkMesh>,
    /// Of when it was last meshed as a whole.
    pub sequence: Sequence,
    pub(super) stats: TerrainStats,
    pub(super) has_roomless_quads: bool,
}

impl NodeMeshes {
    pub(super) fn new(mut chunks: Vec<ChunkMesh>, sequence: Sequence) -> Self {
        chunks.sort_unstable_by_key(|chunk| chunk.y);
        let mut stats = TerrainStats::default();
        chunks.iter().for_each(|chunk| stats.combine(chunk.stats(), |sum, own| sum + own));
        let has_roomless_quads = chunks.iter().any(ChunkMesh::has_roomless_quads);
        Self { chunks, sequence, stats, has_roomless_quads }
    }

    /// In chunks of full detail, were they those of `node`. A coarse one's quads may be lowered, and
    /// so it has a margin.
    pub(super) fn bounds(&self, node: Node) -> Option<[IVec3; 2]> {
        let [lowest, highest] =
            [self.chunks.first()?, self.chunks.last()?].map(|own| node.chunk(own.y));
        let margin = IVec3::Y * 2 * i32::from(node.is_coarse());
        Some([lowest.first().0 - margin, highest.last().0 + margin])
    }

    #[inline]
    pub fn get(&self, y: i32) -> Option<&ChunkMesh> {
        Some(&self.chunks[self.chunks.binary_search_by_key(&y, |chunk| chunk.y).ok()?])
    }

    /// The last orders that the chunk at this height takes into account, be it air or not.
    pub fn sequence_at(&self, y: i32) -> Sequence {
        self.get(y).map_or(self.sequence, |chunk| chunk.sequence)
    }
}
