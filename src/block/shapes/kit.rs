//! The state that a shape is built for: its properties and its textures.

use super::cuboid::{Cuboid, surface};
use crate::block::{
    Direction,
    model::{Model, Turn},
    state::Properties,
    textures::{Paint, Skin, Slot},
};

pub(super) struct Kit<'a> {
    pub properties: &'a Properties,
    pub skin: &'a Skin,
}

impl Kit<'_> {
    /// The `facing` property, or north.
    pub fn facing(&self) -> Direction {
        Direction::named(self.properties.get("facing")).unwrap_or(Direction::North)
    }

    pub fn has(&self, name: &str, value: &str) -> bool {
        self.properties.get(name) == value
    }

    /// A numeric property, brought into `0..=most`.
    pub fn number(&self, name: &str, most: u8) -> Option<u8> {
        self.properties.get(name).parse().ok().map(|number: u8| number.min(most))
    }

    /// The `rotation` property in degrees.
    pub fn rotation(&self) -> f32 {
        f32::from(self.number("rotation", 15).unwrap_or(0)) * 22.5
    }

    /// Whether the property named after `side` connects to it.
    pub fn joins(&self, side: Direction) -> bool {
        !matches!(self.properties.get(side.name()), "" | "false" | "none")
    }

    pub fn joined_sides(&self) -> impl Iterator<Item = Direction> {
        Direction::AROUND.into_iter().filter(|&side| self.joins(side))
    }

    /// Lays an upright model along `axis`.
    pub fn along_axis(&self) -> Turn {
        Turn::pointing(match self.properties.get("axis") {
            "x" => Direction::East,
            "z" => Direction::North,
            _ => Direction::Up,
        })
    }

    /// Takes a model from the floor to where `face` and `facing` put it.
    pub fn mounting(&self) -> Turn {
        let [_, y, _] = Turn::facing(self.facing()).quarters;
        match self.properties.get("face") {
            "wall" => Turn::new(1, y),
            "ceiling" => Turn::new(2, y + 2),
            _ => Turn::new(0, y),
        }
    }

    /// The main texture.
    pub fn paint(&self) -> Paint {
        self.skin.get(Slot::Side)
    }

    /// The second material of a shape that has two, such as a banner's pole.
    pub fn trim(&self) -> Paint {
        self.skin.find(Slot::Overlay).unwrap_or_else(|| self.paint())
    }

    /// The surface of `boxes`, with each side's own texture.
    pub fn solid(&self, boxes: &[Cuboid]) -> Model {
        surface(boxes, |side| self.skin.get(Slot::of(side)))
    }
}
