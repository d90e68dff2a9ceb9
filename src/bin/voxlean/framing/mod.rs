//! Where the camera goes when the user does not say.

mod build;
mod ground;
mod roof;
mod sight;

use glam::{DQuat, DVec3, Quat};
use voxlean::{Camera, ColumnPos, Projection};

use self::sight::Sight;
pub use self::{build::Build, ground::ground_near, roof::view_under_roof};
use crate::{args::SceneArgs, input::Input};

/// From what is shown to the eye: south-east of it, and above.
const OVERVIEW: DVec3 = DVec3::new(0.48, 0.73, 0.48);
/// From a model to the eye: in front of it, to one side and a little above.
const PORTRAIT: DVec3 = DVec3::new(-0.6, 0.35, -0.72);
/// In a world, from the eye to what it looks at.
const AHEAD: DVec3 = DVec3::new(-28.0, -16.0, -40.0);
/// The share of the picture that a framed input may fill.
const FILL: f64 = 0.97;

/// The camera that the options give, with what they leave out taken from the input's starting place.
pub fn at_start(scene: &SceneArgs, input: &Input) -> Camera {
    let (eye, target) = match (scene.eye.map(DVec3::from), scene.look_at.map(DVec3::from)) {
        (Some(eye), Some(target)) => (eye, target),
        (Some(eye), None) => (eye, input.start),
        (None, Some(target)) => (target - AHEAD, target),
        (None, None) => return unplaced(scene, input),
    };
    Camera::looking_at(eye.into(), target.into())
}

fn unplaced(scene: &SceneArgs, input: &Input) -> Camera {
    if let Some(showcase) = &input.showcase {
        return centred(showcase.space(), PORTRAIT, scene.size);
    }
    if let Some(camera) = input.under_roof {
        return camera;
    }
    let reaches_start = |camera: &Camera| {
        let away = input.start.distance(camera.position.into());
        scene.distance.is_none_or(|distance| away < distance.into())
    };
    let (eye, target) = match input.world.has_sky() {
        true => (input.start + DVec3::Y * 26.0, input.start + DVec3::Y * 26.0 + AHEAD),
        false => (input.start + DVec3::Y * 2.0, input.start + AHEAD.with_y(0.0)),
    };
    let is_void_ahead = || {
        Sight::new(&input.world).bounds(ColumnPos::containing(target.as_ivec3().into())).is_none()
    };
    let from_outside = match input.build {
        Some(Build { space, towards_eye }) => Some(centred(space, towards_eye, scene.size)),
        None => is_void_ahead()
            .then(|| Camera::looking_at((input.start - AHEAD).into(), input.start.into())),
    };
    from_outside.filter(reaches_start).unwrap_or(Camera::looking_at(eye.into(), target.into()))
}

/// The nearest camera above the box that shows all of it, wherever that puts its centre.
pub fn around(blocks: [[i32; 3]; 2], size: [u32; 2]) -> Camera {
    let [min, max] = blocks.map(|corner| DVec3::from(corner.map(f64::from)));
    placed([min, max + 1.0], OVERVIEW, size, |slopes, reaches| {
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
