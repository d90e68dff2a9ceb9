//! `voxlean view`: a window with a fly camera.

mod flight;
mod window;

use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    window::WindowId,
};

use crate::{Result, args::SceneArgs, console, input::Input};
use window::Viewer;

const KEYS: &str = "WASD fly, Space and Shift rise and sink, Ctrl hurries, the wheel sets the speed; \
                    click to look around with the mouse, Esc to let go of it, Ctrl+Q to quit";

pub fn run(scene: &SceneArgs) -> Result<()> {
    let input = Input::of(scene)?;
    let events = EventLoop::new().map_err(|_| {
        "there is no display to open a window on; run this on a desktop, or write a picture with `voxlean render -o out.png`"
    })?;
    let mut application = Application { scene, input: Some(input), viewer: None, outcome: Ok(()) };
    events.run_app(&mut application)?;
    application.outcome
}

struct Application<'a> {
    scene: &'a SceneArgs,
    /// Until the window has it.
    input: Option<Input>,
    viewer: Option<Viewer>,
    outcome: Result<()>,
}

impl Application<'_> {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for Application<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(input) = self.input.take() else { return };
        let opened = Viewer::open(events, self.scene, input).map(|viewer| {
            console::tell("keys", &KEYS);
            self.viewer = Some(viewer);
        });
        self.stop_on_error(events, opened);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self.viewer.as_mut().map_or(Ok(()), |viewer| viewer.handle(events, &event));
        self.stop_on_error(events, handled);
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(viewer), DeviceEvent::MouseMotion { delta }) = (&mut self.viewer, event) {
            viewer.mouse_moved(delta.into());
        }
    }

    /// The surface has to go before the connection to the display does.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.viewer = None;
    }
}
