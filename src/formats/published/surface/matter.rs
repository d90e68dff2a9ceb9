//! Tells natural ground from what is built on it, by a block's name in any namespace.

use rustc_hash::FxHashMap;

use crate::{BlockId, Blocks, Section, world::Plane};

const ROCKS: &str = "stone deepslate netherrack end_stone";
const SOILS: &str = "andesite basalt bedrock blackstone blue_ice brown_terracotta calcite cinnabar \
    clay coarse_dirt crimson_nylium diorite dirt dripstone_block granite grass_block gravel \
    light_gray_terracotta magma_block moss_block mud mycelium orange_terracotta packed_ice \
    pale_moss_block podzol powder_snow red_sand red_sandstone red_terracotta rooted_dirt sand \
    sandstone sculk smooth_basalt snow_block soul_sand soul_soil sulfur terracotta tuff \
    warped_nylium white_terracotta yellow_terracotta";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Matter {
    /// Sight passes it.
    Clear,
    /// Opaque, and not natural ground.
    Built,
    Soil,
    /// The bulk of a dimension, which is fit for a filler.
    Rock,
    Ore,
}

/// The cells of a section, by their matter.
pub(super) struct Planes {
    pub clear: Plane,
    /// With the ores.
    pub ground: Plane,
    pub ore: Plane,
}

pub(super) struct Matters<'a> {
    blocks: &'a Blocks,
    known: FxHashMap<BlockId, Matter>,
}

impl<'a> Matters<'a> {
    pub fn new(blocks: &'a Blocks) -> Self {
        Self { blocks, known: FxHashMap::default() }
    }

    /// The name goes before the look, so that a pack which makes stone clear gives nothing away.
    pub fn of(&mut self, block: BlockId) -> Matter {
        let blocks = self.blocks;
        *self.known.entry(block).or_insert_with(|| {
            let name = blocks.name(block);
            let name = name.rsplit(':').next().unwrap_or_default();
            let is_among = |names: &str| names.split(' ').any(|own| own == name);
            match name {
                "ancient_debris" => Matter::Ore,
                // It does not fill its cell, and yet hides all that lies under it.
                "lava" => Matter::Built,
                _ if name.ends_with("_ore") => Matter::Ore,
                _ if is_among(ROCKS) => Matter::Rock,
                _ if is_among(SOILS) => Matter::Soil,
                _ if blocks.bakery().appearance(block, blocks).is_opaque() => Matter::Built,
                _ => Matter::Clear,
            }
        })
    }

    pub fn planes(&mut self, section: &Section) -> Planes {
        let [mut clear, mut ground, mut ore] = [[0; 64]; 3];
        for (entry, &block) in section.blocks.palette().iter().enumerate() {
            let cells = section.blocks.cells_of(entry);
            let add =
                |plane: &mut Plane| plane.iter_mut().zip(cells).for_each(|(all, own)| *all |= own);
            match self.of(block) {
                Matter::Clear => add(&mut clear),
                Matter::Soil | Matter::Rock => add(&mut ground),
                Matter::Ore => [&mut ground, &mut ore].into_iter().for_each(add),
                Matter::Built => {}
            }
        }
        Planes { clear, ground, ore }
    }

    /// Its commonest.
    pub fn rock_of(&mut self, section: &Section) -> Option<BlockId> {
        let blocks = self.blocks;
        let rocks = section.counts().filter(|&(block, _)| self.of(block) == Matter::Rock);
        rocks.max_by_key(|&(block, count)| (count, blocks.state_of(block))).map(|(block, _)| block)
    }

    /// For a column that has no rock.
    pub fn stone(&self) -> BlockId {
        self.blocks.saved_state("stone", [])
    }
}
