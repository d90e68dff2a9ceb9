//! Everything that depends on one world, and on every upload so far having been submitted.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{
    Mood, Options, ViewId,
    crowd::Crowd,
    layouts::Layouts,
    scene::Scene,
    uploads::Outbox,
    view::{Frame, View},
};
use crate::{
    Error, Geometry, Reach, Result, World,
    gpu::{Buffer, Category, Claimant, Gpu, Shortage, StagingPool, Uploader},
    mesh::{MAX_PART_QUADS, QUAD_INDICES},
    stream::{Focus, Message, Retired, Setup, Stream},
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
/// A distance that stands for no end.
const ENDLESS: f32 = 1e12;

/// The parts of a renderer that outlast a session.
pub(super) struct Setting<'a> {
    pub gpu: &'a Gpu,
    pub layouts: &'a Layouts,
    pub options: &'a Options,
    pub mood: &'a Mood,
    pub outbox: &'a Outbox,
    pub views: &'a mut BTreeMap<ViewId, View>,
}

pub(super) struct Session {
    pub stream: Stream,
    pub scene: Scene,
    pub crowd: Option<Crowd>,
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
    pub fn start(
        Setting { gpu, layouts, options, outbox, .. }: &Setting,
        world: &World,
    ) -> Result<Self> {
        gpu.ledger.claim(Claimant::Frames, LEAST_FRAME_CLAIM);
        let (geometry, page_layout) = (layouts.geometry, layouts.page.clone());
        let (gpu_handle, is_reproducible) = (Gpu::clone(gpu), options.reproducible);
        let workers = if is_reproducible { 0 } else { options.workers };
        let setup = Setup { gpu: gpu_handle, geometry, page_layout, workers, is_reproducible };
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
            stream: Stream::start(&setup, &world.terrain)?,
            scene: Scene::default(),
            crowd: None,
            distance: ENDLESS,
            uploader,
            shortfall: (0, 0),
            is_steady: false,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.is_steady && self.scene.is_settled()
    }

    /// One frame's work on the render thread.
    pub fn advance(&mut self, setting: &mut Setting, world: &mut World) -> Result<()> {
        if self.uploader.pool().has_lost_uploads() || self.stream.has_lost_uploads() {
            return Err(Error::UploadsNotSubmitted("uploads were dropped"));
        }
        if self.uploader.pool().unanswered_frames() >= MOST_FRAMES_IN_FLIGHT {
            return Err(Error::UploadsNotSubmitted("dozens of frames' uploads have not finished"));
        }
        self.claim_room(setting, world);
        self.exchange(setting, world)?;
        world.settle_entities(setting.mood.clock);
        self.is_steady = self.move_fog(setting.options.reach);
        match self.upload(setting, world) {
            Err(Error::OutOfMemory { bytes }) => self.ask_for_room(bytes, setting)?,
            uploaded => uploaded?,
        }
        self.uploader.flush();
        self.uploader.pool().end_frame();
        if let Some(crowd) = &self.crowd {
            let passes = setting
                .views
                .values()
                .filter_map(|view| view.draw_entity_depth(crowd, setting.gpu));
            passes.for_each(|commands| setting.outbox.push(commands));
        }
        Ok(())
    }

    /// Keeps meshes from taking what frames hold, and what replacing that needs.
    fn claim_room(&mut self, Setting { gpu, views, .. }: &Setting, world: &World) {
        let (shortfall, age) = &mut self.shortfall;
        *age += 1;
        *shortfall >>= u32::from(age.is_multiple_of(SHORTFALL_FRAMES));
        let lists: u64 = views.values().map(View::reserved_bytes).sum();
        let entities = gpu.ledger.usage(Category::Entities).reserved_bytes
            + Crowd::coming_bytes(self.crowd.as_ref(), world.entities());
        gpu.ledger
            .claim(Claimant::Frames, LEAST_FRAME_CLAIM + 4 * lists + 2 * entities + *shortfall);
        gpu.ledger.tighten();
    }

