//! A mesh as the plain bytes that a renderer uploads, in either encoding.

use bytemuck::cast_slice;

use super::{
    indexed::{Attributes, IndexedMesh, IndexedVertex},
    output::{Mesh, Part, Span},
    packed::{PackedLayout, PackedMesh},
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
    /// A small record for each quad, expanded in the vertex shader. Needs storage buffers there.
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
    Packed {
        #[cfg_attr(feature = "workers", serde(with = "crate::transfer::pod"))]
        words: Box<[u32]>,
        layout: PackedLayout,
    },
    Indexed {
        #[cfg_attr(feature = "workers", serde(with = "crate::transfer::pod"))]
        vertices: Box<[IndexedVertex]>,
        #[cfg_attr(feature = "workers", serde(with = "crate::transfer::pod"))]
        indices: Box<[u16]>,
        #[cfg_attr(feature = "workers", serde(with = "crate::transfer::pod"))]
        attributes: Box<[Attributes]>,
    },
}

impl EncodedPart {
    /// The contents of each range that it needs.
    pub fn ranges(&self) -> impl Iterator<Item = &[u8]> {
        let ranges = match &self.data {
            PartData::Packed { words, .. } => [Some(cast_slice(words)), None, None],
            PartData::Indexed { vertices, indices, attributes } => {
                [cast_slice(vertices), cast_slice(indices), cast_slice(attributes)].map(Some)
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
                let parts = packed.parts().map(|(part, layout, words)| {
                    with_spans(part, PartData::Packed { words: words.into(), layout })
                });
                parts.collect()
            }
            Self::Indexed(indexed) => {
                indexed.encode(mesh);
                let parts = indexed.parts().map(|(part, vertices, indices, attributes)| {
                    let (vertices, indices) = (vertices.into(), indices.into());
                    with_spans(
                        part,
                        PartData::Indexed { vertices, indices, attributes: attributes.into() },
                    )
                });
                parts.collect()
            }
        }
    }
}
