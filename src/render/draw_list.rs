//! A view's terrain draws as the CPU lists them: one for each run of visible quads.
//!
//! Where the device has multi-draws, all runs of one page and stage go out as one. Otherwise each
//! is a draw of its own, in an order that does not depend on the pages.

use std::{array::from_fn, ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{I16Vec3, IVec3};
use wgpu::util::DrawIndexedIndirectArgs;

use super::resident::Resident;
use crate::{
    FrameStats, Result, Stage,
    block::Generation,
    gpu::{Buffer, Category, Gpu, Page, Serial, Uploader},
    mesh::{IndexedVertex, QUAD_INDICES, Span},
    scene::{MeshPart, Placement, Scene, Viewpoint, VisibleChunk},
};

/// Drawing this few quads that cannot show is cheaper than skipping them.
const BRIDGED_QUADS: u32 = 12;

/// `Draw` in `shaders/terrain.wgsl`. It is a vertex attribute that steps by instance, as that is the
/// one way to give a draw a base that works on every backend.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DrawInstance {
    /// From the camera's chunk, and then the KiB of its mesh.
    chunk: [i16; 4],
    addresses: [u32; 2],
}

impl DrawInstance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Sint16x4, 1 => Uint32x2],
    };
}

/// Consecutive commands that need the same bindings.
struct Batch {
    generation: Generation,
    pages: Pages,
    commands: Range<u32>,
}

/// The page that the shader reads, and then any of vertices and indices.
type Pages<Own = Arc<Page>> = (Own, Option<[Own; 2]>);

fn map_pages<A, B>((read, fetched): &Pages<A>, map: impl Fn(&A) -> B) -> Pages<B> {
    (map(read), fetched.as_ref().map(|pages| pages.each_ref().map(&map)))
}

struct Entry<'a> {
    part: &'a MeshPart,
    chunk: &'a VisibleChunk<'a>,
}

impl Entry<'_> {
    fn pages(&self) -> Pages<&Arc<Page>> {
        match &self.part.placement {
            Placement::Packed { words, .. } => (&words.page, None),
            Placement::Indexed { vertices, indices, attributes } => {
                (&attributes.page, Some([&vertices.page, &indices.page]))
            }
        }
    }

    fn bindings(&self) -> (Generation, Pages<Serial>) {
        (self.chunk.mesh.generation, map_pages(&self.pages(), |page| page.serial))
    }
}

#[derive(Default)]
pub(super) struct DrawList {
    batches: [Vec<Batch>; 3],
    commands: Vec<DrawIndexedIndirectArgs>,
    instances: Vec<DrawInstance>,
    is_batched: bool,
    /// The instances, and then the commands if it is batched.
    buffer: Option<Buffer>,
}

impl DrawList {
    pub fn clear(&mut self) {
        self.batches.iter_mut().for_each(Vec::clear);
        self.commands.clear();
        self.instances.clear();
    }

    /// Opaque parts are listed from near to far, and translucent ones the other way.
    pub fn build(
        &mut self,
        viewpoint: &Viewpoint,
        scene: &Scene,
        stages: &[Stage],
        is_batched: bool,
    ) {
        self.clear();
        self.is_batched = is_batched;
        let chunks = &viewpoint.visible_chunks(scene);
        let mut entries: [Vec<Entry>; 3] = from_fn(|_| Vec::with_capacity(chunks.len()));
        for chunk in chunks {
            // Translucent entries are reversed as a whole below.
            for part in chunk.mesh.parts.iter().rev() {
                entries[part.stage as usize].push(Entry { part, chunk });
            }
        }
        entries[Stage::Translucent as usize].reverse();
        for &stage in stages {
            let entries = &mut entries[stage as usize];
            if is_batched && stage != Stage::Translucent {
                entries.sort_by_cached_key(Entry::bindings);
            }
            entries.iter().for_each(|entry| self.add(entry, viewpoint.shows(entry.chunk, scene)));
        }
    }

    /// Moves every draw by whole chunks.
    pub fn shift(&mut self, chunks: IVec3) {
        let step = chunks.clamp(I16Vec3::MIN.into(), I16Vec3::MAX.into()).as_i16vec3().extend(0);
        for instance in self.instances.iter_mut().filter(|_| chunks != IVec3::ZERO) {
            instance.chunk = step.saturating_add(instance.chunk.into()).into();
        }
    }

    pub fn upload(&mut self, gpu: &Gpu, uploader: &mut Uploader) -> Result<()> {
        let instances: &[u8] = bytemuck::cast_slice(&self.instances);
        let (commands, usage): (&[u8], _) = match self.is_batched {
            true => (bytemuck::cast_slice(&self.commands), wgpu::BufferUsages::INDIRECT),
            false => (&[], wgpu::BufferUsages::empty()),
        };
        let (bytes, usage) =
            ((instances.len() + commands.len()) as u64, usage | wgpu::BufferUsages::VERTEX);
        let buffer =
            gpu.fit(&mut self.buffer, Category::TerrainTables, "voxlean draws", bytes, usage)?;
        uploader.write_buffer(&buffer.raw, 0, instances)?;
        uploader.write_buffer(&buffer.raw, instances.len() as u64, commands)
    }

