//! The viewer's platform on the desktop: a native window, the file system, and threads.

mod bookmark;
mod document;
mod file_dialog;
mod origin;
mod recovery;
mod render_command;
mod saver;
mod screenshot;
mod shell;

use std::{io::Write, sync::Arc, time::Duration};

use voxlean::{Options, Renderer, wgpu};
use winit::{
    dpi::LogicalSize,
    event_loop::{ActiveEventLoop, EventLoop},
    window::{Window, WindowAttributes},
};

pub use self::{document::Document, shell::Shell};
use crate::{
    Result,
    args::SceneArgs,
    device::{self, DrawOrder, Gpu},
    packs::PackArg,
    viewer::{
        Application, Start,
        command::{Command, Dialog, Pane, Wanted},
        interface::controls::{labelled, slider},
        opening,
        scene::Scene,
        settings::Settings,
    },
};

pub const SHOWS_WORLDS_AS_MAPS: bool = false;
pub const WHAT_SAVING_DOES: &str =
    "An export does not count, as only a .voxlean file is sure to hold them all.";
pub const MENU: [(&str, Command); 1] =
    [("Save as", Command::Toggle(Pane::Dialog(Dialog::Path(Wanted::Output))))];
pub const KEYS: [[&str; 2]; 6] = [
    ["Ctrl+S, Ctrl+Shift+S", "save the world; save it as"],
    ["F2, F3", "save a screenshot; a larger one"],
    ["F4", "copy the render command for this view"],
    ["F9", "restart the graphics device"],
    ["Ctrl+plus, Ctrl+minus", "scale the interface"],
    ["Ctrl+Q", "quit"],
];

/// `voxlean view`.
pub fn run(mut args: SceneArgs) -> Result<()> {
    let packs = &mut args.world.packs;
    if packs.is_empty() {
        packs.push(PackArg::Auto);
    } else if packs.contains(&PackArg::None) {
        // So that the list in the settings is what is in use.
        packs.retain(|pack| matches!(pack, PackArg::Path(_)));
    }
    let start = Start { input: opening::input(&mut args)?, settings: Settings::of(&args), args };
    let mut builder = EventLoop::builder();
    // That menu's Quit would end the process without the question about unsaved edits.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let events = builder.build().map_err(|_| {
        "there is no display to open a window on; run this on a desktop, or write a picture with `voxlean render -o out.png`"
    })?;
    let mut outcome = Ok(());
    events.run_app(&mut Application::new(start, |error| outcome = Err(error)))?;
    outcome
}

pub fn log(line: &str) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub fn window_attributes(size: [u32; 2]) -> WindowAttributes {
    Window::default_attributes()
        .with_title("voxlean")
        .with_inner_size(LogicalSize::<u32>::from(size))
}

pub fn has_touch_screen() -> bool {
    false
}

pub async fn pause(time: Duration) {
    std::thread::sleep(time);
}

/// egui has its own.
pub fn install_fonts(_: &egui::Context) {}

/// The renderer starts its own threads.
pub fn attach_workers(_: &mut Renderer, _: &SceneArgs) {}

/// The settings of the picture that only a desktop has.
pub fn show_controls(ui: &mut egui::Ui, scene: &Scene, settings: &mut Settings) {
    ui.checkbox(&mut settings.has_vsync, "Keep in step with the screen (vsync)");
    let [width, height] = screenshot::size(scene, settings.screenshot_scale);
    let label = format!("Large screenshot (F3): {width} × {height}");
    labelled(ui, &label, slider(&mut settings.screenshot_scale, 2..=16).suffix("× window"));
}

/// Finds a GPU for a window.
#[derive(Clone)]
pub struct Connector(wgpu::Instance);

impl Connector {
    pub fn new(events: &ActiveEventLoop) -> Self {
        let handle = Box::new(events.owned_display_handle());
        Self(device::instance(wgpu::InstanceDescriptor::new_with_display_handle(handle)))
    }

    /// Without a surface if the window can have none.
    pub async fn connect(
        &self,
        window: &Arc<Window>,
        order: DrawOrder,
        options: &Options,
    ) -> Result<(Gpu, Option<wgpu::Surface<'static>>)> {
        let surface = self.0.create_surface(window.clone()).ok();
        Ok((Gpu::open(&self.0, surface.as_ref(), order, options).await?, surface))
    }

    /// A native device reports its own loss.
    pub fn has_lost_context(&self) -> bool {
        false
    }
}
