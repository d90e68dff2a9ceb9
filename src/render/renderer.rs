//! The renderer as its host sees it.

use std::{collections::BTreeMap, fmt};

use super::{
    Camera, FrameStats, MemoryReport, Mood, Options, Target, Uploads, ViewId,
    crowd::Crowd,
    layouts::Layouts,
    pipelines::Pipelines,
    scene::Scene,
    uploads::Outbox,
    view::{Frame, View},
};
use crate::{
    ChunkPos, Error, Geometry, Progress, Reach, Result, Stage, World,
    gpu::{Buffer, Category, Gpu, Shortage, StagingPool, Uploader},
    mesh::{MAX_PART_QUADS, QUAD_INDICES},
    stream::{Focus, Message, Setup, Stream},
};

const FRAME_STAGING_BYTES: u64 = 64 << 10;
/// With this many in flight, the host cannot be submitting them.
const FRAME_STAGING_BUFFERS: usize = 64;

/// Draws a [`World`] into the host's render passes.
///
/// It borrows the host's device and never submits or waits. All that it holds can be rebuilt from
/// the world. Ask for `MemoryHints::MemoryUsage` when you make the device, or wgpu reserves blocks
/// that are far larger than the terrain in them.
pub struct Renderer {
    gpu: Gpu,
    options: Options,
    mood: Mood,
    layouts: Layouts,
    views: BTreeMap<ViewId, View>,
    outbox: Outbox,
    /// `None` before the first frame, and after an error.
    session: Option<Session>,
}

/// Everything that depends on one world, and on every upload so far having been submitted.
struct Session {
    stream: Stream,
    scene: Scene,
    crowd: Option<Crowd>,
    uploader: Uploader,
    quad_indices: Option<Buffer>,
}

impl Renderer {
    /// A renderer without views.
    ///
    /// # Errors
    /// If an option is out of range, or the device cannot run the geometry that was asked for.
    pub fn new(device: &wgpu::Device, options: Options) -> Result<Self> {
        options.reach.check()?;
        if options.workers > 256 {
            return Err(Error::invalid("there can be at most 256 workers"));
        }
        let gpu = Gpu::new(device);
        let layouts = Layouts::new(&gpu, options.geometry)?;
        let (mood, views, outbox, session) = Default::default();
        Ok(Self { gpu, options, mood, layouts, views, outbox, session })
    }

    /// Adds a view. All views share one set of meshes, and terrain is loaded around each. Translucent
    /// faces within a chunk are ordered for the oldest.
    ///
    /// # Errors
    /// If the camera is not finite, or the device cannot draw to such a target.
    pub fn add_view(&mut self, target: Target, camera: Camera) -> Result<ViewId> {
        camera.check(&target)?;
        let view =
            View::new(&self.gpu, &self.layouts, self.pipelines_for(&target)?, target, camera)?;
        let id = ViewId::unique();
        self.views.insert(id, view);
        Ok(id)
    }

    /// Removes a view.
    ///
    /// # Errors
    /// If there is no such view.
    pub fn remove_view(&mut self, view: ViewId) -> Result<()> {
        self.views.remove(&view).map(drop).ok_or(Error::UnknownView)
    }

    /// Moves a view, from the next [`prepare`](Self::prepare) on.
    ///
    /// # Errors
    /// If there is no such view, or the camera is not finite.
    pub fn set_camera(&mut self, view: ViewId, camera: Camera) -> Result<()> {
        let view = self.views.get_mut(&view).ok_or(Error::UnknownView)?;
        camera.check(&view.target).map(|()| view.camera = camera)
    }

    /// Follows a change of size or format. Call [`prepare`](Self::prepare) before drawing the view again.
    ///
    /// # Errors
    /// If there is no such view, or the device cannot draw to such a target.
    pub fn set_target(&mut self, view: ViewId, target: Target) -> Result<()> {
        let pipelines = self.pipelines_for(&target)?;
        let view = self.views.get_mut(&view).ok_or(Error::UnknownView)?;
        (view.target, view.pipelines) = (target, pipelines);
        view.invalidate();
        Ok(())
    }

    /// Sets the clock, the light, the sky and the fog of all views.
    pub fn set_mood(&mut self, mood: Mood) {
        self.mood = mood;
    }

    /// Changes how much of the world is kept meshed.
    ///
    /// # Errors
    /// If the distance is out of range.
    pub fn set_reach(&mut self, reach: Reach) -> Result<()> {
        reach.check().map(|()| self.options.reach = reach)
    }