    pub fn reserved_bytes(&self) -> u64 {
        self.buffer.as_ref().map_or(0, |buffer| buffer.charge.reserved())
    }

    pub fn stats(&self, stage: Stage) -> FrameStats {
        let batches = &self.batches[stage as usize];
        let commands = batches.iter().flat_map(|batch| batch.commands.clone());
        let indices = commands.clone().map(|at| u64::from(self.commands[at as usize].index_count));
        let calls = commands.count() as u64;
        FrameStats {
            draws: if self.is_batched { batches.len() as u64 } else { calls },
            calls,
            quads_drawn: indices.sum::<u64>() / QUAD_INDICES.len() as u64,
            entity_draws: 0,
        }
    }

    pub fn has(&self, stage: Stage) -> bool {
        !self.batches[stage as usize].is_empty()
    }

    /// The pipeline, the view and for packed quads the indices must be bound.
    pub fn record(&self, stage: Stage, resident: &Resident, pass: &mut wgpu::RenderPass) {
        let Some(Buffer { raw: list, .. }) = &self.buffer else { return };
        let instance_bytes = size_of_val(&self.instances[..]) as u64;
        pass.set_vertex_buffer(0, list.slice(..instance_bytes));
        for Batch { generation, pages: (page, fetched), commands: range } in
            &self.batches[stage as usize]
        {
            // wgpu drops these where the group is bound already.
            pass.set_bind_group(1, resident.bind_group(*generation), &[]);
            pass.set_bind_group(2, &page.bind_group, &[]);
            if let Some([vertices, indices]) = fetched {
                pass.set_index_buffer(indices.memory.buffer().slice(..), wgpu::IndexFormat::Uint16);
                pass.set_vertex_buffer(1, vertices.memory.buffer().slice(..));
            }
            if self.is_batched {
                let offset = u64::from(range.start) * size_of::<DrawIndexedIndirectArgs>() as u64;
                pass.multi_draw_indexed_indirect(list, instance_bytes + offset, range.len() as u32);
                continue;
            }
            let mut base = 0;
            for command in &self.commands[range.start as usize..range.end as usize] {
                // WebGL has no base vertex.
                if let Some([vertices, _]) = fetched
                    && std::mem::replace(&mut base, command.base_vertex) != command.base_vertex
                {
                    let offset = base as u64 * size_of::<IndexedVertex>() as u64;
                    pass.set_vertex_buffer(1, vertices.memory.buffer().slice(offset..));
                }
                let DrawIndexedIndirectArgs { first_index, index_count, first_instance, .. } =
                    *command;
                pass.draw_indexed(
                    first_index..first_index + index_count,
                    0,
                    first_instance..first_instance + 1,
                );
            }
        }
    }

    fn add(&mut self, entry: &Entry, shows: impl Fn(&Span) -> bool) {
        const PER_QUAD: u32 = QUAD_INDICES.len() as u32;
        let (&Entry { part, chunk }, first) = (entry, self.commands.len() as u32);
        let (mut addresses, first_index, base_vertex) = match &part.placement {
            Placement::Packed { words, layout } => (layout.addresses(words.first()), 0, 0),
            Placement::Indexed { vertices, indices, attributes } => {
                ([attributes.first(), 0], (indices.offset() / 2) as u32, vertices.first() as i32)
            }
        };
        addresses[1] |= u32::from(chunk.level.0) << 24;
        let first_instance = self.instances.len() as u32;
        let mut end = first_index;
        for span in &part.spans {
            let start = end;
            end += span.quads * PER_QUAD;
            if !shows(span) {
                continue;
            }
            match self.commands[first as usize..].last_mut() {
                Some(last)
                    if last.first_index + last.index_count + BRIDGED_QUADS * PER_QUAD >= start =>
                {
                    last.index_count = end - last.first_index;
                }
                _ => self.commands.push(DrawIndexedIndirectArgs {
                    index_count: end - start,
                    instance_count: 1,
                    first_index: start,
                    base_vertex,
                    first_instance,
                }),
            }
        }
        let commands = first..self.commands.len() as u32;
        if commands.is_empty() {
            return;
        }
        let place = chunk.offset.as_i16vec3().extend(chunk.mesh.kibibytes().cast_signed());
        self.instances.push(DrawInstance { chunk: place.into(), addresses });
        let batches = &mut self.batches[part.stage as usize];
        let bindings =
            |batch: &Batch| (batch.generation, map_pages(&batch.pages, |page| page.serial));
        match batches.last_mut().filter(|last| bindings(last) == entry.bindings()) {
            Some(last) => last.commands.end = commands.end,
            None => {
                let pages = map_pages(&entry.pages(), |&page| page.clone());
                batches.push(Batch { generation: chunk.mesh.generation, pages, commands });
            }
        }
    }
}
