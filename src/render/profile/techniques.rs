//! Builds the resident scene again without each technique, or counts what that would take.

use glam::IVec3;

use super::remesh;
use crate::{
    Atlas, AtlasOptions, Basis, Blocks, ChunkPos, Comparison, Geometry, IndexedMesh, MeshOptions,
    Mesher, PackedMesh, Result, Technique, Usage, World, mesh::QUAD_INDICES, render::crowd::Crowd,
    scene::Scene, world::Area,
};

/// Four vertices of a position, a normal and texture coordinates, all in `f32`.
const PLAIN_QUAD_BYTES: u64 = 4 * 32;
/// The same, each as three words of bit fields.
const COMPACT_QUAD_BYTES: u64 = 4 * 12;

#[derive(Default)]
struct Tally {
    merging: Mesher,
    unmerging: Option<Mesher>,
    indexed: IndexedMesh,
    packed: PackedMesh,
    unmerged_quads: u64,
    deduplicated_bytes: u64,
    merged_bytes: u64,
    packed_bytes: u64,
}

impl Tally {
    fn add(&mut self, area: &Area, chunk: ChunkPos, blocks: &Blocks) {
        let options = MeshOptions { merge: false, ..MeshOptions::default() };
        let unmerging = self.unmerging.get_or_insert_with(|| Mesher::new(options));
        let mesh = unmerging.mesh_area(area, chunk, blocks, IVec3::ZERO);
        self.indexed.encode(mesh);
        self.unmerged_quads += u64::from(mesh.quad_count());
        self.deduplicated_bytes += self.indexed.bytes() as u64;

        let mesh = self.merging.mesh_for_renderer(area, chunk, blocks, chunk.min_block().into());
        self.indexed.encode(mesh);
        self.packed.encode(mesh);
        self.merged_bytes += self.indexed.bytes() as u64;
        self.packed_bytes += self.packed.bytes() as u64;
    }
}

pub(super) fn terrain(
    scene: &Scene,
    world: &World,
    geometry: Geometry,
    threads: usize,
) -> Result<Comparison> {
    let blocks = world.blocks();
    let tallies = remesh::visit(scene, world, threads, |tally: &mut Tally, area, chunk, _| {
        tally.add(area, chunk, blocks);
    })?;
    let sum = |figure: fn(&Tally) -> u64| tallies.iter().map(figure).sum::<u64>();
    let quads = sum(|tally| tally.unmerged_quads);
    let techniques = vec![
        computed(
            "four vertices a face",
            "32 bytes a vertex, and no indices",
            quads * PLAIN_QUAD_BYTES,
        ),
        computed(
            "compact vertices",
            "12 bytes a vertex, and no indices",
            quads * COMPACT_QUAD_BYTES,
        ),
        measured(
            "deduplicated",
            "each distinct vertex and its attributes once, with 16-bit indices",
            sum(|tally| tally.deduplicated_bytes),
        ),
        measured(
            "merged",
            "faces joined where their shading allows",
            sum(|tally| tally.merged_bytes),
        )
        .in_use(geometry == Geometry::Indexed),
        measured("packed", "a record a quad, and shared tables", sum(|tally| tally.packed_bytes))
            .in_use(geometry == Geometry::Packed),
    ];
    Ok(Comparison { subject: "terrain".into(), techniques })
}

pub(super) fn atlas(resident_bytes: u64, world: &World) -> Result<Comparison> {
    let sprites = world.blocks().bakery().whole_pack();
    let fitted = Atlas::pack(&sprites, AtlasOptions::default())?;
    let untrimmed = sprites
        .iter()
        .map(|sprite| sprite.size.as_u64vec2().element_product() * sprite.frames.len() as u64);
    let top_level_bytes = untrimmed.sum::<u64>().next_power_of_two() * 4;
    let techniques = vec![
        computed(
            "power of two, whole pack",
            "the least such area for every distinct frame, with mip levels",
            (0..fitted.level_count()).map(|level| top_level_bytes >> (2 * level)).sum(),
        ),
        measured("trimmed and fitted", "the same sprites on a page sized to them", fitted.bytes()),
        measured("only what is used", "the sprites of the blocks loaded so far", resident_bytes)
            .in_use(true),
    ];
    Ok(Comparison { subject: "atlas".into(), techniques })
}

/// Both ways need the same skins, so those are left out.
pub(super) fn entities(crowd: &Crowd, world: &World, usage: Usage) -> Comparison {
    let quads = crowd.models.iter().map(|(&id, model)| {
        u64::from(model.index_count) / QUAD_INDICES.len() as u64 * world.entities().groups.count(id)
    });
    let techniques = vec![
        computed(
            "a buffer for each",
            "four posed 32-byte vertices a face, without skins",
            quads.sum::<u64>() * PLAIN_QUAD_BYTES,
        ),
        measured(
            "instanced",
            "a record each, and shared meshes and clips, without skins",
            usage.used_bytes.saturating_sub(crowd.skins.used_bytes()),
        )
        .in_use(true),
    ];
    Comparison { subject: "entities".into(), techniques }
}

fn measured(name: &str, method: &str, bytes: u64) -> Technique {
    let (name, method) = (name.into(), method.into());
    Technique { name, method, bytes, basis: Basis::Measured, is_in_use: false }
}

fn computed(name: &str, method: &str, bytes: u64) -> Technique {
    Technique { basis: Basis::Computed, ..measured(name, method, bytes) }
}

impl Technique {
    fn in_use(self, is_in_use: bool) -> Self {
        Self { is_in_use, ..self }
    }
}
