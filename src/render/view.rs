//! One camera and target, with its own culling and its own small buffers.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{
    Camera, FrameStats, Mood, Options, Target,
    culling::Culler,
    draws::DrawList,
    pipelines::{Layouts, Pipelines},
    scene::Scene,
    uniform::ViewUniform,
};
use crate::{
    ChunkPos, Result, Stage,
    gpu::{Buffer, Category, Gpu, Uploader},
};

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
    /// What the buffers and the list were made for; `None` if they must be made again.
    shown: Option<(ViewUniform, ChunkPos)>,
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
        let (instances, draws, shown, has_sky) = Default::default();
        Ok(Self {
            camera,
            target,
            pipelines,
            uniform,
            bind_group,
            instances,
            draws,
            shown,
            has_sky,
        })
    }

    /// Lets go of every mesh. The next `prepare` lists the draws again.
    pub fn invalidate(&mut self) {
        self.draws.clear();
        (self.shown, self.has_sky) = (None, false);
    }

    /// Uploads nothing if neither the view nor the scene has changed.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        mood: &Mood,
        options: &Options,
        uploader: &mut Uploader,
    ) -> Result<()> {
        let uniform = ViewUniform::new(&self.camera, &self.target, mood, options.reach);
        let home = ChunkPos::containing(self.camera.block().into());
        self.has_sky = mood.sky.is_some() && self.target.color.is_some();
        if self.shown.replace((uniform, home)) == Some((uniform, home)) {
            return Ok(());
        }
        uploader.write_buffer(&self.uniform.raw, 0, bytemuck::bytes_of(&uniform))?;
        self.draws.build(
            scene,
            home,
            &Culler::new(&uniform, options.cull),
            self.target.color.is_some(),
        );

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
        FrameStats { draws: terrain.draws + u32::from(self.has_sky), ..terrain }
    }

    /// `quad_indices` are those that all packed quads share.
    pub fn draw_terrain(
        &self,
        stage: Stage,
        scene: &Scene,
        quad_indices: Option<&Buffer>,
        pass: &mut wgpu::RenderPass,
    ) {
        let (Some(pipeline), Some(instances), true) =
            (&self.pipelines.terrain[stage as usize], &self.instances, self.draws.has(stage))
        else {
            return;
        };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.set_vertex_buffer(0, instances.raw.slice(..));
        if let Some(indices) = quad_indices {
            pass.set_index_buffer(indices.raw.slice(..), wgpu::IndexFormat::Uint16);
        }
        self.draws.record(stage, scene, pass);
    }

    pub fn draw_sky(&self, pass: &mut wgpu::RenderPass) {
        if let Some(pipeline) = self.pipelines.sky.as_ref().filter(|_| self.has_sky) {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.bind_group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
