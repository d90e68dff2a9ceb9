//! A scene that is loaded to the end and drawn once, without a window.

use std::time::Duration;

use glam::{DVec3, IVec3};
use voxlean::{Camera, Image, Mood, Quality, Reach, Renderer, Target, World, wgpu};

use crate::{
    Result,
    args::SceneArgs,
    canvas::Canvas,
    console,
    device::{self, DrawOrder, Gpu},
    framing,
    input::{self, Input},
    population::{Headcount, Herds, Population, ViewParams},
};

/// An input of up to four regions is shown whole, unless the user places or limits the view.
const SMALL_INPUT_COLUMNS: usize = 4096;
/// How often loading is looked in on.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub struct Offscreen {
    pub gpu: Gpu,
    pub world: World,
    pub renderer: Renderer,
    pub canvas: Canvas,
    pub color: wgpu::Texture,
    pub camera: Camera,
    pub mood: Mood,
    pub herds: Option<Herds>,
    /// A place in the terrain. `None` for a model that is shown alone.
    pub landmark: Option<DVec3>,
}

impl Offscreen {
    pub fn load(scene: &SceneArgs, reproducible: bool, order: DrawOrder) -> Result<Self> {
        let mut input = Input::of(scene)?;
        if let Some(showcase) = &mut input.showcase {
            showcase.keep_to_present_clip();
        }
        let mut options = input::options(scene);
        (options.workers, options.reproducible) =
            (scene.world.workers_or_all_cores(), reproducible);
        let gpu = Gpu::open(
            &device::instance(wgpu::InstanceDescriptor::new_without_display_handle()),
            None,
            order,
            &options,
        )?;
        if scene.size.iter().any(|&side| side > gpu.largest_side()) {
            return Err(format!(
                "this GPU draws at most {} pixels a side; lower --size",
                gpu.largest_side()
            )
            .into());
        }

        let is_placed = scene.eye.is_some() || scene.look_at.is_some();
        let is_small = || {
            input
                .world
                .columns()
                .is_ok_and(|mut columns| columns.nth(SMALL_INPUT_COLUMNS).is_none())
        };
        if input.is_held_whole(scene) || (!is_placed && scene.distance.is_none() && is_small()) {
            options.reach = Reach::Whole;
        }
        let mut renderer = Renderer::new(&gpu.device, options)?;
        let mood = input.mood(scene, options.reach);
        renderer.set_mood(mood);
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let mut target = Target::new(scene.size, format);
        target.samples = gpu.samples(&target, options.quality > Quality::Low);
        let mut camera = framing::at_start(scene, &input);
        let is_framed = options.reach == Reach::Whole
            && !is_placed
            && input.build.is_none()
            && input.under_roof.is_none();
        // With levels, what is loaded depends on the camera, which so must come first.
        if is_framed && options.detail.is_some() {
            camera = surveyed_bounds(&input.world)?
                .map_or(camera, |bounds| framing::around(bounds, scene.size));
        }
        let view = renderer.add_view(target, camera)?;
        let canvas = Canvas::new(&gpu, view, target, scene.background);
        let color = gpu.attachment("frame", scene.size, format, wgpu::TextureUsages::COPY_SRC);

        let landmark = input.showcase.is_none().then_some(input.start);
        let mut offscreen = Self {
            gpu,
            world: input.world,
            renderer,
            canvas,
            color,
            camera,
            mood,
            herds: None,
            landmark,
        };
        offscreen.finish_loading()?;
        if is_framed
            && options.detail.is_none()
            && let Some(bounds) = offscreen.world.visible_bounds()
        {
            offscreen.camera = framing::around(bounds, scene.size);
            offscreen.renderer.set_camera(view, offscreen.camera)?;
        }
        let view_params = ViewParams {
            camera: offscreen.camera,
            target,
            reach: input::detailed_reach(&options),
            has_sky: offscreen.world.has_sky(),
        };
        offscreen.herds =
            Population::new(scene, &mut offscreen.world, Headcount::of(scene), &view_params)?.herds;
        Ok(offscreen)
    }

    /// Draws the scene once nothing more is to come.
    pub fn draw_finished(&mut self) -> Result<()> {
        self.finish_loading()?;
        if let Some(herds) = &mut self.herds {
            herds.settle(&mut self.world, self.camera.position, self.mood.clock)?;
            self.finish_loading()?;
        }
        self.draw()?;
        self.wait()
    }

    /// Whether the frame that was drawn as `picture` differs from one with all terrain culled. Counts
    /// of quads would not tell, as culling lets through much that ends up on no pixel.
    pub fn shows_terrain(mut self, picture: &Image) -> Result<bool> {
        let above_all = Camera::looking_at([0.0, 9e8, 0.0], [0.0, 1e9, 0.0]);
        self.renderer.set_cull(true);
        self.renderer.set_culling_camera(self.canvas.view, Some(above_all))?;
        self.draw()?;
        Ok(self.gpu.read(&self.color)? != *picture)
    }

    /// All that the render thread does for one frame.
    pub fn draw(&mut self) -> Result<()> {
        let uploads = self.renderer.prepare(&mut self.world)?;
        self.canvas.draw(&self.gpu, &self.renderer, uploads, &self.color);
        Ok(())
    }

    /// Until the GPU has done all that was submitted.
    pub fn wait(&self) -> Result<()> {
        Ok(self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    pub fn finish_loading(&mut self) -> Result<()> {
        let bar = console::progress_bar("meshing");
        loop {
            self.gpu.queue.submit(self.renderer.prepare(&mut self.world)?);
            self.wait()?;
            let progress = self.renderer.progress();
            if progress.is_finished() {
                return Ok(());
            }
            bar.set_length(progress.total.into());
            bar.set_position((progress.total - progress.pending).into());
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}

/// Exact for a small input. Of a large one, only a few columns tell the heights.
fn surveyed_bounds(world: &World) -> Result<Option<[[i32; 3]; 2]>> {
    const SAMPLED_COLUMNS: usize = 64;
    let columns = Vec::from_iter(world.columns()?);
    let step =
        if columns.len() > SMALL_INPUT_COLUMNS { columns.len() / SAMPLED_COLUMNS } else { 1 };
    let sampled = columns.iter().step_by(step);
    let sampled =
        sampled.filter_map(|&at| world.read_source(at).ok()??.visible_bounds(at, world.blocks()));
    let mut corners = Vec::from_iter(sampled.flatten().map(IVec3::from));
    let Some(&IVec3 { y, .. }) = corners.first() else { return Ok(None) };
    let unread = columns.iter().filter(|_| step > 1);
    corners.extend(unread.map(|at| IVec3::from(at.section(0).min_block()).with_y(y)));
    Ok(Some(
        [IVec3::min, IVec3::max].map(|pick| corners.iter().copied().fold(corners[0], pick).into()),
    ))
}
