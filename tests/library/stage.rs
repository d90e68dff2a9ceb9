//! A headless host: it owns a device, and turns worlds into pictures. Without an adapter it fails.

use std::time::{Duration, Instant};

use voxlean::{Camera, Geometry, Mood, Options, Reach, Renderer, Target, ViewId, World, wgpu};

use crate::depth_copy;

pub const GEOMETRIES: [Geometry; 2] = [Geometry::Packed, Geometry::Indexed];
pub const SIZE: [u32; 2] = [320, 192];
/// What the target is cleared to. No block in a test has this colour.
pub const BACKGROUND: [u8; 4] = [255, 0, 255, 255];

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// The default adapter, or the one that `WGPU_BACKEND` asks for.
    pub fn new() -> Self {
        Self::open(wgpu::InstanceDescriptor::new_without_display_handle_from_env(), None)
    }

    /// Without compute shaders, so that the CPU culls. With multi-draws, its draws are batched.
    pub fn without_compute(has_multi_draws: bool) -> Self {
        let instance = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        let limits =
            wgpu::Limits { max_compute_workgroups_per_dimension: 0, ..Renderer::WANTED_LIMITS };
        let features =
            if has_multi_draws { Renderer::WANTED_FEATURES } else { wgpu::Features::empty() };
        Self::open_with(instance, Some(limits), features)
    }

    /// With what the renderer would like, and no more.
    pub fn as_wanted() -> Self {
        let instance = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        Self::open_with(instance, Some(Renderer::WANTED_LIMITS), Renderer::WANTED_FEATURES)
    }

    pub fn with_limits(limits: wgpu::Limits) -> Self {
        Self::open(wgpu::InstanceDescriptor::new_without_display_handle_from_env(), Some(limits))
    }

    /// On OpenGL where that is at hand, with compute shaders.
    pub fn gl() -> Self {
        Self::open(gl_instance(), None)
    }

    /// The weakest device that we support: on OpenGL where that is at hand, which is Linux.
    pub fn weakest() -> Self {
        Self::open(gl_instance(), Some(wgpu::Limits::downlevel_webgl2_defaults()))
    }

    #[cfg(not(target_vendor = "apple"))]
    pub fn with_allocator_report() -> Self {
        let backends = wgpu::Backends::VULKAN | wgpu::Backends::DX12;
        Self::open(
            wgpu::InstanceDescriptor {
                backends,
                ..wgpu::InstanceDescriptor::new_without_display_handle()
            },
            None,
        )
    }

    fn open(instance: wgpu::InstanceDescriptor, limits: Option<wgpu::Limits>) -> Self {
        Self::open_with(instance, limits, wgpu::Features::empty())
    }

    fn open_with(
        instance: wgpu::InstanceDescriptor,
        limits: Option<wgpu::Limits>,
        required_features: wgpu::Features,
    ) -> Self {
        let adapter =
            pollster::block_on(wgpu::Instance::new(instance).request_adapter(&Default::default()))
                .expect("no adapter: scripts/test installs Mesa's software drivers");
        let descriptor = wgpu::DeviceDescriptor {
            required_features,
            required_limits: limits.unwrap_or_else(|| adapter.limits()),
            ..Renderer::device_descriptor(&adapter)
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { device, queue }
    }

    pub fn is_gl(&self) -> bool {
        self.device.adapter_info().backend == wgpu::Backend::Gl
    }

    pub fn wait(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }
}

fn gl_instance() -> wgpu::InstanceDescriptor {
    let mut instance = wgpu::InstanceDescriptor::new_without_display_handle();
    if cfg!(target_os = "linux") {
        instance.backends = wgpu::Backends::GL;
    }
    instance
}

/// The whole world in `geometry`, on two workers.
pub fn options(geometry: Geometry) -> Options {
    let mut options = Options::default();
    (options.geometry, options.reach, options.workers) = (Some(geometry), Reach::Whole, 2);
    options
}

/// Daylight, with no sky and no fog.
pub fn bare_mood() -> Mood {
    let mut mood = Mood::default();
    (mood.sky, mood.fog) = (None, None);
    mood
}

pub struct Stage {
    pub gpu: Gpu,
    pub renderer: Renderer,
    pub view: ViewId,
    target: Target,
}

impl Stage {
    pub fn new(gpu: &Gpu, options: Options) -> Self {
        Self::with_target(gpu, options, Target::new(SIZE, wgpu::TextureFormat::Rgba8UnormSrgb))
    }

    pub fn with_target(gpu: &Gpu, options: Options, target: Target) -> Self {
        let mut renderer = Renderer::new(&gpu.device, options).unwrap();
        renderer.set_mood(bare_mood());
        let view =
            renderer.add_view(target, Camera::looking_at([0.0; 3], [0.0, 0.0, -1.0])).unwrap();
        Self { gpu: gpu.clone(), renderer, view, target }
    }

