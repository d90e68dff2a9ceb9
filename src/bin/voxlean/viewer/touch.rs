//! From fingers to steering. In an orbit one drags, and two drag the other way and pinch. In flight
//! a finger that comes down on the left is a thumbstick, and any other looks around.

use std::collections::BTreeMap;

use glam::DVec2;
use winit::{
    event::{Touch, TouchPhase},
    window::Window,
};

use super::camera_controller::{CameraController, ZOOM_A_NOTCH};

/// The share of the window's width that is the thumbstick's.
const STICK_SHARE: f64 = 1.0 / 3.0;
/// In logical pixels: how far the thumbstick goes for the flying speed. Further is faster.
const STICK_TRAVEL: f64 = 48.0;
/// A finger that comes up within this many of where it came down has tapped.
const TAP_TRAVEL: f64 = 10.0;

#[derive(Default)]
pub struct Fingers {
    down: BTreeMap<u64, Finger>,
    /// In pixels, until the view is next steered by hand.
    pub tapped: Option<DVec2>,
}

/// Its places are in logical pixels.
struct Finger {
    start: DVec2,
    at: DVec2,
    is_stick: bool,
    may_tap: bool,
}

impl Fingers {
    /// A finger that comes down on the interface `is_taken`, and does nothing here.
    pub fn handle(
        &mut self,
        window: &Window,
        touch: &Touch,
        is_taken: bool,
        controller: &mut CameraController,
    ) {
        let pixel = DVec2::new(touch.location.x, touch.location.y);
        let at = pixel / window.scale_factor();
        match touch.phase {
            TouchPhase::Started if is_taken => {}
            TouchPhase::Started => {
                let is_left = pixel.x < f64::from(window.inner_size().width) * STICK_SHARE;
                let (is_stick, may_tap) =
                    (is_left && !controller.pose.is_orbiting, self.down.is_empty());
                self.down.values_mut().for_each(|finger| finger.may_tap = false);
                self.down.insert(touch.id, Finger { start: at, at, is_stick, may_tap });
            }
            TouchPhase::Moved => self.follow(touch.id, at, controller),
            TouchPhase::Ended | TouchPhase::Cancelled => {
                if let Some(finger) = self.down.remove(&touch.id) {
                    self.tapped = finger.may_tap.then_some(pixel);
                }
            }
        }
        let stick = self.down.values().find(|finger| finger.is_stick);
        controller.stick = stick.map_or(DVec2::ZERO, |own| (own.at - own.start) / STICK_TRAVEL);
    }

    fn follow(&mut self, id: u64, at: DVec2, controller: &mut CameraController) {
        let other = self.down.iter().find(|(own, finger)| **own != id && !finger.is_stick);
        let other = other.map(|(_, finger)| finger.at).filter(|_| controller.pose.is_orbiting);
        let Some(finger) = self.down.get_mut(&id) else { return };
        let before = std::mem::replace(&mut finger.at, at);
        finger.may_tap &= at.distance(finger.start) < TAP_TRAVEL;
        match other {
            _ if finger.is_stick => {}
            None => controller.drag(at - before, true),
            Some(other) => {
                let spread = at.distance(other).max(1.0) / before.distance(other).max(1.0);
                controller.scroll(spread.log(ZOOM_A_NOTCH));
                controller.drag((at - before) / 2.0, false);
            }
        }
    }
}
