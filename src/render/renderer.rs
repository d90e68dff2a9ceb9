//! The renderer as its host sees it.

use std::{collections::BTreeMap, fmt, sync::atomic::Ordering::Relaxed};

use crossbeam_utils::sync::WaitGroup;

use super::{
    Camera, Mood, Options, Overlay, Quality, Shader, Target, Uploads, ViewId,
    crowd::Crowd,
    layouts::Layouts,
    look,
    options::{MAX_WORKERS, check_detail},
    pipelines::{Pipelines, Style, Subject},
    session::{Context, LEAST_FRAME_CLAIM, Session},
    uploads::Outbox,
    view::{Resources, View},
};
use crate::{
    ChunkPos, Error, FrameStats, MemoryReport, Outline, Progress, Reach, Result, World,
    gpu::{Category, Gpu},
    stream::LEAST_STAGING_BYTES,
};

/// Draws a [`World`] into the host's render passes.
///
/// It borrows the host's device and never submits or waits. All that it holds can be rebuilt from
/// the world. It runs on any device, and best on the one that
/// [`device_descriptor`](Self::device_descriptor) describes.
///
/// The [crate's example](crate) draws a frame. This one waits until a place has loaded:
///
/// ```
/// # use voxlean::*;
/// # let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
/// let descriptor = Renderer::device_descriptor(&adapter);
/// let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
/// let mut options = Options::default();
/// options.reach = Reach::Distance(16);
/// let mut renderer = Renderer::new(&device, options)?;
/// let target = Target::new([640, 360], wgpu::TextureFormat::Rgba8UnormSrgb);
/// renderer.add_view(target, Camera::looking_at([0.0, 110.0, 0.0], [60.0; 3]))?;
///
/// let blocks = Blocks::vanilla();
/// let mut world = World::new(blocks.clone(), Generator::new(&blocks, 7));
/// while !renderer.is_drawn([0, 0, 0], [15, 255, 15]) {
///     queue.submit(renderer.prepare(&mut world)?);
/// #   std::thread::sleep(std::time::Duration::from_millis(2));
/// }
/// assert!(renderer.memory().terrain.used_bytes > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Renderer {
    pub(crate) gpu: Gpu,
    pub(super) options: Options,
    mood: Mood,
    layouts: Layouts,
    pub(super) views: BTreeMap<ViewId, View>,
    outbox: Outbox,
    /// `None` before the first frame, and after an error.
    pub(super) session: Option<Session>,
    /// After the session, which is dropped first and stops them.
    workers: Workers,
    #[cfg(feature = "workers")]
    ports: crate::stream::Ports,
}

/// Those of all sessions. A frame that starts over does not wait for the former ones, which a
/// source may be holding up, but none outlasts the renderer.
#[derive(Default)]
struct Workers(WaitGroup);

impl Drop for Workers {
    fn drop(&mut self) {
        std::mem::take(&mut self.0).wait();
    }
}

impl Renderer {
    /// A renderer without views.
    ///
    /// # Errors
    /// If an option is out of range, the budget is too small for anything, or the device cannot run the
    /// geometry that was asked for.
    pub fn new(device: &wgpu::Device, options: Options) -> Result<Self> {
        options.reach.check()?;
        check_detail(options.detail)?;
        if options.workers > MAX_WORKERS {
            return Err(Error::invalid("there can be at most 256 workers"));
        }
        let gpu = Gpu::new(device);
        let layouts = Layouts::new(&gpu, options.geometry)?;
        let mut renderer = Self {
            gpu,
            options,
            mood: Mood::default(),
            layouts,
            views: BTreeMap::default(),
            outbox: Outbox::default(),
            session: None,
            workers: Workers::default(),
            #[cfg(feature = "workers")]
            ports: crate::stream::Ports::default(),
        };
        renderer.set_budget(options.budget).map(|()| renderer)
    }

