//! Batches all workers' uploads, and tells the render thread of them in an order that is safe to
//! apply: first the copies, then the assets, then the meshes that need both.
//!
//! Every copy into an arena goes through one uploader, so a range that is freed and taken again
//! ends up with the later contents.

use std::{
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use rustc_hash::FxHashSet;

use super::{
    BatchNumber, ChunkMesh, Message, Sequence, Setup, Update,
    assets::{AssetStore, Round},
    geometry::{Arenas, Encoded},
};
use crate::{
    Blocks, ChunkPos, Error, Result,
    block::Generation,
    gpu::{StagingPool, Uploader},
    mesh::Mesh,
};

/// How long finished meshes wait for others to share their staging buffer.
const PATIENCE: Duration = Duration::from_millis(8);
/// How long they wait while every other staging buffer is in flight.
const PATIENCE_IN_SHORTAGE: Duration = Duration::from_millis(100);
/// A repacking takes time by the number of sprites, so while terrain loads, one waits for a finished
/// stack for every so many of those. Otherwise loading would take time by their square.
const SPRITES_A_STACK: usize = 256;

/// Why updates are being sent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    /// They have waited for a while.
    Routine,
    /// An edit is to show, or memory to be freed.
    Urgent,
    /// No terrain is being meshed.
    Idle,
}

pub(super) struct Dispatch {
    arenas: Arenas,
    assets: AssetStore,
    uploader: Uploader,
    sender: mpsc::Sender<Message>,
    /// Each with the round of assets that its meshes wait for.
    updates: Vec<(Round, Update)>,
    waiting_since: Option<Instant>,
    /// The last batch whose leavings have been freed.
    pub applied: BatchNumber,
    /// The batch that went with the last assets. Until it is applied, their forerunners take memory.
    assets_sent: BatchNumber,
    /// The last batch that was sent.
    published: BatchNumber,
    /// The batch that has, or will have, the last round of compaction.
    compacted: BatchNumber,
    /// Set while the assets wait for room, and the meshes for them.
    pub lacks_room: bool,
    settled: Option<Sequence>,
}

impl Dispatch {
    pub fn new(
        setup: &Setup,
        blocks: Blocks,
        pool: Arc<StagingPool>,
        sender: mpsc::Sender<Message>,
    ) -> Self {
        let commands = sender.clone();
        Self {
            arenas: Arenas::new(&setup.gpu, setup.geometry, setup.page_layout.clone()),
            assets: AssetStore::new(&setup.gpu, blocks, pool.full_bytes()),
            // Sending fails only once the renderer is gone, and then nothing needs the upload.
            uploader: Uploader::new(pool, move |buffer| {
                drop(commands.send(Message::Commands(buffer)))
            }),
            sender,
            updates: Vec::new(),
            waiting_since: None,
            applied: BatchNumber::default(),
            assets_sent: BatchNumber::default(),
            published: BatchNumber::default(),
            compacted: BatchNumber::default(),
            lacks_room: false,
            settled: None,
        }
    }

    /// Fails with [`Error::OutOfMemory`] until there is room.
    pub fn stage(&mut self, chunk: ChunkPos, mesh: &Mesh, encoded: &Encoded) -> Result<ChunkMesh> {
        self.assets.follow(&mesh.bakery);
        self.arenas.store(chunk, mesh, encoded, &mut self.uploader)
    }

    pub fn add(&mut self, updates: impl IntoIterator<Item = Update>) {
        for update in updates {
            if let Update::Evicted(stack) = update {
                self.updates.retain(|(_, earlier)| earlier.stack() != Some(stack));
            }
            self.assets.calm_stacks += usize::from(matches!(update, Update::Meshed { .. }));
            self.updates.push((self.assets.next_round(), update));
            self.waiting_since.get_or_insert_with(Instant::now);
        }
    }

    /// Moves a little, unless the last round is still on its way.
    pub fn compact(&mut self, is_urgent: bool) -> Result<()> {
        if self.applied >= self.compacted {
            let moves = self.arenas.compact(is_urgent, &mut self.uploader)?;
            if !moves.is_empty() {
                self.compacted = BatchNumber(self.published.0 + 1);
                self.add(moves.into_iter().map(Update::Moved));
            }
        }
        Ok(())
    }

    /// Whether no memory is about to be freed.
    pub fn is_quiet(&self) -> bool {
        let is_done = self.updates.is_empty() && !self.assets.is_in_round();
        self.applied >= self.published.max(self.compacted) && (is_done || self.lacks_room)
    }

    pub fn publish_if_due(&mut self) -> Result<()> {
        let patience =
            if self.uploader.pool().has_spare() { PATIENCE } else { PATIENCE_IN_SHORTAGE };
        match self.waiting_since {
            Some(since) if since.elapsed() >= patience => self.publish(Occasion::Routine),
            _ => Ok(()),
        }
    }

    pub fn publish(&mut self, occasion: Occasion) -> Result<()> {
        let _span = tracing::debug_span!("publish", updates = self.updates.len()).entered();
        let mut messages = Vec::new();
        self.lacks_room = match self.update_assets(occasion, &mut messages) {
            Err(Error::OutOfMemory { .. }) => true,
            updated => updated.map(|()| false)?,
        };
        // Without the assets, only what frees memory can go ahead, and not past its stack's meshes.
        let mut held = FxHashSet::default();
        let may_go = |(round, update): &mut (Round, Update)| match update {
            Update::Meshed { stack, .. } if *round > self.assets.finished => {
                held.insert(*stack);
                false
            }
            _ => update.stack().is_none_or(|stack| !held.contains(&stack)),
        };
        let updates = Vec::from_iter(self.updates.extract_if(.., may_go).map(|(_, update)| update));
        let has_assets = !messages.is_empty();
        if has_assets || !updates.is_empty() || self.compacted > self.published {
            self.published.0 += 1;
            messages.push(Message::Updates(self.published, updates));
        }
        if has_assets {
            self.assets_sent = self.published;
        }
        self.waiting_since = (!self.updates.is_empty()).then(Instant::now);
        if !messages.is_empty() {
            self.uploader.flush();
        }
        messages.into_iter().for_each(|message| drop(self.sender.send(message)));
        Ok(())
    }

    /// Goes on with the round that is under way, and begins another if that is due.
    fn update_assets(&mut self, occasion: Occasion, messages: &mut Vec<Message>) -> Result<()> {
        let Self { assets, uploader, .. } = self;
        let is_idle = occasion == Occasion::Idle;
        assets.advance(is_idle, uploader, |textures| messages.push(Message::Assets(textures)))?;
        let may_repack = messages.is_empty()
            && self.applied >= self.assets_sent
            && (occasion != Occasion::Routine
                || self.updates.len() >= assets.sprite_count() / SPRITES_A_STACK);
        if assets.is_in_round() || (!may_repack && assets.is_stale(is_idle)) {
            return Ok(());
        }
        assets.begin_round();
        assets.advance(is_idle, uploader, |textures| messages.push(Message::Assets(textures)))
    }

    /// Says, once, that there is nothing left to do for the orders up to `sequence`.
    pub fn settle(&mut self, sequence: Sequence, generation: Generation) {
        if self.settled.replace(sequence) != Some(sequence) {
            self.assets.forget_before(generation);
            drop(self.sender.send(Message::Settled(sequence, generation)));
        }
    }
}
