//! Entities: shared models, skins and clips, and a small record for each one that is spawned.

mod animation;
mod attachment;
mod bake;
mod catalog;
mod clip;
mod clip_bounds;
mod creatures;
mod cuboid;
mod entities;
mod geometry;
mod groups;
mod ids;
mod instance;
mod layout;
mod library;
mod mesh;
mod model;
mod playback;
mod posing;
mod ray_cast;
mod sheet;
mod skeleton;
#[cfg(feature = "saves")]
mod snapshot;
mod styling;

pub use attachment::Attachment;
#[cfg(feature = "bedrock")]
pub(crate) use clip::catmull_rom;
pub use clip::{Channel, Clip, Easing, Keyframe};
pub use cuboid::Cuboid;
#[cfg(feature = "gltf")]
pub(crate) use cuboid::LEAST_HALF_THICKNESS;
pub use entities::Entities;
pub use ids::{BoneId, ClipId, ModelId, SkinId};
pub use instance::{BonePose, EntityId, Transform};
pub(crate) use layout::{RECORDS_A_BATCH, batch_entry, clock_word, position_words};
pub(crate) use mesh::{ModelMesh, ModelVertex};
pub use model::{Bone, Model};
pub use playback::Playback;
pub use ray_cast::EntityHit;
pub(crate) use sheet::{Revision, Sheet};
#[cfg(feature = "saves")]
pub(crate) use snapshot::{CrowdSnapshot, EntitySnapshot};
#[cfg(any(feature = "bedrock", feature = "gltf", feature = "saves"))]
pub(crate) use {bake::sampled_spans, skeleton::MAX_BONES};
