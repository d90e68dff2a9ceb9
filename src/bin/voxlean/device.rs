//! Finding a GPU, and the pass that the viewer and the headless commands both draw.

use voxlean::{Renderer, Target, Uploads, ViewId, wgpu};

use crate::Result;

pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// Without wgpu's check of indirect draws, which costs a compute pass a frame. Ours are in range by
/// construction, and the environment can still turn it on.
pub fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor.with_env())
}

impl Gpu {
    /// With those of the `wanted` features that the adapter has.
    pub fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
        wanted: wgpu::Features,
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| {
            "no graphics adapter was found; install your GPU's driver, or Mesa's software one \
             (mesa-vulkan-drivers on Debian and Ubuntu)"
        })?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("voxlean"),
            required_features: wanted & adapter.features(),
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(|error| {
                format!("{} cannot be used ({error}); update its driver", adapter.get_info().name)
            })?;
        Ok(Self { adapter, device, queue })
    }

    pub fn attachment(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        })
    }

    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }
}

/// One view with its depth buffer.
pub struct Canvas {
    pub view: ViewId,
    pub target: Target,
    pub depth: wgpu::Texture,
    /// In sRGB.
    background: [u8; 3],
}

impl Canvas {
    pub fn new(gpu: &Gpu, view: ViewId, target: Target, background: Option<[u8; 3]>) -> Self {
        let depth =
            gpu.attachment("depth", target.size, target.depth, wgpu::TextureUsages::empty());
        Self { view, target, depth, background: background.unwrap_or_default() }
    }

    /// Submits `uploads` and a frame drawn into `color`.
    pub fn draw(&self, gpu: &Gpu, renderer: &Renderer, uploads: Uploads, color: &wgpu::Texture) {
        let [r, g, b] = self.background.map(|level| match f64::from(level) / 255.0 {
            encoded if self.target.encode_srgb => encoded,
            low @ ..=0.04045 => low / 12.92,
            high => ((high + 0.055) / 1.055).powf(2.4),
        });
        let mut encoder = gpu
            .device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("frame") });
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("terrain"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                    store: wgpu::StoreOp::Store,
                },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(self.target.far_depth()),
                    store: wgpu::StoreOp::Discard,
                }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        renderer.render(self.view, &mut pass);
        drop(pass);
        gpu.queue.submit(uploads.chain([encoder.finish()]));
    }
}
