//! The blocks and biomes that the generator builds with.

use super::land::Biome;
use crate::block::{BiomeId, BlockId, Blocks};

macro_rules! materials {
    ($($material:ident $state:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Material { $($material,)* }

        const STATES: &[&str] = &[$($state,)*];
    };
}

materials! {
    Air "air",
    Water "water",
    Lava "lava",
    Ice "ice",
    Bedrock "bedrock",
    Deepslate "deepslate",
    Stone "stone",
    Granite "granite",
    Diorite "diorite",
    Andesite "andesite",
    Coal "coal_ore",
    Iron "iron_ore",
    Copper "copper_ore",
    Gold "deepslate_gold_ore",
    Diamond "deepslate_diamond_ore",
    Gravel "gravel",
    Dirt "dirt",
    Turf "grass_block",
    Snow "snow_block",
    Sand "sand",
    Sandstone "sandstone",
    OakLog "oak_log",
    OakLeaves "oak_leaves",
    BirchLog "birch_log",
    BirchLeaves "birch_leaves",
    SpruceLog "spruce_log",
    SpruceLeaves "spruce_leaves",
    Cactus "cactus",
    Grass "short_grass",
    Fern "fern",
    DeadBush "dead_bush",
    Seagrass "seagrass",
    Poppy "poppy",
    Dandelion "dandelion",
    Cornflower "cornflower",
    Daisy "oxeye_daisy",
}

pub(super) struct Palette {
    /// By [`Material`].
    pub blocks: Vec<BlockId>,
    biomes: [BiomeId; 7],
}

impl Palette {
    pub fn new(blocks: &Blocks) -> Self {
        let id =
            |state: &&str| blocks.completed_state(state.parse().expect("these are well formed"));
        let biomes = ["ocean", "beach", "plains", "forest", "taiga", "snowy_taiga", "desert"];
        Self {
            blocks: STATES.iter().map(id).collect(),
            biomes: biomes.map(|name| blocks.biome(name)),
        }
    }

    pub fn biome(&self, biome: Biome) -> BiomeId {
        self.biomes[biome as usize]
    }
}
