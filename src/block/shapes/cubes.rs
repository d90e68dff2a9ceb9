//! Shapes that fill their cell.

use glam::Vec3;

use super::kit::Kit;
use crate::block::{
    Direction,
    model::{Face, Model, Turn},
    textures::Slot,
};

pub(super) fn nothing(_: &Kit) -> Model {
    Model::default()
}

pub(super) fn cube(kit: &Kit) -> Model {
    let mut model = kit.cuboid([0.0; 3], [16.0; 3]);
    if let Some(overlay) = kit.skin.find(Slot::Overlay) {
        let face = |side| Face::of_box(Vec3::ZERO, Vec3::splat(16.0), side, overlay.clone());
        model.extend(Direction::AROUND.map(face));
    }
    model
}

pub(super) fn column(kit: &Kit) -> Model {
    let top = match kit.properties.get("axis") {
        "x" => Direction::East,
        "z" => Direction::North,
        _ => Direction::Up,
    };
    cube(kit).turned(Turn::pointing(top))
}

pub(super) fn facing(kit: &Kit) -> Model {
    cube(kit).turned(Turn::facing(kit.facing()))
}

pub(super) fn pointing(kit: &Kit) -> Model {
    cube(kit).turned(Turn::pointing(kit.facing()))
}
