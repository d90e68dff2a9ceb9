//! A mesh as the plain bytes that a renderer uploads, in either encoding.

use super::{
    indexed::{IndexedMesh, IndexedVertex},
    output::{Mesh, Part, Span},
    packed::PackedMesh,
};
use crate::Stage;

/// How terrain is stored on the GPU. Both draw the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    any(feature = "reports", feature = "workers"),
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

#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct EncodedPart {
    pub stage: Stage,
    pub spans: Box<[Span]>,
    pub data: PartData,
}

#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum PartData {
    /// `tables` and `records` are indices into `words`.
    Packed {
        #[cfg_attr(feature = "workers", serde(with = "crate::transfer::pod"))]
        words: Box<[u32]>,
        tables: u32,
        records: u32,
    },
    Indexed {
        #[cfg_attr(feature = "workers", serde(with = "crate::transfer::pod"))]
        vertices: Box<[IndexedVertex]>,
        #[cfg_attr(feature = "workers", serde(with = "crate::transfer::pod"))]
        indices: Box<[u16]>,
    },
}

impl EncodedPart {
    /// The contents of each range that it needs.
    pub fn ranges(&self) -> impl Iterator<Item = &[u8]> {
        let ranges = match &self.data {
            PartData::Packed { words, .. } => [Some(bytemuck::cast_slice(words)), None],
            PartData::Indexed { vertices, indices } => {
                [Some(bytemuck::cast_slice(vertices)), Some(bytemuck::cast_slice(indices))]
            }
        };
        ranges.into_iter().flatten()
    }

    pub fn bytes(&self) -> u64 {
        self.ranges().map(|range| range.len() as u64).sum()
    }
}

/// The scratch memory of one encoding.
pub(crate) enum Encoder {
    Packed(PackedMesh),
    Indexed(IndexedMesh),
}

impl Encoder {
    pub fn new(geometry: Geometry) -> Self {
        match geometry {
            Geometry::Packed => Self::Packed(PackedMesh::default()),
            Geometry::Indexed => Self::Indexed(IndexedMesh::default()),
        }
    }

    /// The parts of a mesh that was made for a renderer, in drawing order.
    pub fn encode(&mut self, mesh: &Mesh) -> Vec<EncodedPart> {
        let mut placed = [0; Stage::ALL.len()];
        let mut with_spans = |Part { stage, quads }, data| {
            let spans = mesh.spans(stage, placed[stage as usize], quads).collect();
            placed[stage as usize] += quads;
            EncodedPart { stage, spans, data }
        };
        match self {
            Self::Packed(packed) => {
                packed.encode(mesh);
                let parts = packed.parts().map(|(layout, words)| {
                    let (tables, records) = (layout.tables, layout.records);
                    with_spans(
                        layout.part,
                        PartData::Packed { words: words.into(), tables, records },
                    )
                });
                parts.collect()
            }
            Self::Indexed(indexed) => {
                indexed.encode(mesh);
                let parts = indexed.parts().map(|(part, vertices, indices)| {
                    let (vertices, indices) = (vertices.into(), indices.into());
                    with_spans(part, PartData::Indexed { vertices, indices })
                });
                parts.collect()
            }
        }
    }
}
