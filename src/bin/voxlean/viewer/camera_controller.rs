//! A camera that flies, or orbits a point.

use std::{
    collections::HashSet,
    f64::consts::{FRAC_PI_2, FRAC_PI_4},
    ops::RangeInclusive,
};

use glam::{DQuat, DVec2, DVec3, EulerRot, Quat};
use serde::{Deserialize, Serialize};
use voxlean::Camera;
use winit::keyboard::KeyCode::{self, *};

pub const ZOOM_A_NOTCH: f64 = 1.25;
const RADIANS_PER_COUNT: f64 = 0.0025;
/// A drag turns as much for each logical pixel as a mouse that is taken does for so many counts.
const COUNTS_A_PIXEL: f64 = 3.0;
/// Of the pitch. From lower down, a drag would throw a map to the horizon.
const LEAST_PANNING_SINE: f64 = 0.3;
/// Steering zooms a map by so many notches a second.
const NOTCHES_A_SECOND: f64 = 5.0;
/// Short of straight up or down, where a point to look at would no longer tell the yaw.
const STEEPEST: f64 = FRAC_PI_2 - 1e-4;
const DISTANCES: [f64; 2] = [0.25, 65_536.0];
const HURRY_KEY: KeyCode = KeyF;
const HURRY_FACTOR: f64 = 5.0;
/// By place on the keyboard, whatever the layout.
const STEERING: [([KeyCode; 2], DVec3); 6] = [
    ([KeyW, ArrowUp], DVec3::NEG_Z),
    ([KeyS, ArrowDown], DVec3::Z),
    ([KeyA, ArrowLeft], DVec3::NEG_X),
    ([KeyD, ArrowRight], DVec3::X),
    ([Space, PageUp], DVec3::Y),
    ([ShiftLeft, PageDown], DVec3::NEG_Y),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    position: [f64; 3],
    yaw: f64,
    pitch: f64,
    /// To its target.
    distance: f64,
    /// An orthographic view spans what a perspective does this far ahead. So zooming in does not
    /// move the eye into what it shows.
    span_distance: f64,
    /// Whether it turns around its target, and not on the spot.
    pub is_orbiting: bool,
}

impl Pose {
    pub fn of(camera: &Camera, distance: f64) -> Self {
        let rotation = Quat::from_array(camera.rotation).as_dquat().normalize();
        let (right, back) = (rotation * DVec3::X, rotation * DVec3::Z);
        Self {
            position: camera.position,
            yaw: (-right.z).atan2(right.x),
            pitch: (-back.y).atan2(back.x.hypot(back.z)),
            distance,
            span_distance: distance,
            is_orbiting: false,
        }
        .in_range()
    }

    /// With each number clamped.
    pub fn in_range(self) -> Self {
        Self {
            position: self.position.map(|coordinate| coordinate.clamp(-1e9, 1e9)),
            pitch: self.pitch.clamp(-STEEPEST, STEEPEST),
            distance: self.distance.clamp(DISTANCES[0], DISTANCES[1]),
            span_distance: self.span_distance.clamp(DISTANCES[0], DISTANCES[1]),
            ..self
        }
    }

    /// As `--eye` takes it.
    pub fn eye(&self) -> [f64; 3] {
        on_command_line(self.ahead(0.0))
    }

    /// As `--look-at` takes it.
    pub fn look_at(&self) -> [f64; 3] {
        on_command_line(self.ahead(self.span_distance))
    }

    /// The nearest of the eight points of the compass.
    pub fn heading(&self) -> &'static str {
        const POINTS: [&str; 8] = [
            "north (−Z)",
            "north-west",
            "west (−X)",
            "south-west",
            "south (+Z)",
            "south-east",
            "east (+X)",
            "north-east",
        ];
        POINTS[(self.yaw / FRAC_PI_4).round().rem_euclid(8.0) as usize]
    }

    fn ahead(&self, blocks: f64) -> DVec3 {
        DVec3::from(self.position) - self.back() * blocks
    }

    fn back(&self) -> DVec3 {
        DQuat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0) * DVec3::Z
    }

    /// Moves to where it faces `target`.
    fn circle(&mut self, target: DVec3) {
        self.position = (target + self.back() * self.distance).into();
    }
}

