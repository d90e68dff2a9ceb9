//! Signs, banners and heads. Each either turns by `rotation` or hangs on the wall behind `facing`.

use super::{
    cuboid::{Cuboid, cuboid, post},
    kit::Kit,
    sheets::links,
};
use crate::block::{
    Direction::{Down, Up},
    model::Model,
};

const WHOLE: [u8; 4] = [0, 0, 16, 16];

pub(super) fn sign(kit: &Kit) -> Model {
    let board = cuboid([0.0, 8.0, 7.25], [16.0, 16.0, 8.75]);
    kit.solid(&[post(1.5, 0.0, 8.0), board]).spun(kit.rotation())
}

pub(super) fn wall_sign(kit: &Kit) -> Model {
    kit.solid(&[cuboid([0.0, 4.5, 14.5], [16.0, 12.5, 16.0])]).facing(kit.facing())
}

/// A board on two chains that end at the height `top`.
fn hung_board(kit: &Kit, top: u8) -> Model {
    let chain = |x| links(10, top, &kit.trim()).moved([x, 0.0, 0.0]);
    kit.solid(&[cuboid([1, 0, 7], [15, 10, 9])]) + chain(-4.5) + chain(4.5)
}

pub(super) fn hanging_sign(kit: &Kit) -> Model {
    hung_board(kit, 16).spun(kit.rotation())
}

pub(super) fn wall_hanging_sign(kit: &Kit) -> Model {
    (hung_board(kit, 14) + kit.solid(&[cuboid([0, 14, 6], [16, 16, 10])])).facing(kit.facing())
}

/// A cloth that hangs before a bar on the cell's axis, from a height of 29.
fn flag(kit: &Kit) -> Model {
    let cloth = cuboid([1.5, 2.5, 6.5], [14.5, 29.0, 7.25]).painted(&kit.paint());
    let bar = cuboid([1.5, 27.5, 7.25], [14.5, 29.0, 8.75]).painted(&kit.trim());
    cloth.with_uvs(WHOLE, [0, 0, 16, 1]) + bar.with_uvs([0, 0, 16, 2], [0, 0, 16, 2])
}

pub(super) fn banner(kit: &Kit) -> Model {
    let pole = post(1.5, 0.0, 27.5).painted(&kit.trim()).without(&[Down, Up]);
    (flag(kit) + pole.with_uvs([7, 0, 9, 16], WHOLE)).spun(kit.rotation() + 180.0)
}

pub(super) fn wall_banner(kit: &Kit) -> Model {
    flag(kit).moved([0.0, -15.0, 7.25]).facing(kit.facing())
}

fn skull(kit: &Kit, bounds: Cuboid) -> Model {
    kit.solid(&[bounds]).with_uvs(WHOLE, WHOLE)
}

pub(super) fn head(kit: &Kit) -> Model {
    skull(kit, post(8, 0, 8)).spun(kit.rotation())
}

pub(super) fn wall_head(kit: &Kit) -> Model {
    skull(kit, cuboid([4, 4, 8], [12, 12, 16])).facing(kit.facing())
}
