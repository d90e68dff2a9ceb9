//! The nearest camera that shows all of a hull.

use glam::{DQuat, DVec2, DVec3};
use voxlean::{Camera, Projection};

use super::{Framing, hull::Hull, perspective, turn};
use crate::args::{SceneArgs, slope};

/// The share of the picture that a fitted input fills.
const FILL: f64 = 0.97;
/// In blocks, between an orthographic camera's planes and the hull: room for entities.
const CLEARANCE: f64 = 16.0;

#[derive(Clone, Copy)]
pub enum Aim {
    /// At the hull's centre, as an orbit needs.
    Centre,
    /// Wherever fills the picture best, in all of so many even turns about the hull's upright axis.
    Tight { turns: u32 },
}

/// On each axis of the picture, slides the two planes of the frustum in until they touch the hull.
/// `fov` is in degrees.
pub fn fit(hull: &Hull, rotation: DQuat, scene: &SceneArgs, fov: f32, aim: Aim) -> Framing {
    let (pivot, [width, height]) = (hull.centre(), scene.size.map(f64::from));
    let turns = if let Aim::Tight { turns } = aim { turns } else { 1 };
    // From here on, all is in the camera's axes, about the pivot.
    let support = |direction: DVec3| {
        let each =
            (0..turns).map(|index| hull.support(pivot, turn(index, turns) * rotation * direction));
        each.fold(f64::MIN, f64::max)
    };
    let spans = DVec2::new(width / height, 1.0) * FILL;
    let slopes = spans * if scene.ortho { 0.0 } else { slope(fov) };
    let [ahead, back] = [1.0, -1.0].map(|sign| {
        DVec2::new(
            support(DVec3::new(sign, 0.0, slopes.x)),
            support(DVec3::new(0.0, sign, slopes.y)),
        )
    });
    let (shift, reach) = match aim {
        Aim::Centre => (DVec2::ZERO, ahead.max(back)),
        Aim::Tight { .. } => ((ahead - back) / 2.0, (ahead + back) / 2.0),
    };
    let (distance, projection) = if scene.ortho {
        let [front, rear] = [DVec3::Z, DVec3::NEG_Z].map(|side| support(side) + CLEARANCE);
        let height = 2.0 * (reach / spans).max_element() as f32;
        (front, Projection::Orthographic { height, depth: (front + rear) as f32 })
    } else {
        ((reach / slopes).max_element(), perspective(fov))
    };
    let position = pivot + rotation * shift.extend(distance);
    let camera = Camera::new(position.into(), rotation.as_quat().into());
    Framing { camera: camera.with_projection(projection), pivot }
}
