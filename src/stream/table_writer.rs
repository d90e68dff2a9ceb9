//! Keeps the draw table in step with the scene. No record is ever changed: a new one is written
//! beside it, and the next directory names that. So copies may land before their scene is drawn.

use std::{collections::BTreeMap, sync::Arc};

use offset_allocator::{Allocation as Range, Allocator};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Error, Result, Stage,
    block::Generation,
    gpu::{Buffer, Category, Claimant, Gpu, Serial, Uploader},
    scene::{Batch, DrawTable, MAX_CLUSTER_QUADS, MeshPart, Scene, node_record},
    world::Node,
};

const WORD_BYTES: u64 = size_of::<u32>() as u64;
const LEAST_WORDS: u64 = 4 << 10;
/// What a node is given besides its record: for directories, and so that ranges are never too many.
const SPARE_WORDS: u64 = 8;

pub(super) struct TableWriter {
    gpu: Gpu,
    /// `None` until it is first written, and after that has failed.
    table: Option<Table>,
    outdated: FxHashSet<Node>,
}

struct Table {
    buffer: Arc<Buffer>,
    space: Allocator,
    records: FxHashMap<Node, Record>,
    record_words: u64,
    batches: Batches,
    directory: Option<Range>,
    /// What the last scene but one still had. It is free once the last has been sent.
    outgoing: Vec<Range>,
}

struct Record {
    range: Range,
    words: u32,
    chunks: u32,
    /// For each part, its batch and what it adds to that one's capacity.
    clusters: Vec<(BatchKey, u32)>,
}

/// In drawing order. Older pages hold nearer terrain, at least after a first load.
type BatchKey = (usize, Generation, Serial);

/// A batch's `clusters` start at zero here.
#[derive(Default)]
struct Batches {
    by_key: BTreeMap<BatchKey, Batch>,
    free_numbers: Vec<u32>,
}

impl TableWriter {
    pub fn new(gpu: &Gpu) -> Self {
        gpu.ledger.claim(Claimant::DrawTable, 2 * LEAST_WORDS * WORD_BYTES);
        Self { gpu: gpu.clone(), table: None, outdated: FxHashSet::default() }
    }

    /// Its parts have changed.
    pub fn outdate(&mut self, node: Node) {
        self.outdated.insert(node);
    }

    /// Its rooms have changed, which its neighbours' records link to.
    pub fn outdate_around(&mut self, node: Node) {
        let neighbours = node.stack().neighbours().filter(|_| !node.is_coarse());
        self.outdated.extend(neighbours.map(Node::from).chain([node]));
    }

