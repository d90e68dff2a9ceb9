//! What a block state does to light, and to the view from afar. Packs change it only for blocks
//! that the table lacks.

use super::{Block, Bulk, Direction, Shape, state::Properties};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Optics {
    /// The levels that light loses in the block, besides the one that every step costs at least.
    pub opacity: u8,
    pub emission: u8,
    pub bulk: Bulk,
    /// A bit for each direction on which the block is closed although light enters its cell.
    sealed_sides: u8,
}

impl Optics {
    pub const OPAQUE: u8 = 15;

    pub(super) fn of(block: &Block, properties: &Properties) -> Self {
        let shape = block.shape_of(properties);
        let by_shape = match shape {
            Shape::Cube | Shape::Column | Shape::Facing | Shape::Pointing => Self::OPAQUE,
            Shape::Leaves => 1,
            _ => 0,
        };
        let opacity = block.opacity.resolve(properties).map_or(by_shape, |level| level.0);
        let level_side = |property| {
            if properties.get(property) == "top" { Direction::Up } else { Direction::Down }
        };
        let sealed = match shape {
            Shape::Slab => [Some(level_side("type")), None],
            Shape::Stairs => {
                let has_whole_back = !properties.get("shape").starts_with("outer");
                [
                    Some(level_side("half")),
                    Direction::named(properties.get("facing")).filter(|_| has_whole_back),
                ]
            }
            Shape::Snow | Shape::Box { width: 16, .. } => [Some(Direction::Down), None],
            _ => [None; 2],
        };
        let bulk = Bulk::of_shape(shape, block.fluid_of(properties).is_some());
        let volume =
            block.parts.matches(properties).map(|part| part.volume()).reduce(|sum, own| sum + own);
        Self {
            opacity: opacity.max(block.fluid_of(properties).is_some().into()),
            emission: block.emission.resolve(properties).map_or(0, |level| level.0),
            bulk: volume.map_or(bulk, |volume| bulk.with_parts(volume)),
            sealed_sides: sealed
                .into_iter()
                .flatten()
                .fold(0, |sides, side| sides | 1 << side as u8),
        }
    }

    pub fn seals(self, side: Direction) -> bool {
        self.sealed_sides >> side as u8 & 1 != 0
    }
}
