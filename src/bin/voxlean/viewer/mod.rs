//! `voxlean view`: a window to fly through, edit and profile a scene in.

mod bookmark;
mod camera_controller;
mod command;
mod cut;
mod display;
mod editor;
mod file_dialog;
mod history;
mod input_handler;
mod interface;
mod lookout;
mod opening;
mod origin;
mod recovery;
mod render_command;
mod saver;
mod scene;
mod screenshot;
mod settings;
mod start;
mod surface;
mod timer;
mod window;

use winit::{
    application::ApplicationHandler,
    event::{DeviceEvent, DeviceId, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    window::WindowId,
};

use crate::{Result, args::SceneArgs, input::Input, packs::PackArg};
use window::Viewer;

pub fn run(args: &SceneArgs) -> Result<()> {
    let args = &mut args.clone();
    let packs = &mut args.world.packs;
    if packs.is_empty() {
        packs.push(PackArg::Auto);
    } else if packs.contains(&PackArg::None) {
        // So that the list in the settings is what is in use.
        packs.retain(|pack| matches!(pack, PackArg::Path(_)));
    }
    let input = opening::input(args)?;
    let mut builder = EventLoop::builder();
    // That menu's Quit would end the process without the question about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let events = builder.build().map_err(|_| {
        "there is no display to open a window on; run this on a desktop, or write a picture with `voxlean render -o out.png`"
    })?;
    let mut application = Application { args, input: Some(input), viewer: None, outcome: Ok(()) };
    events.run_app(&mut application)?;
    application.outcome
}

struct Application<'a> {
    args: &'a SceneArgs,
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
        let opened =
            Viewer::open(events, self.args, input).map(|viewer| self.viewer = Some(viewer));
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