    /// Adds a view. All views share one set of meshes.
    ///
    /// Terrain is loaded around each view that has colour, and translucent faces within a chunk are
    /// ordered for the oldest of those. A [depth-only](Target::depth_only) view draws what they have
    /// loaded, from however far away; it loads terrain only while there is no other kind.
    ///
    /// # Errors
    /// If the camera is not finite, or the device cannot draw to such a target.
    pub fn add_view(&mut self, target: Target, camera: Camera) -> Result<ViewId> {
        camera.check(&target)?;
        let pipelines = self.pipelines_for(&target, Overlay::None, None)?;
        let view = View::new(&self.gpu, &self.layouts, pipelines, target, camera)?;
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
        let View { overlay, shader, .. } = self.views.get(&view).ok_or(Error::UnknownView)?;
        self.restyle(view, target, *overlay, shader.clone())
    }

    /// Colours a view's terrain to show how it is stored. Call [`prepare`](Self::prepare) before
    /// drawing the view again.
    ///
    /// # Errors
    /// If there is no such view.
    pub fn set_overlay(&mut self, view: ViewId, overlay: Overlay) -> Result<()> {
        let View { target, shader, .. } = self.views.get(&view).ok_or(Error::UnknownView)?;
        self.restyle(view, *target, overlay, shader.clone())
    }

    /// Shades a view with the host's own WGSL, or with `None` in the built-in look again. Call
    /// [`prepare`](Self::prepare) before drawing the view again, unless only its bind group is new.
    ///
    /// # Errors
    /// [`Error::Shader`] if it does not compile. Also if there is no such view, that has no colour,
    /// or the shader does not suit its bindings and targets. The view then stays as it was.
    pub fn set_shader(&mut self, view: ViewId, shader: Option<Shader>) -> Result<()> {
        let View { target, overlay, .. } = self.views.get(&view).ok_or(Error::UnknownView)?;
        if target.color.is_none() && shader.is_some() {
            return Err(Error::invalid("a depth-only view has nothing to shade"));
        }
        self.restyle(view, *target, *overlay, shader)
    }

    /// Changes [`Options::quality`]. Call [`prepare`](Self::prepare) before drawing again.
    ///
    /// # Errors
    /// If the device cannot draw that look. The quality then stays as it was.
    pub fn set_quality(&mut self, quality: Quality) -> Result<()> {
        let former = std::mem::replace(&mut self.options.quality, quality);
        let pipelines = self
            .views
            .values()
            .map(|own| self.pipelines_for(&own.target, own.overlay, own.shader.as_ref()));
        let pipelines =
            pipelines.collect::<Result<Vec<_>>>().inspect_err(|_| self.options.quality = former)?;
        for (view, pipelines) in
            self.views.values_mut().zip(pipelines).filter(|_| quality != former)
        {
            view.pipelines = pipelines;
            view.invalidate();
        }
        Ok(())
    }

    /// Culls a view for `camera` instead of its own, so that what culling leaves can be seen from
    /// elsewhere. `None` ends that.
    ///
    /// # Errors
    /// If there is no such view, or the camera is not finite.
    pub fn set_culling_camera(&mut self, view: ViewId, camera: Option<Camera>) -> Result<()> {
        let view = self.views.get_mut(&view).ok_or(Error::UnknownView)?;
        camera.iter().try_for_each(|camera| camera.check(&view.target))?;
        view.culling_camera = camera;
        Ok(())
    }

    /// Sets the clock, the light, the sky and the fog of all views.
    pub fn set_mood(&mut self, mood: Mood) {
        self.mood = mood;
    }

    /// Gives one view a light, a sky and a fog of its own, or with `None` those of all again. The
    /// clock stays that of [`set_mood`](Self::set_mood).
    ///
    /// # Errors
    /// If there is no such view.
    pub fn set_view_mood(&mut self, view: ViewId, mood: Option<Mood>) -> Result<()> {
        self.views.get_mut(&view).map(|view| view.mood = mood).ok_or(Error::UnknownView)
    }

    /// Draws lines over a view, such as [`World::outline`] gives for a selected block, or with `None`
    /// no more. They come last in [`render_translucent`](Self::render_translucent), and what is opaque hides them.
    ///
    /// # Errors
    /// If there is no such view, or there are over 65,536 lines.
    pub fn set_outline(&mut self, view: ViewId, outline: Option<Outline>) -> Result<()> {
        if outline.as_ref().is_some_and(|outline| outline.edges.len() > 1 << 16) {
            return Err(Error::invalid("an outline may have 65,536 lines"));
        }
        self.views.get_mut(&view).map(|view| view.outline = outline).ok_or(Error::UnknownView)
    }

