//! A scene that is loaded to the end and drawn once, without a window.

use glam::DVec3;
use voxlean::{Camera, Mood, Quality, Renderer, Target, World, wgpu};

use crate::{
    Result,
    args::SceneArgs,
    canvas::Canvas,
    device::{self, DrawOrder, Gpu},
    framing::{self, Framing},
    input::{self, Input},
    picture::{self, Studio},
    population::{Headcount, Herds, Population, ViewParams},
};

/// In pixels. With MSAA, a tile's targets take 150 MiB.
const TILE_SIDE: u32 = 2048;

#[derive(Clone, Copy)]
pub struct OffscreenOptions {
    pub reproducible: bool,
    pub order: DrawOrder,
    /// Whether the canvas may be smaller than the picture.
    pub is_tiled: bool,
    /// The frames of a turntable that the camera must suit, or 1.
    pub turns: u32,
}

pub struct Offscreen {
    pub gpu: Gpu,
    pub world: World,
    pub renderer: Renderer,
    pub canvas: Canvas,
    pub color: wgpu::Texture,
    pub camera: Camera,
    pivot: DVec3,
    pub mood: Mood,
    pub herds: Option<Herds>,
    /// A place in the terrain. `None` for a model that is shown alone.
    pub landmark: Option<DVec3>,
}

impl Offscreen {
    /// For measuring, and so with the viewer's lens whatever the other options are.
    pub fn load(scene: &SceneArgs, reproducible: bool, order: DrawOrder) -> Result<Self> {
        let scene = &SceneArgs { fov: Some(scene.fov()), ..scene.clone() };
        Self::set_up(
            scene,
            OffscreenOptions { reproducible, order, is_tiled: false, turns: 1 },
            &mut None,
        )
    }

    /// Opens a device if `shared` has none, and leaves it there for the next scene.
    pub fn set_up(
        scene: &SceneArgs,
        setup: OffscreenOptions,
        shared: &mut Option<Gpu>,
    ) -> Result<Self> {
        let mut input = Input::of(scene)?;
        if let Some(showcase) = &mut input.showcase {
            showcase.keep_to_present_clip();
        }
        let mut options = input::options(scene);
        (options.workers, options.reproducible) =
            (scene.world.workers_or_all_cores(), setup.reproducible);
        let instance = || device::instance(wgpu::InstanceDescriptor::new_without_display_handle());
        let open = || pollster::block_on(Gpu::open(&instance(), None, setup.order, &options));
        let gpu = shared.take().map_or_else(open, Ok)?;
        *shared = Some(gpu.clone());
        let largest = gpu.largest_side();
        if !setup.is_tiled && scene.size.iter().any(|&side| side > largest) {
            return Err(
                format!("this GPU draws at most {largest} pixels a side; lower --size").into()
            );
        }

        let Framing { camera, pivot } =
            framing::for_picture(scene, &input, setup.turns, &mut options)?;
        let mut renderer = Renderer::new(&gpu.device, options)?;
        let mood = input.mood(scene, camera.projection, options.reach);
        renderer.set_mood(mood);
        let format = wgpu::TextureFormat::Rgba8UnormSrgb;
        let whole = Target::new(scene.size, format);
        let mut target = whole;
        target.samples = gpu.samples(&target, options.quality > Quality::Low);
        if setup.is_tiled {
            target.size = scene.size.map(|side| side.min(TILE_SIDE).min(largest));
            target = picture::first_tile(target, scene.size);
        }
        let view = renderer.add_view(target, camera)?;
        let mut canvas = Canvas::new(&gpu, view, target, scene.background);
        canvas.culls_occluded = Canvas::gains_by_occlusion(&options);
        let color = gpu.attachment("frame", target.size, format, wgpu::TextureUsages::COPY_SRC);

        let landmark = input.showcase.is_none().then_some(input.start);
        let mut offscreen = Self {
            gpu,
            world: input.world,
            renderer,
            canvas,
            color,
            camera,
            pivot,
            mood,
            herds: None,
            landmark,
        };
        offscreen.studio().finish_loading()?;
        let view_params = ViewParams {
            camera,
            target: whole,
            reach: input::detailed_reach(&options),
            has_sky: offscreen.world.has_sky(),
        };
        offscreen.herds =
            Population::new(scene, &mut offscreen.world, Headcount::of(scene), &view_params)?.herds;
        Ok(offscreen)
    }

    pub fn framing(&self) -> Framing {
        Framing { camera: self.camera, pivot: self.pivot }
    }

    pub fn studio(&mut self) -> Studio<'_> {
        let Self { gpu, renderer, world, canvas, .. } = self;
        Studio { gpu, renderer, world, canvas }
    }

    /// Waits until nothing more is to come.
    pub fn settle(&mut self) -> Result<()> {
        self.studio().finish_loading()?;
        if let Some(herds) = &mut self.herds {
            herds.settle(&mut self.world, self.camera.position, self.mood.clock)?;
            self.studio().finish_loading()?;
        }
        Ok(())
    }

    pub fn draw_finished(&mut self) -> Result<()> {
        self.settle()?;
        // Occlusion culling takes three frames to come to rest.
        for _ in 0..if self.canvas.has_occluders() { 3 } else { 1 } {
            self.draw()?;
            self.gpu.wait()?;
        }
        Ok(())
    }

    /// All that the render thread does for one frame.
    pub fn draw(&mut self) -> Result<()> {
        let uploads = self.renderer.prepare(&mut self.world)?;
        self.canvas.draw(&self.gpu, &self.renderer, uploads, &self.color);
        Ok(())
    }
}
