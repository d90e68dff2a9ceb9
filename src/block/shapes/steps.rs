//! Shapes that fill part of their cell's height.

use super::{
    cuboid::{cuboid, post},
    kit::Kit,
};
use crate::block::model::Model;

pub(super) fn slab(kit: &Kit) -> Model {
    kit.solid(&[match kit.properties.get("type") {
        "top" => post(16, 8, 16),
        "double" => post(16, 0, 16),
        _ => post(16, 0, 8),
    }])
}

pub(super) fn stairs(kit: &Kit) -> Model {
    let (base, tip) = if kit.has("half", "top") { (16, 0) } else { (0, 16) };
    let step = |[west, north, east, south]: [u8; 4]| {
        cuboid([west, 8, north], [east, tip, south]).facing(kit.facing())
    };
    let plan: &[[u8; 4]] = match kit.properties.get("shape") {
        "outer_left" => &[[0, 0, 8, 8]],
        "outer_right" => &[[8, 0, 16, 8]],
        "inner_left" => &[[0, 0, 16, 8], [0, 8, 8, 16]],
        "inner_right" => &[[0, 0, 16, 8], [8, 8, 16, 16]],
        _ => &[[0, 0, 16, 8]],
    };
    let mut boxes = vec![post(16, base, 8)];
    boxes.extend(plan.iter().copied().map(step));
    kit.solid(&boxes)
}

pub(super) fn carpet(kit: &Kit) -> Model {
    kit.solid(&[post(16, 0, 1)])
}

pub(super) fn snow(kit: &Kit) -> Model {
    kit.solid(&[post(16, 0, 2 * kit.number("layers", 8).unwrap_or(1).max(1))])
}
