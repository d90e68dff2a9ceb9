//! The one owner of the terrain's video memory, and the only place where room can run out. It
//! copies meshes into the arenas in batches, and publishes scenes for frames to draw.
//!
//! Every copy goes through one uploader, so a range that is freed and taken again ends up with the
//! later contents.

use std::{sync::Arc, time::Duration};

use crossbeam_channel::Sender;
use rustc_hash::FxHashSet;
use web_time::Instant;

use super::{
    arenas::Arenas,
    assets::{AssetStore, Round},
    budget::Allowance,
    job::BuiltNode,
    message::Message,
    table_writer::TableWriter,
};
use crate::{
    Blocks, Error, Geometry, Result,
    block::Generation,
    gpu::{Category, Gpu, StagingPool, Uploader},
    scene::{ChunkMesh, Radii, Scene, Sequence, Update},
};

/// How long finished meshes wait for others to share their staging buffer.
const PATIENCE: Duration = Duration::from_millis(8);
/// How long they wait while every other staging buffer is in flight.
const PATIENCE_IN_SHORTAGE: Duration = Duration::from_millis(100);
/// A repacking takes time by the number of sprites, so while terrain loads, one waits for a finished
/// stack for every so many of those. Otherwise loading would take time by their square.
const SPRITES_A_STACK: usize = 256;

/// How terrain is to be stored.
pub(crate) struct Storage {
    pub geometry: Geometry,
    /// How the vertex shader reads a page.
    pub page_layout: wgpu::BindGroupLayout,
    /// Only with packed terrain.
    pub has_draw_table: bool,
}

/// How soon a scene must show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Urgency {
    /// Its changes have waited for a while, and more are coming.
    Routine,
    /// They are to show, or to free memory, even if that takes a repacking.
    Urgent,
    /// No terrain is being meshed.
    Idle,
}

/// Numbers the scenes that are published.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(super) struct SceneNumber(u64);

pub(super) struct UploadStage {
    gpu: Gpu,
    page_bytes: u64,
    arenas: Arenas,
    assets: AssetStore,
    table: Option<TableWriter>,
    /// What is expected to come, as a share of what is there.
    growth: f64,
    uploader: Uploader,
    messages: Sender<Message>,
    /// As it will next be published.
    pub scene: Scene,
    /// Whether that differs from the last one.
    is_changed: bool,
    /// What waits to enter it, each with the round of assets that its meshes need.
    updates: Vec<(Round, Update)>,
    /// The meshes of an edit, until it has all of them.
    edit: Vec<Update>,
    /// The nodes that wait under a coarser one, until that is replaced.
    staged: Scene,
    waiting_since: Option<Instant>,
    pub published: SceneNumber,
    /// The last one that frames have moved on to. What it replaced has been freed.
    applied: SceneNumber,
    /// The one that went with the last assets. Until it is applied, their forerunners take memory.
    assets_sent: SceneNumber,
    /// The one that has, or will have, the last round of compaction.
    compacted: SceneNumber,
    /// Set while the assets wait for room, and the meshes for them.
    pub lacks_room: bool,
    settled: Option<Sequence>,
}

impl UploadStage {
    pub fn new(
        gpu: &Gpu,
        Storage { geometry, page_layout, has_draw_table }: Storage,
        blocks: Blocks,
        pool: Arc<StagingPool>,
        messages: Sender<Message>,
    ) -> Self {
        let commands = messages.clone();
        Self {
            gpu: gpu.clone(),
            page_bytes: geometry.page_bytes(),
            arenas: Arenas::new(gpu, geometry, page_layout),
            assets: AssetStore::new(gpu, blocks, pool.full_bytes()),
            table: has_draw_table.then(|| TableWriter::new(gpu)),
            growth: 0.0,
            // Sending fails only once the renderer is gone, and then nothing needs the upload.
            uploader: Uploader::new(pool, move |buffer| {
                drop(commands.send(Message::Commands(buffer)))
            }),
            messages,
            scene: Scene::default(),
            is_changed: false,
            updates: Vec::new(),
            edit: Vec::new(),
            staged: Scene::default(),
            waiting_since: None,
            published: SceneNumber::default(),
            applied: SceneNumber::default(),
            assets_sent: SceneNumber::default(),
            compacted: SceneNumber::default(),
            lacks_room: false,
            settled: None,
        }
    }

    /// `None` without a budget.
    pub fn allowance(&self) -> Option<Allowance> {
        let bytes = self.gpu.ledger.mesh_allowance().saturating_sub(self.arenas.odd_bytes());
        let (pages, page_bytes) = (bytes / self.page_bytes, self.page_bytes);
        self.gpu.ledger.budget().map(|_| Allowance { pages, page_bytes })
    }

