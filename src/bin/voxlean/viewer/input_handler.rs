//! From keys, mouse and fingers to steering and commands.

use glam::DVec2;
use winit::{
    event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{KeyCode, ModifiersState, PhysicalKey},
    window::{CursorGrabMode, Window},
};

use super::{
    camera_controller::CameraController,
    command::{Command, PlatformCommand, is_shortcut},
    touch::Fingers,
};

const PIXELS_A_NOTCH: f64 = 40.0;
/// A press that moves less than this before its release is a click.
const CLICK_PIXELS: f64 = 4.0;

#[derive(Default)]
pub struct InputHandler {
    pub has_mouse: bool,
    /// In pixels, while it is over the window.
    pub cursor: Option<DVec2>,
    pub fingers: Fingers,
    /// The button that is down while the cursor is free, and how far that has moved since.
    drag: Option<(MouseButton, f64)>,
    modifiers: ModifiersState,
}

impl InputHandler {
    /// If the interface has taken `event`, it can end a movement but start nothing.
    pub fn handle(
        &mut self,
        window: &Window,
        event: &WindowEvent,
        is_taken: bool,
        controller: &mut CameraController,
    ) -> Option<Command> {
        match event {
            WindowEvent::CloseRequested => return Some(Command::Quit),
            WindowEvent::DroppedFile(path) => return Some(Command::Open(path.clone())),
            WindowEvent::ModifiersChanged(modifiers) => {
                self.modifiers = modifiers.state();
                // The Shift of a shortcut must not sink the camera, even if it went down first.
                if is_shortcut(self.modifiers) {
                    controller.held.remove(&KeyCode::ShiftLeft);
                }
            }
            WindowEvent::Focused(false) => {
                controller.held.clear();
                return self.has_mouse.then_some(Command::Cancel);
            }
            WindowEvent::CursorLeft { .. } => self.cursor = None,
            WindowEvent::CursorMoved { position, .. } => {
                let now = DVec2::new(position.x, position.y);
                self.fingers.tapped = None;
                if let (Some(before), Some((button, moved))) =
                    (self.cursor.replace(now), &mut self.drag)
                {
                    let step = (now - before) / window.scale_factor();
                    *moved += step.length();
                    controller.drag(step, *button == MouseButton::Left);
                }
            }
            WindowEvent::Touch(touch) => self.fingers.handle(window, touch, is_taken, controller),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                return self.key(event, is_taken, controller).filter(|_| !is_synthetic);
            }
            WindowEvent::MouseInput { state, button, .. } if !state.is_pressed() => {
                let (button, moved) = self.drag.take_if(|(down, _)| down == button)?;
                return self.click(button, controller).filter(|_| moved < CLICK_PIXELS);
            }
            _ if is_taken => {}
            WindowEvent::MouseInput { button, .. } => {
                let is_drag = *button == MouseButton::Left || controller.pose.is_orbiting;
                if self.has_mouse || !is_drag {
                    return self.click(*button, controller);
                }
                self.drag = Some((*button, 0.0));
            }
            WindowEvent::MouseWheel { delta, .. } => controller.scroll(match *delta {
                MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                MouseScrollDelta::PixelDelta(pixels) => pixels.y / PIXELS_A_NOTCH,
            }),
            _ => {}
        }
        None
    }

    pub fn take_mouse(&mut self, window: &Window, is_taken: bool) {
        // Each platform supports only one of the two ways to hold the cursor.
        let modes = match is_taken {
            true => &[CursorGrabMode::Locked, CursorGrabMode::Confined][..],
            false => &[CursorGrabMode::None],
        };
        self.has_mouse = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok()) && is_taken;
        window.set_cursor_visible(!self.has_mouse);
    }

    fn key(
        &self,
        event: &KeyEvent,
        is_taken: bool,
        controller: &mut CameraController,
    ) -> Option<Command> {
        let PhysicalKey::Code(code) = event.physical_key else { return None };
        if !event.state.is_pressed() {
            controller.held.remove(&code);
            return None;
        }
        if CameraController::steers_by(code) && !is_taken && !is_shortcut(self.modifiers) {
            controller.held.insert(code);
            return None;
        }
        Command::of_key(&event.logical_key, code, self.modifiers).filter(|command| match command {
            Command::Cancel
            | Command::Quit
            | Command::Screenshot { .. }
            | Command::Platform(PlatformCommand::CopyView) => !event.repeat,
            Command::Undo | Command::Redo | Command::MoveCut(_) => !is_taken,
            _ => !is_taken && !event.repeat,
        })
    }

    fn click(&self, button: MouseButton, controller: &CameraController) -> Option<Command> {
        match button {
            MouseButton::Left if self.has_mouse || controller.pose.is_orbiting => {
                Some(Command::Break)
            }
            MouseButton::Left => Some(Command::TakeMouse),
            MouseButton::Right => Some(Command::Place),
            MouseButton::Middle => Some(Command::Pick),
            _ => None,
        }
    }
}
