//! A scene that is loaded to the end and drawn once, without a window.

use std::time::Duration;

use voxlean::{Reach, Renderer, Target, World, wgpu};

use crate::{
    Result,
    args::SceneArgs,
    console,
    device::{Canvas, Gpu},
    framing,
    input::{self, Input},
    population,
    standing_room::Outlook,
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
}

impl Offscreen {
    pub fn draw(scene: &SceneArgs) -> Result<Self> {
        let input = Input::of(scene)?;
        let gpu = Gpu::open(
            &wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()),
            None,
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
        let mut options = input::options(scene);
        options.workers = scene.world.workers_or_all_cores();
        if !is_placed && scene.distance.is_none() && is_small() {
            options.reach = Reach::Whole;
        }
        let mut renderer = Renderer::new(&gpu.device, options)?;
        renderer.set_mood(input.mood(scene));
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let target = Target::new(scene.size, format);
        let mut camera = framing::at_start(scene, &input);
        let view = renderer.add_view(target, camera)?;
        let canvas = Canvas::new(&gpu, view, target, input.background(scene));
        let color = gpu.attachment("frame", scene.size, format, wgpu::TextureUsages::COPY_SRC);

        let mut offscreen = Self { gpu, world: input.world, renderer, canvas, color };
        offscreen.finish_loading()?;
        if options.reach == Reach::Whole
            && !is_placed
            && let Some(bounds) = offscreen.world.bounds()
        {
            camera = framing::around(bounds, scene.size);
            offscreen.renderer.set_camera(view, camera)?;
        }
        let outlook = Outlook { camera, target, reach: options.reach, has_sky: input.has_sky };
        if let Some(mut herds) = population::populate(scene, &mut offscreen.world, &outlook)? {
            herds.settle(&mut offscreen.world, camera.position, scene.time)?;
        }
        offscreen.finish_loading()?;
        let uploads = offscreen.renderer.prepare(&mut offscreen.world)?;
        offscreen.canvas.draw(&offscreen.gpu, &offscreen.renderer, uploads, &offscreen.color);
        offscreen.wait()?;
        Ok(offscreen)
    }

    /// Until the GPU has done all that was submitted.
    pub fn wait(&self) -> Result<()> {
        Ok(self.gpu.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
    }

    fn finish_loading(&mut self) -> Result<()> {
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
