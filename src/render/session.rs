//! Everything that depends on one world, and on every upload so far having been submitted.

use std::{collections::BTreeMap, ops::RangeInclusive};

use crossbeam_utils::sync::WaitGroup;

use super::{
    Mood, Options, Quality, ViewId,
    crowd::Crowd,
    layouts::Layouts,
    look::Look,
    resident::Resident,
    uploads::Outbox,
    view::{Frame, Resources, View},
};
use crate::{
    Error, Geometry, Reach, Result, World,
    gpu::{Buffer, Category, Claimant, Gpu, Shortage, StagingPool, Uploader},
    mesh::{MAX_PART_QUADS, QUAD_INDICES},
    scene::{Occlusion, Viewpoint},
    stream::{Focus, Message, Orders, Storage, Stream, Threading},
};

const FRAME_STAGING_BYTES: RangeInclusive<u64> = 64 << 10..=1 << 20;
/// A frame may take more, but no more are kept.
const FRAME_STAGING_BUFFERS: usize = 128;
/// With this many frames' uploads in flight, the host cannot be submitting them.
const MOST_FRAMES_IN_FLIGHT: u32 = 128;
/// Kept free of meshes for the quad indices and for the staging of ordinary frames.
pub(super) const LEAST_FRAME_CLAIM: u64 = 768 << 10;
/// Room that frames had to ask for halves after this many that did not.
const SHORTFALL_FRAMES: u32 = 256;
/// The stream is woken when what meshes may take passes a multiple of this.
const ALLOWANCE_STEP_BYTES: u64 = 32 << 10;
/// A distance that stands for no end.
const ENDLESS: f32 = 1e12;

/// The parts of a renderer that outlast a session.
pub(super) struct Context<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub options: &'a Options,
    pub mood: &'a Mood,
    pub outbox: &'a Outbox,
    pub workers: &'a WaitGroup,
    #[cfg(feature = "workers")]
    pub ports: &'a crate::stream::Ports,
    pub views: &'a mut BTreeMap<ViewId, View>,
}

pub(super) struct Session {
    pub stream: Stream,
    pub resident: Resident,
    pub crowd: Option<Crowd>,
    /// Above the lowest quality.
    pub look: Option<Look>,
    /// The one index buffer that every draw of packed quads uses.
    pub quad_indices: Option<Buffer>,
    /// How far terrain is drawn. It follows the budget's horizon gradually, so that the fog does not jump.
    pub distance: f32,
    uploader: Uploader,
    /// What frames have lately found no room for, and how many frames ago.
    shortfall: (u64, u32),
    /// Whether the last frame showed all that had arrived, with the fog where it belongs.
    is_steady: bool,
}

impl Session {
    pub fn start(context: &Context, world: &World) -> Result<Self> {
        let Context { gpu, layouts, options, outbox, workers, .. } = context;
        gpu.ledger.claim(Claimant::Frames, LEAST_FRAME_CLAIM);
        let (geometry, page_layout) = (layouts.geometry, layouts.page.clone());
        let threading = match (options.workers, options.reproducible) {
            #[cfg(feature = "workers")]
            (_, is_reproducible) if !context.ports.is_empty() => {
                Threading::Inline { is_reproducible }
            }
            (count @ 1.., false) => Threading::Workers(count, WaitGroup::clone(workers)),
            (_, is_reproducible) => Threading::Inline { is_reproducible },
        };
        let storage = Storage { geometry, page_layout, has_draw_table: layouts.culling.is_some() };
        let pool = StagingPool::new(
            gpu,
            "voxlean frame staging",
            FRAME_STAGING_BYTES,
            FRAME_STAGING_BUFFERS,
            Shortage::Overdraw,
        );
        let outbox = Outbox::clone(outbox);
        let mut uploader = Uploader::new(pool, move |commands| outbox.push(commands));
        Ok(Self {
            quad_indices: (geometry == Geometry::Packed)
                .then(|| quad_indices(gpu, &mut uploader))
                .transpose()?,
            stream: Stream::start(gpu, storage, threading, &world.terrain)?,
            resident: Resident::default(),
            crowd: None,
            look: None,
            distance: ENDLESS,
            uploader,
            shortfall: (0, 0),
            is_steady: false,
        })
    }