    /// Changes how much of the world is kept meshed.
    ///
    /// # Errors
    /// If the distance is out of range.
    pub fn set_reach(&mut self, reach: Reach) -> Result<()> {
        reach.check().map(|()| self.options.reach = reach)
    }

    /// Changes [`Options::detail`].
    ///
    /// # Errors
    /// If it is out of range.
    pub fn set_detail(&mut self, blocks: Option<u32>) -> Result<()> {
        check_detail(blocks).map(|()| self.options.detail = blocks)
    }

    /// Changes [`Options::budget`]. One that is lower than what is held takes a few frames to reach.
    /// The allocator's blocks keep the size that [`Options::device_descriptor`] gave them.
    ///
    /// # Errors
    /// [`Error::BudgetTooSmall`] if it could hold nothing. The budget then stays as it was.
    pub fn set_budget(&mut self, bytes: Option<u64>) -> Result<()> {
        let least =
            LEAST_FRAME_CLAIM + LEAST_STAGING_BYTES + 2 * self.layouts.geometry.page_bytes();
        // The atlas takes up to a third, with its repacking.
        let minimum_bytes = (least * 3 / 2).next_multiple_of(1 << 20);
        if bytes.is_some_and(|bytes| bytes < minimum_bytes) {
            return Err(Error::BudgetTooSmall { minimum_bytes });
        }
        self.gpu.ledger.set_budget(bytes);
        Ok(())
    }

    /// Has the [`RemoteWorker`](crate::RemoteWorker)s behind `ports` load and mesh, in place of
    /// [`Options::workers`]. They serve the world of each later [`prepare`](Self::prepare), with its
    /// edits and [crops](World::cropped). If all of them die, `prepare` does their work.
    ///
    /// Calling it again replaces them, and keeps what is drawn. After a change of packs or blocks, do
    /// so before the next `prepare`. Going from no ports to some, or back, starts over.
    ///
    /// The world itself then holds only the columns within 256 blocks of a camera, and those beyond
    /// 32 blocks come while no meshes do. Queries and the light of entities go by those.
    #[cfg(feature = "workers")]
    pub fn set_remote_workers(&mut self, ports: Vec<Box<dyn crate::Port>>) {
        self.session.take_if(|_| ports.is_empty() != self.ports.is_empty());
        self.ports = ports.into_iter().collect();
    }

    /// Turns [`Options::cull`] on or off.
    pub fn set_cull(&mut self, cull: bool) {
        self.options.cull = cull;
        self.views.values_mut().for_each(View::invalidate);
    }

    /// Takes in what the workers have finished, and culls each view. It never waits for them.
    ///
    /// Call it once a frame, before [`render`](Self::render), and submit what it returns ahead of
    /// that frame. Given another world than last time, it starts over with that one.
    ///
    /// # Errors
    /// If the budget holds not even the nearest terrain, the device is lost, a source panics,
    /// [`Reach::Whole`] meets an endless world, or earlier
    /// uploads were taken but not submitted. The terrain is then dropped, and the next call starts over.
    /// WebGPU tells of a bad shader or of a lack of memory only later, and so those too are errors here.
    pub fn prepare(&mut self, world: &mut World) -> Result<Uploads> {
        let _span = tracing::debug_span!("prepare").entered();
        let is_skipping_frames = !self.outbox.is_empty();
        let Self {
            gpu,
            layouts,
            options,
            mood,
            outbox,
            views,
            session,
            workers: Workers(workers),
            ..
        } = self;
        let mut context = Context {
            gpu,
            layouts,
            options,
            mood,
            outbox,
            workers,
            #[cfg(feature = "workers")]
            ports: &self.ports,
            views,
        };
        let mut advance = || {
            let former = session.take();
            gpu.scopes.check()?;
            let mut current = match former.filter(|session| session.stream.serves(&world.terrain)) {
                // Nothing more is taken on until the host has submitted what there is.
                Some(session) if is_skipping_frames => return Ok(session),
                Some(session) => session,
                None => {
                    context.views.values_mut().for_each(View::invalidate);
                    Session::start(&context, world)?
                }
            };
            current.advance(&mut context, world).map(|()| current)
        };
        *session = Some(advance().inspect_err(|_| views.values_mut().for_each(View::invalidate))?);
        Ok(Uploads(outbox.clone()))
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
        self.draw(view, |_| &Subject::OPAQUE, pass);
    }

