//! One camera and target, with its own culling and its own small buffers.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use glam::DVec3;

use super::{
    Backdrop, Camera, Mood, Options, Overlay, Shader, Target,
    cluster_list::Clusters,
    crowd::Crowd,
    crowd_draws::CrowdDraws,
    cull_uniform::DepthTest,
    entity_depth::EntityDepth,
    layouts::Layouts,
    outline::OutlineDraw,
    pipelines::{Pipelines, Subject},
    resident::Resident,
    terrain_draws::{Query, TerrainDraws},
    uniform::ViewUniform,
};
use crate::{
    Error, FrameStats, Outline, Result, Stage, World,
    entity::Revision,
    gpu::{Buffer, Gpu, Uniform, Uploader},
    scene::{Scene, Viewpoint},
    world::Probe,
};

/// A view stays ready for occlusion culling until this many frames have gone without it.
const OCCLUSION_FRAMES: u32 = 256;

/// All that a view is prepared from.
pub(super) struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub resident: &'a Resident,
    pub world: &'a World,
    pub mood: &'a Mood,
    pub options: &'a Options,
    /// How far terrain is drawn, in blocks.
    pub distance: f32,
}

/// All that a view draws from.
#[derive(Clone, Copy)]
pub(super) struct Resources<'a> {
    pub resident: &'a Resident,
    pub crowd: Option<&'a Crowd>,
    /// Those that all packed quads share.
    pub quad_indices: Option<&'a Buffer>,
}

/// Names a view of one renderer. It is never given out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ViewId(u64);

impl ViewId {
    pub(super) fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

pub(super) struct View {
    pub camera: Camera,
    pub culling_camera: Option<Camera>,
    pub target: Target,
    pub overlay: Overlay,
    /// The host's.
    pub shader: Option<Shader>,
    /// In place of the renderer's.
    pub mood: Option<Mood>,
    pub outline: Option<Outline>,
    pub pipelines: Pipelines,
    /// Its shader's `@group(3)`, be that the host's or the rich look's.
    pub bindings: Option<wgpu::BindGroup>,
    /// Whether the host has drawn it since this was last taken.
    pub was_drawn: AtomicBool,
    /// What the host has done since the last `prepare`, of the two steps of occlusion culling.
    pub has_drawn_occluders: AtomicBool,
    was_retested: AtomicBool,
    /// What is left of the [`OCCLUSION_FRAMES`].
    occlusion_frames: u32,
    uniform: Uniform<ViewUniform>,
    bind_group: wgpu::BindGroup,
    pub draws: TerrainDraws,
    crowd_draws: CrowdDraws,
    outline_draw: OutlineDraw,
    /// Kept while translucent entities are in view, and translucent terrain may be.
    entity_depth: Option<EntityDepth>,
    /// What the list of entities was made for; `None` if it must be made again.
    crowd_listed: Option<(Viewpoint, f32, [Revision; 2])>,
    pub probe: Probe,
    has_sky: bool,
    /// Whether coarse terrain would show beyond the view distance.
    needs_cut_off: bool,
}

impl View {
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        pipelines: Pipelines,
        target: Target,
        camera: Camera,
    ) -> Result<Self> {
        let uniform = Uniform::new(gpu)?;
        let bind_group = layouts.bind_view(gpu, &uniform.buffer, None);
        Ok(Self {
            camera,
            culling_camera: None,
            target,
            overlay: Overlay::None,
            shader: None,
            mood: None,
            outline: None,
            outline_draw: OutlineDraw::default(),
            pipelines,
            bindings: None,
            was_drawn: false.into(),
            has_drawn_occluders: false.into(),
            was_retested: false.into(),
            occlusion_frames: 0,
            uniform,
            bind_group,
            draws: TerrainDraws::default(),
            crowd_draws: CrowdDraws::default(),
            entity_depth: None,
            crowd_listed: None,
            probe: Probe::default(),
            has_sky: false,
            needs_cut_off: false,
        })
    }

    /// Lets go of every mesh. The next `prepare` lists the draws again.
    pub fn invalidate_terrain(&mut self) {
        self.draws.clear();
    }

    /// Draws nothing until the next `prepare`, which uploads everything again.
    pub fn invalidate(&mut self) {
        self.invalidate_terrain();
        self.forget_entities();
        // Those of the rich look would keep its textures alive.
        self.bindings.take_if(|_| self.shader.is_none());
        (self.uniform.value, self.has_sky, self.outline_draw) =
            (None, false, OutlineDraw::default());
    }

    /// Whether the renderer's quality does not apply to it.
    pub fn has_own_look(&self) -> bool {
        self.target.color.is_none() || self.shader.is_some() || self.overlay != Overlay::None
    }

    /// Animations are shared, and so go by the renderer's clock.
    pub fn mood(&self, frame: &Frame) -> Mood {
        Mood { clock: frame.mood.clock, ..self.mood.unwrap_or(*frame.mood) }
    }

