//! What the viewer shows: a world, its renderer, and the camera in it.

use glam::{DVec2, DVec3, IVec3, Mat4, Vec3};
use voxlean::{Camera, Hit, ModelId, Reach, Renderer, Target, Uploads, World};

use super::{
    camera_controller::{CameraController, Place, Pose},
    command::Destination,
    cut::{self, Cut},
    editor::Editor,
    empty_view::EmptyViewDetector,
    settings::{Load, Settings},
    start, surface,
};
use crate::{
    Result,
    args::SceneArgs,
    canvas::Canvas,
    crop::Crop,
    device::Gpu,
    framing,
    input::{self, Input},
    platform::{self, Document},
    population::{Population, ViewParams},
};

const SECONDS_AN_HOUR: f64 = 60.0;
/// After a longer pause, the camera does not jump to catch up.
const LONGEST_STEP_SECONDS: f64 = 0.5;
/// How far away a block can be named and changed.
const ARM_BLOCKS: f64 = 256.0;
/// The same without perspective, where a far block is as large as a near one.
const ORTHOGRAPHIC_ARM_BLOCKS: f64 = 1024.0;

pub struct Scene {
    /// What it was opened with, but for the time and the packs, which are the present ones.
    pub args: SceneArgs,
    /// Its world is the whole one, which is edited and saved. See [`shown`](Self::shown).
    pub input: Input,
    pub cut: Option<Cut>,
    /// What keeps its edits and its place.
    pub document: Document,
    pub renderer: Renderer,
    pub canvas: Canvas,
    pub controller: CameraController,
    pub editor: Editor,
    pub population: Population,
    pub empty_view: EmptyViewDetector,
    /// One that waits for loading, with its scale. The camera and the clocks wait with it.
    pub screenshot: Option<(Pose, u32)>,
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
        mut args: SceneArgs,
        mut input: Input,
        mut settings: Settings,
    ) -> Result<Self> {
        if input.is_held_whole(&args) {
            settings.load.reach = Reach::Whole;
        }
        (args.fov, args.ortho) = (Some(settings.fov), settings.is_orthographic);
        let (document, mut controller) =
            (Document::open(&args, &input)?, start::controller(&args, &input));
        let is_free = !start::is_given(&args) && input.showcase.is_none();
        let place = document.place().filter(|own| is_free && (own.is_orthographic || !args.ortho));
        controller.pose = place.map_or(controller.pose, |place| place.pose);

        let mut editor = Editor::default();
        if input.showcase.is_none() {
            editor.held = input.world.blocks().state("bricks")?;
        }
        let camera = framing::at_start(&view(&args, &settings, controller.pose), &input);
        let (renderer, canvas) = renderer(gpu, target, &args, camera, &settings)?;
        let view_params = view_params(camera, target, &input, settings.load, &args);
        let population =
            Population::new(&args, &mut input.world, settings.load.headcount, &view_params)?;
        let mut scene = Self {
            args,
            input,
            cut: None,
            document,
            renderer,
            canvas,
            controller,
            editor,
            population,
            empty_view: EmptyViewDetector::default(),
            screenshot: None,
            settings,
            met: settings.load,
            culling_camera: None,
        };
        scene.set_cut(place.and_then(|place| place.cut));
        Ok(scene)
    }

    /// The options with which `render` has this camera, light and load.
    pub fn view(&self) -> SceneArgs {
        let size = self.canvas.target.size;
        SceneArgs { size, ..view(&self.args, &self.settings, self.controller.pose) }
    }

    /// It is made from the options, so that they give it exactly.
    pub fn camera(&self) -> Camera {
        framing::at_start(&self.view(), &self.input)
    }

    /// The world that is drawn.
    pub fn shown(&self) -> &World {
        self.cut.as_ref().map_or(&self.input.world, |cut| &cut.world)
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
        if let Some((pose, _)) = self.screenshot {
            controller.pose = pose;
            return Ok(());
        }
        controller.advance(seconds.min(LONGEST_STEP_SECONDS));
        if settings.day_passes && input.showcase.is_none() {
            settings.hour = (settings.hour
                + (seconds.min(LONGEST_STEP_SECONDS) / SECONDS_AN_HOUR) as f32)
                % 24.0;
        }
        if settings.is_animated {
            args.time += seconds;
        }
        let Settings { is_orthographic, cut, .. } = *settings;
        match &mut input.showcase {
            Some(showcase) => showcase.advance(input.world.entities_mut(), args.time)?,
            None => self.document.follow(Place { pose: controller.pose, is_orthographic, cut }),
        }
        self.population.advance(&mut input.world, controller.pose.eye(), args.time)
    }

    /// If the load turns out to be too much, the last one that was met comes back.
    pub fn prepare(&mut self, gpu: &Gpu) -> Result<Uploads> {
        let camera = self.camera();
        let mood = self.input.mood(&self.view(), camera.projection, self.settings.load.reach);
        self.renderer.set_mood(mood);
        self.renderer.set_camera(self.canvas.view, camera)?;
        self.renderer.set_culling_camera(self.canvas.view, self.culling_camera)?;
        self.canvas.culls_occluded =
            Canvas::gains_by_occlusion(&self.settings.load.options(&self.args));
        let shown = self.cut.as_mut().map_or(&mut self.input.world, |cut| &mut cut.world);
        let prepared = self.renderer.prepare(shown);
        match prepared {
            Ok(_) if self.renderer.progress().is_finished() => self.met = self.settings.load,
            Ok(_) => {}
            Err(_) => self.apply(gpu, Settings { load: self.met, ..self.settings })?,
        }
        if self.input.showcase.is_none() {
            let Canvas { view, target, .. } = self.canvas;
            self.empty_view.watch(&self.renderer, view, camera, target.size);
        }
        Ok(prepared?)
    }

    pub fn go_to(&mut self, destination: Destination) -> Result<()> {
        match destination {
            Destination::Point(point) => self.controller.go_to(point.into()),
            Destination::Surface(place) => {
                let has_roof = self.input.under_roof.is_some() && self.cut.is_none();
                self.controller.go_to(surface::eye_at(self.shown(), place.into(), has_roof)?);
            }
            Destination::Start => {
                let SceneArgs { fov, ortho, size, .. } = self.view();
                let args = SceneArgs { fov, ortho, size, ..self.args.clone() };
                self.controller.pose = start::controller(&args, &self.input).pose;
            }
        }
        Ok(())
    }

    /// Shows only what lies at `height` and below, or with `None` all again.
    pub fn set_cut(&mut self, height: Option<i32>) {
        let crop = self.args.world.crop.unwrap_or(Crop::OPEN);
        let height = height.filter(|_| self.input.showcase.is_none());
        self.settings.cut = height.map(|height| cut::below(height, crop).max.y);
        if self.settings.cut != self.cut.as_ref().map(|cut| cut.height) {
            self.cut = self.settings.cut.map(|height| Cut::new(&self.input.world, height));
        }
    }

    /// Makes changes to the whole world, and has the cut and the document follow them.
    pub fn edit(&mut self, make: impl FnOnce(&mut Editor, &mut World) -> Result<()>) -> Result<()> {
        self.document.check_editable()?;
        let made = make(&mut self.editor, &mut self.input.world);
        let changes = self.editor.take_changes();
        self.document.record(&changes, self.editor.state, self.input.world.blocks());
        made.and(self.cut.as_mut().map_or(Ok(()), |cut| cut.follow(&changes)))
    }

    /// Against the side that was hit, unless that would replace a block that the cut hides.
    pub fn place(&mut self, hit: Hit) -> Result<()> {
        if self.settings.cut.is_some_and(|height| hit.beside()[1] > height) {
            return Err("that block would lie above the cut; raise the cut with ]".into());
        }
        self.edit(|editor, world| editor.place(world, hit))
    }

    /// Draws the same world with a new renderer, on another device or in another encoding.
    pub fn renew_renderer(&mut self, gpu: &Gpu, target: Target) -> Result<()> {
        (self.renderer, self.canvas) =
            renderer(gpu, target, &self.args, self.camera(), &self.settings)?;
        Ok(())
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.editor.state != self.document.saved()
    }

    /// Whether it has any but herds.
    pub fn has_own_entities(&self) -> bool {
        self.input.world.entities().iter().any(|(_, model)| !self.is_herded(model))
    }

    /// The block at a pixel.
    pub fn aim(&self, pixel: DVec2) -> Option<Hit> {
        let (camera, target) = (self.camera(), self.canvas.target);
        let share = (pixel / DVec2::from(target.size.map(f64::from))).as_vec2();
        let clip = Vec3::new(share.x * 2.0 - 1.0, 1.0 - share.y * 2.0, 0.5);
        let from_eye = Mat4::from_cols_array_2d(&camera.matrix_from(camera.position, &target))
            .inverse()
            .project_point3(clip)
            .as_dvec3();
        if !self.settings.is_orthographic {
            return self.shown().cast_ray(camera.position, from_eye.into(), ARM_BLOCKS);
        }
        let origin = DVec3::from(camera.position) + from_eye.reject_from(camera.forward().into());
        self.shown().cast_ray(origin.into(), camera.forward(), ORTHOGRAPHIC_ARM_BLOCKS)
    }

    /// Outlines the block that was hit.
    pub fn select(&mut self, hit: Option<Hit>) -> Result<()> {
        let mut outline = hit.and_then(|hit| self.shown().outline(hit.position));
        outline.iter_mut().for_each(|outline| outline.color = [255, 255, 255, 200]);
        Ok(self.renderer.set_outline(self.canvas.view, outline)?)
    }

    /// Orbits the block that was hit, or else the model or build or on a map what lies ahead; or
    /// stops orbiting.
    pub fn toggle_orbit(&mut self, hit: Option<Hit>) {
        let block = hit.map(|hit| IVec3::from(hit.position).as_dvec3() + 0.5);
        let centre = block.or(self.input.object().map(|[min, max]| min.midpoint(max)));
        let centre = centre.or(self.controller.is_map.then(|| self.controller.target()));
        self.controller.orbit(centre.filter(|_| !self.controller.pose.is_orbiting));
    }

    pub fn is_herded(&self, model: ModelId) -> bool {
        self.population.herds.as_ref().is_some_and(|herds| herds.has_model(model))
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
            let view_params = view_params(self.camera(), target, &self.input, load, &self.args);
            self.population.set_headcount(&mut self.input.world, load.headcount, &view_params)?;
        }
        if wanted.has_msaa != former.has_msaa {
            self.resize(gpu, target.size)?;
        }
        if wanted.overlay != former.overlay {
            self.renderer.set_overlay(self.canvas.view, wanted.overlay)?;
        }
        self.set_cut(wanted.cut);
        self.controller.is_orthographic = wanted.is_orthographic;
        self.culling_camera =
            wanted.is_culling_frozen.then(|| self.culling_camera.unwrap_or_else(|| self.camera()));
        Ok(())
    }
}

fn view(args: &SceneArgs, settings: &Settings, pose: Pose) -> SceneArgs {
    let (eye, look_at) = (Some(pose.eye()), Some(pose.look_at()));
    let mut view = SceneArgs { eye, look_at, angle: None, ..args.clone() };
    settings.write_to(&mut view);
    view
}

fn view_params(
    camera: Camera,
    target: Target,
    input: &Input,
    load: Load,
    args: &SceneArgs,
) -> ViewParams {
    let reach = input::detailed_reach(&load.options(args));
    ViewParams { camera, target, reach, has_sky: input.world.has_sky() }
}

fn renderer(
    gpu: &Gpu,
    mut target: Target,
    args: &SceneArgs,
    camera: Camera,
    settings: &Settings,
) -> Result<(Renderer, Canvas)> {
    target.samples = gpu.samples(&target, settings.has_msaa);
    let mut renderer = Renderer::new(&gpu.device, settings.load.options(args))?;
    platform::attach_workers(&mut renderer, args);
    let view = renderer.add_view(target, camera)?;
    renderer.set_overlay(view, settings.overlay)?;
    Ok((renderer, Canvas::new(gpu, view, target, args.background)))
}
