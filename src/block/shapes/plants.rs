//! What grows.

use super::{
    cuboid::{cuboid, post},
    kit::Kit,
    sheets::{crossed, hash, sheet},
};
use crate::block::{
    model::{Model, Turn},
    textures::Slot,
};

pub(super) fn cross(kit: &Kit) -> Model {
    crossed(20.0, &kit.paint())
}

pub(super) fn cluster(kit: &Kit) -> Model {
    cross(kit).turned(Turn::pointing(kit.facing()))
}

pub(super) fn wall_fan(kit: &Kit) -> Model {
    let upright = sheet(cuboid([0, 0, 8], [16, 16, 8]), &kit.paint());
    let blade = |degrees| upright.clone().leaned(degrees).moved([0.0, 8.0, 8.0]);
    (blade(67.5) + blade(112.5)).facing(kit.facing())
}

/// Sunk to the top of farmland.
pub(super) fn crop(kit: &Kit) -> Model {
    hash(4.0, &kit.paint()).moved([0.0, -1.0, 0.0])
}

pub(super) fn cactus(kit: &Kit) -> Model {
    kit.solid(&[post(14, 0, 16)])
}

pub(super) fn bamboo(kit: &Kit) -> Model {
    let width = 2 + kit.number("age", 1).unwrap_or(0);
    let stalk = kit.solid(&[post(width, 0, 16)]);
    let leaves = kit.skin.find(Slot::Plant).map(|paint| crossed(16.0, &paint));
    stalk.with_uvs([0, 0, width, 16], [13, 0, 13 + width, width]) + leaves.unwrap_or_default()
}

pub(super) fn cocoa(kit: &Kit) -> Model {
    let radius = 2 + kit.number("age", 2).unwrap_or(0);
    let (width, height) = (2 * radius, 2 * radius + 1);
    let pod = cuboid([8 - radius, 12 - height, 1], [8 + radius, 12, 1 + width]);
    let uv = [15 - width, 4, 15, 4 + height];
    kit.solid(&[pod]).with_uvs(uv, [0, 0, width, width]).facing(kit.facing())
}