    /// Has the workers free `bytes` more, once they have freed what was asked before.
    fn ask_for_room(&mut self, bytes: u64, Setting { gpu, layouts, .. }: &Setting) -> Result<()> {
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

    /// Gives the workers their orders, and takes in what they have finished.
    fn exchange(&mut self, setting: &mut Setting, world: &World) -> Result<()> {
        let (Self { stream, scene, .. }, ledger) = (self, &setting.gpu.ledger);
        // A sun's camera is far from where its shadows are seen.
        let has_color = |view: &View| view.target.color.is_some();
        let any_has_color = setting.views.values().any(has_color);
        let loading = setting.views.values().filter(|view| has_color(view) == any_has_color);
        let focus = Focus {
            eyes: loading.map(|view| view.camera.eye()).collect(),
            reach: setting.options.reach,
            generation: world.blocks().bakery().generation,
            memory: (
                ledger.budget(),
                ledger.mesh_allowance() / setting.layouts.geometry.page_bytes(),
            ),
        };
        if let Some((sequence, changes)) = stream.order(focus) {
            scene.note_orders(sequence, &changes);
        }

        let (mut retired, mut applied) = (Retired::default(), None);
        for message in stream.receive()? {
            match message {
                Message::Commands(commands) => setting.outbox.push(commands),
                Message::Assets(textures) => scene.bind(textures, setting.gpu, setting.layouts),
                Message::Updates(number, updates) => {
                    setting.views.values_mut().for_each(View::invalidate_terrain);
                    updates.into_iter().for_each(|update| scene.apply(update, &mut retired));
                    applied = Some(number);
                }
                Message::Settled(sequence, generation) => scene.settle(sequence, generation),
                Message::Failed(error) => return Err(error),
            }
        }
        // A copy into a range that is freed now comes with a later frame's uploads, so after the
        // last frame that drew from it.
        if let Some(applied) = applied {
            scene.ordered = stream.retire(applied, retired);
        }
        Ok(())
    }

    /// Returns whether it has arrived.
    fn move_fog(&mut self, reach: Reach) -> bool {
        let reach = match reach {
            Reach::Distance(blocks) => blocks as f32,
            Reach::Whole => ENDLESS,
        };
        let wanted = self.scene.horizon.map_or(reach, |horizon| reach.min(horizon as f32));
        let gap = wanted - self.distance.min(reach);
        let is_near = gap.abs() <= 1.0 || wanted.max(self.distance) == ENDLESS;
        self.distance = if is_near {
            wanted
        } else {
            self.distance.min(reach) + gap / 8.0 + gap.signum() / 2.0
        };
        is_near
    }

    /// Terrain goes first, so that a frame without room for more still has it.
    fn upload(&mut self, setting: &mut Setting, world: &World) -> Result<()> {
        let Self { stream, scene, crowd, uploader, distance, .. } = self;
        let Setting { gpu, layouts, options, mood, .. } = *setting;
        let frame = Frame { gpu, layouts, scene, world, mood, options, distance: *distance };
        let mut sighted = Vec::new();
        let prepared = setting
            .views
            .values_mut()
            .try_for_each(|view| view.prepare_terrain(&frame, &mut sighted, uploader))
            .and_then(|()| {
                Crowd::follow(crowd, world.entities(), layouts, gpu, uploader)?;
                setting
                    .views
                    .values_mut()
                    .try_for_each(|view| view.prepare_entities(&frame, crowd.as_ref(), uploader))
            });
        if !sighted.is_empty() {
            scene.ordered = stream.report_sightings(sighted);
        }
        let warnings = crowd.iter().flat_map(|crowd| crowd.skins().warnings());
        warnings.for_each(|warning| world.blocks().warnings().push(warning));
        prepared.and_then(|()| scene.animate(mood.clock, uploader))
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
