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
        let camera = centred(space, THREE_QUARTERS, scene.size);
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

/// The nearest camera that shows the whole box, wherever that puts its centre.
fn fitted(space: [DVec3; 2], towards_eye: DVec3, size: [u32; 2]) -> Camera {
    placed(space, towards_eye, size, |slopes, reaches| {
        let [(x, z_for_x), (y, z_for_y)] = [0, 1].map(|axis| {
            let [ahead, back] = reaches[axis];
            ((ahead - back) / 2.0, (ahead + back) / (2.0 * slopes[axis]))
        });
        DVec3::new(x, y, z_for_x.max(z_for_y))
    })
}

/// The nearest camera that shows the whole box and faces its centre, as an orbit does.
fn centred(space: [DVec3; 2], towards_eye: DVec3, size: [u32; 2]) -> Camera {
    placed(space, towards_eye, size, |slopes, reaches| {
        let [z_for_x, z_for_y] =
            [0, 1].map(|axis| reaches[axis][0].max(reaches[axis][1]) / slopes[axis]);
        DVec3::Z * z_for_x.max(z_for_y)
    })
}

/// On each axis of the picture, slides the two planes of the frustum in until they touch the box.
/// `eye` gets their slopes and how far out they stop. All is in the camera's axes, about the box's centre.
fn placed(
    [min, max]: [DVec3; 2],
    towards_eye: DVec3,
    [width, height]: [u32; 2],
    eye: impl Fn([f64; 2], [[f64; 2]; 2]) -> DVec3,
) -> Camera {
    let mut camera = Camera::looking_at(towards_eye.into(), [0.0; 3]);
    let Projection::Perspective { fov_y, .. } = camera.projection else { return camera };
    let rotation: DQuat = Quat::from_array(camera.rotation).as_dquat();
    let centre = min.midpoint(max);
    let corners = (0..8).map(|corner| {
        let is_far = glam::BVec3::new(corner & 1 != 0, corner & 2 != 0, corner & 4 != 0);
        rotation.inverse() * (DVec3::select(is_far, max, min) - centre)
    });

    let slope = (f64::from(fov_y) / 2.0).tan() * FILL;
    let slopes = [slope * f64::from(width) / f64::from(height), slope];
    let reaches = [0, 1].map(|axis| {
        [1.0, -1.0].map(|sign| {
            let reach = |corner: DVec3| sign * corner[axis] + slopes[axis] * corner.z;
            corners.clone().map(reach).fold(f64::MIN, f64::max)
        })
    });
    camera.position = (centre + rotation * eye(slopes, reaches)).into();
    camera
}
