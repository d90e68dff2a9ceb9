//! The window's surface, and the GPU that draws to it.

use std::{
    pin::Pin,
    sync::{Arc, OnceLock},
    task::{Context, Poll, Waker},
    time::Duration,
};

use voxlean::{Options, Target, wgpu};
use web_time::Instant;
use winit::{event_loop::ActiveEventLoop, window::Window};

use super::timer::Timer;
use crate::{
    Result,
    device::{DrawOrder, Gpu},
    platform::{self, Connector},
};

/// A driver that has crashed takes a few seconds to come back.
const RECONNECTION_TIME: Duration = Duration::from_secs(20);
const RECONNECTION_PAUSE: Duration = Duration::from_millis(500);

/// The best first. Screenshots can be read from each.
const FORMATS: [wgpu::TextureFormat; 4] = {
    use wgpu::TextureFormat::*;
    [Bgra8UnormSrgb, Rgba8UnormSrgb, Bgra8Unorm, Rgba8Unorm]
};

pub struct Display {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    stand_in: Option<wgpu::Texture>,
    /// Whether the surface has to be configured before the next frame.
    is_outdated: bool,
    /// Has the next frame lose the device half way, as a driver's crash would.
    pub loses_device: bool,
    pub gpu: Gpu,
    health: Arc<Health>,
    connector: Connector,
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

/// A display that is on its way. On the desktop it comes at the first poll.
pub struct Connection {
    display: Pin<Box<dyn Future<Output = Result<Display>>>>,
    window: Arc<Window>,
}

impl Connection {
    /// With a new window. `size` is in the screen's logical pixels.
    pub fn open(events: &ActiveEventLoop, size: [u32; 2], options: Options) -> Result<Self> {
        let window = Arc::new(events.create_window(platform::window_attributes(size))?);
        let display = Display::connect(Connector::new(events), window.clone(), options);
        Ok(Self { display: Box::pin(display), window })
    }

    /// Until it has an outcome, it asks for a frame in which to be called again.
    pub fn poll(&mut self) -> Option<Result<Display>> {
        self.window.request_redraw();
        match self.display.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(outcome) => Some(outcome),
            Poll::Pending => None,
        }
    }
}

impl Display {
    /// A new device and surface for the same window, in place of those that were lost.
    pub fn reconnect(&self, options: Options) -> Connection {
        let (connector, window) = (self.connector.clone(), self.window.clone());
        let display = async move {
            let since = Instant::now();
            loop {
                match Self::connect(connector.clone(), window.clone(), options).await {
                    Err(_) if since.elapsed() < RECONNECTION_TIME => {
                        platform::pause(RECONNECTION_PAUSE).await
                    }
                    Err(error) => return Err(format!("the GPU was lost, and {error}").into()),
                    connected => return connected,
                }
            }
        };
        Connection { display: Box::pin(display), window: self.window.clone() }
    }

    /// Why the device was lost, if it was. Fails if it has met any other error.
    pub fn loss(&self) -> Result<Option<String>> {
        if self.connector.has_lost_context() {
            return Ok(Some(String::new()));
        }
        match (self.health.loss.get(), self.health.error.get()) {
            (None, Some(error)) => Err(format!("drawing has failed: {error}").into()),
            (loss, _) => Ok(loss.cloned()),
        }
    }

    async fn connect(connector: Connector, window: Arc<Window>, options: Options) -> Result<Self> {
        let health = Arc::<Health>::default();
        let [on_loss, on_error] = [(); 2].map(|()| health.clone());
        let order = DrawOrder::Batched(Timer::FEATURES);
        let (gpu, surface) = connector.connect(&window, order, &options).await?;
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
            if gpu.adapter.get_info().backend == wgpu::Backend::BrowserWebGpu {
                configuration.format = *offered.first()?;
                configuration.usage = wgpu::TextureUsages::COPY_DST;
            }
            Some((surface, configuration))
        };
        let (surface, configuration) = (surface.and_then(configure)).ok_or(
            "this GPU cannot draw to a window; update its driver, or use `voxlean render`",
        )?;
        Ok(Self {
            surface,
            configuration,
            stand_in: None,
            is_outdated: true,
            loses_device: false,
            gpu,
            health,
            connector,
            window,
        })
    }

    pub fn target(&self) -> Target {
        Target::new([self.configuration.width, self.configuration.height], self.format())
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        let format = self.configuration.format;
        if self.needs_stand_in() { format.add_srgb_suffix() } else { format }
    }

    /// Has `draw` fill `frame`, through a view in [`format`](Self::format).
    pub fn draw(
        &mut self,
        frame: &wgpu::Texture,
        draw: impl FnOnce(&Gpu, &mut wgpu::CommandEncoder, &wgpu::TextureView),
    ) -> wgpu::CommandBuffer {
        self.stand_in.take_if(|own| own.size() != frame.size());
        if self.needs_stand_in() && self.stand_in.is_none() {
            let usage = wgpu::TextureUsages::COPY_SRC;
            self.stand_in =
                Some(self.gpu.attachment("frame", self.target().size, self.format(), usage));
        }
        let mut encoder = self.gpu.encoder("frame");
        draw(
            &self.gpu,
            &mut encoder,
            &self.stand_in.as_ref().unwrap_or(frame).create_view(&Default::default()),
        );
        if let Some(stand_in) = &self.stand_in {
            encoder.copy_texture_to_texture(
                stand_in.as_image_copy(),
                frame.as_image_copy(),
                frame.size(),
            );
        }
        encoder.finish()
    }

    /// A WebGPU canvas has no sRGB format, and Chromium resolves samples into an sRGB view of one
    /// without encoding them. So frames are drawn into a texture of our own, and copied.
    fn needs_stand_in(&self) -> bool {
        self.configuration.usage == wgpu::TextureUsages::COPY_DST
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
                _ = self.health.loss.set("its surface is gone".into());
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
