//! Shapes that fill their cell.

use super::{cuboid::CELL, kit::Kit};
use crate::block::{
    Direction,
    model::{Model, Turn},
    textures::Slot,
};

pub(super) fn nothing(_: &Kit) -> Model {
    Model::default()
}

pub(super) fn barrier(_: &Kit) -> Model {
    Model { solids: vec![CELL.solid()], ..Model::default() }
}

pub(super) fn cube(kit: &Kit) -> Model {
    let mut model = kit.solid(&[CELL]);
    if let Some(overlay) = kit.skin.find(Slot::Overlay) {
        model.extend(Direction::AROUND.map(|side| CELL.face(side, &overlay)));
    }
    model
}

pub(super) fn column(kit: &Kit) -> Model {
    cube(kit).turned(kit.along_axis())
}

pub(super) fn facing(kit: &Kit) -> Model {
    cube(kit).facing(kit.facing())
}

pub(super) fn pointing(kit: &Kit) -> Model {
    cube(kit).turned(Turn::pointing(kit.facing()))
}
