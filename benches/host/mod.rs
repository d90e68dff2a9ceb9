//! A headless host for benchmarks: a device, a target, and the CPU time of the thread that draws.

use std::time::Duration;

use cpu_time::ThreadTime;
use voxlean::{Target, wgpu};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

pub fn median_ms(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

/// A colour and a depth attachment for `target`, which also have `usage`.
pub fn attachments(
    device: &wgpu::Device,
    target: &Target,
    usage: wgpu::TextureUsages,
) -> [wgpu::TextureView; 2] {
    let [width, height] = target.size;
    [COLOR_FORMAT, target.depth].map(|format| {
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    })
}

pub struct Host {
    /// The adapter's name and backend.
    pub adapter: String,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub target: Target,
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Host {
    /// On the default adapter, or the one that `WGPU_BACKEND` asks for.
    pub fn new(size: [u32; 2]) -> Result<Self> {
        Self::with_features(size, wgpu::Features::empty())
    }

    /// With those of the `wanted` features that the adapter has.
    pub fn with_features(size: [u32; 2], wanted: wgpu::Features) -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: wanted & adapter.features(),
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let target = Target::new(size, COLOR_FORMAT);
        let [color, depth] = attachments(&device, &target, wgpu::TextureUsages::empty());
        let info = adapter.get_info();
        let adapter = format!("{} ({:?})", info.name, info.backend);
        Ok(Self { adapter, device, queue, target, color, depth })
    }

    /// Records one pass that clears the target, and submits it after `uploads`.
    pub fn submit(
        &self,
        uploads: impl IntoIterator<Item = wgpu::CommandBuffer>,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        self.queue.submit(uploads.into_iter().chain([self.pass(draw)]));
    }

    /// One pass that clears the target.
    pub fn pass(&self, draw: impl FnOnce(&mut wgpu::RenderPass<'_>)) -> wgpu::CommandBuffer {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(self.target.far_depth()),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        }));
        encoder.finish()
    }

    /// This thread's CPU time in `frame`, which leaves out a software rasteriser's own threads. The
    /// GPU is waited for afterwards.
    pub fn time(&self, frame: impl FnOnce() -> Result<()>) -> Result<Duration> {
        let start = ThreadTime::now();
        frame()?;
        let spent = start.elapsed();
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(spent)
    }
}