    pub fn is_overdrawn(&self) -> bool {
        self.gpu.ledger.usage(Category::Meshes).reserved_bytes > self.gpu.ledger.mesh_allowance()
            || self.arenas.has_outsized_page()
    }

    pub fn is_mostly_unused(&self) -> bool {
        self.gpu.ledger.usage(Category::Meshes).reserved_bytes
            < self.gpu.ledger.mesh_allowance() / 3 * 2
    }

    pub fn budget_too_small(&self, least_allowance: u64) -> Error {
        let minimum_bytes = self.gpu.ledger.least_budget(least_allowance + self.arenas.odd_bytes());
        Error::BudgetTooSmall { minimum_bytes }
    }

    /// Says what is to come, as a share of what is there.
    pub fn expect(&mut self, growth: f64) {
        self.growth = growth;
        self.arenas.expect(growth);
    }

    /// Copies all of a node's meshes or, failing with [`Error::OutOfMemory`], none.
    pub fn store(&mut self, built: &BuiltNode) -> Result<()> {
        let BuiltNode { job, is_complete, chunks, sorted } = built;
        let node = job.node;
        let encoded = chunks.iter().map(|chunk| (chunk.y, &chunk.parts));
        let encoded = encoded.chain(sorted.iter().map(|chunk| (chunk.y, &chunk.parts)));
        let placed = encoded.clone().map(|(y, parts)| self.arenas.place(node.chunk(y), parts));
        let placed = placed.collect::<Result<Vec<_>>>()?;
        let contents = encoded.flat_map(|(_, parts)| parts).flat_map(|part| part.ranges());
        for (range, bytes) in placed.iter().flatten().flat_map(|part| part.ranges()).zip(contents) {
            range.write(bytes, &mut self.uploader)?;
        }

        let mut placed = placed.into_iter();
        let meshes = chunks.iter().zip(&mut placed).map(|(chunk, parts)| {
            if !parts.is_empty() {
                self.assets.follow(&chunk.bakery);
            }
            ChunkMesh {
                y: chunk.y,
                faces: chunk.faces,
                rooms: chunk.rooms.clone(),
                parts,
                is_dark: chunk.is_dark,
                water: chunk.water,
                generation: chunk.bakery.generation,
                sequence: job.sequence,
            }
        });
        let complete_as_of = is_complete.then_some(job.sequence);
        let meshed = Update::Meshed { node, complete_as_of, chunks: meshes.collect() };
        let sorted = sorted.iter().zip(placed);
        let sorted = sorted.map(|(chunk, parts)| Update::Sorted(node.chunk(chunk.y), parts));
        let updates = sorted.chain((!job.work.is_empty()).then_some(meshed));
        if job.is_edit {
            self.edit.extend(updates)
        } else {
            self.add(updates)
        }
        Ok(())
    }

    /// Lets the meshes of the edit go, all into one scene.
    pub fn end_edit(&mut self) {
        let meshes = std::mem::take(&mut self.edit);
        self.add(meshes);
    }

    /// Adds what frees memory. An eviction makes void what waits for its node.
    pub fn remove(&mut self, removals: Vec<Update>) {
        let evictions = removals.iter().filter(|update| matches!(update, Update::Evicted(_)));
        let evicted = FxHashSet::from_iter(evictions.map(Update::node));
        if !evicted.is_empty() {
            self.updates.retain(|(_, earlier)| !evicted.contains(&earlier.node()));
        }
        let gone = removals.iter().filter(|update| !matches!(update, Update::Hollowed(_)));
        gone.for_each(|gone| self.edit.retain(|earlier| earlier.node() != gone.node()));
        self.add(removals);
    }

    fn add(&mut self, updates: impl IntoIterator<Item = Update>) {
        for update in updates {
            self.assets.calm_stacks += usize::from(matches!(update, Update::Meshed { .. }));
            self.updates.push((self.assets.next_round(), update));
            self.waiting_since.get_or_insert_with(Instant::now);
        }
    }

    pub fn set_radii(&mut self, radii: Radii) {
        if std::mem::replace(&mut self.scene.radii, radii) != radii {
            self.note_change();
        }
    }

    /// Frees what only that scene still had.
    pub fn retire(&mut self, scene: Arc<Scene>) {
        drop(scene);
        self.applied.0 += 1;
    }