    /// That of the camera that it culls for.
    pub fn viewpoint(&mut self, world: &World) -> Viewpoint {
        let camera = self.culling_camera.unwrap_or(self.camera);
        let frustum = camera.frustum(&self.target);
        Viewpoint::new(camera.chunk(), frustum, |block| self.probe.is_opaque(world, block))
    }

    /// Uploads nothing if neither the view nor the scene has changed.
    pub fn prepare_terrain(
        &mut self,
        frame: &Frame,
        viewpoint: Viewpoint,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let (world, mood) = (frame.world, &self.mood(frame));
        let mut uniform = ViewUniform::new(&self.camera, &self.target, mood, frame.distance);
        if world.entities().is_empty() {
            uniform.clock = 0;
        }
        self.uniform.set(uniform, uploader)?;
        self.has_sky = mood.sky.is_some_and(|sky| sky.backdrop != Backdrop::Clear)
            && self.pipelines.get(Subject::Sky).is_some();
        self.needs_cut_off = mood.fog.is_none()
            && self.target.color.is_some()
            && frame.options.detail_radius().is_some();

        let query = Query {
            viewpoint: viewpoint.for_drawing(frame.options.cull),
            origin: self.camera.chunk(),
            stages: match self.pipelines.get(Subject::Terrain(Stage::Translucent)) {
                Some(_) => &Stage::ALL,
                None => &Stage::ALL[..2],
            },
            depth_test: self.next_depth_test(frame.options),
        };
        self.draws.prepare(query, &frame.resident.scene, frame.layouts, frame.gpu, uploader)?;
        let outline = self.outline.as_ref().filter(|_| self.target.color.is_some());
        self.outline_draw.prepare(outline, (&self.camera, &self.target), frame.gpu, uploader)
    }

    /// Counts a frame. `None` unless the host has lately culled by its depth, and that tells what is hidden.
    fn next_depth_test(&mut self, options: &Options) -> Option<DepthTest> {
        self.occlusion_frames = self.occlusion_frames.saturating_sub(1);
        *self.has_drawn_occluders.get_mut() = false;
        if std::mem::take(self.was_retested.get_mut()) {
            self.occlusion_frames = OCCLUSION_FRAMES;
            if self.draws.on_gpu.has_occluders() {
                self.draws.clear();
            }
        }
        let is_true_depth =
            self.culling_camera.is_none() && !self.target.depth_stencil().bias.is_enabled();
        (self.occlusion_frames > 0 && options.cull && is_true_depth)
            .then(|| DepthTest::new(&self.camera, &self.target))
    }

    pub fn cull_occluded(
        &self,
        depth: &wgpu::Texture,
        layouts: &Layouts,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<()> {
        if !self.has_drawn_occluders.swap(false, Relaxed) {
            return Err(Error::invalid("`render_occluders` must come before `cull_occluded`"));
        }
        let culling = layouts.culling.as_ref();
        if let Some(culling) =
            culling.filter(|own| own.occlusion(gpu, self.target.samples).is_some())
        {
            self.target.check_depth(depth)?;
            self.was_retested.store(true, Relaxed);
            self.draws.on_gpu.cull_occluded(depth, culling, gpu, encoder);
        }
        Ok(())
    }

    /// After [`prepare_terrain`](Self::prepare_terrain).
    pub fn prepare_entities(
        &mut self,
        frame: &Frame,
        crowd: Option<&Crowd>,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let (Some(crowd), Some(Query { viewpoint, .. })) = (crowd, self.draws.query) else {
            self.forget_entities();
            return Ok(());
        };
        let entities = frame.world.entities();
        let revisions = [entities.groups.revision, entities.library.revision];
        let listed = (viewpoint, frame.distance, revisions);
        if self.crowd_listed.replace(listed) != Some(listed) {
            let eye = DVec3::from(self.culling_camera.unwrap_or(self.camera).position);
            // No fog hides what is far from a depth-only view.
            let reach = self.target.color.map_or(f64::INFINITY, |_| frame.distance.into());
            self.crowd_draws.build(entities, eye, reach, &viewpoint.frustum);
        }
        let uploaded = self.crowd_draws.upload(crowd, frame.layouts, frame.gpu, uploader);
        uploaded.inspect_err(|_| self.forget_entities())?;

        let (Frame { layouts, gpu, .. }, is_mixed) = (frame, self.mixes_translucency());
        self.entity_depth.take_if(|depth| !depth.age(is_mixed, &self.target, gpu));
        if is_mixed && self.entity_depth.is_none() {
            self.entity_depth =
                Some(EntityDepth::new(&self.target, &self.uniform.buffer, layouts, gpu)?);
        }
        Ok(())
    }

    /// The commands that this frame's translucency needs, after its uploads.
    pub fn draw_entity_depth(&self, crowd: &Crowd, gpu: &Gpu) -> Option<wgpu::CommandBuffer> {
        Some(self.split()?.fill(&self.target, gpu, |pass| {
            if self.begin(Subject::EntityDepth, pass) {
                self.crowd_draws.record(true, crowd, pass);
            }
        }))
    }

    fn mixes_translucency(&self) -> bool {
        self.draws.has(Stage::Translucent) && self.crowd_draws.count(true) > 0
    }

    /// What translucent terrain is split by in this frame, if it is.
    fn split(&self) -> Option<&EntityDepth> {
        self.entity_depth.as_ref().filter(|_| self.mixes_translucency())
    }

    /// What its own buffers take.
    pub fn reserved_bytes(&self) -> u64 {
        self.uniform.buffer.charge.reserved() + self.draws.reserved_bytes()
    }

    fn forget_entities(&mut self) {
        self.crowd_draws = CrowdDraws::default();
        (self.crowd_listed, self.entity_depth) = (None, None);
    }

    pub fn stats(&self, scene: &Scene) -> FrameStats {
        // Split terrain is drawn twice, and the entities that split it into their depth as well.
        let is_split = self.split().is_some();
        let blended = if self.target.color.is_some() { self.crowd_draws.count(true) } else { 0 };
        let entity_draws =
            u64::from(self.crowd_draws.count(false) + blended * (1 + u32::from(is_split)));
        let calls =
            entity_draws + u64::from(self.has_sky) + u64::from(!self.outline_draw.is_empty());
        let others = FrameStats { draws: calls, calls, quads_drawn: 0, entity_draws };
        let terrain @ [_, translucent] = self.draws.stats(scene, self.was_retested.load(Relaxed));
        terrain.into_iter().chain(is_split.then_some(translucent)).fold(others, FrameStats::plus)
    }

    /// What [`Renderer::render_translucent`](super::Renderer::render_translucent) draws, in order.
    pub fn translucent_layers(&self) -> &'static [Subject] {
        const ENTITIES: Subject = Subject::Entities { are_translucent: true };
        match self.split() {
            Some(_) => &[
                Subject::SplitTerrain { is_in_front: false },
                ENTITIES,
                Subject::SplitTerrain { is_in_front: true },
                Subject::Outline,
            ],
            None => &[ENTITIES, Subject::Terrain(Stage::Translucent), Subject::Outline],
        }
    }

