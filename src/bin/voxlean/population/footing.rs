//! Which blocks a creature can stand on, and in.

use rustc_hash::FxHashMap;
use voxlean::{BlockId, Blocks};

/// The free blocks that a creature needs above its ground.
pub const HEADROOM: i32 = 2;

/// The last words of blocks that are neither ground nor room, whatever they do to light.
const OBSTACLES: [&str; 14] = [
    "bamboo", "cactus", "chest", "door", "farmland", "fence", "glass", "log", "pane", "path",
    "slab", "stairs", "wall", "wood",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Footing {
    /// Air, and plants that give way.
    Clear,
    Ground,
    /// Trees, fluids and fittings.
    Obstacle,
}

/// Remembers each block state's footing.
pub struct Footings {
    blocks: Blocks,
    known: FxHashMap<BlockId, Footing>,
}

impl Footings {
    pub fn new(blocks: &Blocks) -> Self {
        Self { blocks: blocks.clone(), known: FxHashMap::default() }
    }

    pub fn of(&mut self, block: BlockId) -> Footing {
        *self.known.entry(block).or_insert_with(|| {
            let name = self.blocks.name(block);
            let last_word = name.rsplit([':', '_']).next().unwrap_or_default();
            match self.blocks.opacity(block) {
                _ if OBSTACLES.contains(&last_word) => Footing::Obstacle,
                0 => Footing::Clear,
                15 => Footing::Ground,
                _ => Footing::Obstacle,
            }
        })
    }

    /// Whether a creature can stand with its feet at the height `feet`.
    pub fn can_stand(&mut self, feet: i32, block_at: impl Fn(i32) -> BlockId) -> bool {
        self.of(block_at(feet - 1)) == Footing::Ground
            && (feet..feet + HEADROOM).all(|y| self.of(block_at(y)) == Footing::Clear)
    }
}
