//! The steps by which shapes finish and combine their parts. Measures are in sixteenths.

use std::ops::Add;

use glam::{Mat3, Vec3};

use crate::block::{
    Direction,
    model::{Face, Model, Turn},
};

impl Face {
    pub(super) fn side(&self) -> Direction {
        Direction::nearest(self.normal())
    }
}

impl Model {
    pub(crate) fn without(mut self, sides: &[Direction]) -> Self {
        self.retain(|face| !sides.contains(&face.side()));
        self
    }

    pub(super) fn edited(mut self, edit: impl FnMut(&mut Face)) -> Self {
        self.iter_mut().for_each(edit);
        self
    }

    /// Shows one rectangle of the texture on the upright faces, and another on the level ones.
    pub(super) fn with_uvs(self, upright: [u8; 4], level: [u8; 4]) -> Self {
        self.edited(|face| {
            face.set_uv(if face.side().axis() == 1 { level } else { upright }.map(f32::from));
        })
    }

    /// Equally bright all over, as flames and foliage are.
    pub(super) fn unshaded(self) -> Self {
        self.edited(|face| (face.shaded, face.smooth) = (false, false))
    }

    /// Takes north to `front`.
    pub(crate) fn facing(self, front: Direction) -> Self {
        self.turned(Turn::facing(front))
    }

    /// A face that leaves its plane is no longer culled.
    pub(crate) fn moved(self, offset: [f32; 3]) -> Self {
        self.mapped(|point| point + Vec3::from(offset) / 16.0)
            .edited(|face| face.cull = face.cull.filter(|side| offset[side.axis()] == 0.0))
    }

    /// Leans the top towards north, about the middle of the floor.
    pub(super) fn leaned(self, degrees: f32) -> Self {
        self.transformed(Mat3::from_rotation_x(-degrees.to_radians()), Vec3::new(8.0, 0.0, 8.0))
            .edited(|face| face.cull = None)
    }

    /// Turns clockwise as seen from above.
    pub(crate) fn spun(self, degrees: f32) -> Self {
        self.transformed(Mat3::from_rotation_y(-degrees.to_radians()), Vec3::splat(8.0))
            .edited(|face| face.cull = face.cull.filter(|side| side.axis() == 1))
    }
}

impl Add for Model {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.faces.extend(other.faces);
        self.solids.extend(other.solids);
        self
    }
}

impl FromIterator<Self> for Model {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::add)
    }
}

impl From<Face> for Model {
    fn from(face: Face) -> Self {
        Self::of_faces([face])
    }
}
