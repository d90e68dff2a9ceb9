//! Shapes made of thin sheets.

use glam::{Mat3, Vec3};

use super::kit::{Kit, sheet};
use crate::block::{model::Model, textures::Slot};

pub(super) fn cross(kit: &Kit) -> Model {
    let paint = kit.skin.get(Slot::Side);
    let mut model = sheet([0.0, 0.0, 8.0], [16.0, 16.0, 8.0], &paint);
    model.append(&mut sheet([8.0, 0.0, 0.0], [8.0, 16.0, 16.0], &paint));
    let widen = Mat3::from_diagonal(Vec3::new(1.25, 1.0, 1.25));
    model.transformed(Mat3::from_rotation_y(45f32.to_radians()) * widen, Vec3::splat(8.0))
}
