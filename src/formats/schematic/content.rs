//! What each of the formats comes down to.

use std::collections::BTreeMap;

use glam::IVec3;

use super::{biomes::Biomes, palette::Palette};
use crate::formats::{
    nbt::{FLATTENING, Markings},
    volume::Volume,
};

#[derive(Default)]
pub(super) struct Content {
    pub volume: Volume,
    pub palette: Palette,
    pub biomes: Option<Biomes>,
    pub data_version: Option<i32>,
    /// Where its low corner lay in its world.
    pub offset: IVec3,
    /// The block that a paste puts at the player's feet.
    pub anchor: Option<IVec3>,
    /// The low corner of each region, if it has several.
    pub origins: BTreeMap<String, IVec3>,
    pub markings: Markings,
    pub warnings: Vec<String>,
}

impl Content {
    /// `data_version` is that of the game which named the blocks.
    pub fn new(volume: Volume, palette: Palette, data_version: Option<i32>) -> Self {
        let mut warnings = Vec::new();
        if data_version.is_some_and(|version| (1..FLATTENING).contains(&version)) {
            let problem = "its block names are from before Minecraft 1.13, so some look wrong";
            warnings.push(format!("{problem}; save it again in a later version"));
        }
        Self { volume, palette, data_version, warnings, ..Self::default() }
    }
}
