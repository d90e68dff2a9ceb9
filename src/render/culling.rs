//! Which chunks a view can see, and which sides of them.

use glam::{IVec3, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::uniform::ViewUniform;
use crate::{Direction, mesh::GROUPS, world::CHUNK_SIZE};

/// How far a model may reach out of its cell.
const OVERHANG: f32 = 2.0;

/// Chunks are given by their offset from the camera's chunk.
pub(super) struct Culler {
    /// With normals that point inwards. None if culling is off.
    planes: Vec<Vec4>,
    eye: Vec3,
    /// Sides can be judged only where all rays start at the camera.
    culls_sides: bool,
}

impl Culler {
    pub fn new(view: &ViewUniform, is_on: bool) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| Mat4::from_cols_array(&view.to_clip).row(row));
        Self {
            planes: if is_on { vec![w + x, w - x, w + y, w - y, z, w - z] } else { Vec::new() },
            eye: view.eye.into(),
            culls_sides: is_on && w.xyz() != Vec3::ZERO && x.w == 0.0 && y.w == 0.0 && w.w == 0.0,
        }
    }

    pub fn sees(&self, offset: IVec3) -> bool {
        let half = CHUNK_SIZE as f32 / 2.0;
        self.sees_box(self.low_corner(offset) + half, Vec3::splat(half + OVERHANG))
    }

    /// `centre` is relative to the camera.
    pub fn sees_box(&self, centre: Vec3, half: Vec3) -> bool {
        self.planes
            .iter()
            .all(|plane| plane.dot(centre.extend(1.0)) >= -plane.xyz().abs().dot(half))
    }

    /// For each group of quads, whether any of them could face the camera.
    pub fn facing_groups(&self, offset: IVec3) -> [bool; GROUPS] {
        let low = self.low_corner(offset);
        std::array::from_fn(|group| match Direction::ALL.get(group).filter(|_| self.culls_sides) {
            Some(side) if side.is_positive() => low[side.axis()] <= 0.0,
            Some(side) => low[side.axis()] + CHUNK_SIZE as f32 >= 0.0,
            None => true,
        })
    }

    fn low_corner(&self, offset: IVec3) -> Vec3 {
        offset.as_vec3() * CHUNK_SIZE as f32 - self.eye
    }
}