    pub fn look(&mut self, eye: [f64; 3], at: [f64; 3]) -> &mut Self {
        self.renderer.set_camera(self.view, Camera::looking_at(eye, at)).unwrap();
        self
    }

    /// One frame's uploads, without drawing.
    pub fn tick(&mut self, world: &mut World) -> voxlean::Result<()> {
        self.gpu.queue.submit(self.renderer.prepare(world)?);
        self.gpu.wait();
        std::thread::sleep(Duration::from_millis(1));
        Ok(())
    }

    /// Ticks until `is_done`. The limit only turns a hang into a failure.
    pub fn run_until(
        &mut self,
        world: &mut World,
        mut is_done: impl FnMut(&Renderer) -> bool,
    ) -> voxlean::Result<()> {
        let start = Instant::now();
        loop {
            self.tick(world)?;
            if is_done(&self.renderer) {
                return Ok(());
            }
            assert!(start.elapsed() < Duration::from_secs(300), "it never finishes");
        }
    }

    pub fn settle(&mut self, world: &mut World) {
        self.run_until(world, |renderer| renderer.progress().is_finished()).unwrap();
    }

    /// The finished picture.
    pub fn shoot(&mut self, world: &mut World) -> Picture {
        self.settle(world);
        self.draw(self.view, self.target)
    }

    /// The next frame, finished or not.
    pub fn snap(&mut self, world: &mut World) -> Picture {
        self.tick(world).unwrap();
        self.draw(self.view, self.target)
    }

    /// Draws what was last prepared. Of a view without colour, the picture holds the depths' bytes.
    pub fn draw(&self, view: ViewId, target: Target) -> Picture {
        let bytes = self.record(target, |pass| self.renderer.render(view, pass));
        Picture { size: target.size, pixels: bytes.as_chunks().0.to_vec() }
    }

    /// The texels that one pass leaves in `target`.
    pub fn record(&self, target: Target, draw: impl FnOnce(&mut wgpu::RenderPass)) -> Vec<u8> {
        self.record_passes(target, None, draw)
    }

    /// As [`draw`](Self::draw), with occlusion culling.
    pub fn draw_unoccluded(&self, view: ViewId, target: Target) -> Picture {
        let bytes = self.record_passes(target, Some(view), |pass| self.renderer.render(view, pass));
        Picture { size: target.size, pixels: bytes.as_chunks().0.to_vec() }
    }

    fn record_passes(
        &self,
        target: Target,
        occluding: Option<ViewId>,
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) -> Vec<u8> {
        let Gpu { device, queue } = &self.gpu;
        let size = wgpu::Extent3d {
            width: target.size[0],
            height: target.size[1],
            depth_or_array_layers: 1,
        };
        let texture = |format, sample_count, is_read: bool| {
            let read = wgpu::TextureUsages::COPY_SRC | wgpu::TextureUsages::TEXTURE_BINDING;
            let copy = if is_read { read } else { wgpu::TextureUsages::empty() };
            let (usage, dimension) =
                (wgpu::TextureUsages::RENDER_ATTACHMENT | copy, wgpu::TextureDimension::D2);
            let descriptor = wgpu::TextureDescriptor {
                label: None,
                size,
                mip_level_count: 1,
                sample_count,
                dimension,
                format,
                usage,
                view_formats: &[],
            };
            device.create_texture(&descriptor).create_view(&Default::default())
        };
        let color = target.color.map(|format| texture(format, 1, true));
        let samples = target
            .color
            .filter(|_| target.samples > 1)
            .map(|format| texture(format, target.samples, false));
        let is_tested = occluding.is_some() && !(self.gpu.is_gl() && target.samples > 1);
        let depth = texture(target.depth, target.samples, color.is_none() || is_tested);
        let mut attachment = color.as_ref().map(|color| {
            Some(wgpu::RenderPassColorAttachment {
                view: samples.as_ref().unwrap_or(color),
                depth_slice: None,
                resolve_target: samples.as_ref().map(|_| color),
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(wgpu::Color { g: 0.0, ..wgpu::Color::WHITE }),
                    ..Default::default()
                },
            })
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut depth_attachment = target.depth_attachment(&depth);
        let mut begin = |encoder: &mut wgpu::CommandEncoder| {
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: attachment.as_slice(),
                depth_stencil_attachment: Some(depth_attachment.clone()),
                ..Default::default()
            });
            attachment.iter_mut().flatten().for_each(|own| own.ops.load = wgpu::LoadOp::Load);
            depth_attachment.depth_ops.iter_mut().for_each(|ops| ops.load = wgpu::LoadOp::Load);
            pass.forget_lifetime()
        };
        if let Some(view) = occluding {
            self.renderer.render_occluders(view, &mut begin(&mut encoder));
            self.renderer.cull_occluded(view, &mut encoder, depth.texture()).unwrap();
        }
        draw(&mut begin(&mut encoder));