    pub fn is_finished(&self) -> bool {
        #[cfg(feature = "workers")]
        if self.stream.awaits_columns() {
            return false;
        }
        self.is_steady && self.resident.is_settled()
    }

    /// One frame's work on the render thread.
    pub fn advance(&mut self, context: &mut Context, world: &mut World) -> Result<()> {
        if self.uploader.pool().has_lost_uploads() || self.stream.has_lost_uploads() {
            return Err(Error::UploadsNotSubmitted("uploads were dropped"));
        }
        if self.uploader.pool().unanswered_frames() >= MOST_FRAMES_IN_FLIGHT {
            return Err(Error::UploadsNotSubmitted("dozens of frames' uploads have not finished"));
        }
        self.claim_room(context, world);
        let viewpoints =
            Vec::from_iter(context.views.values_mut().map(|view| view.viewpoint(world)));
        self.order(context, &viewpoints, world);
        #[cfg(feature = "workers")]
        self.stream.delegate(context.ports, world, context.layouts.geometry);
        self.receive(context)?;
        world.entities_mut().set_clock(context.mood.clock);
        let is_certain = viewpoints.iter().all(|own| own.occlusion != Occlusion::Unknown);
        self.is_steady = world.light_entities() & self.move_fog(context.options.reach) & is_certain;
        match self.upload(context, &viewpoints, world) {
            Err(Error::OutOfMemory { bytes }) => self.ask_for_room(bytes, context)?,
            uploaded => uploaded?,
        }
        self.uploader.flush();
        self.uploader.pool().end_frame();
        if let Some(crowd) = &self.crowd {
            let passes = context
                .views
                .values()
                .filter_map(|view| view.draw_entity_depth(crowd, context.gpu));
            passes.for_each(|commands| context.outbox.push(commands));
        }
        Ok(())
    }

    /// Keeps meshes from taking what frames hold, and what replacing that needs.
    fn claim_room(&mut self, Context { gpu, views, options, .. }: &Context, world: &World) {
        let (shortfall, age) = &mut self.shortfall;
        *age += 1;
        *shortfall >>= u32::from(age.is_multiple_of(SHORTFALL_FRAMES));
        self.look.take_if(|_| options.quality == Quality::Low);
        let (shadows, own_lists) = self.look.as_ref().map_or((0, 0), Look::claim);
        let lists = own_lists + views.values().map(View::reserved_bytes).sum::<u64>();
        let entities = gpu.ledger.usage(Category::Entities).reserved_bytes
            + Crowd::coming_bytes(self.crowd.as_ref(), world.entities());
        gpu.ledger.claim(
            Claimant::Frames,
            LEAST_FRAME_CLAIM + lists * 3 / 2 + 2 * entities + shadows + *shortfall,
        );
        gpu.ledger.tighten();
    }

    /// Has the stream free `bytes` more, once it has freed what was asked before.
    fn ask_for_room(&mut self, bytes: u64, Context { gpu, layouts, .. }: &Context) -> Result<()> {
        let ledger = &gpu.ledger;
        self.is_steady = false;
        if ledger.usage(Category::Meshes).reserved_bytes > ledger.mesh_allowance() {
            return Ok(());
        }
        self.shortfall = (self.shortfall.0 + bytes, 0);
        match ledger.mesh_allowance() {
            0 => Err(Error::BudgetTooSmall {
                minimum_bytes: ledger.least_budget(2 * layouts.geometry.page_bytes()),
            }),
            _ => Ok(()),
        }
    }

    /// Tells the stream where the views are, and what has been written to the world.
    fn order(&mut self, context: &Context, viewpoints: &[Viewpoint], world: &World) {
        let ledger = &context.gpu.ledger;
        // A sun's camera is far from where its shadows are seen, and sees much that casts none.
        let has_color = |view: &View| view.target.color.is_some();
        let any_has_color = context.views.values().any(has_color);
        let loading = context.views.values().zip(viewpoints);
        let loading = loading.filter(|(view, _)| has_color(view) == any_has_color);
        let is_needed =
            |own: &Viewpoint| ledger.budget().is_some() && own.occlusion != Occlusion::Unknown;
        let detail = context.options.detail_radius();
        let lens = |(view, _): (&View, _)| view.camera.lens(&view.target, detail?);
        let orders = Orders {
            focus: Focus {
                eyes: loading.clone().map(|(view, _)| view.camera.eye()).collect(),
                lenses: loading.clone().filter_map(lens).collect(),
                reach: context.options.reach,
                detail,
                generation: world.blocks().bakery().generation,
            },
            viewpoints: loading.map(|(_, viewpoint)| *viewpoint).filter(is_needed).collect(),
            memory: (ledger.budget(), ledger.mesh_allowance() / ALLOWANCE_STEP_BYTES),
        };
        self.stream.order(orders, |sequence, changes| self.resident.note_orders(sequence, changes));
    }

