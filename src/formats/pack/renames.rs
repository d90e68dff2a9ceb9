//! Bridges between a world and a pack that were made for different versions of the game.

use super::location::Location;
use crate::block::{Block, state::Properties};

/// Models and textures in `minecraft:block/`, before and after the game renamed them.
const RENAMED_FILES: [[&str; 2]; 5] = [
    ["grass", "short_grass"],
    ["chain", "iron_chain"],
    ["grass_path", "dirt_path"],
    ["grass_path_top", "dirt_path_top"],
    ["grass_path_side", "dirt_path_side"],
];

/// `location`, and then its name in other versions.
pub(super) fn file_names(location: &Location) -> Vec<Location> {
    let other = RENAMED_FILES.iter().find_map(|pair| {
        let index = pair.iter().position(|&name| Some(name) == location.game_block())?;
        Some(Location::new(&format!("block/{}", pair[1 - index])))
    });
    [location.clone()].into_iter().chain(other).collect()
}

/// One way for a pack to know a block state.
pub(super) struct Alias<'a> {
    pub blockstate: Location,
    properties: &'a Properties,
    /// A property that the blockstate must test, or else it is of a version that means another block.
    pub must_test: Option<&'static str>,
}

/// The blockstates that may describe a state, best first.
pub(super) fn aliases<'a>(block: &Block, properties: &'a Properties) -> Vec<Alias<'a>> {
    let alias = |name, must_test| Alias { blockstate: Location::new(name), properties, must_test };
    // Until 1.17 there was one cauldron, and its `level` was that of its water.
    let is_cauldron = matches!(&*block.name, "minecraft:cauldron" | "minecraft:water_cauldron");
    if is_cauldron && !matches!(properties.get("level"), "" | "0") {
        return vec![alias("water_cauldron", None), alias("cauldron", Some("level"))];
    }
    [&block.name].into_iter().chain(&block.former_names).map(|name| alias(name, None)).collect()
}

impl Alias<'_> {
    /// Whether `property` has `value`; `None` if the state has no such property.
    pub fn has(&self, property: &str, value: &str) -> Option<bool> {
        let own = Some(self.properties.get(property)).filter(|own| !own.is_empty())?;
        // Until 1.16 a wall's sides were true or false.
        let is_same_side = self.blockstate.path.ends_with("_wall")
            && matches!(
                (own, value),
                ("true", "low") | ("low" | "tall", "true") | ("false", "none") | ("none", "false")
            );
        Some(own == value || is_same_side)
    }
}