    /// Blends translucent skins, water and glass over what is there, without writing depth. In each
    /// pixel, water and glass lie before or behind the nearest translucent entity as they should.
    pub fn render_translucent(&self, view: ViewId, pass: &mut wgpu::RenderPass<'_>) {
        self.draw(view, View::translucent_layers, pass);
    }

    /// The first step of occlusion culling: draws the opaque terrain that showed in the last frame.
    /// The host's own occluders can follow. End the pass, storing its attachments, and call
    /// [`cull_occluded`](Self::cull_occluded).
    pub fn render_occluders(&self, view: ViewId, pass: &mut wgpu::RenderPass<'_>) {
        let Some(view) = self.views.get(&view) else { return };
        view.has_drawn_occluders.store(true, Relaxed);
        self.resources().inspect(|&resources| view.draw_occluders(resources, pass));
    }

    /// Tests the terrain against the `depth` that [`render_occluders`](Self::render_occluders) has
    /// left. Until the next [`prepare`](Self::prepare), [`render`](Self::render) then draws only
    /// what is still missing and not hidden, into a pass that loads the same attachments.
    ///
    /// Any frame may go without the two calls. They save work from the third frame that has them.
    /// They do nothing where the CPU culls, with MSAA on OpenGL, with a depth bias or a culling
    /// camera, or while the budget has no room for about 100 KiB.
    ///
    /// ```no_run
    /// # use voxlean::{*, wgpu::*};
    /// # fn begin<'a>(_: &'a mut CommandEncoder, clears: bool) -> RenderPass<'a> { panic!() }
    /// # fn host(renderer: &Renderer, view: ViewId, encoder: &mut CommandEncoder, depth: &Texture) -> voxlean::Result<()> {
    /// renderer.render_occluders(view, &mut begin(encoder, true));
    /// renderer.cull_occluded(view, encoder, depth)?;
    /// renderer.render(view, &mut begin(encoder, false));
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// If there is no such view, `render_occluders` did not come first, or `depth` is to be read and
    /// lacks the usage `TEXTURE_BINDING` or the target's size, format or samples. The call then
    /// changes nothing.
    pub fn cull_occluded(
        &self,
        view: ViewId,
        encoder: &mut wgpu::CommandEncoder,
        depth: &wgpu::Texture,
    ) -> Result<()> {
        let view = self.views.get(&view).ok_or(Error::UnknownView)?;
        view.cull_occluded(depth, &self.layouts, &self.gpu, encoder)
    }

    /// How much was still to do at the last [`prepare`](Self::prepare).
    pub fn progress(&self) -> Progress {
        let Some(session) = &self.session else {
            return Progress { pending: 1, total: 1 };
        };
        let Progress { pending, total } = session.stream.progress();
        Progress {
            pending: if session.is_finished() { 0 } else { pending.max(1) },
            total: total.max(1),
        }
    }

    /// Whether the box between two blocks was drawn as the world had it at the last
    /// [`prepare`](Self::prepare). Terrain out of reach never is, and coarse terrain only while
    /// nothing is loading.
    ///
    /// A section that the host has yet to insert is air, and so may count as drawn.
    pub fn is_drawn(&self, from: [i32; 3], to: [i32; 3]) -> bool {
        let [from, to] = [from, to].map(|block| ChunkPos::containing(block).0);
        self.session.as_ref().is_some_and(|Session { resident, .. }| {
            let is_whole =
                self.options.reach == Reach::Whole && resident.scene.radii.horizon.is_none();
            (is_whole && resident.is_settled()) || resident.has_built(from.min(to), from.max(to))
        })
    }

