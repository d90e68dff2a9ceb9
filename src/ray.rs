//! A ray, and where it meets boxes and triangles.

use glam::DVec3;

use crate::{Error, Result};

/// Bounds the time that one ray takes.
const LONGEST_RAY: f64 = 8192.0;
/// Triangles reach this share of their size further, so that no ray slips between two.
const OVERLAP: f64 = 1e-9;

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// Of unit length.
    pub direction: DVec3,
    pub reach: f64,
}

impl Ray {
    pub fn new(origin: [f64; 3], direction: [f64; 3], reach: f64) -> Result<Self> {
        let direction = DVec3::from(direction).try_normalize().filter(|_| reach >= 0.0);
        let direction = direction.ok_or_else(|| {
            Error::invalid(
                "a ray needs a finite direction that is not zero, and a reach of at least 0",
            )
        })?;
        Ok(Self { origin: checked_point(origin)?, direction, reach: reach.min(LONGEST_RAY) })
    }

    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// The distance to a triangle from either side, by Möller and Trumbore's method. The corners
    /// count from the ray's origin.
    pub fn distance_to(&self, [a, b, c]: [DVec3; 3]) -> Option<f64> {
        let (first, second) = (b - a, c - a);
        let (across, turned) = (self.direction.cross(second), first.cross(a));
        let [u, v, distance] = [-a.dot(across), self.direction.dot(turned), second.dot(turned)]
            .map(|product| product / first.dot(across));
        let is_within = u >= -OVERLAP && v >= -OVERLAP && u + v <= 1.0 + OVERLAP;
        (is_within && (0.0..=self.reach).contains(&distance)).then_some(distance)
    }
}

pub(crate) fn checked_point(point: [f64; 3]) -> Result<DVec3> {
    match point.iter().all(|coordinate| coordinate.abs() <= 1e9) {
        true => Ok(point.into()),
        false => Err(Error::invalid(
            "a position must be finite, and within a billion blocks of the origin",
        )),
    }
}

/// The slab test: on each axis, the multiples of `step` at which a line from the origin comes
/// between a box's planes, and leaves.
pub(crate) fn crossings([min, max]: [DVec3; 2], step: DVec3) -> [DVec3; 2] {
    let (a, b) = (min / step, max / step);
    // A line that runs along a plane gives 0/0 there, and counts as within.
    let runs_along = a.is_nan_mask() | b.is_nan_mask();
    [
        DVec3::select(runs_along, DVec3::NEG_INFINITY, a.min(b)),
        DVec3::select(runs_along, DVec3::INFINITY, a.max(b)),
    ]
}