    /// Takes in what the workers have finished, and culls each view. It never waits for them.
    ///
    /// Call it once a frame, before [`render`](Self::render), and submit what it returns ahead of
    /// that frame. Given another world than last time, it starts over with that one.
    ///
    /// # Errors
    /// If video memory runs out, a source panics, [`Reach::Whole`] meets an endless world, or earlier
    /// uploads were taken but not submitted. The terrain is then dropped, and the next call starts over.
    pub fn prepare(&mut self, world: &mut World) -> Result<Uploads> {
        let _span = tracing::debug_span!("prepare").entered();
        let is_skipping_frames = !self.outbox.is_empty();
        let prepared =
            match self.session.take().filter(|session| session.stream.serves(&world.terrain)) {
                // Nothing more is taken on until the host has submitted what there is.
                Some(session) if is_skipping_frames => Ok(session),
                Some(session) => self.advance(session, world),
                None => self.start(world).and_then(|session| self.advance(session, world)),
            };
        self.session =
            Some(prepared.inspect_err(|_| self.views.values_mut().for_each(View::invalidate))?);
        Ok(Uploads(self.outbox.clone()))
    }

    /// Draws everything: [`render_opaque`](Self::render_opaque), then
    /// [`render_translucent`](Self::render_translucent). The pass must match the view's [`Target`],
    /// and its bindings are changed. A view that does not exist draws nothing.
    pub fn render(&self, view: ViewId, pass: &mut wgpu::RenderPass<'_>) {
        self.render_opaque(view, pass);
        self.render_translucent(view, pass);
    }

    /// Draws solid and cutout terrain, entities and the sky. The host's own opaque geometry can follow.
    pub fn render_opaque(&self, view: ViewId, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_terrain(view, Stage::Solid, pass);
        self.draw_terrain(view, Stage::Cutout, pass);
        self.draw_entities(view, false, pass);
        self.views.get(&view).inspect(|view| view.draw_sky(pass));
    }

    /// Blends translucent skins, water and glass over what is there, without writing depth.
    pub fn render_translucent(&self, view: ViewId, pass: &mut wgpu::RenderPass<'_>) {
        self.draw_entities(view, true, pass);
        self.draw_terrain(view, Stage::Translucent, pass);
    }

    /// How much was still to do at the last [`prepare`](Self::prepare).
    pub fn progress(&self) -> Progress {
        let Some(Session { stream, scene, .. }) = &self.session else {
            return Progress { pending: 1, total: 1 };
        };
        let Progress { pending, total } = stream.progress();
        Progress {
            pending: if scene.is_settled() { 0 } else { pending.max(1) },
            total: total.max(1),
        }
    }

    /// Whether the box between two blocks was drawn as the world had it at the last
    /// [`prepare`](Self::prepare). Terrain out of reach never is.
    pub fn is_drawn(&self, from: [i32; 3], to: [i32; 3]) -> bool {
        let [from, to] = [from, to].map(|block| ChunkPos::containing(block).0);
        self.session.as_ref().is_some_and(|Session { scene, .. }| {
            (self.options.reach == Reach::Whole && scene.is_settled())
                || scene.has_built(from.min(to), from.max(to))
        })
    }

    /// What a view draws, as of the last [`prepare`](Self::prepare).
    ///
    /// # Errors
    /// If there is no such view.
    pub fn frame_stats(&self, view: ViewId) -> Result<FrameStats> {
        self.views.get(&view).map(View::stats).ok_or(Error::UnknownView)
    }

    /// The video memory that it holds. This reads a few counters, so it can be called every frame.
    pub fn memory(&self) -> MemoryReport {
        MemoryReport {
            geometry: self.layouts.geometry,
            terrain: self.gpu.usage(Category::Terrain),
            atlas: self.gpu.usage(Category::Atlas),
            entities: self.gpu.usage(Category::Entities),
            staging: self.gpu.usage(Category::Staging),
            terrain_stats: self
                .session
                .as_ref()
                .map(|session| session.scene.stats)
                .unwrap_or_default(),
            entity_stats: self.crowd().map(|crowd| crowd.stats).unwrap_or_default(),
        }
    }

    fn pipelines_for(&self, target: &Target) -> Result<Pipelines> {
        match self.views.values().find(|view| Pipelines::are_shared(&view.target, target)) {
            Some(view) => Ok(view.pipelines.clone()),
            None => Pipelines::new(&self.gpu, &self.layouts, target),
        }
    }