    /// What a view draws, as of the last [`prepare`](Self::prepare). Where the GPU culls, this does
    /// so again on the CPU to count the quads, which takes longer than a frame: do not call it in each.
    /// After [`cull_occluded`](Self::cull_occluded), the quads are the GPU's own count, of the last
    /// such frame that it has finished.
    ///
    /// # Errors
    /// If there is no such view.
    pub fn frame_stats(&self, view: ViewId) -> Result<FrameStats> {
        let view = self.views.get(&view).ok_or(Error::UnknownView)?;
        let stats = self.session.as_ref().map(|session| view.stats(&session.resident.scene));
        Ok(stats.unwrap_or_default())
    }

    /// The video memory that it holds. This reads a few counters, so it can be called every frame.
    /// [`profile`](Self::profile) fills in the details.
    pub fn memory(&self) -> MemoryReport {
        let resident = self.session.as_ref().map(|session| &session.resident);
        let (ledger, scene) = (&self.gpu.ledger, resident.map(|resident| &resident.scene));
        let skins = self.crowd().into_iter().flat_map(|crowd| crowd.skins().reductions());
        MemoryReport {
            terrain: ledger.usage(Category::Meshes) + ledger.usage(Category::TerrainTables),
            atlas: ledger.usage(Category::Atlas),
            entities: ledger.usage(Category::Entities),
            lighting: ledger.usage(Category::Lighting),
            targets_bytes: self
                .session
                .as_ref()
                .and_then(|own| own.look.as_ref())
                .map_or(0, |look| look.targets_bytes()),
            staging: ledger.usage(Category::Staging),
            budget_bytes: ledger.budget(),
            peak_reserved_bytes: ledger.peak(),
            horizon: scene.and_then(|scene| scene.radii.horizon),
            reduced_sprites: resident
                .into_iter()
                .flat_map(|resident| resident.reductions())
                .chain(skins)
                .cloned()
                .collect(),
            chunks_uploaded: scene.map_or(0, |scene| scene.uploads),
            terrain_stats: scene.map(|scene| scene.stats).unwrap_or_default(),
            entity_stats: self.crowd().map(|crowd| crowd.stats).unwrap_or_default(),
            ..MemoryReport::empty(self.layouts.geometry)
        }
    }

    fn restyle(
        &mut self,
        view: ViewId,
        target: Target,
        overlay: Overlay,
        shader: Option<Shader>,
    ) -> Result<()> {
        let pipelines = self.pipelines_for(&target, overlay, shader.as_ref())?;
        let view = self.views.get_mut(&view).ok_or(Error::UnknownView)?;
        if (view.target, &view.pipelines.style) != (target, &pipelines.style) {
            view.invalidate();
        }
        if shader.is_some() || view.shader.is_some() {
            view.bindings = shader.as_ref().and_then(|shader| shader.bind_group.clone());
        }
        (view.target, view.overlay, view.shader, view.pipelines) =
            (target, overlay, shader, pipelines);
        Ok(())
    }

    fn pipelines_for(
        &self,
        target: &Target,
        overlay: Overlay,
        shader: Option<&Shader>,
    ) -> Result<Pipelines> {
        let is_rich = self.options.quality > Quality::Low && overlay == Overlay::None;
        let rich = is_rich.then(|| look::program(&self.layouts));
        let style = Style::new(target, overlay, shader.map(|own| &own.program).or(rich.as_ref()));
        match self.views.values().find(|view| view.pipelines.style == style) {
            Some(view) => Ok(view.pipelines.clone()),
            None => Pipelines::new(&self.gpu, &self.layouts, style, |_| true),
        }
    }

    pub(super) fn crowd(&self) -> Option<&Crowd> {
        self.session.as_ref()?.crowd.as_ref()
    }

    fn resources(&self) -> Option<Resources<'_>> {
        let Session { resident, crowd, quad_indices, .. } = self.session.as_ref()?;
        Some(Resources { resident, crowd: crowd.as_ref(), quad_indices: quad_indices.as_ref() })
    }

    fn draw(
        &self,
        view: ViewId,
        layers: fn(&View) -> &'static [Subject],
        pass: &mut wgpu::RenderPass<'_>,
    ) {
        if let (Some(view), Some(resources)) = (self.views.get(&view), self.resources()) {
            view.was_drawn.store(true, Relaxed);
            layers(view).iter().for_each(|&subject| view.draw(subject, resources, pass));
        }
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Renderer").field("options", &self.options).finish_non_exhaustive()
    }
}
