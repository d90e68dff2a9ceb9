//! Entities: shared models, skins and clips, and a small record for each one that is spawned.

mod animation;
mod bake;
mod clip;
mod creatures;
mod cuboid;
mod entities;
mod groups;
mod instance;
mod layout;
mod library;
mod mesh;
mod model;
mod sheet;
mod skeleton;
#[cfg(feature = "saves")]
mod snapshot;

pub use animation::Playback;
#[cfg(feature = "bedrock")]
pub(crate) use clip::catmull_rom;
pub use clip::{Channel, Clip, Easing, Keyframe};
pub use cuboid::Cuboid;
pub use entities::Entities;
pub(crate) use groups::GROUP_SIZE;
pub use instance::{BonePose, EntityId, Transform};
pub(crate) use layout::{RECORDS_A_BATCH, batch_entry, clock_word, position_words};
pub use library::{BoneId, ClipId, ModelId, SkinId};
pub(crate) use mesh::{ModelMesh, ModelVertex};
pub use model::{Bone, Model};
pub(crate) use sheet::{Revision, Sheet};
#[cfg(feature = "saves")]
pub(crate) use snapshot::{CrowdSnapshot, EntitySnapshot};
#[cfg(any(feature = "bedrock", feature = "saves"))]
pub(crate) use {bake::sampled_spans, skeleton::MAX_BONES};
