//! Where the camera goes: by the options, and where they are silent by what there is to see.

mod build;
mod fit;
mod ground;
mod hull;
mod reader;
mod roof;

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, Quat, Vec3Swizzles};
use voxlean::{Camera, ColumnPos, Options, Projection, Reach};

pub use self::{build::Build, ground::ground_near, reader::visible_heights, roof::view_under_roof};
use self::{
    fit::{Aim, fit},
    hull::{Hull, WHOLLY_READ_COLUMNS},
    reader::BlockReader,
};
use crate::{
    Result,
    args::{SceneArgs, USUAL_FOV, slope},
    input::Input,
};

/// From what is shown to the eye: south-east of it, and above.
const OVERVIEW: DVec3 = DVec3::new(0.48, 0.73, 0.48);
/// From a model to the eye: in front of it, to one side and a little above.
const PORTRAIT: DVec3 = DVec3::new(-0.6, 0.35, -0.72);
/// In a world, from the eye to what it looks at.
const AHEAD: DVec3 = DVec3::new(-28.0, -16.0, -40.0);
/// In blocks: how far from its subject an `--angle` puts the eye, in a world that is not fitted.
const STANDOFF: f64 = 96.0;
/// How far terrain is taken to rise above that subject and fall below it.
const RELIEF: f64 = 64.0;
/// In degrees. From as near as a wider lens must stand, a box would not show its top.
const FITTED_FOV: f32 = 40.0;
/// How far an orthographic camera sees that is not fitted.
const ORTHO_DEPTH: f32 = 8192.0;

#[derive(Clone, Copy)]
pub struct Framing {
    pub camera: Camera,
    /// What a turntable goes around.
    pub pivot: DVec3,
}

impl Framing {
    /// After `index` of `count` even steps around the pivot.
    pub fn turned(self, index: u32, count: u32) -> Camera {
        let (Self { mut camera, pivot }, turn) = (self, turn(index, count));
        if index > 0 {
            camera.position = (pivot + turn * (DVec3::from(camera.position) - pivot)).into();
            camera.rotation = (turn.as_quat() * Quat::from_array(camera.rotation)).into();
        }
        camera
    }
}

/// The viewer's first camera. It faces the centre of a model or a build, which it will orbit.
pub fn at_start(scene: &SceneArgs, input: &Input) -> Camera {
    let object = input.object().zip(side_of_object(input)).filter(|_| !scene.is_placed());
    let fitted = object.map(|(space, side)| {
        fit(&Hull::of_box(space), rotation(scene, side), scene, scene.fov(), Aim::Centre)
    });
    fitted.filter(|own| is_in_reach(own, scene)).unwrap_or_else(|| in_world(scene, input)).camera
}

/// A picture's camera, which suits all `turns` of a turntable. Where the user gives no reach, this
/// sets the one that the picture needs.
pub fn for_picture(
    scene: &SceneArgs,
    input: &Input,
    turns: u32,
    options: &mut Options,
) -> Result<Framing> {
    let is_small =
        || input.world.columns().is_ok_and(|mut all| all.nth(WHOLLY_READ_COLUMNS).is_none());
    if input.is_held_whole(scene) || (!scene.is_placed() && scene.distance.is_none() && is_small())
    {
        options.reach = Reach::Whole;
    }
    let is_whole = options.reach == Reach::Whole;
    let is_indoors = input.under_roof.is_some() && !has_viewpoint(scene);
    let hull = match &input.showcase {
        _ if scene.is_placed() || is_indoors => None,
        Some(showcase) => Some(Hull::of_box(showcase.motion())),
        None if is_whole || input.build.is_some() => Hull::of_world(
            &input.world,
            is_whole && options.detail.is_none() && options.budget.is_none(),
        )?,
        None => None,
    };
    let rotation = rotation(scene, side_of_object(input).unwrap_or(OVERVIEW));
    // Where detail or a budget goes by the distance, the camera stays near.
    let is_all_kept =
        options.detail.is_none() && options.budget.is_none() && scene.distance.is_none();
    let fov = scene.fov.unwrap_or(if is_all_kept { FITTED_FOV } else { USUAL_FOV });
    let fitted = hull.map(|hull| fit(&hull, rotation, scene, fov, Aim::Tight { turns }));
    let fitted = fitted.filter(|own| input.showcase.is_some() || is_in_reach(own, scene));
    let framing = fitted.unwrap_or_else(|| in_world(scene, input));
    if let (Reach::Distance(usual), None) = (options.reach, scene.distance) {
        options.reach = Reach::Distance(usual.max(needed_reach(framing, scene)));
    }
    Ok(framing)
}

