//! The window's surface, and the GPU that draws to it.

use std::sync::{Arc, OnceLock};

use voxlean::{Options, Target, wgpu};
use winit::{dpi::LogicalSize, event_loop::ActiveEventLoop, window::Window};

use super::timer::Timer;
use crate::{
    Result,
    device::{self, DrawOrder, Gpu},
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
    /// Has the next frame lose the device half way, as a driver's crash would.
    pub loses_device: bool,
    pub gpu: Gpu,
    health: Arc<Health>,
    instance: wgpu::Instance,
    pub window: Arc<Window>,
}

/// What the device has reported, from any thread.
#[derive(Default)]
struct Health {
    /// Why it was lost.
    loss: OnceLock<String>,
    /// The first error that nothing was ready for.
    error: OnceLock<String>,
}

impl Display {
    /// `size` is in the screen's logical pixels.
    pub fn open(events: &ActiveEventLoop, size: [u32; 2], options: &Options) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("voxlean")
            .with_inner_size(LogicalSize::<u32>::from(size));
        let window = Arc::new(events.create_window(attributes)?);
        let handle = Box::new(events.owned_display_handle());
        let instance = device::instance(wgpu::InstanceDescriptor::new_with_display_handle(handle));
        Self::connect(instance, window, options)
    }

    /// Puts a new device and surface in place of those that were lost.
    pub fn reconnect(&mut self, options: &Options) -> Result<()> {
        *self = Self::connect(self.instance.clone(), self.window.clone(), options)?;
        Ok(())
    }

    /// Why the device was lost, if it was. Fails if it has met any other error.
    pub fn loss(&self) -> Result<Option<String>> {
        match (self.health.loss.get(), self.health.error.get()) {
            (None, Some(error)) => Err(format!("drawing has failed: {error}").into()),
            (loss, _) => Ok(loss.cloned()),
        }
    }

    fn connect(instance: wgpu::Instance, window: Arc<Window>, options: &Options) -> Result<Self> {
        let surface = instance.create_surface(window.clone()).ok();
        let order = DrawOrder::Batched(Timer::FEATURES);
        let gpu = Gpu::open(&instance, surface.as_ref(), order, options)?;
        let health = Arc::<Health>::default();
        let [on_loss, on_error] = [(); 2].map(|()| health.clone());
        gpu.device.set_device_lost_callback(move |_, cause| _ = on_loss.loss.set(cause));
        // wgpu's own handler would panic on what a lost device makes of the calls that follow.
        gpu.device
            .on_uncaptured_error(Arc::new(move |error| _ = on_error.error.set(error.to_string())));
        let size = <[u32; 2]>::from(window.inner_size());
        let [width, height] = size.map(|side| side.clamp(1, gpu.largest_side()));
        let configure = |surface: wgpu::Surface<'static>| {
            let mut configuration = surface.get_default_config(&gpu.adapter, width, height)?;
            let offered = surface.get_capabilities(&gpu.adapter).formats;
            configuration.format = FORMATS.into_iter().find(|format| offered.contains(format))?;
            Some((surface, configuration))
        };
        let (surface, configuration) = (surface.and_then(configure)).ok_or(
            "this GPU cannot draw to a window; update its driver, or use `voxlean render`",
        )?;
        Ok(Self {
            surface,
            configuration,
            is_outdated: true,
            loses_device: false,
            gpu,
            health,
            instance,
            window,
        })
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
        let current = self.surface.get_current_texture();
        if self.loses_device {
            self.gpu.device.destroy();
            self.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        }
        let frame = match current {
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
