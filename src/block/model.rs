//! A block's geometry before baking: textured quads in the unit cube.

use std::ops::{Deref, DerefMut};

use glam::{Affine3A, Mat3, Vec2, Vec3};

use super::{Direction, textures::Paint};

/// The corners of a texture, counter-clockwise from its top left.
pub(crate) const UV_CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Face {
    /// In blocks, counter-clockwise as seen from the front.
    pub corners: [Vec3; 4],
    pub uvs: [Vec2; 4],
    pub paint: Paint,
    /// The neighbour that hides it.
    pub cull: Option<Direction>,
    /// Whether it is darker for facing away from the sky.
    pub shaded: bool,
    /// If shaded, the side whose brightness it takes in place of its own.
    pub shaded_as: Option<Direction>,
    /// Whether it takes ambient occlusion and smooth light.
    pub smooth: bool,
    /// The level that it glows with, if that is above its block's.
    pub emission: u8,
}

impl Face {
    /// One side of the box between two points, given in sixteenths. Its texture is the part that a
    /// full block has there, and it is culled if it lies on the cell's boundary.
    pub fn of_box(from: Vec3, to: Vec3, side: Direction, paint: Paint) -> Self {
        let corners = UV_CORNERS.map(|uv| (from + (to - from) * side.unproject(uv)) / 16.0);
        let on_boundary = corners[0][side.axis()] == f32::from(side.is_positive());
        Self {
            corners,
            uvs: corners.map(|corner| side.project(corner)),
            paint,
            cull: on_boundary.then_some(side),
            shaded: true,
            shaded_as: None,
            smooth: true,
            emission: 0,
        }
    }

    /// Shows the texture's rectangle `[left, top, right, bottom]`, given in sixteenths.
    pub fn set_uv(&mut self, [left, top, right, bottom]: [f32; 4]) {
        let (from, to) = (Vec2::new(left, top), Vec2::new(right, bottom));
        self.uvs = UV_CORNERS.map(|corner| (from + (to - from) * corner) / 16.0);
    }

    /// The side whose brightness it takes while it faces `side`.
    pub fn shade(&self, side: Direction) -> Option<Direction> {
        self.shaded.then(|| self.shaded_as.unwrap_or(side))
    }

    /// Zero for a face without area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c, d] = self.corners;
        (c - a).cross(d - b).normalize_or_zero()
    }
}

/// Quarter turns of a whole model about the cell's centre, clockwise as seen from the positive end
/// of each axis: first about X, then Y, then Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Turn {
    pub quarters: [i32; 3],
    /// Keeps the textures as they lie on an unturned block.
    pub lock_uv: bool,
}

impl Turn {
    pub fn new(x: i32, y: i32) -> Self {
        Self { quarters: [x, y, 0], lock_uv: false }
    }

    /// Takes north to `front`, keeping the top up where it can.
    pub fn facing(front: Direction) -> Self {
        match Direction::AROUND.iter().position(|&side| side == front) {
            Some(quarters) => Self::new(0, quarters as i32),
            None => Self::new(if front == Direction::Up { 3 } else { 1 }, 0),
        }
    }

    /// Takes up to `top`.
    pub fn pointing(top: Direction) -> Self {
        let [x, y, _] = Self::facing(top).quarters;
        Self::new(x + 1, y)
    }

    fn matrix(self) -> Mat3 {
        let [x, y, z] = self.quarters.map(|turns| -turns as f32 * std::f32::consts::FRAC_PI_2);
        let turn = Mat3::from_rotation_z(z) * Mat3::from_rotation_y(y) * Mat3::from_rotation_x(x);
        Mat3::from_cols_array(&turn.to_cols_array().map(f32::round))
    }
}

/// The lowest and highest corner of a box, in blocks.
pub(crate) type Solid = [Vec3; 2];

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Model {
    pub faces: Vec<Face>,
    /// The boxes that it was built from, which things collide with. One that is tilted gives way
    /// to the upright one around it.
    pub solids: Vec<Solid>,
}

impl Model {
    pub fn of_faces(faces: impl IntoIterator<Item = Face>) -> Self {
        Self { faces: faces.into_iter().collect(), solids: Vec::new() }
    }

    #[must_use]
    pub fn turned(mut self, turn: Turn) -> Self {
        let matrix = turn.matrix();
        let turn_point = |point: Vec3| matrix * (point - 0.5) + 0.5;
        let turn_side = |side: Direction| Direction::nearest(matrix * side.step().as_vec3());
        for face in &mut self.faces {
            if turn.lock_uv {
                let side = Direction::nearest(face.normal());
                face.uvs =
                    face.uvs.map(|uv| turn_side(side).project(turn_point(side.unproject(uv))));
            }
            face.cull = face.cull.map(turn_side);
        }
        self.mapped(turn_point)
    }

    /// Applies `matrix` about `pivot`, given in sixteenths.
    #[must_use]
    pub fn transformed(self, matrix: Mat3, pivot: Vec3) -> Self {
        let pivot = pivot / 16.0;
        let transform = Affine3A::from_mat3_translation(matrix, pivot - matrix * pivot);
        self.mapped(|point| transform.transform_point3(point))
    }

    /// Moves every point by an affine `map`.
    #[must_use]
    pub fn mapped(mut self, map: impl Fn(Vec3) -> Vec3) -> Self {
        self.faces.iter_mut().for_each(|face| face.corners = face.corners.map(&map));
        for solid in &mut self.solids {
            let corners = (0..8).map(|bits: usize| {
                Vec3::from_array([0, 1, 2].map(|axis| solid[bits >> axis & 1][axis]))
            });
            *solid = bounds_of(corners.map(&map));
        }
        self
    }
}

/// Of at least one point.
pub(crate) fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let widen = |[min, max]: [Vec3; 2], point: Vec3| [min.min(point), max.max(point)];
    points.into_iter().fold([Vec3::INFINITY, Vec3::NEG_INFINITY], widen)
}

impl Deref for Model {
    type Target = Vec<Face>;

    fn deref(&self) -> &Vec<Face> {
        &self.faces
    }
}

impl DerefMut for Model {
    fn deref_mut(&mut self) -> &mut Vec<Face> {
        &mut self.faces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_take_north_and_up_where_they_say() {
        for side in Direction::ALL {
            assert_eq!(Turn::facing(side).matrix() * Vec3::NEG_Z, side.step().as_vec3());
            assert_eq!(Turn::pointing(side).matrix() * Vec3::Y, side.step().as_vec3());
        }
    }
}
