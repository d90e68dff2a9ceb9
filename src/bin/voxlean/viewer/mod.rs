//! A window to fly through, edit and profile a scene in. It is the same on the desktop and in a
//! page; what differs between those is behind [`platform`](crate::platform).

pub mod camera_controller;
pub mod command;
pub mod cut;
pub mod display;
pub mod editor;
mod empty_view;
mod history;
mod input_handler;
pub mod interface;
pub mod opening;
pub mod scene;
pub mod settings;
mod start;
mod surface;
pub mod timer;
mod touch;
mod window;

use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::ActiveEventLoop,
    window::WindowId,
};

use crate::{Result, args::SceneArgs, error::Error, input::Input};
use display::Connection;
use settings::Settings;
pub use window::Parts;
use window::Viewer;

/// What the viewer shows first.
pub struct Start {
    pub args: SceneArgs,
    pub input: Input,
    pub settings: Settings,
}

pub struct Application<OnFailure> {
    /// Until there is a display.
    start: Option<Start>,
    connection: Option<Connection>,
    viewer: Option<Viewer>,
    /// Hears why the window cannot go on.
    on_failure: OnFailure,
}

impl<OnFailure: FnMut(Error)> Application<OnFailure> {
    pub fn new(start: Start, on_failure: OnFailure) -> Self {
        Self { start: Some(start), connection: None, viewer: None, on_failure }
    }

    /// Opens the window, and the viewer once that has a GPU.
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(Start { args, settings, .. }) = &self.start else { return Ok(()) };
        if self.connection.is_none() {
            self.connection =
                Some(Connection::open(events, args.size, settings.load.options(args))?);
        }
        if let Some(display) = self.connection.as_mut().and_then(Connection::poll) {
            let start = self.connection.take().and(self.start.take());
            self.viewer = start.map(|start| Viewer::open(display?, start)).transpose()?;
        }
        Ok(())
    }

    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if let (Err(error), false) = (outcome, events.exiting()) {
            (self.on_failure)(error);
            events.exit();
        }
    }
}

impl<OnFailure: FnMut(Error)> ApplicationHandler for Application<OnFailure> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = self.open(events);
        self.stop_on_error(events, opened);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = match &mut self.viewer {
            Some(viewer) => viewer.handle(events, &event),
            None => self.open(events),
        };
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
