//! The edges of a block's shape.

use glam::{IVec3, Vec3};

use crate::World;

/// Points that are nearer than this are one.
const EPSILON: f32 = 1e-4;

/// Lines to draw over a view, by [`Renderer::set_outline`](crate::Renderer::set_outline).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// What the ends count from.
    pub origin: [f64; 3],
    /// The two ends of each line.
    pub edges: Vec<[[f32; 3]; 2]>,
    /// sRGB and alpha. By default a dark grey.
    pub color: [u8; 4],
    /// In pixels. By default 2.
    pub width: f32,
}

impl Outline {
    /// Of any lines.
    pub fn new(origin: [f64; 3], edges: Vec<[[f32; 3]; 2]>) -> Self {
        Self { origin, edges, color: [16, 16, 16, 220], width: 2.0 }
    }
}

impl World {
    /// The creases and rims of the block at `position`, as it is drawn. `None` if it has no shape or
    /// is not in memory.
    pub fn outline(&self, position: [i32; 3]) -> Option<Outline> {
        let (bakery, cell) = (self.blocks().bakery(), IVec3::from(position));
        let quads =
            bakery.quads(bakery.appearance(self.block(position)?, self.blocks()).variant_at(cell));
        (!quads.is_empty()).then(|| Outline::new(cell.as_dvec3().into(), feature_edges(&quads)))
    }
}

/// The quads' edges, less the stretches where another quad goes on in the same plane.
fn feature_edges(quads: &[[Vec3; 4]]) -> Vec<[[f32; 3]; 2]> {
    let normal = |[a, b, c, d]: &[Vec3; 4]| (c - a).cross(d - b).normalize_or_zero();
    let sides = |quad: &[Vec3; 4]| [0, 1, 2, 3].map(|at| [quad[at], quad[(at + 1) % 4]]);
    let holds = |quad: &[Vec3; 4], point: Vec3| {
        normal(quad).dot(point - quad[0]).abs() < EPSILON
            && sides(quad).iter().all(|&[a, b]| (b - a).cross(point - a).dot(normal(quad)) >= 0.0)
    };
    let mut edges: Vec<[Vec3; 2]> = Vec::new();
    for quad in quads {
        let coplanar = Vec::from_iter(
            quads.iter().filter(|other| normal(other).abs_diff_eq(normal(quad), EPSILON)),
        );
        for [a, b] in sides(quad).into_iter().filter(|[a, b]| !a.abs_diff_eq(*b, EPSILON)) {
            let outwards = (b - a).cross(normal(quad)).normalize_or_zero() * 10.0 * EPSILON;
            let corners = coplanar.iter().copied().flatten();
            let shares = corners
                .map(|&corner| ((corner - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0));
            let mut cuts = Vec::from_iter(shares);
            cuts.sort_by(f32::total_cmp);
            cuts.dedup_by(|next, last| *next - *last < EPSILON);
            for [from, to] in
                cuts.array_windows().map(|ends: &[f32; 2]| ends.map(|share| a.lerp(b, share)))
            {
                let middle = from.midpoint(to);
                let is_drawn = |&[a, b]: &[Vec3; 2]| {
                    [from, to].iter().all(|end| {
                        a.distance(*end) + end.distance(b) - a.distance(b) < EPSILON / 100.0
                    })
                };
                if !coplanar.iter().any(|other| holds(other, middle + outwards))
                    && !edges.iter().any(is_drawn)
                {
                    edges.push([from, to]);
                }
            }
        }
    }
    edges.into_iter().map(|ends| ends.map(Into::into)).collect()
}
