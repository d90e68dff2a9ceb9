//! What the built-in shapes are made with. All measures are in sixteenths of a block.

use glam::Vec3;

use crate::block::{
    Direction,
    model::{Face, Model},
    state::Properties,
    textures::{Paint, Skin, Slot},
};

/// The state being built.
pub(super) struct Kit<'a> {
    pub properties: &'a Properties,
    pub skin: &'a Skin,
}

impl Kit<'_> {
    /// The `facing` property, or north.
    pub fn facing(&self) -> Direction {
        Direction::named(self.properties.get("facing")).unwrap_or(Direction::North)
    }

    /// A box with each side's own texture.
    pub fn cuboid(&self, from: [f32; 3], to: [f32; 3]) -> Model {
        let face = |side| Face::of_box(from.into(), to.into(), side, self.skin.get(Slot::of(side)));
        Model(Direction::ALL.map(face).into())
    }

    /// A square box around the cell's vertical axis.
    pub fn post(&self, width: f32, bottom: f32, top: f32) -> Model {
        let (near, far) = (8.0 - width / 2.0, 8.0 + width / 2.0);
        self.cuboid([near, bottom, near], [far, top, far])
    }
}

/// A rectangle seen from both sides, with flat light. `from` and `to` agree on one axis.
pub(super) fn sheet(from: [f32; 3], to: [f32; 3], paint: &Paint) -> Model {
    let (from, to) = (Vec3::from(from), Vec3::from(to));
    let front = Direction::ALL[(to - from).abs().min_position() * 2];
    let face =
        |side| Face { shaded: false, smooth: false, ..Face::of_box(from, to, side, paint.clone()) };
    Model([front, front.opposite()].map(face).into())
}
