//! Frustum culling of boxes, and back-face culling of whole groups of quads.

use glam::{IVec3, Mat4, Vec3, Vec3A, Vec4, Vec4Swizzles};

use crate::{
    Direction,
    mesh::GROUPS,
    world::{CHUNK_SIZE, Level},
};

/// How far a model may reach out of its cell, in blocks; and in height, in cells of any level.
const OVERHANG: f32 = 2.0;

/// Chunks are given by their offset from the camera's chunk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frustum {
    /// The side planes, and then the near and far ones, as X, Y, Z and distance of four at a time.
    /// Their normals point inwards.
    pub planes: [[Vec4; 4]; 2],
    /// The camera, from the low corner of its chunk.
    pub eye: Vec3,
    pub rays: Rays,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rays {
    /// All start at the camera, and reach the near plane within this distance.
    FromEye {
        near_reach: f32,
    },
    /// All start on this plane, and go this way.
    Parallel {
        near_plane: Vec4,
        direction: Vec3,
    },
    Unknown,
}

impl Frustum {
    /// `to_clip` starts from the camera's position, and puts the near plane at `near_depth`.
    pub fn new(to_clip: Mat4, near_depth: f32, eye: Vec3) -> Self {
        let ([x, y, z, w], from_clip) =
            ([0, 1, 2, 3].map(|row| to_clip.row(row)), to_clip.inverse());
        let planes = [[w + x, w - x, w + y, w - y], [z, w - z, Vec4::ZERO, Vec4::ZERO]]
            .map(|[a, b, c, d]| [0, 1, 2, 3].map(|axis| Mat4::from_cols(a, b, c, d).row(axis)));
        let rays = if w.xyz() == Vec3::ZERO {
            let direction = from_clip.z_axis.xyz() * (1.0 - 2.0 * near_depth);
            Rays::Parallel { near_plane: z - w * near_depth, direction }
        } else if [x.w, y.w, w.w] == [0.0; 3] {
            let corners = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]
                .map(|[x, y]| from_clip.project_point3a(Vec3A::new(x, y, near_depth)).length());
            Rays::FromEye { near_reach: corners.into_iter().fold(0.0, f32::max) }
        } else {
            Rays::Unknown
        };
        Self { planes, eye, rays }
    }

    /// One that culls nothing.
    pub fn endless(self) -> Self {
        let rays = if let Rays::FromEye { .. } = self.rays { Rays::Unknown } else { self.rays };
        Self { planes: [[Vec4::ZERO; 4]; 2], rays, ..self }
    }

    #[inline]
    pub fn sees(&self, offset: IVec3) -> bool {
        self.sees_between(offset, offset)
    }

    /// Of a chunk of `level`, whose lowest corner is at `offset`.
    #[inline]
    pub fn sees_at(&self, offset: IVec3, level: Level) -> bool {
        let scale = level.scale().as_vec3();
        let half = scale * (CHUNK_SIZE as f32 / 2.0);
        offset.abs().max_element() <= i16::MAX.into()
            && self.sees_box(
                self.low_corner(offset) + half,
                half + Vec3::ONE.with_y(scale.y) * OVERHANG,
            )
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

    /// The chunk of a box from which rays only ever lead further away, along every axis.
    pub fn first_reached(&self, [low, high]: [IVec3; 2]) -> IVec3 {
        match self.rays {
            Rays::Parallel { direction, .. } => {
                IVec3::select(direction.signum().cmpgt(Vec3::ZERO), low, high)
            }
            _ => IVec3::ZERO.clamp(low, high),
        }
    }

    /// Whether rays start within the chunk.
    #[inline]
    pub fn starts_in(&self, offset: IVec3) -> bool {
        let Rays::Parallel { near_plane, .. } = self.rays else { return offset == IVec3::ZERO };
        let half = CHUNK_SIZE as f32 / 2.0;
        let centre = (self.low_corner(offset) + half).extend(1.0);
        near_plane.dot(centre).abs() <= near_plane.xyz().abs().element_sum() * half
    }

    /// For each group of quads, whether any of them could face the camera.
    #[inline]
    pub fn facing_groups(&self, offset: IVec3, level: Level) -> [bool; GROUPS] {
        let low = self.low_corner(offset);
        let high = low + (level.scale() * CHUNK_SIZE).as_vec3();
        std::array::from_fn(|group| match (Direction::ALL.get(group), self.rays) {
            (Some(side), Rays::FromEye { .. }) if side.is_positive() => low[side.axis()] <= 0.0,
            (Some(side), Rays::FromEye { .. }) => high[side.axis()] >= 0.0,
            (Some(side), Rays::Parallel { direction, .. }) => {
                side.step().as_vec3().dot(direction) <= 0.0
            }
            _ => true,
        })
    }

    #[inline]
    fn low_corner(&self, offset: IVec3) -> Vec3 {
        offset.as_vec3() * CHUNK_SIZE as f32 - self.eye
    }
}
