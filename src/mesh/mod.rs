//! From blocks to quads: visible faces, their shading, merging, and the two encodings.
//!
//! Nothing here knows a graphics API.

mod bit_list;
mod block_model;
mod catalog;
mod class;
mod coarse;
mod encoder;
mod entry;
mod face_set;
mod fluid;
mod indexed;
mod light_grid;
mod masks;
mod material;
mod merge;
mod mesher;
mod models;
mod neighbourhood;
mod order;
mod output;
mod packed;
mod plain;
mod quad;
mod records;
#[cfg(feature = "workers")]
mod renumbering;
mod rooms;
mod shading;
mod skirts;
mod spans;
mod tiles;
mod vertex;
mod water;

pub(crate) use coarse::CoarseMesher;
pub use encoder::Geometry;
pub(crate) use encoder::{EncodedPart, Encoder, PartData};
pub use indexed::IndexedMesh;
pub(crate) use indexed::{ATTRIBUTES_A_ROW, Attributes, IndexedVertex};
pub use mesher::{MeshOptions, Mesher};
pub(crate) use order::{Ordering, TranslucentQuads};
pub use output::Mesh;
pub(crate) use output::{GROUPS, MAX_PART_QUADS, Span};
pub(crate) use packed::PackedLayout;
pub use packed::PackedMesh;
pub(crate) use quad::QUAD_INDICES;
#[cfg(feature = "workers")]
pub(crate) use renumbering::Renumbering;
pub(crate) use rooms::{Portal, RoomSet, Rooms};
pub use vertex::Vertex;
pub(crate) use water::WaterLevel;
