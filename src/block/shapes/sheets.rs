//! Parts without thickness.

use glam::{Mat3, Vec3};

use super::cuboid::{CELL, Cuboid, cuboid, post};
use crate::block::{
    Direction,
    model::{Face, Model},
    textures::Paint,
};

/// The sixteenths between a sheet and the block that it lies against.
pub(super) const GAP: f32 = 0.4;

/// A rectangle seen from both sides, with flat light.
pub(super) fn sheet(rectangle: Cuboid, paint: &Paint) -> Model {
    let front = Direction::ALL[(rectangle.to - rectangle.from).min_position() * 2];
    Model::of_faces([front, front.opposite()].map(|side| rectangle.face(side, paint))).unshaded()
}

/// Two sheets that cross on the cell's diagonals, each `width` wide and as high as the cell.
pub(super) fn crossed(width: f32, paint: &Paint) -> Model {
    let across = sheet(cuboid([0, 0, 8], [16, 16, 8]), paint);
    let scale = Mat3::from_diagonal(Vec3::new(width / 16.0, 1.0, width / 16.0));
    (across.clone() + across.facing(Direction::East))
        .transformed(scale, Vec3::splat(8.0))
        .spun(45.0)
}

/// Four sheets that form a # as seen from above.
pub(super) fn hash(inset: f32, paint: &Paint) -> Model {
    let north = cuboid([0.0, 0.0, inset], [16.0, 16.0, inset]);
    Direction::AROUND.into_iter().map(|side| sheet(north.facing(side), paint)).collect()
}

/// What lies on the neighbour at `side`, as seen from within the cell.
pub(super) fn decal(side: Direction, paint: &Paint) -> Model {
    let face = Face { smooth: false, ..CELL.side(side).face(side.opposite(), paint) };
    Model::from(face).moved((side.step().as_vec3() * -GAP).into())
}

/// A [`decal`] with a back, for where the neighbour may not cover it.
pub(super) fn lining(side: Direction, paint: &Paint) -> Model {
    let front = decal(side, paint);
    let back = front.clone().edited(|face| {
        face.corners.reverse();
        face.uvs.reverse();
        face.cull = Some(side);
    });
    front + back
}

/// A length of chain on the cell's axis. Its two sheets lie side by side in the texture.
pub(super) fn links(bottom: u8, top: u8, paint: &Paint) -> Model {
    let Cuboid { from, to } = post(3, bottom, top);
    let strip = |left: u8| {
        let uv = [left, 16 - top, left + 3, 16 - bottom];
        sheet(Cuboid { from: from.with_z(8.0), to: to.with_z(8.0) }, paint).with_uvs(uv, uv)
    };
    strip(0).spun(45.0) + strip(3).spun(135.0)
}
