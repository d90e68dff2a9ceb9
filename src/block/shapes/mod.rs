//! The built-in shapes, so that a world needs no resource pack.

mod barriers;
mod coverings;
mod cubes;
mod cuboid;
mod displays;
mod doors;
mod edit;
mod furniture;
mod kit;
mod lights;
mod part;
mod plants;
mod redstone;
mod sheets;
mod steps;
#[cfg(test)]
mod tests;
mod vessels;

use std::str::FromStr;

use super::{Block, model::Model, state::Properties, textures::Skin};
use crate::{Error, Result};
use kit::Kit;
pub use part::Part;

macro_rules! shapes {
    ($($(#[$doc:meta])* $variant:ident $name:literal => $build:path,)*) => {
        /// A family of block models. Each follows the properties that Minecraft gives that family.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Shape {
            $($(#[$doc])* $variant,)*
            /// A box that stands in the middle of the cell's floor.
            Box {
                /// In sixteenths of a block, from 1 to 16.
                width: u8,
                /// In sixteenths of a block, from 1 to 16.
                height: u8,
            },
        }

        const NAMED: &[(&str, Shape)] = &[$(($name, Shape::$variant),)*];

        fn build(shape: Shape, properties: &Properties, skin: &Skin) -> Model {
            let kit = Kit { properties, skin };
            match shape {
                $(Shape::$variant => $build(&kit),)*
                Shape::Box { width, height } => {
                    kit.solid(&[cuboid::post(width.clamp(1, 16), 0, height.clamp(1, 16))])
                }
            }
        }
    };
}

shapes! {
    /// Nothing to see.
    Air "air" => cubes::nothing,
    /// Nothing to see, and a full cube to collide with.
    Barrier "barrier" => cubes::barrier,
    /// A full cube.
    Cube "cube" => cubes::cube,
    /// A cube that lies along `axis`.
    Column "column" => cubes::column,
    /// A cube whose front is turned to `facing`.
    Facing "facing" => cubes::facing,
    /// A cube whose top is turned to `facing`.
    Pointing "pointing" => cubes::pointing,
    /// A see-through cube that keeps its inner faces and shades its neighbours.
    Leaves "leaves" => cubes::cube,
    /// A see-through cube that shows no faces to its own kind.
    Glass "glass" => cubes::cube,
    /// Two crossed planes.
    Cross "cross" => plants::cross,
    /// A cross whose top is turned to `facing`.
    Cluster "cluster" => plants::cluster,
    /// Two blades that spread towards `facing`.
    WallFan "wall_fan" => plants::wall_fan,
    /// Four planes in rows, on farmland.
    Crop "crop" => plants::crop,
    /// A column a little thinner than its cell.
    Cactus "cactus" => plants::cactus,
    /// A stalk as thick as `age` says, with leaves if there is a `plant` texture.
    Bamboo "bamboo" => plants::bamboo,
    /// A pod as large as `age` says, on the trunk at `facing`.
    Cocoa "cocoa" => plants::cocoa,
    /// The half that `type` names.
    Slab "slab" => steps::slab,
    /// Steps that rise towards `facing`, by `half` and `shape`.
    Stairs "stairs" => steps::stairs,
    /// A sixteenth of a block.
    Carpet "carpet" => steps::carpet,
    /// An eighth of a block for each of its `layers`.
    Snow "snow" => steps::snow,
    /// A post with two bars to each joined side.
    Fence "fence" => barriers::fence,
    /// A gate, by `facing`, `open` and `in_wall`.
    FenceGate "fence_gate" => barriers::fence_gate,
    /// A post if `up`, with a `low` or `tall` arm to each joined side.
    Wall "wall" => barriers::wall,
    /// A thin sheet to each joined side.
    Pane "pane" => barriers::pane,
    /// A curtain along `axis`.
    Portal "portal" => barriers::portal,
    /// One `half` of a door, by `facing`, `hinge` and `open`.
    Door "door" => doors::door,
    /// A hatch, by `facing`, `half` and `open`.
    Trapdoor "trapdoor" => doors::trapdoor,
    /// A sheet on the wall behind `facing`.
    Ladder "ladder" => coverings::ladder,
    /// A sheet on every attached side.
    Vine "vine" => coverings::vine,
    /// A sheet on the floor.
    Flat "flat" => coverings::flat,
    /// A track that runs, bends or climbs as `shape` says.
    Rail "rail" => coverings::rail,
    /// A line on the floor to each joined side.
    Wire "wire" => coverings::wire,
    /// An upright stick.
    Torch "torch" => lights::torch,
    /// A stick that leans towards `facing`.
    WallTorch "wall_torch" => lights::wall_torch,
    /// A lamp that stands or is `hanging`.
    Lantern "lantern" => lights::lantern,
    /// Links along `axis`.
    Chain "chain" => lights::chain,
    /// A shaft on a foot, pointing to `facing`.
    Rod "rod" => lights::rod,
    /// A shaft with a knob, pointing to `facing`.
    LightningRod "lightning_rod" => lights::lightning_rod,
    /// One to four `candles`.
    Candle "candle" => lights::candle,
    /// Flames on the floor, or on every attached side.
    Fire "fire" => lights::fire,
    /// Stacked logs, with flames if there is a `plant` texture.
    Campfire "campfire" => lights::campfire,
    /// A plate that sinks when `powered`.
    PressurePlate "pressure_plate" => redstone::pressure_plate,
    /// A knob, by `face`, `facing` and `powered`.
    Button "button" => redstone::button,
    /// A handle on a base, by `face`, `facing` and `powered`.
    Lever "lever" => redstone::lever,
    /// A repeater or a comparator.
    Diode "diode" => redstone::diode,
    /// What stays behind of an extended piston.
    PistonBase "piston_base" => redstone::piston_base,
    /// A plate on an arm, pointing to `facing`.
    PistonHead "piston_head" => redstone::piston_head,
    /// A vat, filled to a `level` of up to 3 with the `still` texture.
    Cauldron "cauldron" => vessels::cauldron,
    /// A vat, filled to a `level` of up to 7 with the `still` texture.
    Composter "composter" => vessels::composter,
    /// A funnel with its spout to `facing`.
    Hopper "hopper" => vessels::hopper,
    /// A flower pot that holds the `plant` texture.
    Pot "pot" => vessels::pot,
    /// A chest, or the half of a double one that `type` names.
    Chest "chest" => furniture::chest,
    /// One `part` of a bed whose head is towards `facing`.
    Bed "bed" => furniture::bed,
    /// A board with two ledges, on the wall behind `facing`.
    Shelf "shelf" => furniture::shelf,
    /// A cake less its `bites`, with a candle if there is an `overlay` texture.
    Cake "cake" => furniture::cake,
    /// An anvil that lies along `facing`.
    Anvil "anvil" => furniture::anvil,
    /// A desk that slopes towards `facing`.
    Lectern "lectern" => furniture::lectern,
    /// A wheel on two legs, by `face` and `facing`.
    Grindstone "grindstone" => furniture::grindstone,
    /// A bell in the frame that `attachment` names.
    Bell "bell" => furniture::bell,
    /// An open frame with a top.
    Scaffolding "scaffolding" => furniture::scaffolding,
    /// A board on a post, by `rotation`.
    Sign "sign" => displays::sign,
    /// A board on the wall behind `facing`.
    WallSign "wall_sign" => displays::wall_sign,
    /// A board on chains, by `rotation`.
    HangingSign "hanging_sign" => displays::hanging_sign,
    /// A board on chains under a bar, by `facing`.
    WallHangingSign "wall_hanging_sign" => displays::wall_hanging_sign,
    /// A cloth on a pole, nearly two blocks high, by `rotation`.
    Banner "banner" => displays::banner,
    /// A cloth that hangs down the wall behind `facing`.
    WallBanner "wall_banner" => displays::wall_banner,
    /// A small cube on the floor, by `rotation`.
    Head "head" => displays::head,
    /// A small cube on the wall behind `facing`.
    WallHead "wall_head" => displays::wall_head,
    /// A fluid as deep as `level` says, which also fills `waterlogged` blocks.
    Water "water" => cubes::nothing,
    /// A second fluid, which does not mix with water.
    Lava "lava" => cubes::nothing,
}

impl Shape {
    /// Whether things pass through it, although it is built of boxes.
    fn is_passable(self, properties: &Properties) -> bool {
        use Shape::*;
        matches!(
            self,
            Torch
                | WallTorch
                | PressurePlate
                | Button
                | Lever
                | Sign
                | WallSign
                | HangingSign
                | WallHangingSign
                | Banner
                | WallBanner
        ) || (self == FenceGate && properties.is("open"))
    }
}

impl Block {
    /// Its shape and its parts.
    pub(super) fn model(&self, properties: &Properties, skin: &Skin) -> Model {
        let shape = self.shape_of(properties);
        let mut model = build(shape, properties, skin);
        model.solids.retain(|_| !shape.is_passable(properties));
        model + part::assemble(self.parts.matches(properties).collect(), &Kit { properties, skin })
    }
}

impl FromStr for Shape {
    type Err = Error;

    /// Reads a name in snake case, or `box:WIDTH:HEIGHT`.
    fn from_str(text: &str) -> Result<Self> {
        let sixteenths = |text: &str| text.parse().ok().filter(|size| (1..=16).contains(size));
        let sized_box = || {
            let (width, height) = text.strip_prefix("box:")?.split_once(':')?;
            Some(Self::Box { width: sixteenths(width)?, height: sixteenths(height)? })
        };
        let named = NAMED.iter().find(|(name, _)| *name == text).map(|(_, shape)| *shape);
        named.or_else(sized_box).ok_or_else(|| {
            Error::invalid(format!("`{text}` is not a shape such as cube, slab, cross or box:8:12"))
        })
    }
}
