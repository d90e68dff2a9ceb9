//! Axis-aligned boxes, and the visible surface of several of them together.

use glam::Vec3;

use crate::block::{
    Direction,
    model::{Face, Model, Solid},
    textures::Paint,
};

/// In sixteenths of a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cuboid {
    pub from: Vec3,
    pub to: Vec3,
}

pub(super) const CELL: Cuboid = Cuboid { from: Vec3::ZERO, to: Vec3::splat(16.0) };

/// The box between two opposite corners.
pub(super) fn cuboid<T: Into<f64>>(a: [T; 3], b: [T; 3]) -> Cuboid {
    let [a, b] = [a, b].map(|corner| Vec3::from(corner.map(|value| value.into() as f32)));
    Cuboid { from: a.min(b), to: a.max(b) }
}

/// A square box around the cell's vertical axis.
pub(super) fn post<T: Into<f64>>(width: T, bottom: T, top: T) -> Cuboid {
    let (radius, bottom, top) = (width.into() / 2.0, bottom.into(), top.into());
    cuboid([8.0 - radius, bottom, 8.0 - radius], [8.0 + radius, top, 8.0 + radius])
}

impl Cuboid {
    /// Turned about the cell's vertical axis, so that north becomes `front`.
    pub fn facing(self, front: Direction) -> Self {
        let quarters = Direction::AROUND.iter().position(|&side| side == front).unwrap_or(0);
        (0..quarters).fold(self, |Self { from, to }, _| {
            cuboid([16.0 - from.z, from.y, from.x], [16.0 - to.z, to.y, to.x])
        })
    }

    /// The box itself and its twin, half a turn away.
    pub fn with_opposite(self) -> [Self; 2] {
        [self, self.facing(Direction::South)]
    }

    /// The box itself and its mirror image from west to east.
    pub fn with_mirror(self) -> [Self; 2] {
        let Self { from, to } = self;
        [self, cuboid([16.0 - from.x, from.y, from.z], [16.0 - to.x, to.y, to.z])]
    }

    /// The rectangle that bounds it on `side`.
    pub fn side(mut self, side: Direction) -> Self {
        let axis = side.axis();
        let depth = if side.is_positive() { self.to[axis] } else { self.from[axis] };
        (self.from[axis], self.to[axis]) = (depth, depth);
        self
    }

    pub fn face(self, side: Direction, paint: &Paint) -> Face {
        Face::of_box(self.from, self.to, side, paint.clone())
    }

    pub fn solid(self) -> Solid {
        [self.from / 16.0, self.to / 16.0]
    }

    /// The six sides, in one texture.
    pub fn painted(self, paint: &Paint) -> Model {
        surface(&[self], |_| paint.clone())
    }

    fn spans(self, other: Self, axis: usize) -> bool {
        self.from[axis] <= other.from[axis] && other.to[axis] <= self.to[axis]
    }

    /// What `solid` leaves in view of this rectangle, which looks towards `side`. It stays whole
    /// where the rest would be no rectangle, as one quad costs less than several.
    fn outside(mut self, solid: Self, side: Direction) -> Option<Self> {
        let ahead = self.from[side.axis()] + if side.is_positive() { 0.01 } else { -0.01 };
        if !(solid.from[side.axis()]..solid.to[side.axis()]).contains(&ahead) {
            return Some(self);
        }
        let [u, v] = side.plane_axes();
        let along = match (solid.spans(self, u), solid.spans(self, v)) {
            (true, true) => return None,
            (true, false) => v,
            (false, true) => u,
            (false, false) => return Some(self),
        };
        if solid.from[along] <= self.from[along] {
            self.from[along] = self.from[along].max(solid.to[along]);
        } else if solid.to[along] >= self.to[along] {
            self.to[along] = self.to[along].min(solid.from[along]);
        }
        Some(self)
    }

    /// The two rectangles as one, if they share a whole edge.
    fn joined(self, other: Self, side: Direction) -> Option<Self> {
        let agree = |axis| self.spans(other, axis) && other.spans(self, axis);
        let touch = self.from.cmple(other.to).all() && other.from.cmple(self.to).all();
        (touch && agree(side.axis()) && side.plane_axes().into_iter().any(agree))
            .then(|| Self { from: self.from.min(other.from), to: self.to.max(other.to) })
    }
}

/// The faces of `boxes`, less the parts that they hide of each other, and joined where they line up.
pub(super) fn surface(boxes: &[Cuboid], paint: impl Fn(Direction) -> Paint) -> Model {
    let mut model =
        Model { solids: boxes.iter().map(|part| part.solid()).collect(), ..Model::default() };
    for side in Direction::ALL {
        let visible = boxes.iter().filter_map(|part| {
            boxes.iter().try_fold(part.side(side), |rest, &solid| rest.outside(solid, side))
        });
        let mut patches: Vec<Cuboid> = Vec::new();
        for mut patch in visible {
            while let Some((index, joined)) = (patches.iter().enumerate())
                .find_map(|(index, other)| Some((index, other.joined(patch, side)?)))
            {
                patches.remove(index);
                patch = joined;
            }
            patches.push(patch);
        }
        model.extend(patches.iter().map(|patch| patch.face(side, &paint(side))));
    }
    model
}
