//! Panels on a hinge.

use super::{
    cuboid::{cuboid, post},
    kit::Kit,
};
use crate::block::{
    Direction::{Down, East, South, Up, West},
    model::Model,
};

pub(super) fn door(kit: &Kit) -> Model {
    let hinge_side = if kit.has("hinge", "right") { East } else { West };
    let (against, hinge) =
        if kit.properties.is("open") { (hinge_side, South) } else { (South, hinge_side) };
    let other_half = if kit.has("half", "upper") { Down } else { Up };
    let panel = cuboid([0, 0, 0], [16, 16, 3]).facing(against);
    let model = kit.solid(&[panel]).without(&[other_half]).edited(|face| {
        // The texture has its hinge on the left, whichever side it is seen from.
        if face.side().axis() == against.axis() {
            for (uv, corner) in face.uvs.iter_mut().zip(face.corners) {
                uv.x = (corner[hinge.axis()] - f32::from(hinge.is_positive())).abs();
            }
        } else if face.side().axis() == hinge.axis() {
            face.set_uv([0.0, 0.0, 3.0, 16.0]);
        }
    });
    model.facing(kit.facing())
}

pub(super) fn trapdoor(kit: &Kit) -> Model {
    let panel = match (kit.properties.is("open"), kit.has("half", "top")) {
        (true, _) => cuboid([0, 0, 13], [16, 16, 16]),
        (false, true) => post(16, 13, 16),
        (false, false) => post(16, 0, 3),
    };
    kit.solid(&[panel]).facing(kit.facing())
}
