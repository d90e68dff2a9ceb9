//! What the viewer shows: a world, its renderer, and the camera in it.

use glam::{DVec2, DVec3, IVec3, Mat4, Vec3};
use voxlean::{Camera, Hit, Options, Reach, Renderer, Target, Uploads, WorldFile};

use super::{
    camera_controller::CameraController,
    editor::Editor,
    lookout::Lookout,
    recovery::{Journal, Leftover, Origin},
    saver::Saver,
    settings::{Load, Settings},
};
use crate::{
    Result,
    args::SceneArgs,
    canvas::Canvas,
    console,
    device::Gpu,
    framing,
    input::{self, Input},
    population::{Population, ViewParams},
};

const SECONDS_AN_HOUR: f64 = 60.0;
/// After a longer pause, the camera does not jump to catch up.
const LONGEST_STEP_SECONDS: f64 = 0.5;
/// How far away a block can be named and changed.
const ARM_BLOCKS: f64 = 256.0;

pub struct Scene {
    /// What it was opened with, but for the time, which is the present one.
    pub args: SceneArgs,
    pub input: Input,
    pub renderer: Renderer,
    pub canvas: Canvas,
    pub controller: CameraController,
    pub editor: Editor,
    pub saver: Saver,
    pub journal: Journal,
    /// The edits that earlier viewers left unsaved in this world, until the user decides on them.
    pub leftovers: Vec<Leftover>,
    pub population: Population,
    pub lookout: Lookout,
    /// Those in force. Change them with [`apply`](Self::apply).
    pub settings: Settings,
    /// The last load that was met in full.
    met: Load,
    culling_camera: Option<Camera>,
}

impl Scene {
    pub fn new(
        gpu: &Gpu,
        target: Target,
        args: SceneArgs,
        mut input: Input,
        mut settings: Settings,
    ) -> Result<Self> {
        if input.is_held_whole(&args) {
            settings.load.reach = Reach::Whole;
        }
        let mut controller = CameraController::new(framing::at_start(&args, &input));
        if let Some([min, max]) = input.object() {
            controller.speed = min
                .distance(max)
                .clamp(*CameraController::SPEEDS.start(), *CameraController::SPEEDS.end());
            controller.orbit(Some(args.look_at.map_or(min.midpoint(max), DVec3::from)));
        }
        let mut editor = Editor::default();
        if input.showcase.is_none() {
            editor.held = input.world.blocks().state("bricks")?;
        }
        let (renderer, canvas) = renderer(gpu, target, &args, &input, &settings)?;
        let view_params = view_params(&controller, target, &input, settings.load.options(&args));
        let population =
            Population::new(&args, &mut input.world, settings.load.headcount, &view_params)?;
        let (met, culling_camera, origin) = (settings.load, None, Origin::of_scene(&args));
        Ok(Self {
            journal: Journal::new(origin)?,
            leftovers: Vec::new(),
            saver: Saver::new(input.file.clone()),
            args,
            input,
            renderer,
            canvas,
            controller,
            editor,
            population,
            lookout: Lookout::default(),
            settings,
            met,
            culling_camera,
        })
    }

    /// Settings that cannot be had leave the former ones in force.
    pub fn apply(&mut self, gpu: &Gpu, wanted: Settings) -> Result<()> {
        let former = self.settings;
        self.change(gpu, wanted).inspect_err(|_| drop(self.change(gpu, former)))
    }

    pub fn resize(&mut self, gpu: &Gpu, size: [u32; 2]) -> Result<()> {
        let mut target = self.canvas.target;
        (target.size, target.samples) = (size, gpu.samples(&target, self.settings.has_msaa));
        self.renderer.set_target(self.canvas.view, target)?;
        self.canvas = Canvas::new(gpu, self.canvas.view, target, self.args.background);
        Ok(())
    }

    /// Moves the camera, the day and the creatures on.
    pub fn advance(&mut self, seconds: f64) -> Result<()> {
        let Self { args, input, controller, settings, .. } = self;
        controller.advance(seconds.min(LONGEST_STEP_SECONDS));
        if settings.day_passes && input.showcase.is_none() {
            settings.hour = (settings.hour
                + (seconds.min(LONGEST_STEP_SECONDS) / SECONDS_AN_HOUR) as f32)
                % 24.0;
        }
        args.time += seconds;
        if let Some(showcase) = &mut input.showcase {
            showcase.advance(input.world.entities_mut(), args.time)?;
        }
        self.population.advance(&mut input.world, controller.camera().position, args.time)
    }

    /// If the load turns out to be too much, the last one that was met comes back.
    pub fn prepare(&mut self, gpu: &Gpu) -> Result<Uploads> {
        self.args.hour = self.settings.hour;
        self.renderer.set_mood(self.input.mood(&self.args, self.settings.load.reach));
        self.renderer.set_camera(self.canvas.view, self.controller.camera())?;
        self.renderer.set_culling_camera(self.canvas.view, self.culling_camera)?;
        let prepared = self.renderer.prepare(&mut self.input.world);
        match prepared {
            Ok(_) if self.renderer.progress().is_finished() => self.met = self.settings.load,
            Ok(_) => {}
            Err(_) => self.apply(gpu, Settings { load: self.met, ..self.settings })?,
        }
        if self.input.showcase.is_none() {
            let Canvas { view, target, .. } = self.canvas;
            self.lookout.watch(&self.renderer, view, self.controller.camera(), target.size);
        }
        Ok(prepared?)
    }