    /// Takes in what the stream has finished.
    fn receive(&mut self, context: &mut Context) -> Result<()> {
        let Self { stream, resident, .. } = self;
        for message in stream.receive()? {
            match message {
                Message::Commands(commands) => context.outbox.push(commands),
                Message::Assets(textures) => resident.bind(textures, context.gpu, context.layouts),
                // A copy into a range that this frees comes with a later frame's uploads, so after
                // the last frame that drew from it.
                Message::Scene(scene) => {
                    context.views.values_mut().for_each(View::invalidate_terrain);
                    stream.retire(std::mem::replace(&mut resident.scene, scene));
                }
                Message::Settled(sequence, generation) => resident.settle(sequence, generation),
                Message::Failed(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Returns whether it has arrived.
    fn move_fog(&mut self, reach: Reach) -> bool {
        let reach = match reach {
            Reach::Distance(blocks) => blocks as f32,
            Reach::Whole => ENDLESS,
        };
        let wanted =
            self.resident.scene.radii.horizon.map_or(reach, |horizon| reach.min(horizon as f32));
        let gap = wanted - self.distance.min(reach);
        // Very far out, a smaller step would be lost in rounding.
        let is_near =
            gap.abs() <= (wanted / 4096.0).max(1.0) || wanted.max(self.distance) == ENDLESS;
        self.distance = if is_near {
            wanted
        } else {
            self.distance.min(reach) + gap / 8.0 + gap.signum() / 2.0
        };
        is_near
    }

    /// Terrain goes first, so that a frame without room for more still has it.
    fn upload(
        &mut self,
        context: &mut Context,
        viewpoints: &[Viewpoint],
        world: &World,
    ) -> Result<()> {
        let Self { resident, crowd, look, quad_indices, uploader, distance, is_steady, .. } = self;
        let Context { gpu, layouts, options, mood, .. } = *context;
        let frame = Frame { gpu, layouts, resident, world, mood, options, distance: *distance };
        // Every view, as one that was left out would keep a list that lacks its occluders.
        let mut outcome = Ok(());
        for (view, viewpoint) in context.views.values_mut().zip(viewpoints) {
            outcome = outcome.and(view.prepare_terrain(&frame, *viewpoint, uploader));
        }
        outcome?;
        Crowd::follow(crowd, world.entities(), layouts, gpu, uploader)?;
        let warnings = crowd.iter().flat_map(|crowd| crowd.skins().warnings());
        warnings.for_each(|warning| world.blocks().warnings().push(warning));
        for view in context.views.values_mut() {
            view.prepare_entities(&frame, crowd.as_ref(), uploader)?;
        }
        resident.animate(mood.clock, uploader)?;
        if options.quality > Quality::Low {
            let frame = Frame { gpu, layouts, resident, world, mood, options, distance: *distance };
            let resources =
                Resources { resident, crowd: crowd.as_ref(), quad_indices: quad_indices.as_ref() };
            let rich = look.take().map_or_else(|| Look::new(gpu), Ok)?;
            *is_steady &= look.insert(rich).prepare(&frame, resources, context.views, uploader)?;
        }
        Ok(())
    }
}

fn quad_indices(gpu: &Gpu, uploader: &mut Uploader) -> Result<Buffer> {
    let indices: Vec<u16> = (0..MAX_PART_QUADS as u16)
        .flat_map(|quad| QUAD_INDICES.map(|index| quad * 4 + index))
        .collect();
    let size = size_of_val(&indices[..]) as u64;
    let buffer = gpu.buffer(
        Category::TerrainTables,
        "voxlean quad indices",
        size,
        wgpu::BufferUsages::INDEX,
    )?;
    buffer.charge.set_used(size);
    uploader.write_buffer(&buffer.raw, 0, bytemuck::cast_slice(&indices)).map(|()| buffer)
}
