//! The built-in shapes, so that a world needs no resource pack.

mod cubes;
mod kit;
mod plants;

use std::str::FromStr;

use super::{model::Model, state::Properties, textures::Skin};
use crate::{Error, Result};
use kit::Kit;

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

        pub(super) fn build(shape: Shape, properties: &Properties, skin: &Skin) -> Model {
            let kit = Kit { properties, skin };
            match shape {
                $(Shape::$variant => $build(&kit),)*
                Shape::Box { width, height } => kit.post(width.clamp(1, 16).into(), 0.0, height.clamp(1, 16).into()),
            }
        }
    };
}

shapes! {
    /// Nothing to see.
    Air "air" => cubes::nothing,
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
    /// A fluid as deep as `level` says, which also fills `waterlogged` blocks.
    Water "water" => cubes::nothing,
    /// A second fluid, which does not mix with water.
    Lava "lava" => cubes::nothing,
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
        named.or_else(sized_box).or(Some(Self::Box { width: 8, height: 8 })).ok_or_else(|| {
            Error::invalid(format!("`{text}` is not a shape such as cube, slab, cross or box:8:12"))
        })
    }
}
