//! Where the camera goes when the user does not say.

use glam::{DQuat, DVec3, Quat};
use voxlean::{Camera, Projection};

use crate::{args::SceneArgs, input::Input};

/// From what is shown to the eye: south-east of it, and above.
const OVERVIEW: DVec3 = DVec3::new(0.48, 0.73, 0.48);
/// From a model to the eye: in front of it, to one side and a little above.
const PORTRAIT: DVec3 = DVec3::new(-0.6, 0.35, -0.72);
/// From a build to the eye: lower than an overview, and more to the south, where a `.vox` faces.
const THREE_QUARTERS: DVec3 = DVec3::new(0.48, 0.52, 0.7);
/// The share of the picture that a framed input may fill.
const FILL: f64 = 0.97;

/// The camera that the options give, with what they leave out taken from the input's starting place.
pub fn at_start(scene: &SceneArgs, input: &Input) -> Camera {
    if let (Some(showcase), None, None) = (&input.showcase, scene.eye, scene.look_at) {
        return fitted(showcase.space, PORTRAIT, scene.size);
    }
    if let (Some(space), None, None) = (input.build, scene.eye, scene.look_at) {
        let camera = fitted(space, THREE_QUARTERS, scene.size);
        let away = input.start.distance(camera.position.into());
        if scene.distance.is_none_or(|distance| away < distance.into()) {
            return camera;
        }
    }
    let ahead = DVec3::new(-28.0, -16.0, -40.0);
    let (eye, target) = match (scene.eye.map(DVec3::from), scene.look_at.map(DVec3::from)) {
        (Some(eye), Some(target)) => (eye, target),
        (Some(eye), None) => (eye, input.start),
        (None, Some(target)) => (target - ahead, target),
        (None, None) if input.world.has_sky() => {
            (input.start + DVec3::Y * 26.0, input.start + DVec3::Y * 26.0 + ahead)
        }
        (None, None) => (input.start + DVec3::Y * 2.0, input.start + ahead.with_y(0.0)),
    };
    Camera::looking_at(eye.into(), target.into())
}

/// The nearest camera above the box that shows all of it.
pub fn around(blocks: [[i32; 3]; 2], size: [u32; 2]) -> Camera {
    let [min, max] = blocks.map(|corner| DVec3::from(corner.map(f64::from)));
    fitted([min, max + 1.0], OVERVIEW, size)
}

fn fitted([min, max]: [DVec3; 2], towards_eye: DVec3, [width, height]: [u32; 2]) -> Camera {
    let mut camera = Camera::looking_at(towards_eye.into(), [0.0; 3]);
    let Projection::Perspective { fov_y, .. } = camera.projection else { return camera };
    let rotation: DQuat = Quat::from_array(camera.rotation).as_dquat();
    let corners = (0..8).map(|corner| {
        let is_far = glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        rotation.inverse() * DVec3::select(is_far, max - min, DVec3::ZERO)
    });

    // On each axis of the picture, slide the two planes of the frustum in until they touch the box.
    let slope = (f64::from(fov_y) / 2.0).tan() * FILL;
    let [(x, z_for_x), (y, z_for_y)] =
        [(0, slope * f64::from(width) / f64::from(height)), (1, slope)].map(|(axis, slope)| {
            let reach = |sign: f64| {
                corners
                    .clone()
                    .map(|corner| sign * corner[axis] + slope * corner.z)
                    .fold(f64::MIN, f64::max)
            };
            ((reach(1.0) - reach(-1.0)) / 2.0, (reach(1.0) + reach(-1.0)) / (2.0 * slope))
        });
    camera.position = (min + rotation * DVec3::new(x, y, z_for_x.max(z_for_y))).into();
    camera
}
