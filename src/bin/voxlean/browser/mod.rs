//! The viewer's platform in a page: canvases, dropped files, the address and Web Workers.

mod address;
mod document;
mod dropped;
mod glyphs;
pub mod js;
mod shell;
mod site;
mod workers;

use std::{sync::Arc, time::Duration};

use voxlean::{Options, Quality, wgpu};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen_futures::JsFuture;
use winit::{
    event_loop::{ActiveEventLoop, EventLoop},
    platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys},
    window::{Window, WindowAttributes},
};

use self::address::Address;
pub use self::{
    document::Document,
    glyphs::install_fonts,
    js::{has_touch_screen, log},
    shell::Shell,
    workers::attach_workers,
};
use crate::{
    Result,
    args::SceneArgs,
    device::{self, DrawOrder, Gpu},
    input::Input,
    viewer::{
        Application, Start,
        command::{Command, PlatformCommand},
        scene::Scene,
        settings::Settings,
    },
};

pub const SHOWS_WORLDS_AS_MAPS: bool = true;
pub const WHAT_SAVING_DOES: &str = "Saving downloads them as a schematic.";
pub const MENU: [(&str, Command); 2] = [
    ("Download", Command::Platform(PlatformCommand::Save)),
    ("Copy link", Command::Platform(PlatformCommand::CopyView)),
];
pub const KEYS: [[&str; 2]; 3] = [
    ["Ctrl+S", "download the edits as a schematic"],
    ["F2", "download a screenshot"],
    ["F4", "copy the link to this view"],
];
/// In blocks: the radius of full detail on a phone or a tablet.
const HANDHELD_DETAIL: u32 = 192;

/// Shows the published world that lies beside the page, or else the generated one.
#[wasm_bindgen]
pub async fn view(width: u32, height: u32) {
    let tell = |error: crate::error::Error| js::fail(&voxlean::printable(&error));
    match (start([width.max(1), height.max(1)]).await, EventLoop::new()) {
        (Ok(start), Ok(events)) => events.spawn_app(Application::new(start, tell)),
        (Err(error), _) => tell(error),
        (_, Err(error)) => tell(error.into()),
    }
}

async fn start(size: [u32; 2]) -> Result<Start> {
    let mut args = SceneArgs { size, ..SceneArgs::default() };
    args.world.files = dropped::files();
    let address = Address::present();
    address.choose_scene(&mut args);
    let site = site::open(&args).await?;
    let mut settings = Settings { is_editable: site.is_none(), ..Settings::of(&args) };
    if has_touch_screen() {
        (settings.load.quality, settings.load.detail) = (Quality::Low, Some(HANDHELD_DETAIL));
        settings.has_msaa = false;
    }
    address.adjust(&mut settings);
    Ok(Start { input: site.map_or_else(|| Input::of(&args), Ok)?, settings, args })
}

/// The page's style sheet sets the size.
pub fn window_attributes(_: [u32; 2]) -> WindowAttributes {
    Window::default_attributes().with_canvas(Some(js::input_canvas()))
}

pub async fn pause(time: Duration) {
    drop(JsFuture::from(js::pause(time.as_secs_f64() * 1e3)).await);
}

/// A page has no settings of its own.
pub fn show_controls(_: &mut egui::Ui, _: &Scene, _: &mut Settings) {}

/// Finds a GPU, and gives it a new canvas under the one that takes the input. A canvas keeps its
/// first kind of context for good, even once that is lost.
#[derive(Clone)]
pub struct Connector;

impl Connector {
    pub fn new(_: &ActiveEventLoop) -> Self {
        Self
    }

    pub async fn connect(
        &self,
        _: &Arc<Window>,
        order: DrawOrder,
        options: &Options,
    ) -> Result<(Gpu, Option<wgpu::Surface<'static>>)> {
        for (backends, name) in
            [(wgpu::Backends::BROWSER_WEBGPU, "WebGPU"), (wgpu::Backends::GL, "WebGL 2")]
        {
            let usual = wgpu::InstanceDescriptor::new_without_display_handle();
            let (instance, canvas) = (
                device::instance(wgpu::InstanceDescriptor { backends, ..usual }),
                js::new_picture(),
            );
            if let Ok(surface) =
                instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas.clone()))
                && let Ok(gpu) = Gpu::open(&instance, Some(&surface), order, options).await
            {
                js::show_picture(&canvas, name);
                return Ok((gpu, Some(surface)));
            }
        }
        Err("this browser offers neither WebGPU nor WebGL 2; turn on its hardware acceleration, or try another".into())
    }

    /// wgpu does not notice when WebGL's context is lost.
    pub fn has_lost_context(&self) -> bool {
        js::has_lost_context()
    }
}