/// In range, and with no more than six decimals. Adding zero turns −0 into 0.
fn on_command_line(point: DVec3) -> [f64; 3] {
    point.map(|coordinate| (coordinate.clamp(-1e9, 1e9) * 1e6).round() / 1e6 + 0.0).into()
}

/// Where a world is being looked at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub pose: Pose,
    pub is_orthographic: bool,
    pub cut: Option<i32>,
}

pub struct CameraController {
    pub pose: Pose,
    /// In blocks a second.
    pub speed: f64,
    pub is_orthographic: bool,
    /// Whether the user has flown, or turned an orbit.
    pub has_moved: bool,
    pub held: HashSet<KeyCode>,
    /// A thumbstick: right and back, in multiples of the speed.
    pub stick: DVec2,
    /// Whether an orbit is a map: keys and the first way to drag move it over the ground.
    pub is_map: bool,
    /// What a logical pixel spans, one block ahead.
    pub pixel_span: f64,
}

impl CameraController {
    pub const SPEEDS: RangeInclusive<f64> = 1.0..=1000.0;

    pub fn new(pose: Pose) -> Self {
        Self {
            pose,
            speed: 20.0,
            is_orthographic: false,
            has_moved: false,
            held: HashSet::new(),
            stick: DVec2::ZERO,
            is_map: false,
            pixel_span: 0.0,
        }
    }

    pub fn steers_by(key: KeyCode) -> bool {
        key == HURRY_KEY || STEERING.iter().any(|(keys, _)| keys.contains(&key))
    }

    /// The point that it would orbit, or does.
    pub fn target(&self) -> DVec3 {
        self.pose.ahead(self.pose.distance)
    }

    /// Turns to face `centre` and keeps to it, or with `None` flies again.
    pub fn orbit(&mut self, centre: Option<DVec3>) {
        if let Some(centre) = centre {
            let former = self.pose;
            let distance = centre.distance(former.position.into());
            self.pose = Pose::of(&Camera::looking_at(former.position, centre.into()), distance);
            // Already facing it, perhaps from straight above, where only the former yaw is known.
            if former.ahead(distance).abs_diff_eq(centre, distance * 1e-3) {
                (self.pose.yaw, self.pose.pitch) = (former.yaw, former.pitch);
            }
            if self.is_orthographic {
                self.pose.span_distance = former.span_distance;
            }
        }
        self.pose.is_orbiting = centre.is_some();
    }

    pub fn go_to(&mut self, position: DVec3) {
        self.pose = Pose { position: position.into(), is_orbiting: false, ..self.pose }.in_range();
    }

    pub fn turn(&mut self, mouse: DVec2) {
        let (target, pose) = (self.target(), &mut self.pose);
        pose.yaw -= mouse.x * RADIANS_PER_COUNT;
        pose.pitch = (pose.pitch - mouse.y * RADIANS_PER_COUNT).clamp(-STEEPEST, STEEPEST);
        if pose.is_orbiting {
            pose.circle(target);
            self.has_moved = true;
        }
    }

    /// By logical pixels. The left button and one finger are the `first` way, which turns anything
    /// but a map. The other way pans what that turns, and turns a map.
    pub fn drag(&mut self, pixels: DVec2, is_first: bool) {
        match self.pose.is_orbiting && is_first == self.is_map {
            true => self.pan(-pixels * self.pixel_span),
            false => self.turn(pixels * COUNTS_A_PIXEL),
        }
    }

    /// Moves an orbit right and down on the screen, in multiples of its distance.
    fn pan(&mut self, step: DVec2) {
        let Pose { position, yaw, pitch, span_distance, .. } = self.pose;
        let down = match self.is_map {
            true => DVec3::Z / pitch.sin().abs().max(LEAST_PANNING_SINE),
            false => DQuat::from_rotation_x(pitch) * DVec3::NEG_Y,
        };
        let step = DQuat::from_rotation_y(yaw) * (DVec3::X * step.x + down * step.y);
        let position = (DVec3::from(position) + step * span_distance).into();
        (self.pose, self.has_moved) = (Pose { position, ..self.pose }.in_range(), true);
    }

