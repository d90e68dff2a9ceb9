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
    assets::AssetStore,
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

pub(super) struct Dispatch {
    arenas: Arenas,
    assets: AssetStore,
    uploader: Uploader,
    sender: mpsc::Sender<Message>,
    updates: Vec<Update>,
    waiting_since: Option<Instant>,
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
        let (updates, waiting_since, published, compacted, lacks_room, settled) =
            Default::default();
        Self {
            arenas: Arenas::new(&setup.gpu, setup.geometry, setup.page_layout.clone()),
            assets: AssetStore::new(&setup.gpu, blocks, pool.full_bytes()),
            // Sending fails only once the renderer is gone, and then nothing needs the upload.
            uploader: Uploader::new(pool, move |buffer| {
                drop(commands.send(Message::Commands(buffer)))
            }),
            sender,
            updates,
            waiting_since,
            published,
            compacted,
            lacks_room,
            settled,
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
                self.updates.retain(|earlier| earlier.stack() != Some(stack));
            }
            self.updates.push(update);
            self.waiting_since.get_or_insert_with(Instant::now);
        }
    }

    /// Moves a little, unless the last round is still on its way. `applied` is the last batch whose
    /// leavings have been freed.
    pub fn compact(&mut self, applied: BatchNumber, is_urgent: bool) -> Result<()> {
        if applied >= self.compacted {
            let moves = self.arenas.compact(is_urgent, &mut self.uploader)?;
            if !moves.is_empty() {
                self.compacted = BatchNumber(self.published.0 + 1);
                self.add(moves.into_iter().map(Update::Moved));
            }
        }
        Ok(())
    }

    /// Whether no memory is about to be freed.
    pub fn is_quiet(&self, applied: BatchNumber) -> bool {
        applied >= self.published.max(self.compacted)
            && (self.updates.is_empty() || self.lacks_room)
    }

    pub fn publish_if_due(&mut self) -> Result<()> {
        let patience =
            if self.uploader.pool().has_spare() { PATIENCE } else { PATIENCE_IN_SHORTAGE };
        match self.waiting_since {
            Some(since) if since.elapsed() >= patience => self.publish(),
            _ => Ok(()),
        }
    }

    pub fn publish(&mut self) -> Result<()> {
        let _span = tracing::debug_span!("publish", updates = self.updates.len()).entered();
        let mut messages = Vec::new();
        self.lacks_room = loop {
            match self.assets.update_one(&mut self.uploader) {
                Ok(Some(textures)) => messages.push(Message::Assets(textures)),
                Ok(None) => break false,
                Err(Error::OutOfMemory { .. }) => break true,
                Err(error) => return Err(error),
            }
        };
        // Without the assets, only what frees memory can go ahead, and not past its stack's meshes.
        let mut held = FxHashSet::default();
        let may_go = |update: &mut Update| match update {
            Update::Meshed { stack, .. } if self.lacks_room => {
                held.insert(*stack);
                false
            }
            _ => update.stack().is_none_or(|stack| !held.contains(&stack)),
        };
        let updates: Vec<Update> = self.updates.extract_if(.., may_go).collect();
        if !updates.is_empty() || self.compacted > self.published {
            self.published.0 += 1;
            messages.push(Message::Updates(self.published, updates));
        }
        self.waiting_since = (!self.updates.is_empty()).then(Instant::now);
        if !messages.is_empty() {
            self.uploader.flush();
        }
        messages.into_iter().for_each(|message| drop(self.sender.send(message)));
        Ok(())
    }

    /// Says, once, that there is nothing left to do for the orders up to `sequence`.
    pub fn settle(&mut self, sequence: Sequence, generation: Generation) {
        if self.settled.replace(sequence) != Some(sequence) {
            self.assets.forget_before(generation);
            drop(self.sender.send(Message::Settled(sequence, generation)));
        }
    }
}
