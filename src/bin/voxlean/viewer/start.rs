//! The camera that a scene starts with.

use glam::DVec3;
use voxlean::Projection;

use super::camera_controller::{CameraController, Pose};
use crate::{
    args::{SceneArgs, slope},
    framing,
    input::Input,
    platform,
};

/// In blocks: about how far ahead a world's first camera meets the ground.
const GROUND_DISTANCE: f64 = 64.0;

/// Whether the options say where the camera is, and so win over where the world was left.
pub fn is_given(args: &SceneArgs) -> bool {
    args.is_placed() || args.angle.is_some()
}

/// As the options frame the input. A model or a build is orbited.
pub fn controller(args: &SceneArgs, input: &Input) -> CameraController {
    let mut camera = framing::at_start(args, input);
    let (eye, target) = (DVec3::from(camera.position), args.look_at.map(DVec3::from));
    let distance = match camera.projection {
        Projection::Orthographic { height, .. } => f64::from(height) / 2.0 / slope(args.fov()),
        _ => target.map_or(GROUND_DISTANCE, |target| target.distance(eye)),
    };
    let object =
        input.object().map(|[min, max]| (target.unwrap_or(min.midpoint(max)), min.distance(max)));
    if let (Some((centre, size)), true, None) = (object, args.ortho, args.eye) {
        // The picture stays the same, and no turn brings a corner behind the eye.
        let back = (size / 2.0 - centre.distance(eye)).max(0.0);
        camera.position = (eye - DVec3::from(camera.forward()) * back).into();
    }
    let mut controller = CameraController::new(Pose::of(&camera, distance));
    controller.is_orthographic = args.ortho;
    if let Some((centre, size)) = object {
        controller.speed =
            size.clamp(*CameraController::SPEEDS.start(), *CameraController::SPEEDS.end());
        controller.orbit(Some(centre));
    } else if platform::SHOWS_WORLDS_AS_MAPS {
        (controller.is_map, controller.pose.is_orbiting) = (true, true);
    }
    controller
}
