//! Which chunks a view can see, and which sides of them.

use glam::{IVec3, Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use super::uniform::ViewUniform;
use crate::{Direction, mesh::GROUPS, world::CHUNK_SIZE};

/// How far a model may reach out of its cell.
const OVERHANG: f32 = 2.0;

/// Chunks are given by their offset from the camera's chunk.
pub(super) struct Culler {
    /// The side planes, and then the near and far ones, as X, Y, Z and distance of four at a time.
    /// Their normals point inwards. All zero if culling is off.
    planes: [[Vec4; 4]; 2],
    eye: Vec3,
    /// How far the corners of the near plane are from the camera, if all rays start there.
    near_reach: Option<f32>,
}

impl Culler {
    pub fn new(view: &ViewUniform, is_on: bool) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| Mat4::from_cols_array(&view.to_clip).row(row));
        let planes = [[w + x, w - x, w + y, w - y], [z, w - z, Vec4::ZERO, Vec4::ZERO]].map(
            |[a, b, c, d]| {
                [0, 1, 2, 3].map(|axis| Mat4::from_cols(a, b, c, d).row(axis) * f32::from(is_on))
            },
        );
        let has_one_eye = w.xyz() != Vec3::ZERO && x.w == 0.0 && y.w == 0.0 && w.w == 0.0;
        let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]].map(|[x, y]| {
            Mat4::from_cols_array(&view.from_clip)
                .project_point3a(Vec3A::new(x, y, 1.0 - view.far_depth))
                .length()
        });
        let near_reach = (is_on && has_one_eye).then(|| corners.into_iter().fold(0.0, f32::max));
        Self { planes, eye: view.eye.into(), near_reach }
    }

    /// Whether rock hides what lies behind it. It does not for a camera that is in it, or whose near
    /// plane cuts into it. `is_opaque` is asked of cells counted from the camera's chunk.
    pub fn is_occluded(&self, is_opaque: impl Fn(IVec3) -> bool) -> bool {
        self.near_reach.filter(|&reach| reach <= 1.0).is_some_and(|reach| {
            let [min, max] = [-reach, reach].map(|step| (self.eye + step).floor().as_ivec3());
            !crate::world::points(min, max).any(is_opaque)
        })
    }

    #[inline]
    pub fn sees(&self, offset: IVec3) -> bool {
        self.sees_between(offset, offset)
    }

    /// Whether it sees any of the box from one chunk to another. Draws reach 32,767 chunks.
    #[inline]
    pub fn sees_between(&self, low: IVec3, high: IVec3) -> bool {
        let half = (high - low + 1).as_vec3() * (CHUNK_SIZE as f32 / 2.0);
        low.max(-high).max_element() <= i16::MAX.into()
            && self.sees_box(self.low_corner(low) + half, half + OVERHANG)
    }

    /// `centre` is relative to the camera.
    #[inline]
    pub fn sees_box(&self, centre: Vec3, half: Vec3) -> bool {
        self.planes.iter().all(|&[x, y, z, distance]| {
            let inside = x * centre.x + y * centre.y + z * centre.z + distance;
            (inside + x.abs() * half.x + y.abs() * half.y + z.abs() * half.z)
                .cmpge(Vec4::ZERO)
                .all()
        })
    }

    /// For each group of quads, whether any of them could face the camera.
    #[inline]
    pub fn facing_groups(&self, offset: IVec3) -> [bool; GROUPS] {
        let low = self.low_corner(offset);
        std::array::from_fn(|group| match self.near_reach.and(Direction::ALL.get(group)) {
            Some(side) if side.is_positive() => low[side.axis()] <= 0.0,
            Some(side) => low[side.axis()] + CHUNK_SIZE as f32 >= 0.0,
            None => true,
        })
    }

    #[inline]
    fn low_corner(&self, offset: IVec3) -> Vec3 {
        offset.as_vec3() * CHUNK_SIZE as f32 - self.eye
    }
}
