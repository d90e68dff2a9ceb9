//! A model's units, rotations and faces.

use glam::{EulerRot, Quat, Vec2, Vec3};

/// The units of a model in one block.
pub(super) const UNITS_A_BLOCK: f32 = 16.0;

/// Right-handed turns in degrees about X, then Y, then Z.
pub(super) fn euler(degrees: Vec3) -> Quat {
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    Quat::from_euler(EulerRot::ZYX, z, y, x)
}

/// The lowest and highest corner of the box around `points`.
pub(super) fn enclose(points: impl Iterator<Item = Vec3>) -> Option<[Vec3; 2]> {
    points.map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

/// Counter-clockwise, with texture coordinates in texels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quad {
    pub corners: [Vec3; 4],
    pub uvs: [Vec2; 4],
}

/// What is done to a bone about its pivot.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub rotation: Quat,
    /// In blocks.
    pub offset: Vec3,
    pub scale: Vec3,
}

impl Pose {
    pub fn towards(self, next: Self, share: f32) -> Self {
        Self {
            rotation: self.rotation.lerp(next.rotation, share),
            offset: self.offset.lerp(next.offset, share),
            scale: self.scale.lerp(next.scale, share),
        }
    }

    pub fn distance(self, other: Self) -> f32 {
        let turn = (self.rotation - other.rotation)
            .length()
            .min((self.rotation + other.rotation).length());
        turn.max(self.offset.distance(other.offset)).max(self.scale.distance(other.scale))
    }
}
