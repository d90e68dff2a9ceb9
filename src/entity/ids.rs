//! The ids of models and their parts.

use crate::{Error, Result};

slotmap::new_key_type! {
    pub(super) struct ModelKey;
    pub(super) struct SkinKey;
}

/// Names a model of one world. Once that is released, its id is an error and never another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModelId(pub(super) ModelKey);

/// Names a skin of one model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SkinId(pub(super) SkinKey);

/// Names a clip of one model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClipId {
    pub(super) model: ModelId,
    pub(super) index: u32,
}

/// Names a bone of one model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoneId {
    pub(super) model: ModelId,
    pub(super) index: u8,
}

/// A model of another world can have the same id, so a part's index has to be checked too.
pub(super) fn belongs(what: &str, is_own: bool) -> Result<()> {
    is_own
        .then_some(())
        .ok_or_else(|| Error::invalid(format!("that {what} belongs to another model")))
}
