//! A camera that flies, or orbits a point.

use std::{collections::HashSet, f64::consts::FRAC_PI_2, ops::RangeInclusive};

use glam::{DQuat, DVec2, DVec3, EulerRot, Quat};
use voxlean::Camera;
use winit::keyboard::KeyCode::{self, *};

const RADIANS_PER_COUNT: f64 = 0.0025;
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

pub struct CameraController {
    position: DVec3,
    yaw: f64,
    pitch: f64,
    /// What it orbits, and so always faces.
    centre: Option<DVec3>,
    /// In blocks a second.
    pub speed: f64,
    pub held: HashSet<KeyCode>,
}

impl CameraController {
    pub const SPEEDS: RangeInclusive<f64> = 1.0..=1000.0;

    pub fn new(camera: Camera) -> Self {
        let (yaw, pitch, _) = Quat::from_array(camera.rotation).as_dquat().to_euler(EulerRot::YXZ);
        let position = camera.position.into();
        Self { position, yaw, pitch, centre: None, speed: 20.0, held: HashSet::new() }
    }

    pub fn steers_by(key: KeyCode) -> bool {
        key == HURRY_KEY || STEERING.iter().any(|(keys, _)| keys.contains(&key))
    }

    pub fn camera(&self) -> Camera {
        let position = self.position.clamp(DVec3::splat(-1e9), DVec3::splat(1e9));
        Camera::new(position.into(), self.rotation().as_quat().to_array())
    }

    pub fn is_orbiting(&self) -> bool {
        self.centre.is_some()
    }

    /// Turns to face `centre` and keeps to it, or with `None` flies again.
    pub fn orbit(&mut self, centre: Option<DVec3>) {
        self.centre = centre;
        if let Some(back) = centre.and_then(|centre| (self.position - centre).try_normalize()) {
            (self.yaw, self.pitch) = (back.x.atan2(back.z), -back.y.asin());
        }
    }

    pub fn go_to(&mut self, position: DVec3) {
        (self.position, self.centre) = (position, None);
    }

    pub fn turn(&mut self, mouse: DVec2) {
        self.yaw -= mouse.x * RADIANS_PER_COUNT;
        self.pitch = (self.pitch - mouse.y * RADIANS_PER_COUNT).clamp(-FRAC_PI_2, FRAC_PI_2);
        self.circle(1.0);
    }

    /// Closes in on what it orbits, or else speeds up.
    pub fn scroll(&mut self, notches: f64) {
        let factor = 1.25f64.powf(notches);
        match self.centre {
            Some(_) => self.circle(1.0 / factor),
            None => {
                self.speed = (self.speed * factor).clamp(*Self::SPEEDS.start(), *Self::SPEEDS.end())
            }
        }
    }

    /// Forwards stays level, so that looking down does not dive. Flying ends an orbit.
    pub fn advance(&mut self, seconds: f64) {
        let held =
            STEERING.iter().filter(|(keys, _)| keys.iter().any(|key| self.held.contains(key)));
        let Some(wish) = held.map(|(_, way)| way).sum::<DVec3>().try_normalize() else { return };
        let speed = self.speed * if self.held.contains(&HURRY_KEY) { HURRY_FACTOR } else { 1.0 };
        self.go_to(self.position + DQuat::from_rotation_y(self.yaw) * wish * speed * seconds);
    }

    fn rotation(&self) -> DQuat {
        DQuat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0)
    }

    /// Moves to where it faces the centre, at `scale` times its distance.
    fn circle(&mut self, scale: f64) {
        if let Some(centre) = self.centre {
            let distance = (self.position.distance(centre) * scale).clamp(0.25, 8192.0);
            self.position = centre + self.rotation() * DVec3::Z * distance;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_orbit_faces_its_centre_until_a_key_flies_off() {
        let (mut controller, centre) =
            (CameraController::new(Camera::looking_at([3.0, 6.0, 4.0], [9.0; 3])), DVec3::Y * 6.0);
        controller.orbit(Some(centre));
        controller.turn(DVec2::new(400.0, 150.0));
        controller.scroll(1.0);
        controller.advance(1.0);
        assert!(controller.position.y > 7.0 && controller.is_orbiting());
        assert!(
            (controller.position + controller.rotation() * DVec3::NEG_Z * 4.0)
                .abs_diff_eq(centre, 1e-9)
        );

        let before = controller.position;
        controller.held.insert(Space);
        controller.advance(0.5);
        assert!(!controller.is_orbiting() && controller.position == before + DVec3::Y * 10.0);
    }
}
