//! A model's units, rotations and faces.

use glam::{EulerRot, Quat, Vec2, Vec3};

/// The units of a model in one block.
pub(super) const UNITS_A_BLOCK: f32 = 16.0;

/// Right-handed turns in degrees about X, then Y, then Z.
pub(super) fn euler(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, z, y, x)
}

/// Counter-clockwise, with texture coordinates in texels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad {
    pub corners: [Vec3; 4],
    pub uvs: [Vec2; 4],
}