    /// Starts a save. Herds are left out, as the seed brings them back.
    pub fn save(&mut self, file: WorldFile) -> Result<()> {
        let is_herded =
            |model| self.population.herds.as_ref().is_some_and(|herds| herds.has_model(model));
        let save = file.save(&self.input.world).with_models(|model| !is_herded(model));
        self.saver.start(file, save, self.editor.state)
    }

    /// The outcome of a save that has just ended.
    pub fn poll_save(&mut self) -> Option<Result<WorldFile>> {
        Some(self.saver.poll()?.inspect(|file| {
            if !self.has_unsaved_edits() {
                self.journal.clear();
            }
            self.journal.move_to(Origin::of_input(file.path(), None));
        }))
    }

    /// Call it after each command that may have changed a block.
    pub fn update_journal(&mut self) {
        let entries = self.editor.take_entries(self.input.world.blocks());
        // A save that is under way will leave the file in another state than `saved`.
        if entries.is_empty() || self.has_unsaved_edits() || self.saver.percent().is_some() {
            entries.into_iter().for_each(|entry| self.journal.add(entry));
        } else {
            self.journal.clear();
        }
    }

    /// Looks for the edits that were left unsaved in this world, and tells of those in others.
    pub fn find_leftovers(&mut self) {
        let origin = Origin::of_scene(&self.args);
        let (own, others): (_, Vec<_>) =
            Leftover::all().into_iter().partition(|leftover| leftover.origin == origin);
        console::warn(others.iter().map(Leftover::reminder));
        self.leftovers = own;
    }

    /// Drops the unsaved edits for good, unless the user has tried in vain to save them.
    pub fn give_up_edits(&self) {
        if !self.saver.has_failed {
            self.journal.clear();
        }
    }

    /// Makes the leftover edits again. A journal of which any fails is kept.
    pub fn recover(&mut self) -> Result<()> {
        for leftover in std::mem::take(&mut self.leftovers) {
            let recovered = self.editor.recover(&mut self.input.world, &leftover.entries);
            self.update_journal();
            recovered?;
            self.journal.take_place_of(leftover);
        }
        Ok(())
    }

    /// Draws the same world with a new renderer, on another device or in another encoding.
    pub fn renew_renderer(&mut self, gpu: &Gpu, target: Target) -> Result<()> {
        (self.renderer, self.canvas) =
            renderer(gpu, target, &self.args, &self.input, &self.settings)?;
        Ok(())
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.editor.state != self.saver.saved
    }

    /// The block at a pixel.
    pub fn aim(&self, pixel: DVec2) -> Option<Hit> {
        let (camera, target) = (self.controller.camera(), self.canvas.target);
        let share = (pixel / DVec2::from(target.size.map(f64::from))).as_vec2();
        let clip = Vec3::new(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.5);
        let direction = Mat4::from_cols_array_2d(&camera.matrix_from(camera.position, &target))
            .inverse()
            .project_point3(clip);
        self.input.world.cast_ray(camera.position, direction.as_dvec3().into(), ARM_BLOCKS)
    }

    /// Outlines the block that was hit.
    pub fn select(&mut self, hit: Option<Hit>) -> Result<()> {
        let mut outline = hit.and_then(|hit| self.input.world.outline(hit.position));
        outline.iter_mut().for_each(|outline| outline.color = [255, 255, 255, 200]);
        Ok(self.renderer.set_outline(self.canvas.view, outline)?)
    }

    /// Orbits the block that was hit, or else the model or build, or stops orbiting.
    pub fn toggle_orbit(&mut self, hit: Option<Hit>) {
        let block = hit.map(|hit| IVec3::from(hit.position).as_dvec3() + 0.5);
        let centre = block.or(self.input.object().map(|[min, max]| min.midpoint(max)));
        self.controller.orbit(centre.filter(|_| !self.controller.is_orbiting()));
    }

    fn change(&mut self, gpu: &Gpu, wanted: Settings) -> Result<()> {
        let former = std::mem::replace(&mut self.settings, wanted);
        let (load, target) = (wanted.load, self.canvas.target);
        if load.geometry != former.load.geometry {
            self.renew_renderer(gpu, target)?;
        }
        if load.budget != former.load.budget {
            self.renderer.set_budget(load.budget)?;
        }
        self.renderer.set_reach(load.reach)?;
        self.renderer.set_detail(load.detail)?;
        self.renderer.set_quality(load.quality)?;
        if load != former.load {
            let view_params =
                view_params(&self.controller, target, &self.input, load.options(&self.args));
            self.population.set_headcount(&mut self.input.world, load.headcount, &view_params)?;
        }
        if wanted.has_msaa != former.has_msaa {
            self.resize(gpu, target.size)?;
        }
        if wanted.overlay != former.overlay {
            self.renderer.set_overlay(self.canvas.view, wanted.overlay)?;
        }
        self.culling_camera = wanted
            .is_culling_frozen
            .then(|| self.culling_camera.unwrap_or(self.controller.camera()));
        Ok(())
    }
}

fn view_params(
    controller: &CameraController,
    target: Target,
    input: &Input,
    options: Options,
) -> ViewParams {
    ViewParams {
        camera: controller.camera(),
        target,
        reach: input::detailed_reach(&options),
        has_sky: input.world.has_sky(),
    }
}

fn renderer(
    gpu: &Gpu,
    mut target: Target,
    args: &SceneArgs,
    input: &Input,
    settings: &Settings,
) -> Result<(Renderer, Canvas)> {
    target.samples = gpu.samples(&target, settings.has_msaa);
    let mut renderer = Renderer::new(&gpu.device, settings.load.options(args))?;
    let view = renderer.add_view(target, framing::at_start(args, input))?;
    renderer.set_overlay(view, settings.overlay)?;
    Ok((renderer, Canvas::new(gpu, view, target, args.background)))
}
