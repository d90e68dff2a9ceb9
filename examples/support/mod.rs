//! What `headless.rs` spells out, for the examples that are about something else.

use std::time::Duration;

use voxlean::{Camera, Image, Options, Renderer, Target, ViewId, World, wgpu};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: 640, height: 360, depth_or_array_layers: 1 };
pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// A renderer with one view, which draws to files.
pub struct Studio {
    pub renderer: Renderer,
    pub view: ViewId,
    pub target: Target,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Studio {
    pub fn new(camera: Camera) -> Result<Self> {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let descriptor = Renderer::device_descriptor(&adapter);
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let mut renderer = Renderer::new(&device, Options::default())?;
        let target = Target::new([SIZE.width, SIZE.height], FORMAT);
        let view = renderer.add_view(target, camera)?;
        Ok(Self { renderer, view, target, device, queue })
    }

    /// One frame's loading, without drawing.
    pub fn tick(&mut self, world: &mut World) -> Result<()> {
        self.queue.submit(self.renderer.prepare(world)?);
        std::thread::sleep(Duration::from_millis(2));
        Ok(())
    }

    pub fn finish_loading(&mut self, world: &mut World) -> Result<()> {
        self.tick(world)?;
        while !self.renderer.progress().is_finished() {
            self.tick(world)?;
        }
        Ok(())
    }

    /// Finishes loading, and writes the picture as a PNG file.
    pub fn photograph(&mut self, world: &mut World, path: &str) -> Result<()> {
        self.finish_loading(world)?;
        let [color, depth] = [FORMAT, self.target.depth].map(|format| self.attachment(format));
        self.pass(&[&color], Some(&depth), |pass| self.renderer.render(self.view, pass));
        self.save(&color, path)
    }

    /// Submits one pass that first clears its attachments.
    pub fn pass(
        &self,
        colors: &[&wgpu::TextureView],
        depth: Option<&wgpu::TextureView>,
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let attach = |&view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &Vec::from_iter(colors.iter().map(attach)),
            depth_stencil_attachment: depth.map(|depth| self.target.depth_attachment(depth)),
            ..Default::default()
        }));
        self.queue.submit([encoder.finish()]);
    }

    pub fn save(&self, color: &wgpu::TextureView, path: &str) -> Result<()> {
        Ok(std::fs::write(path, self.read(color.texture())?.to_png()?)?)
    }

    /// Of the picture's size.
    pub fn attachment(&self, format: wgpu::TextureFormat) -> wgpu::TextureView {
        self.texture(format, self.target.size)
    }

    /// To draw into and to read.
    pub fn texture(
        &self,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
    ) -> wgpu::TextureView {
        use wgpu::TextureUsages as Usages;
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, ..SIZE },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING | Usages::COPY_SRC,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    fn read(&self, color: &wgpu::Texture) -> Result<Image> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(SIZE.width * SIZE.height * 4),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let bytes_per_row = Some(SIZE.width * 4);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let rows = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(color.as_image_copy(), rows, SIZE);
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(Image::new(self.target.size, &buffer.get_mapped_range(..)?)?)
    }
}
