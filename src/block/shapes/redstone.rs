//! Switches and machinery.

use super::{
    cuboid::{cuboid, post},
    kit::Kit,
    lights::stick,
};
use crate::block::{
    Direction::{Down, Up},
    model::{Model, Turn},
    textures::Slot,
};

pub(super) fn pressure_plate(kit: &Kit) -> Model {
    let is_pressed = kit.properties.is("powered") || kit.number("power", 15) > Some(0);
    kit.solid(&[post(14.0, 0.0, if is_pressed { 0.5 } else { 1.0 })])
}

pub(super) fn button(kit: &Kit) -> Model {
    let height = if kit.properties.is("powered") { 1 } else { 2 };
    kit.solid(&[cuboid([5, 0, 6], [11, height, 10])]).without(&[Down]).turned(kit.mounting())
}

pub(super) fn lever(kit: &Kit) -> Model {
    let base = cuboid([5, 0, 4], [11, 3, 12]).painted(&kit.skin.get(Slot::Bottom));
    let lean = if kit.properties.is("powered") { 45.0 } else { -45.0 };
    let handle = stick(10, &kit.paint()).without(&[Down]).leaned(lean).moved([0.0, 1.0, 0.0]);
    (base.without(&[Down]) + handle).turned(kit.mounting())
}

/// `facing` is the side of the input. A block with a `delay` is a repeater, any other a comparator.
pub(super) fn diode(kit: &Kit) -> Model {
    let torch = |height, x, z| stick(height, &kit.trim()).without(&[Down]).moved([x, 2.0, z]);
    let torches = match kit.number("delay", 4) {
        Some(delay) => torch(5, 0.0, -5.0) + torch(5, 0.0, f32::from(2 * delay) - 3.0),
        None => torch(3, 0.0, -5.0) + torch(5, -3.0, 4.0) + torch(5, 3.0, 4.0),
    };
    let base = kit.solid(&[post(16, 0, 2)]).without(&[Down]);
    (base + torches.unshaded()).facing(kit.facing().opposite())
}

pub(super) fn piston_base(kit: &Kit) -> Model {
    kit.solid(&[post(16, 0, 12)]).turned(Turn::pointing(kit.facing()))
}

/// The arm reaches into the cell of the base, and wears the wooden band of the side's texture.
pub(super) fn piston_head(kit: &Kit) -> Model {
    let arm = kit.solid(&[post(4, -4, 12)]).without(&[Down, Up]).edited(|face| {
        face.set_uv([0.0, 0.0, 16.0, 4.0]);
        face.uvs.rotate_left(1);
    });
    (kit.solid(&[post(16, 12, 16)]) + arm).turned(Turn::pointing(kit.facing()))
}
