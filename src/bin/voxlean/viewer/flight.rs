//! A camera steered by keys and mouse.

use std::{collections::HashSet, f64::consts::FRAC_PI_2};

use glam::{DQuat, DVec2, DVec3, EulerRot, Quat};
use voxlean::Camera;
use winit::keyboard::KeyCode;

const RADIANS_PER_COUNT: f64 = 0.0025;
const HURRY_FACTOR: f64 = 5.0;

pub struct Flight {
    position: DVec3,
    yaw: f64,
    pitch: f64,
    /// In blocks a second.
    speed: f64,
    pub held: HashSet<KeyCode>,
}

impl Flight {
    pub fn new(camera: Camera) -> Self {
        let (yaw, pitch, _) = Quat::from_array(camera.rotation).as_dquat().to_euler(EulerRot::YXZ);
        Self { position: camera.position.into(), yaw, pitch, speed: 20.0, held: HashSet::new() }
    }

    pub fn camera(&self) -> Camera {
        let rotation = DQuat::from_euler(EulerRot::YXZ, self.yaw, self.pitch, 0.0);
        Camera::new(self.position.into(), rotation.as_quat().to_array())
    }

    pub fn turn(&mut self, mouse: DVec2) {
        self.yaw -= mouse.x * RADIANS_PER_COUNT;
        self.pitch = (self.pitch - mouse.y * RADIANS_PER_COUNT).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    pub fn change_speed(&mut self, notches: f64) {
        self.speed = (self.speed * 1.25f64.powf(notches)).clamp(1.0, 1000.0);
    }

    pub fn is_control_held(&self) -> bool {
        self.is_held([KeyCode::ControlLeft, KeyCode::ControlRight])
    }

    /// Forwards stays level, so that looking down does not dive.
    pub fn advance(&mut self, seconds: f64) {
        use KeyCode::*;
        let axis = |plus, minus| f64::from(self.is_held(plus)) - f64::from(self.is_held(minus));
        let wish = DVec3::new(
            axis([KeyD, ArrowRight], [KeyA, ArrowLeft]),
            axis([Space, PageUp], [ShiftLeft, PageDown]),
            axis([KeyS, ArrowDown], [KeyW, ArrowUp]),
        );
        let speed = self.speed * if self.is_control_held() { HURRY_FACTOR } else { 1.0 };
        let moved = self.position
            + DQuat::from_rotation_y(self.yaw) * wish.normalize_or_zero() * speed * seconds;
        self.position = moved.clamp(DVec3::splat(-1e9), DVec3::splat(1e9));
    }

    fn is_held(&self, keys: [KeyCode; 2]) -> bool {
        keys.iter().any(|key| self.held.contains(key))
    }
}