        let texel_bytes = target.color.unwrap_or(target.depth).block_copy_size(None).unwrap();
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (size.width * size.height * texel_bytes).into(),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(size.width * texel_bytes),
            ..Default::default()
        };
        let result = color.unwrap_or_else(|| {
            let bits = texture(depth_copy::FORMAT, 1, true);
            depth_copy::record(device, &mut encoder, &depth, &bits);
            bits
        });
        let source = result.texture().as_image_copy();
        encoder.copy_texture_to_buffer(
            source,
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            size,
        );
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        queue.submit([encoder.finish()]);
        self.gpu.wait();
        buffer.get_mapped_range(..).unwrap().to_vec()
    }
}

#[derive(PartialEq)]
pub struct Picture {
    pub size: [u32; 2],
    pub pixels: Vec<[u8; 4]>,
}

/// How closely two pictures must agree. Every tolerance of the picture tests is here.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// How far a channel may be off without counting.
    levels: u8,
    /// The share of pixels that may be further off.
    outliers: f64,
}

impl Tolerance {
    pub const EXACT: Self = Self { levels: 0, outliers: 0.0 };
    /// Where the quads of two chunks meet at one depth, the order of their pages picks the winner.
    pub const OTHER_PAGES: Self = Self { levels: 0, outliers: 0.0001 };
    /// One driver, but shaders or targets that may round differently.
    pub const SAME_DEVICE: Self = Self { levels: 2, outliers: 0.001 };
    /// Keys are rounded and thinned, which moves an edge by a fraction of a pixel.
    pub const BAKED_POSE: Self = Self { levels: 3, outliers: 0.004 };
    /// Drivers differ in which pixel a texel's edge falls on, and in how they choose mip levels.
    pub const OTHER_BACKEND: Self = Self { levels: 16, outliers: 0.03 };
    /// Entities have their own atlas, and so other mip levels.
    pub const AS_A_MODEL: Self = Self { levels: 16, outliers: 0.008 };
}

impl Picture {
    /// The pixel at a share of the width and the height.
    pub fn at(&self, x: f32, y: f32) -> [u8; 4] {
        self.pixels[(y * self.size[1] as f32) as usize * self.size[0] as usize
            + (x * self.size[0] as f32) as usize]
    }

    pub fn share(&self, counts: impl Fn([u8; 4]) -> bool) -> f64 {
        self.pixels.iter().filter(|pixel| counts(**pixel)).count() as f64 / self.pixels.len() as f64
    }

    pub fn background_share(&self) -> f64 {
        self.share(|pixel| pixel == BACKGROUND)
    }

    /// Against `other`: the mean difference of a channel over those tiles of 8×8 pixels that show
    /// terrain, and the share of pixels that are background in only one of the two.
    pub fn difference_from_afar(&self, other: &Self) -> (f64, f64) {
        let mut tiles = std::collections::BTreeMap::<_, [i32; 3]>::new();
        let (width, mut changed) = (self.size[0] as usize, 0);
        for (index, (a, b)) in self.pixels.iter().zip(&other.pixels).enumerate() {
            changed += u32::from((*a == BACKGROUND) != (*b == BACKGROUND));
            if *a != BACKGROUND && *b != BACKGROUND {
                let sums = tiles.entry([index % width / 8, index / width / 8]).or_default();
                (0..3).for_each(|channel| {
                    sums[channel] += i32::from(a[channel]) - i32::from(b[channel])
                });
            }
        }
        let total: i32 = tiles.values().flatten().map(|sum| sum.abs()).sum();
        (
            f64::from(total) / (tiles.len() * 3 * 64) as f64,
            f64::from(changed) / self.pixels.len() as f64,
        )
    }

    #[track_caller]
    pub fn assert_like(&self, other: &Self, tolerance: Tolerance) {
        let is_off = |(a, b): &(&[u8; 4], &[u8; 4])| {
            (0..4).any(|channel| a[channel].abs_diff(b[channel]) > tolerance.levels)
        };
        let share = self.pixels.iter().zip(&other.pixels).filter(is_off).count() as f64
            / self.pixels.len() as f64;
        assert!(share <= tolerance.outliers, "{:.2}% of the pixels differ", share * 100.0);
        assert!(self.background_share() < 0.95, "there is next to nothing to compare");
    }
}
