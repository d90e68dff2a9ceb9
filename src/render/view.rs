//! One camera and target, with its own culling and its own small buffers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    Camera, FrameStats, Mood, Options, Target,
    crowd::Crowd,
    crowd_draws::CrowdDraws,
    culling::Culler,
    draws::DrawList,
    layouts::Layouts,
    pipelines::{Pipelines, Subject},
    scene::Scene,
    uniform::ViewUniform,
};
use crate::{
    ChunkPos, Entities, Result, Stage,
    entity::Revision,
    gpu::{Buffer, Category, Gpu, Uploader},
};

/// All that a view is prepared from.
pub(super) struct Frame<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub scene: &'a Scene,
    pub entities: &'a Entities,
    pub crowd: Option<&'a Crowd>,
    pub mood: &'a Mood,
    pub options: &'a Options,
}

/// What decides which things are in view.
type Sight = (Camera, [u32; 2], f32);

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
    pub target: Target,
    pub pipelines: Pipelines,
    uniform: Buffer,
    bind_group: wgpu::BindGroup,
    instances: Option<Buffer>,
    draws: DrawList,
    crowd_draws: CrowdDraws,
    /// What the uniform holds.
    shown: Option<ViewUniform>,
    /// What each list was made for; `None` if it must be made again.
    terrain_listed: Option<Sight>,
    crowd_listed: Option<(Sight, [Revision; 2])>,
    has_sky: bool,
}

impl View {
    pub fn new(
        gpu: &Gpu,
        layouts: &Layouts,
        pipelines: Pipelines,
        target: Target,
        camera: Camera,
    ) -> Result<Self> {
        let size = size_of::<ViewUniform>() as u64;
        let uniform =
            gpu.buffer(Category::Staging, "voxlean view", size, wgpu::BufferUsages::UNIFORM)?;
        uniform.charge.set_used(size);
        let bind_group =
            gpu.bind("voxlean view", &layouts.view, &[uniform.raw.as_entire_binding()]);
        let (instances, draws, crowd_draws, shown, terrain_listed, crowd_listed, has_sky) =
            Default::default();
        Ok(Self {
            camera,
            target,
            pipelines,
            uniform,
            bind_group,
            instances,
            draws,
            crowd_draws,
            shown,
            terrain_listed,
            crowd_listed,
            has_sky,
        })
    }

    /// Lets go of every mesh. The next `prepare` lists the draws again.
    pub fn invalidate_terrain(&mut self) {
        self.draws.clear();
        self.terrain_listed = None;
    }

    /// Draws nothing until the next `prepare`, which uploads everything again.
    pub fn invalidate(&mut self) {
        self.invalidate_terrain();
        (self.crowd_draws, self.crowd_listed, self.shown, self.has_sky) = Default::default();
    }

    /// Uploads nothing if neither the view nor the scene has changed.
    pub fn prepare(&mut self, frame: &Frame, uploader: &mut Uploader) -> Result<()> {
        let Frame { gpu, layouts, entities, mood, options, .. } = *frame;
        let mut uniform = ViewUniform::new(&self.camera, &self.target, mood, options.reach);
        if entities.is_empty() {
            uniform.clock = 0;
        }
        self.has_sky = mood.sky.is_some() && self.target.color.is_some();
        if self.shown != Some(uniform) {
            uploader.write_buffer(&self.uniform.raw, 0, bytemuck::bytes_of(&uniform))?;
            self.shown = Some(uniform);
        }

        let sight = (self.camera, self.target.size, uniform.fade_end);
        let culler = || Culler::new(&uniform, options.cull);
        if self.terrain_listed != Some(sight) {
            self.list_terrain(frame, &culler(), uploader)?;
            self.terrain_listed = Some(sight);
        }
        let Some(crowd) = frame.crowd else {
            (self.crowd_draws, self.crowd_listed) = Default::default();
            return Ok(());
        };
        let revisions = [entities.groups.revision, entities.library.revision];
        if self.crowd_listed.replace((sight, revisions)) != Some((sight, revisions)) {
            self.crowd_draws.build(
                entities,
                self.camera.position.into(),
                uniform.fade_end.into(),
                &culler(),
            );
        }
        self.crowd_draws.upload(crowd, layouts, gpu, uploader)
    }

    fn list_terrain(
        &mut self,
        frame: &Frame,
        culler: &Culler,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let (gpu, home) = (frame.gpu, ChunkPos::containing(self.camera.block().into()));
        self.draws.build(frame.scene, home, culler, self.target.color.is_some());
        let bytes: &[u8] = bytemuck::cast_slice(&self.draws.instances);
        let length = bytes.len() as u64;
        let instances = match self.instances.take().filter(|buffer| buffer.raw.size() >= length) {
            Some(buffer) => buffer,
            None => {
                let size = length.next_power_of_two().max(4096);
                gpu.buffer(Category::Terrain, "voxlean draws", size, wgpu::BufferUsages::VERTEX)?
            }
        };
        instances.charge.set_used(length);
        uploader.write_buffer(&self.instances.insert(instances).raw, 0, bytes)
    }

    pub fn stats(&self) -> FrameStats {
        let terrain = self.draws.stats();
        let blended = if self.target.color.is_some() { self.crowd_draws.count(true) } else { 0 };
        let entity_draws = self.crowd_draws.count(false) + blended;
        FrameStats {
            draws: terrain.draws + entity_draws + u32::from(self.has_sky),
            entity_draws,
            ..terrain
        }
    }

    /// `quad_indices` are those that all packed quads share.
    pub fn draw_terrain(
        &self,
        stage: Stage,
        scene: &Scene,
        quad_indices: Option<&Buffer>,
        pass: &mut wgpu::RenderPass,
    ) {
        let Some(instances) = self.instances.as_ref().filter(|_| self.draws.has(stage)) else {
            return;
        };
        if !self.begin(Subject::Terrain(stage), pass) {
            return;
        }
        pass.set_vertex_buffer(0, instances.raw.slice(..));
        if let Some(indices) = quad_indices {
            pass.set_index_buffer(indices.raw.slice(..), wgpu::IndexFormat::Uint16);
        }
        self.draws.record(stage, scene, pass);
    }

    pub fn draw_entities(&self, are_translucent: bool, crowd: &Crowd, pass: &mut wgpu::RenderPass) {
        if self.crowd_draws.count(are_translucent) > 0
            && self.begin(Subject::Entities { are_translucent }, pass)
        {
            self.crowd_draws.record(are_translucent, crowd, pass);
        }
    }

    pub fn draw_sky(&self, pass: &mut wgpu::RenderPass) {
        if self.has_sky && self.begin(Subject::Sky, pass) {
            pass.draw(0..3, 0..1);
        }
    }

    /// Binds the pipeline and the view. False if this target does not show `subject`.
    fn begin(&self, subject: Subject, pass: &mut wgpu::RenderPass) -> bool {
        let Some(pipeline) = self.pipelines.get(subject) else { return false };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        true
    }
}
