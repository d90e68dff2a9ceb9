//! What a file says besides its blocks, on its way from a reader to a writer.

use std::sync::Arc;

use glam::IVec3;

use super::position::BLOCK_LIMIT;
use crate::block::Swatch;

/// The corners of a box that is open on every side.
const OPEN: [IVec3; 2] = [IVec3::splat(-BLOCK_LIMIT), IVec3::splat(BLOCK_LIMIT - 1)];

/// What a source's file says besides its blocks: the box that was saved, where that lay, the game's
/// version and a palette. Writers keep it, so that a build goes back as it came.
#[derive(Clone, Debug)]
pub struct Provenance {
    /// Of the box that was saved or cropped, with its air.
    pub(crate) bounds: [IVec3; 2],
    /// Where the block at the origin lay in the world or scene that it is from.
    pub(crate) offset: IVec3,
    /// The block that a paste puts at the player's feet.
    pub(crate) anchor: Option<IVec3>,
    /// Of the game that named the blocks.
    pub(crate) data_version: Option<i32>,
    /// A MagicaVoxel file's, from index 1.
    pub(crate) palette: Option<Arc<[PaletteSlot]>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PaletteSlot {
    pub swatch: Swatch,
    /// Its properties as the editor wrote them, sorted. They say more than the swatch does.
    pub material: Vec<(String, String)>,
    /// How many showed it.
    pub voxels: u64,
}

impl Default for Provenance {
    fn default() -> Self {
        Self { bounds: OPEN, offset: IVec3::ZERO, anchor: None, data_version: None, palette: None }
    }
}

impl Provenance {
    pub(super) fn cropped(self, min: IVec3, max: IVec3) -> Self {
        Self { bounds: [self.bounds[0].max(min), self.bounds[1].min(max)], ..self }
    }

    /// Its box, which ends at the corners of `blocks` where it is open or they reach past it.
    pub(crate) fn around(&self, [low, high]: [IVec3; 2]) -> [IVec3; 2] {
        let [min, max] = self.bounds;
        [
            IVec3::select(min.cmpeq(OPEN[0]), low, min.min(low)),
            IVec3::select(max.cmpeq(OPEN[1]), high, max.max(high)),
        ]
    }
}