    fn start(&mut self, world: &World) -> Result<Session> {
        self.views.values_mut().for_each(View::invalidate);
        let Layouts { geometry, ref page, .. } = self.layouts;
        let setup = Setup {
            gpu: self.gpu.clone(),
            geometry,
            page_layout: page.clone(),
            workers: self.options.workers,
        };
        let stream = Stream::start(&setup, &world.terrain)?;
        let pool = StagingPool::new(
            &self.gpu,
            "voxlean frame staging",
            FRAME_STAGING_BYTES,
            FRAME_STAGING_BUFFERS,
            Shortage::Overdraw,
        );
        let outbox = self.outbox.clone();
        let mut uploader = Uploader::new(pool, move |commands| outbox.push(commands));
        let quad_indices = (geometry == Geometry::Packed)
            .then(|| quad_indices(&self.gpu, &mut uploader))
            .transpose()?;
        Ok(Session { stream, scene: Scene::default(), crowd: None, uploader, quad_indices })
    }

    fn advance(&mut self, mut session: Session, world: &mut World) -> Result<Session> {
        let Session { stream, scene, crowd, uploader, .. } = &mut session;
        if uploader.pool().has_lost_uploads() || stream.has_lost_uploads() {
            return Err(Error::UploadsNotSubmitted("uploads were dropped"));
        }
        if !uploader.pool().has_spare() {
            return Err(Error::UploadsNotSubmitted("dozens of frames' uploads have not finished"));
        }
        let eyes = self.views.values().map(|view| view.camera.block()).collect();
        let focus = Focus {
            eyes,
            reach: self.options.reach,
            generation: world.blocks().bakery().generation,
        };
        if let Some((sequence, changes)) = stream.order(focus) {
            scene.note_orders(sequence, &changes);
        }

        let mut retired = Vec::new();
        for message in stream.receive()? {
            match message {
                Message::Commands(commands) => self.outbox.push(commands),
                Message::Assets(textures) => scene.bind(textures, &self.gpu, &self.layouts),
                Message::Updates(updates) => {
                    self.views.values_mut().for_each(View::invalidate_terrain);
                    updates.into_iter().for_each(|update| scene.apply(update, &mut retired));
                }
                Message::Settled(sequence, generation) => scene.settle(sequence, generation),
                Message::Failed(error) => return Err(error),
            }
        }
        // A copy into a range that is freed now comes with a later frame's uploads, so after the
        // last frame that drew from it.
        if !retired.is_empty() {
            scene.note_orders(stream.retire(retired), &[]);
        }

        scene.animate(self.mood.clock, uploader)?;
        world.settle_entities(self.mood.clock);
        let (gpu, layouts, entities) = (&self.gpu, &self.layouts, world.entities());
        Crowd::follow(crowd, entities, layouts, gpu, uploader)?;
        crowd
            .iter()
            .flat_map(Crowd::warnings)
            .for_each(|warning| world.blocks().warnings().push(warning));
        let frame = Frame {
            gpu,
            layouts,
            scene,
            entities,
            crowd: crowd.as_ref(),
            mood: &self.mood,
            options: &self.options,
        };
        self.views.values_mut().try_for_each(|view| view.prepare(&frame, uploader))?;
        uploader.flush();
        Ok(session)
    }

    fn crowd(&self) -> Option<&Crowd> {
        self.session.as_ref()?.crowd.as_ref()
    }

    fn draw_entities(&self, view: ViewId, are_translucent: bool, pass: &mut wgpu::RenderPass<'_>) {
        if let (Some(view), Some(crowd)) = (self.views.get(&view), self.crowd()) {
            view.draw_entities(are_translucent, crowd, pass);
        }
    }

    fn draw_terrain(&self, view: ViewId, stage: Stage, pass: &mut wgpu::RenderPass<'_>) {
        if let (Some(view), Some(session)) = (self.views.get(&view), &self.session) {
            view.draw_terrain(stage, &session.scene, session.quad_indices.as_ref(), pass);
        }
    }
}

/// The one index buffer that every draw of packed quads uses.
fn quad_indices(gpu: &Gpu, uploader: &mut Uploader) -> Result<Buffer> {
    let indices: Vec<u16> = (0..MAX_PART_QUADS as u16)
        .flat_map(|quad| QUAD_INDICES.map(|index| quad * 4 + index))
        .collect();
    let size = size_of_val(&indices[..]) as u64;
    let buffer =
        gpu.buffer(Category::Terrain, "voxlean quad indices", size, wgpu::BufferUsages::INDEX)?;
    buffer.charge.set_used(size);
    uploader.write_buffer(&buffer.raw, 0, bytemuck::cast_slice(&indices)).map(|()| buffer)
}

impl fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Renderer").field("options", &self.options).finish_non_exhaustive()
    }
}
