//! Finding a GPU, and making and reading textures on it.

use voxlean::{Image, Options, Renderer, Target, wgpu};

use crate::Result;

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

#[derive(Clone, Copy)]
pub enum DrawOrder {
    /// By pages, which is fast. The device also gets these features, where the adapter has them.
    Batched(wgpu::Features),
    /// By position alone, so that not even a tie in depth depends on the workers' timing. A device
    /// without compute shaders and multi-draws has that.
    Fixed,
}

/// Without wgpu's check of indirect draws, which costs a compute pass a frame. Ours are in range by
/// construction, and the environment can still turn it on.
pub fn instance(mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    wgpu::Instance::new(descriptor.with_env())
}

impl Gpu {
    /// With memory blocks to suit `options`.
    pub async fn open(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        order: DrawOrder,
        options: &Options,
    ) -> Result<Self> {
        let request = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&request).await.map_err(|_| {
            "no graphics adapter was found; install your GPU's driver, or Mesa's software one \
             (mesa-vulkan-drivers on Debian and Ubuntu)"
        })?;
        let (wanted, required_limits) = match order {
            DrawOrder::Batched(features) => {
                (Renderer::WANTED_FEATURES | features, adapter.limits())
            }
            DrawOrder::Fixed => (
                wgpu::Features::empty(),
                wgpu::Limits { max_compute_workgroups_per_dimension: 0, ..adapter.limits() },
            ),
        };
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("voxlean"),
            required_features: wanted & adapter.features(),
            required_limits,
            ..options.device_descriptor(&adapter)
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| {
            format!("{} cannot be used ({error}); update its driver", adapter.get_info().name)
        })?;
        Ok(Self { adapter, device, queue })
    }

    pub fn attachment(
        &self,
        label: &str,
        size: [u32; 2],
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.multisampled(label, size, 1, format, usage)
    }

    pub fn multisampled(
        &self,
        label: &str,
        [width, height]: [u32; 2],
        sample_count: u32,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        })
    }

    pub fn encoder(&self, label: &str) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some(label) })
    }

    /// Until it has done all that was submitted.
    pub fn wait(&self) -> Result<()> {
        Ok(self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    /// Waits for the GPU. `color` has four channels of a byte each.
    pub fn read(&self, color: &wgpu::Texture) -> Result<Image> {
        let row_bytes = color.width() * 4;
        let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size: u64::from(pitch) * u64::from(color.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.encoder("readback");
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        encoder.copy_texture_to_buffer(
            color.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            color.size(),
        );
        // A mapping that failed shows when its range is asked for.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.queue.submit([encoder.finish()]);
        self.wait()?;
        let padded = buffer.get_mapped_range(..)?;
        let rows: Vec<&[u8]> =
            padded.chunks(pitch as usize).map(|row| &row[..row_bytes as usize]).collect();
        let mut rgba = rows.concat();
        if color.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm {
            rgba.chunks_mut(4).for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(Image::new([color.width(), color.height()], &rgba)?)
    }

    /// For `target`: those of MSAA if that `is_wanted` and the device has it, and otherwise one.
    pub fn samples(&self, target: &Target, is_wanted: bool) -> u32 {
        const SAMPLES: u32 = 4;
        let is_able = |format| {
            self.adapter.get_texture_format_features(format).flags.sample_count_supported(SAMPLES)
        };
        if is_wanted && target.color.into_iter().chain([target.depth]).all(is_able) {
            SAMPLES
        } else {
            1
        }
    }

    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }
}