    /// The table of `scene`, which must be sent before the next call. `None` if there is no room
    /// for it. `growth` is what is expected to come, as a share of what is there.
    pub fn write(
        &mut self,
        scene: &Scene,
        growth: f64,
        uploader: &mut Uploader,
    ) -> Result<Option<DrawTable>> {
        let outdated = std::mem::take(&mut self.outdated);
        let written = match self.table.take().filter(|table| !table.is_wasteful()) {
            Some(table) => table.update(scene, outdated, uploader),
            None => Ok(None),
        };
        let written = written.and_then(|updated| match updated {
            None => self.rebuild(scene, growth, uploader),
            updated => Ok(updated),
        });
        match written {
            Ok(Some((table, written))) => {
                self.table = Some(table);
                Ok(Some(written))
            }
            Ok(None) | Err(Error::OutOfMemory { .. }) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn rebuild(
        &self,
        scene: &Scene,
        growth: f64,
        uploader: &mut Uploader,
    ) -> Result<Option<(Table, DrawTable)>> {
        let records = scene.nodes().map(|(at, own)| node_record(scene, at, own, |_, _| 0));
        let needed: usize = records.map(|record| record.len() + SPARE_WORDS as usize).sum();
        let words = (needed as f64 * (1.25 + growth.min(0.5))) as u64 + LEAST_WORDS;
        let bytes = words * WORD_BYTES;
        if bytes > self.gpu.device.limits().max_storage_buffer_binding_size {
            return Ok(None);
        }
        // With room for the next, which is made while frames still use this one.
        self.gpu.ledger.claim(Claimant::DrawTable, bytes * 9 / 4);
        let (label, usage) = ("voxlean draw table", wgpu::BufferUsages::STORAGE);
        let table = Table {
            buffer: Arc::new(self.gpu.buffer(Category::TerrainTables, label, bytes, usage)?),
            space: Allocator::with_max_allocs(words as u32, (words / SPARE_WORDS) as u32),
            records: FxHashMap::default(),
            record_words: 0,
            batches: Batches::default(),
            directory: None,
            outgoing: Vec::new(),
        };
        table.update(scene, scene.nodes().map(|(node, _)| node), uploader)
    }
}

impl Table {
    fn is_wasteful(&self) -> bool {
        self.buffer.raw.size() / WORD_BYTES
            > 2 * (self.record_words + self.records.len() as u64 * SPARE_WORDS + LEAST_WORDS)
    }

    /// `None` if it is full.
    fn update(
        mut self,
        scene: &Scene,
        outdated: impl IntoIterator<Item = Node>,
        uploader: &mut Uploader,
    ) -> Result<Option<(Self, DrawTable)>> {
        self.outgoing.drain(..).for_each(|range| self.space.free(range));
        for node in outdated {
            if let Some(former) = self.records.remove(&node) {
                self.outgoing.push(former.range);
                self.record_words -= u64::from(former.words);
                former
                    .clusters
                    .into_iter()
                    .for_each(|(key, count)| self.batches.remove(key, count));
            }
            let Some(meshes) = scene.node(node) else { continue };
            let mut clusters = Vec::new();
            let words = node_record(scene, node, meshes, |generation, part| {
                self.batches.add(generation, part, &mut clusters)
            });
            let Some(range) = self.append(&words, uploader)? else { return Ok(None) };
            let (words, chunks) = (words.len() as u32, meshes.chunks.len() as u32);
            self.record_words += u64::from(words);
            self.records.insert(node, Record { range, words, chunks, clusters });
        }
        Ok(self.write_directory(uploader)?.map(|written| (self, written)))
    }

    fn write_directory(&mut self, uploader: &mut Uploader) -> Result<Option<DrawTable>> {
        let (mut words, mut chunks, mut clusters) = (Vec::new(), 0, 0);
        for record in self.records.values() {
            words.extend([record.range.offset, chunks]);
            chunks += record.chunks;
        }
        let batch_numbers = self.batches.by_key.len() + self.batches.free_numbers.len();
        let mut entries = vec![[0; 3]; batch_numbers];
        let mut batches = Vec::from_iter(self.batches.by_key.values().cloned());
        for batch in &mut batches {
            let (capacity, is_translucent) =
                (batch.clusters.end, batch.stage == Stage::Translucent);
            entries[batch.number as usize] = [clusters, capacity, is_translucent.into()];
            batch.clusters = clusters..clusters + capacity;
            clusters += capacity;
        }
        words.extend(entries.as_flattened());

        let Some(range) = self.append(&words, uploader)? else { return Ok(None) };
        self.outgoing.extend(self.directory.replace(range));
        self.buffer.charge.set_used((self.record_words + words.len() as u64) * WORD_BYTES);
        Ok(Some(DrawTable {
            buffer: self.buffer.clone(),
            directory: range.offset,
            nodes: self.records.len() as u32,
            chunks,
            batches,
            batch_numbers: batch_numbers as u32,
            clusters,
        }))
    }

    /// `None` if it is full.
    fn append(&mut self, words: &[u32], uploader: &mut Uploader) -> Result<Option<Range>> {
        let Some(range) = self.space.allocate(words.len().max(1) as u32) else { return Ok(None) };
        let offset = u64::from(range.offset) * WORD_BYTES;
        uploader.write_buffer(&self.buffer.raw, offset, bytemuck::cast_slice(words))?;
        Ok(Some(range))
    }
}

impl Batches {
    /// Notes in `clusters` what the part adds, and returns the number of its batch.
    fn add(
        &mut self,
        generation: Generation,
        part: &MeshPart,
        clusters: &mut Vec<(BatchKey, u32)>,
    ) -> u32 {
        let (page, unused) = (part.page(), self.by_key.len() as u32);
        let key = (part.stage as usize, generation, page.serial);
        let batch = self.by_key.entry(key).or_insert_with(|| Batch {
            number: self.free_numbers.pop().unwrap_or(unused),
            stage: part.stage,
            generation,
            page: page.clone(),
            clusters: 0..0,
        });
        let count = part.quads().div_ceil(MAX_CLUSTER_QUADS);
        batch.clusters.end += count;
        clusters.push((key, count));
        batch.number
    }

    fn remove(&mut self, key: BatchKey, count: u32) {
        let Some(batch) = self.by_key.get_mut(&key) else { return };
        batch.clusters.end -= count;
        if batch.clusters.is_empty() {
            self.free_numbers.push(batch.number);
            self.by_key.remove(&key);
        }
    }
}
