//! A box of a model, and how a skin wraps it.

use glam::{Affine3A, Vec2, Vec3};

use super::geometry::{Quad, euler};
use crate::{Direction, block::model::UV_CORNERS};

/// Keeps the two faces of a flat box from fighting for the same depth.
pub(crate) const LEAST_HALF_THICKNESS: f32 = 0.005;

/// A box on a [`Bone`](super::Bone), in the [`Model`](super::Model)'s units.
///
/// Unless its faces are given one by one, the skin wraps it as Minecraft's do, from [`uv`](Self::uv):
///
/// ```text
///          [ up  ][down]
///   [east ][north][west][south]
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Cuboid {
    origin: Vec3,
    size: Vec3,
    inflation: f32,
    transform: Affine3A,
    uv: Vec2,
    is_mirrored: bool,
    /// By direction.
    faces: Option<[Option<[Vec2; 4]>; 6]>,
}

impl Cuboid {
    /// A box from its lowest corner. A side may be zero.
    pub fn new(origin: [f32; 3], size: [f32; 3]) -> Self {
        Self {
            origin: origin.into(),
            size: size.into(),
            inflation: 0.0,
            transform: Affine3A::default(),
            uv: Vec2::default(),
            is_mirrored: false,
            faces: None,
        }
    }

    /// Sets the top left corner of its unfolded faces on the skin. They have a texel for each
    /// whole unit of its size.
    #[must_use]
    pub fn uv(mut self, corner: [f32; 2]) -> Self {
        self.uv = corner.into();
        self
    }

    /// Swaps left and right of its unfolded faces, so that two limbs can share them.
    #[must_use]
    pub fn mirrored(mut self) -> Self {
        self.is_mirrored = true;
        self
    }

    /// Shows `[left, top, right, bottom]` of the skin on one side, turned clockwise by
    /// `quarter_turns`. North is the top of the upper face, and south that of the lower one. Once
    /// one face is given, those that are not are left out.
    #[must_use]
    pub fn face(mut self, side: Direction, rectangle: [f32; 4], quarter_turns: u8) -> Self {
        let mut uvs = corners_of(rectangle);
        uvs.rotate_left(usize::from(quarter_turns % 4));
        self.faces.get_or_insert_default()[side as usize] = Some(uvs);
        self
    }

    /// Grows it by `units` on every side, with the same texture.
    #[must_use]
    pub fn inflated(mut self, units: f32) -> Self {
        self.inflation = units;
        self
    }

    /// Turns it about `pivot`, after any earlier turn.
    #[must_use]
    pub fn rotated(mut self, pivot: [f32; 3], degrees: [f32; 3]) -> Self {
        let (pivot, rotation) = (Vec3::from(pivot), euler(degrees.into()));
        self.transform = Affine3A::from_rotation_translation(rotation, pivot - rotation * pivot)
            * self.transform;
        self
    }

    pub(super) fn quads(self) -> impl Iterator<Item = Quad> {
        let half = self.size / 2.0 + self.inflation;
        let is_flat = half.cmpeq(Vec3::ZERO);
        let half = Vec3::select(is_flat, Vec3::splat(LEAST_HALF_THICKNESS), half);
        let centre = self.origin + self.size / 2.0;
        Direction::ALL.into_iter().filter_map(move |side| {
            let uvs = self
                .faces
                .map_or_else(|| Some(self.unfolded(side)), |faces| faces[side as usize])?;
            let corner = |uv| {
                self.transform.transform_point3(centre + half * (side.unproject(uv) * 2.0 - 1.0))
            };
            let has_area = !side.plane_axes().iter().any(|&axis| is_flat.test(axis));
            has_area.then(|| Quad { corners: UV_CORNERS.map(corner), uvs })
        })
    }

    fn unfolded(&self, side: Direction) -> [Vec2; 4] {
        // The slack keeps a size that was saved as 2.9999998 at three texels.
        let Vec3 { x, y, z } = (self.size.abs() + 1e-4).floor();
        let shown = if self.is_mirrored && side.axis() == 0 { side.opposite() } else { side };
        let [left, top, right, bottom] = match shown {
            Direction::East => [0.0, z, z, z + y],
            Direction::North => [z, z, z + x, z + y],
            Direction::West => [z + x, z, z + x + z, z + y],
            Direction::South => [z + x + z, z, z + x + z + x, z + y],
            Direction::Up => [z + x, z, z, 0.0],
            Direction::Down => [z + x + x, 0.0, z + x, z],
        };
        let [left, right] = if self.is_mirrored { [right, left] } else { [left, right] };
        corners_of([left, top, right, bottom]).map(|corner| self.uv + corner)
    }
}

fn corners_of([left, top, right, bottom]: [f32; 4]) -> [Vec2; 4] {
    [[left, top], [left, bottom], [right, bottom], [right, top]].map(Vec2::from)
}
