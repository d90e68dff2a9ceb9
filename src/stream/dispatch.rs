//! Batches all workers' uploads, and tells the render thread of them in an order that is safe to
//! apply: first the copies, then the assets, then the meshes that need both.

use std::{
    collections::BTreeMap,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use super::{
    AssetTextures, ChunkMesh, Sequence, Setup,
    geometry::{Arenas, Encoded},
};
use crate::{
    Error, Result,
    block::{Bakery, Blocks, Generation},
    gpu::{Gpu, StagingPool, Uploader},
    mesh::Mesh,
    world::StackPos,
};

/// How long finished meshes wait for others to share their staging buffer.
const PATIENCE: Duration = Duration::from_millis(8);
/// How long they wait while every other staging buffer is in flight.
const PATIENCE_IN_SHORTAGE: Duration = Duration::from_millis(100);

pub(crate) enum Message {
    Commands(wgpu::CommandBuffer),
    Assets(AssetTextures),
    /// To be applied in one frame.
    Updates(Vec<StackUpdate>),
    /// All orders up to this one are carried out, and no mesh is older than this generation.
    Settled(Sequence, Generation),
    Failed(Error),
}

pub(crate) enum StackUpdate {
    Meshed {
        stack: StackPos,
        /// Whether the chunks that are not listed are empty.
        is_complete: bool,
        /// By height. `None` where there is nothing to draw.
        chunks: Vec<(i32, Option<ChunkMesh>)>,
        /// The last orders that the meshes take into account.
        sequence: Sequence,
    },
    Evicted(StackPos),
}

pub(super) struct Dispatch {
    gpu: Gpu,
    /// For its warnings.
    blocks: Blocks,
    arenas: Arenas,
    uploader: Uploader,
    sender: mpsc::Sender<Message>,
    /// Each bakery that a staged mesh came from, and what the GPU has of it.
    assets: BTreeMap<Generation, (Arc<Bakery>, Option<AssetTextures>)>,
    updates: Vec<StackUpdate>,
    waiting_since: Option<Instant>,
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
            gpu: setup.gpu.clone(),
            blocks,
            arenas: Arenas::new(&setup.gpu, setup.page_layout.clone()),
            // Sending fails only once the renderer is gone, and then nothing needs the upload.
            uploader: Uploader::new(pool, move |buffer| {
                drop(commands.send(Message::Commands(buffer)))
            }),
            sender,
            assets: BTreeMap::new(),
            updates: Vec::new(),
            waiting_since: None,
            settled: None,
        }
    }

    pub fn stage(&mut self, mesh: &Mesh, encoded: &Encoded) -> Result<ChunkMesh> {
        self.assets.entry(mesh.bakery.generation).or_insert_with(|| (mesh.bakery.clone(), None));
        self.arenas.store(mesh, encoded, &mut self.uploader)
    }

    pub fn add(&mut self, updates: impl IntoIterator<Item = StackUpdate>) {
        self.updates.extend(updates);
        if !self.updates.is_empty() {
            self.waiting_since.get_or_insert_with(Instant::now);
        }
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
        if self.waiting_since.take().is_none() {
            return Ok(());
        }
        let _span = tracing::debug_span!("publish", stacks = self.updates.len()).entered();
        let mut fresh = Vec::new();
        for (bakery, textures) in self.assets.values_mut() {
            if let Some(updated) =
                AssetTextures::updated(textures.as_ref(), bakery, &self.gpu, &mut self.uploader)?
            {
                updated
                    .atlas
                    .layout
                    .warnings()
                    .iter()
                    .for_each(|warning| self.blocks.warnings().push(warning));
                fresh.push(Message::Assets(textures.insert(updated).clone()));
            }
        }
        self.uploader.flush();
        fresh.push(Message::Updates(std::mem::take(&mut self.updates)));
        fresh.into_iter().for_each(|message| drop(self.sender.send(message)));
        Ok(())
    }

    /// Says, once, that there is nothing left to do for the orders up to `sequence`.
    pub fn settle(&mut self, sequence: Sequence, generation: Generation) -> Result<()> {
        self.publish()?;
        if self.settled.replace(sequence) != Some(sequence) {
            self.assets = self.assets.split_off(&generation);
            drop(self.sender.send(Message::Settled(sequence, generation)));
        }
        Ok(())
    }
}