/// Whether the user asks for a view from outside.
fn has_viewpoint(scene: &SceneArgs) -> bool {
    scene.angle.is_some() || scene.ortho
}

fn is_in_reach(Framing { camera, pivot }: &Framing, scene: &SceneArgs) -> bool {
    scene.distance.is_none_or(|distance| pivot.distance(camera.position.into()) < distance.into())
}

fn side_of_object(input: &Input) -> Option<DVec3> {
    input.showcase.as_ref().map(|_| PORTRAIT).or(input.build.map(|build| build.towards_eye))
}

/// That of `--angle`, or else from the `usual` side, which `--ortho` makes isometric.
fn rotation(scene: &SceneArgs, usual: DVec3) -> DQuat {
    let side = if scene.ortho { usual.signum() } else { usual };
    let [yaw, pitch] =
        scene.angle.map_or([side.x.atan2(side.z), side.y.atan2(side.xz().length())], |angle| {
            angle.map(|degrees| f64::from(degrees).to_radians())
        });
    DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(-pitch)
}

fn turn(index: u32, count: u32) -> DQuat {
    DQuat::from_rotation_y(TAU * f64::from(index) / f64::from(count))
}

fn perspective(fov: f32) -> Projection {
    Projection::Perspective { fov_y: fov.to_radians(), near: 0.05 }
}

/// A camera that is not fitted. Without perspective, it spans what it would with it at the pivot.
fn in_world(scene: &SceneArgs, input: &Input) -> Framing {
    let target = scene.look_at.map_or(input.start, DVec3::from);
    let span = |distance: f64| 2.0 * distance * slope(scene.fov());
    let looking = |eye: DVec3, target: DVec3| {
        (Camera::looking_at(eye.into(), target.into()), target, eye.distance(target))
    };
    let (camera, pivot, distance) = match (scene.eye, input.under_roof.or(input.first_view)) {
        (Some(eye), _) => looking(eye.into(), target),
        _ if has_viewpoint(scene) => {
            let rotation = rotation(scene, OVERVIEW);
            let side = rotation * DVec3::Z;
            // Far enough back for the picture's lower edge to start above the terrain.
            let clear = (span(STANDOFF) / 2.0 * side.xz().length() + RELIEF) / side.y.max(0.2);
            let eye = target + side * if scene.ortho { clear } else { STANDOFF };
            (Camera::new(eye.into(), rotation.as_quat().into()), target, STANDOFF)
        }
        _ if scene.look_at.is_some() => looking(target - AHEAD, target),
        (_, Some(camera)) => (camera, camera.position.into(), 0.0),
        _ => {
            let (eye, target) = over_start(scene, input);
            looking(eye, target)
        }
    };
    let projection = match scene.ortho {
        true => Projection::Orthographic {
            height: span(distance).max(0.01) as f32,
            depth: ORTHO_DEPTH.max(2.0 * distance as f32),
        },
        false => perspective(scene.fov()),
    };
    Framing { camera: camera.with_projection(projection), pivot }
}

/// The eye and its target, where nothing is asked for. With only a void ahead, it faces the start.
fn over_start(scene: &SceneArgs, Input { world, start, build, .. }: &Input) -> (DVec3, DVec3) {
    let (eye, target) = match world.has_sky() {
        true => (start + DVec3::Y * 26.0, start + DVec3::Y * 26.0 + AHEAD),
        false => (start + DVec3::Y * 2.0, start + AHEAD.with_y(0.0)),
    };
    let ahead = ColumnPos::containing(target.as_ivec3().into());
    let reaches_start = scene.distance.is_none_or(|distance| AHEAD.length() < distance.into());
    match build.is_none() && reaches_start && BlockReader::new(world).bounds(ahead).is_none() {
        true => (start - AHEAD, *start),
        false => (eye, target),
    }
}

/// How far terrain must load for an orthographic picture to be full, as it has no fog to end in.
fn needed_reach(Framing { camera, pivot }: Framing, scene: &SceneArgs) -> u32 {
    let Projection::Orthographic { height, .. } = camera.projection else { return 0 };
    let (half, forward) = (f64::from(height) / 2.0, DVec3::from(camera.forward()));
    let (sine, cosine) = ((-forward.y).max(0.2), forward.xz().length());
    let along =
        (camera.position[1] - pivot.y + RELIEF + half * cosine) / sine * cosine + half * sine;
    let across = half * f64::from(scene.size[0]) / f64::from(scene.size[1]);
    along.hypot(across).min(f64::from(ORTHO_DEPTH) / 2.0) as u32
}
