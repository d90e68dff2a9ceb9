//! Turns a job into bytes: it loads, lights, meshes and encodes. It goes in small steps, so that the
//! same code runs on a thread or within a frame's time.

use super::job::{BuiltChunk, BuiltNode, Job, Outcome, SortedChunk, Translucency, sorting_eye};
use crate::{
    ChunkPos, Geometry, Mesh, Mesher,
    mesh::{CoarseMesher, EncodedPart, Encoder, Rooms, WaterLevel},
    world::{Advance, Area, LitColumns, Reduced, Reduction, Terrain},
};

/// A job that has been begun.
pub(super) struct Task {
    built: BuiltNode,
    lit: LitColumns,
    /// Once its columns are loaded and lit: those, and the chunks that are left to mesh.
    meshing: Option<(Area, Vec<ChunkPos>)>,
    /// Whether it has had its turn at reading columns for a coarse node.
    has_read: bool,
}

impl From<Job> for Task {
    fn from(job: Job) -> Self {
        let built = BuiltNode { job, is_complete: false, chunks: Vec::new(), sorted: Vec::new() };
        Self { built, lit: LitColumns::default(), meshing: None, has_read: false }
    }
}

pub(super) enum Step {
    Worked(Task),
    /// It needs a column that another worker has in hand.
    Waits(Task),
    Done(Outcome),
}

pub(super) struct ChunkBuilder {
    mesher: Mesher,
    coarse_mesher: CoarseMesher,
    /// Where translucent quads are sorted again.
    sorted: Mesh,
    encoder: Encoder,
    /// The most that one chunk has needed for its quads and their encoding, which it keeps.
    pub scratch_bytes: u64,
}

impl ChunkBuilder {
    pub fn new(geometry: Geometry) -> Self {
        let (mesher, encoder) = (Mesher::default(), Encoder::new(geometry));
        Self {
            mesher,
            coarse_mesher: CoarseMesher::default(),
            sorted: Mesh::default(),
            encoder,
            scratch_bytes: 0,
        }
    }

    /// Sorts one chunk, loads one column, lights one stack, or meshes one chunk or coarse node.
    pub fn step(&mut self, task: Task, terrain: &Terrain) -> Step {
        match task.built.job.node.is_coarse() {
            true => self.step_coarse(task, terrain),
            false => self.step_stack(task, terrain),
        }
    }

    fn step_coarse(&mut self, mut task: Task, terrain: &Terrain) -> Step {
        let BuiltNode { job, is_complete, chunks, .. } = &mut task.built;
        Step::Done(
            match job.reduction.get_or_insert_with(|| Reduction::new(job.node)).advance(terrain) {
                Reduced::Ready(cells) => {
                    self.coarse_mesher.mesh(&cells, job.node, terrain, |y, mesh| {
                        let (faces, bakery) = (mesh.face_count(), mesh.bakery.clone());
                        let parts = self.encoder.encode(mesh);
                        chunks.push(BuiltChunk {
                            y,
                            faces,
                            parts,
                            bakery,
                            rooms: Rooms::default(),
                            is_dark: false,
                            water: WaterLevel::default(),
                            translucency: None,
                        });
                    });
                    *is_complete = true;
                    Outcome::Built(task.built)
                }
                Reduced::NeedsColumns if job.is_draft => Outcome::Declined(task.built.job),
                Reduced::NeedsColumns if task.has_read => Outcome::Paused(task.built.job),
                Reduced::NeedsColumns => return Step::Worked(Task { has_read: true, ..task }),
                Reduced::Stepped => return Step::Worked(task),
                Reduced::NotYet => Outcome::NotYet(task.built.job),
            },
        )
    }

    fn step_stack(&mut self, mut task: Task, terrain: &Terrain) -> Step {
        let BuiltNode { job, is_complete, chunks, sorted } = &mut task.built;
        let stack = job.node.stack();
        if let Some((y, quads)) = job.sorts.pop() {
            let chunk = stack.chunk(y);
            self.sorted.resort(&quads, chunk.local(sorting_eye(chunk, job.eye)));
            let parts = self.encoder.encode(&self.sorted);
            sorted.extend(self.sorted.ordering.map(|ordering| SortedChunk { y, parts, ordering }));
        } else if let Some((area, left)) = &mut task.meshing {
            let Some(chunk) = left.pop() else { return Step::Done(Outcome::Built(task.built)) };
            chunks.push(self.mesh(area, chunk, job, terrain));
        } else if job.work.is_empty() {
            return Step::Done(Outcome::Built(task.built));
        } else {
            match terrain.advance(stack, &mut task.lit) {
                Advance::Ready(area) => {
                    let all = area.chunks();
                    *is_complete = job.work.everything || all.is_empty();
                    let listed = || job.work.heights.iter().map(|&y| stack.chunk(y)).collect();
                    task.meshing = Some((area, if *is_complete { all } else { listed() }));
                }
                Advance::Stepped => {}
                Advance::Busy => return Step::Waits(task),
                Advance::NotYet => return Step::Done(Outcome::NotYet(task.built.job)),
            }
        }
        Step::Worked(task)
    }

    fn mesh(&mut self, area: &Area, chunk: ChunkPos, job: &Job, terrain: &Terrain) -> BuiltChunk {
        let eye = sorting_eye(chunk, job.eye);
        let mut mesh = self.mesher.mesh_for_renderer(area, chunk, &terrain.blocks, eye);
        let is_dark = mesh.quad_count() > 0 && mesh.is_dark();
        if job.needs_skirts {
            mesh = self.mesher.add_skirts(area, chunk, terrain.has_sky);
        }
        let parts = self.encoder.encode(mesh);
        let encoded_bytes: u64 = parts.iter().map(EncodedPart::bytes).sum();
        self.scratch_bytes = self.scratch_bytes.max(mesh.capacity_bytes() as u64 + encoded_bytes);
        let translucency = mesh
            .ordering
            .map(|ordering| Translucency { quads: mesh.translucent_quads(), ordering });
        BuiltChunk {
            y: chunk.0.y,
            faces: mesh.face_count(),
            is_dark,
            water: mesh.water_level(),
            parts,
            translucency,
            bakery: mesh.bakery.clone(),
            rooms: self.mesher.rooms(),
        }
    }
}
