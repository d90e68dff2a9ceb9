//! The height cut: a world that is drawn in place of the whole one, which keeps all edits.

use voxlean::World;

use super::editor::Change;
use crate::{
    Result,
    crop::{Crop, FARTHEST},
};

pub struct Cut {
    /// Of the highest layer that is kept.
    pub height: i32,
    /// It has no entities.
    pub world: World,
}

impl Cut {
    pub fn new(whole: &World, height: i32) -> Self {
        Self { height, world: whole.cropped(below(height, Crop::OPEN).bounds()) }
    }

    /// Shows changes that were made in the whole world.
    pub fn follow(&mut self, changes: &[Change]) -> Result<()> {
        let mut shown = changes.iter().filter(|([_, y, _], _)| *y <= self.height);
        Ok(shown.try_for_each(|&(cell, block)| self.world.edit(|edit| edit.set(cell, block)))?)
    }
}

/// The part of `crop` that a cut at `height` keeps. That is at least one layer.
pub fn below(height: i32, crop: Crop) -> Crop {
    Crop {
        max: crop.max.with_y(height.clamp(-FARTHEST, FARTHEST).clamp(crop.min.y, crop.max.y)),
        ..crop
    }
}