    /// Moves a little, unless the last round is still on its way.
    pub fn compact(&mut self, is_urgent: bool) -> Result<()> {
        if self.applied < self.compacted {
            return Ok(());
        }
        for copy in self.arenas.compact(is_urgent, &mut self.uploader)? {
            let mut waiting = self.updates.iter_mut().map(|(_, own)| own).chain(&mut self.edit);
            match waiting.find_map(|update| update.original_of(&copy)) {
                Some(range) => *range = Arc::new(copy.to),
                None if self.staged.node(copy.chunk.node).is_some() => self.staged.relocate(copy),
                None => {
                    self.table.iter_mut().for_each(|table| table.outdate(copy.chunk.node));
                    self.scene.relocate(copy);
                }
            }
            self.compacted = SceneNumber(self.published.0 + 1);
            self.note_change();
        }
        Ok(())
    }

    /// Whether no memory is about to be freed.
    pub fn is_quiet(&self) -> bool {
        let is_done = self.updates.is_empty() && !self.assets.is_in_round();
        self.applied == self.published && !self.is_changed && (is_done || self.lacks_room)
    }

    /// When what waits should be published, though more is coming.
    pub fn due(&self) -> Option<Instant> {
        let has_spare = self.uploader.pool().has_spare();
        Some(self.waiting_since? + if has_spare { PATIENCE } else { PATIENCE_IN_SHORTAGE })
    }

    pub fn publish(&mut self, urgency: Urgency) -> Result<()> {
        let _span = tracing::debug_span!("publish", updates = self.updates.len()).entered();
        let mut messages = Vec::new();
        self.lacks_room = match self.update_assets(urgency, &mut messages) {
            Err(Error::OutOfMemory { .. }) => true,
            updated => updated.map(|()| false)?,
        };
        self.apply_updates();
        self.waiting_since = (!self.updates.is_empty()).then(Instant::now);
        let has_assets = !messages.is_empty();
        if std::mem::take(&mut self.is_changed) || has_assets {
            self.published.0 += 1;
            self.assets_sent = if has_assets { self.published } else { self.assets_sent };
            if let Some(table) = &mut self.table {
                let written = table.write(&self.scene, self.growth, &mut self.uploader)?;
                self.scene.table = written.map(Arc::new);
            }
            self.uploader.flush();
            messages.push(Message::Scene(Arc::new(self.scene.clone())));
            messages.into_iter().for_each(|message| drop(self.messages.send(message)));
        }
        Ok(())
    }

    /// Says, once, that there is nothing left to do for the orders up to `sequence`.
    pub fn settle(&mut self, sequence: Sequence, generation: Generation) {
        if self.settled.replace(sequence) != Some(sequence) {
            self.assets.forget_before(generation);
            drop(self.messages.send(Message::Settled(sequence, generation)));
        }
    }

    fn note_change(&mut self) {
        self.is_changed = true;
        self.waiting_since.get_or_insert_with(Instant::now);
    }

    /// Without the assets, only what frees memory can go ahead, and not past its node's meshes or
    /// those that replace it.
    fn apply_updates(&mut self) {
        let mut held = FxHashSet::default();
        let may_go = |(round, update): &mut (Round, Update)| {
            if matches!(update, Update::Meshed { .. } | Update::Replaced(_))
                && *round > self.assets.finished
            {
                held.insert(update.node());
            }
            !held.contains(&update.node())
        };
        let ready = Vec::from_iter(self.updates.extract_if(.., may_go));
        ready.into_iter().for_each(|(_, update)| self.apply(update));
    }

    fn apply(&mut self, update: Update) {
        let (node, is_removal) =
            (update.node(), matches!(update, Update::Replaced(_) | Update::Evicted(_)));
        let keeps_rooms = matches!(update, Update::Sorted(..) | Update::Hollowed(_));
        self.is_changed = true;
        if self.scene.node(node).is_none() && self.scene.covers(node) {
            return self.staged.apply(update);
        }
        self.scene.apply(update);
        let revealed =
            if is_removal { self.scene.reveal(&mut self.staged, node) } else { Vec::new() };
        let Some(table) = &mut self.table else { return };
        for node in revealed.into_iter().chain([node]) {
            if keeps_rooms { table.outdate(node) } else { table.outdate_around(node) }
        }
    }

    /// Goes on with the round that is under way, and begins another if that is due.
    fn update_assets(&mut self, urgency: Urgency, messages: &mut Vec<Message>) -> Result<()> {
        let Self { assets, uploader, .. } = self;
        let is_idle = urgency == Urgency::Idle;
        assets.advance(is_idle, uploader, |textures| messages.push(Message::Assets(textures)))?;
        let may_repack = messages.is_empty()
            && self.applied >= self.assets_sent
            && (urgency != Urgency::Routine
                || self.updates.len() >= assets.sprite_count() / SPRITES_A_STACK);
        if assets.is_in_round() || (!may_repack && assets.is_stale(is_idle)) {
            return Ok(());
        }
        assets.begin_round();
        assets.advance(is_idle, uploader, |textures| messages.push(Message::Assets(textures)))
    }
}
