//! The trees of video memory and of main memory.

use std::collections::BTreeMap;

use crate::{
    Row, Stage, Usage, World,
    gpu::{Category, Gpu, LABEL_PREFIX},
    render::session::Session,
    scene::{Placement, Scene},
};

const WORD_BYTES: u64 = size_of::<u32>() as u64;

/// Terrain, atlas, entities, staging and lighting. Outside the meshes, a row is the resources of one label.
pub(super) fn video(gpu: &Gpu, scene: &Scene) -> [Row; 5] {
    let items = |category| {
        let items = gpu.ledger.itemise(category).into_iter();
        items.map(|(label, usage)| Row::new(label.trim_start_matches(LABEL_PREFIX), usage))
    };
    let meshes = meshes(scene, gpu.ledger.usage(Category::Meshes));
    [
        Row::group("terrain", meshes.chain(items(Category::TerrainTables))),
        Row::group("atlas", items(Category::Atlas)),
        Row::group("entities", items(Category::Entities)),
        Row::group("staging", items(Category::Staging)),
        Row::group("lighting", items(Category::Lighting)),
    ]
}

/// Divides what the arenas take.
fn meshes(scene: &Scene, arenas: Usage) -> impl Iterator<Item = Row> + use<> {
    let mut kinds: [BTreeMap<&str, u64>; 3] = Default::default();
    for part in scene.meshes().flat_map(|(_, mesh)| &mesh.parts) {
        let mut add = |kind, bytes| *kinds[part.stage as usize].entry(kind).or_default() += bytes;
        match &part.placement {
            Placement::Packed { words, layout } => {
                let [materials, origin] =
                    [layout.materials, layout.origin].map(|word| u64::from(word) * WORD_BYTES);
                add("shading", materials);
                add("materials", origin - materials);
                add("quad records", words.bytes() - origin);
            }
            Placement::Indexed { vertices, indices, attributes } => {
                add("vertices", vertices.bytes());
                add("indices", indices.bytes());
                add("vertex attributes", attributes.bytes());
            }
        }
    }
    let stages = Stage::ALL.map(|stage| {
        let kinds = kinds[stage as usize].iter();
        Row::group(name_of(stage), kinds.map(|(&kind, &bytes)| Row::new(kind, Usage::full(bytes))))
    });
    let in_flight = arenas.used_bytes.saturating_sub(Row::sum(&stages).used_bytes);
    let rest = [
        Row::new("meshes in flight", Usage::full(in_flight)),
        Row::new("free in pages", Usage::new(0, arenas.slack_bytes())),
    ];
    stages.into_iter().chain(rest).filter(|row| row.usage.reserved_bytes > 0)
}

fn name_of(stage: Stage) -> &'static str {
    match stage {
        Stage::Solid => "solid",
        Stage::Cutout => "cutout",
        Stage::Translucent => "translucent",
    }
}

pub(super) fn ram(world: &World, session: Option<&Session>) -> Vec<Row> {
    let row = |name, bytes| Row::new(name, Usage::full(bytes));
    let (terrain, entities) = (world.ram(), world.entities());
    let block_assets = session.iter().flat_map(|session| session.resident.assets());
    let assets = [
        row("sprites and block shapes", block_assets.map(|assets| assets.ram_bytes).sum()),
        row("models, skins and clips", entities.library.ram_bytes()),
    ];
    vec![
        row("blocks", terrain.block_bytes),
        row("light", terrain.light_bytes),
        row("meshes in flight", session.map_or(0, |session| session.stream.scratch_bytes())),
        Row::group("assets", assets),
        row("entities", entities.ram_bytes()),
    ]
}