    /// Zooms, closes in on what it orbits, or else speeds up.
    pub fn scroll(&mut self, notches: f64) {
        let (factor, pose) = (ZOOM_A_NOTCH.powf(notches), self.pose);
        if self.is_orthographic {
            self.pose = Pose { span_distance: pose.span_distance / factor, ..pose }.in_range();
        } else if pose.is_orbiting {
            let distance = pose.distance / factor;
            self.pose = Pose { distance, span_distance: distance, ..pose }.in_range();
            self.pose.circle(pose.ahead(pose.distance));
        } else {
            self.speed = (self.speed * factor).clamp(*Self::SPEEDS.start(), *Self::SPEEDS.end());
        }
    }

    /// Forwards by key stays level, so that looking down does not dive; the thumbstick goes where
    /// the camera looks. Flying ends an orbit, but for a map.
    pub fn advance(&mut self, seconds: f64) {
        let held =
            STEERING.iter().filter(|(keys, _)| keys.iter().any(|key| self.held.contains(key)));
        let Pose { position, yaw, pitch, is_orbiting, .. } = self.pose;
        let stick = DQuat::from_rotation_x(pitch) * DVec3::new(self.stick.x, 0.0, self.stick.y);
        let wish = held.map(|(_, way)| way).sum::<DVec3>().normalize_or_zero() + stick;
        if wish == DVec3::ZERO {
            return;
        }
        let step = wish * seconds * if self.held.contains(&HURRY_KEY) { HURRY_FACTOR } else { 1.0 };
        if is_orbiting && self.is_map {
            self.pan(DVec2::new(step.x, step.z * pitch.sin().abs().max(LEAST_PANNING_SINE)));
            return self.scroll(-step.y * NOTCHES_A_SECOND);
        }
        self.go_to(DVec3::from(position) + DQuat::from_rotation_y(yaw) * step * self.speed);
        self.has_moved = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pose(eye: [f64; 3], target: [f64; 3]) -> Pose {
        Pose::of(&Camera::looking_at(eye, target), 50.0)
    }

    #[test]
    fn an_orbit_faces_its_centre_until_a_key_flies_off() {
        let mut controller = CameraController::new(pose([3.0, 6.0, 4.0], [9.0; 3]));
        controller.orbit(Some(DVec3::Y * 6.0));
        controller.turn(DVec2::new(400.0, 150.0));
        controller.scroll(1.0);
        controller.advance(1.0);
        let Pose { position, distance, is_orbiting, .. } = controller.pose;
        assert!(position[1] > 7.0 && distance == 4.0 && is_orbiting);
        assert_eq!(controller.pose.look_at(), [0.0, 6.0, 0.0]);

        controller.held.insert(Space);
        controller.advance(0.5);
        assert!(!controller.pose.is_orbiting && controller.pose.position[1] == position[1] + 10.0);
    }

    #[test]
    fn a_map_slides_over_the_ground_by_drags_and_keys() {
        let mut controller = CameraController::new(pose([0.0, 30.0, 40.0], [0.0; 3]));
        controller.orbit(Some(DVec3::ZERO));
        (controller.is_map, controller.pixel_span) = (true, 0.002);
        let is_at = |own: &CameraController, x, z| {
            DVec3::from(own.pose.look_at()).abs_diff_eq(DVec3::new(x, 0.0, z), 1e-3)
        };
        controller.drag(DVec2::new(100.0, 60.0), true);
        assert!(is_at(&controller, -10.0, -10.0));
        controller.held.insert(ArrowUp);
        controller.advance(0.5);
        assert!(is_at(&controller, -10.0, -35.0));
        controller.drag(DVec2::new(100.0, 0.0), false);
        assert!(is_at(&controller, -10.0, -35.0) && controller.pose.is_orbiting);
        assert_eq!(controller.pose.heading(), "north-east");
    }

    #[test]
    fn the_heading_is_known_even_when_looking_straight_down() {
        let towards = |x, z| pose([0.0; 3], [x, -1.0, z]);
        let headings = [(0.1, -1.0), (1.0, 0.0), (-1.0, 1.0)].map(|(x, z)| towards(x, z).heading());
        assert_eq!(headings, ["north (−Z)", "east (+X)", "south-west"]);

        let mut controller = CameraController::new(towards(50.0, 0.0));
        controller.turn(DVec2::Y * 1e4);
        assert_eq!(pose(controller.pose.eye(), controller.pose.look_at()).heading(), "east (+X)");
    }
}
