//! The window's surface, and the GPU that draws to it.

use std::sync::Arc;

use voxlean::{Renderer, Target, wgpu};
use winit::{dpi::PhysicalSize, event_loop::ActiveEventLoop, window::Window};

use super::timer::Timer;
use crate::{
    Result,
    device::{self, Gpu},
};

/// The best first. Screenshots can be read from each.
const FORMATS: [wgpu::TextureFormat; 4] = {
    use wgpu::TextureFormat::*;
    [Bgra8UnormSrgb, Rgba8UnormSrgb, Bgra8Unorm, Rgba8Unorm]
};

pub struct Display {
    surface: wgpu::Surface<'static>,
    pub configuration: wgpu::SurfaceConfiguration,
    /// Whether the surface has to be configured before the next frame.
    is_outdated: bool,
    pub gpu: Gpu,
    instance: wgpu::Instance,
    pub window: Arc<Window>,
}

impl Display {
    pub fn open(events: &ActiveEventLoop, size: [u32; 2], budget: Option<u64>) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("voxlean")
            .with_inner_size(PhysicalSize::<u32>::from(size));
        let window = Arc::new(events.create_window(attributes)?);
        let handle = Box::new(events.owned_display_handle());
        let instance = device::instance(wgpu::InstanceDescriptor::new_with_display_handle(handle));
        let surface = instance.create_surface(window.clone()).ok();
        let gpu = Gpu::open(
            &instance,
            surface.as_ref(),
            Renderer::WANTED_FEATURES | Timer::FEATURES,
            budget,
        )?;
        let [width, height] = size.map(|side| side.min(gpu.largest_side()));
        let configure = |surface: wgpu::Surface<'static>| {
            let mut configuration = surface.get_default_config(&gpu.adapter, width, height)?;
            let offered = surface.get_capabilities(&gpu.adapter).formats;
            configuration.format = FORMATS.into_iter().find(|format| offered.contains(format))?;
            Some((surface, configuration))
        };
        let (surface, configuration) = (surface.and_then(configure)).ok_or(
            "this GPU cannot draw to a window; update its driver, or use `voxlean render`",
        )?;
        Ok(Self { surface, configuration, is_outdated: true, gpu, instance, window })
    }

    pub fn target(&self) -> Target {
        let wgpu::SurfaceConfiguration { width, height, format, .. } = self.configuration;
        Target::new([width, height], format)
    }

    /// The texture to draw into, at the window's present size. Without one, another frame has been
    /// asked for, unless the window is minimised or hidden.
    pub fn acquire(&mut self, has_vsync: bool) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = <[u32; 2]>::from(self.window.inner_size())
            .map(|side| side.min(self.gpu.largest_side()));
        if size.contains(&0) {
            return Ok(None);
        }
        let present_mode =
            if has_vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        let wanted = wgpu::SurfaceConfiguration {
            width: size[0],
            height: size[1],
            present_mode,
            ..self.configuration.clone()
        };
        if std::mem::take(&mut self.is_outdated) || wanted != self.configuration {
            self.surface.configure(&self.gpu.device, &wanted);
            self.configuration = wanted;
        }

        use wgpu::CurrentSurfaceTexture::*;
        let frame = match self.surface.get_current_texture() {
            Success(frame) => return Ok(Some(frame)),
            Occluded => return Ok(None),
            Suboptimal(frame) => Some(frame),
            Timeout | Outdated => None,
            Lost => {
                self.surface = self.instance.create_surface(self.window.clone())?;
                None
            }
            Validation => {
                return Err("the window's surface is not usable; update the GPU's driver".into());
            }
        };
        self.is_outdated = true;
        self.window.request_redraw();
        Ok(frame)
    }

    pub fn present(&self, frame: wgpu::SurfaceTexture) {
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        self.window.request_redraw();
    }
}