    pub fn draw(&self, subject: Subject, resources: Resources, pass: &mut wgpu::RenderPass) {
        match (subject, resources.crowd) {
            (Subject::Terrain(stage), _) => {
                let subject = self.subject_of(stage, resources.resident);
                self.draw_terrain(subject, stage, Clusters::All, resources, pass);
            }
            (Subject::SplitTerrain { .. }, _) => {
                self.draw_terrain(subject, Stage::Translucent, Clusters::All, resources, pass);
            }
            (Subject::Entities { are_translucent }, Some(crowd))
                if self.crowd_draws.count(are_translucent) > 0 && self.begin(subject, pass) =>
            {
                self.crowd_draws.record(are_translucent, crowd, pass);
            }
            (Subject::Outline, _) if !self.outline_draw.is_empty() && self.begin(subject, pass) => {
                self.outline_draw.record(pass);
            }
            (Subject::Sky, _) if self.has_sky && self.begin(subject, pass) => pass.draw(0..3, 0..1),
            _ => {}
        }
    }

    pub fn draw_occluders(&self, resources: Resources, pass: &mut wgpu::RenderPass) {
        if self.draws.on_gpu.has_occluders() {
            for stage in [Stage::Solid, Stage::Cutout] {
                let subject = self.subject_of(stage, resources.resident);
                self.draw_terrain(subject, stage, Clusters::Occluders, resources, pass);
            }
        }
    }

    /// The cheapest that draws the stage.
    fn subject_of(&self, stage: Stage, resident: &Resident) -> Subject {
        match stage {
            Stage::Solid if self.needs_cut_off => Subject::CutOffTerrain,
            Stage::Solid | Stage::Cutout
                if self.target.color.is_some() && !resident.has_atlas_overflow() =>
            {
                Subject::MainAtlasTerrain(stage)
            }
            _ => Subject::Terrain(stage),
        }
    }

    fn draw_terrain(
        &self,
        subject: Subject,
        stage: Stage,
        clusters: Clusters,
        Resources { resident, quad_indices, .. }: Resources,
        pass: &mut wgpu::RenderPass,
    ) {
        if self.draws.has(stage) && self.begin(subject, pass) {
            if let Some(indices) = quad_indices {
                pass.set_index_buffer(indices.raw.slice(..), wgpu::IndexFormat::Uint16);
            }
            self.draws.record(stage, clusters, resident, pass);
        }
    }

    /// Binds the pipeline and the view. False if this target does not show `subject`.
    fn begin(&self, subject: Subject, pass: &mut wgpu::RenderPass) -> bool {
        let Some(pipeline) = self.pipelines.get(subject) else { return false };
        if self.pipelines.style.has_bindings() && subject != Subject::EntityDepth {
            let Some(bindings) = &self.bindings else { return false };
            pass.set_bind_group(3, bindings, &[]);
        }
        pass.set_pipeline(pipeline);
        let split = self.split().filter(|_| matches!(subject, Subject::SplitTerrain { .. }));
        pass.set_bind_group(0, split.map_or(&self.bind_group, |depth| &depth.bind_group), &[]);
        true
    }
}
