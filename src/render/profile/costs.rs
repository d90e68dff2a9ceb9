//! Ranks chunks, sprites and models by the sizes that are already known.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use glam::IVec2;

use crate::{
    Atlas, Blocks, ChunkCost, LevelCost, ModelCost, NodeCost, SpriteCost, SpriteImage, SquareCost,
    Strip, World,
    block::theme::{Drawing, Origin},
    render::crowd::Crowd,
    scene::Scene,
    world::Node,
};

const HEAVIEST_CHUNKS: usize = 20;

/// `distance` is how far terrain is drawn from the `eyes`.
pub(super) fn levels(scene: &Scene, eyes: &[IVec2], distance: u32) -> Vec<LevelCost> {
    let mut levels = BTreeMap::new();
    for (chunk, mesh) in scene.meshes() {
        let (node, cell) = (chunk.node, chunk.node.level.cell_width().cast_unsigned());
        let level = levels.entry(cell).or_insert(LevelCost {
            cell,
            chunks: 0,
            quads: 0,
            used_bytes: 0,
            reach: 0,
        });
        level.chunks += 1;
        level.quads += mesh.stats().quads;
        level.used_bytes += mesh.bytes();
        level.reach = level
            .reach
            .max(node.distance(eyes).saturating_add(node.level.node_width().cast_unsigned()));
    }
    let coarsest = levels.keys().copied().last();
    for level in levels.values_mut() {
        // The ring's own radius, unless no other lies beyond it.
        let ring = scene
            .radii
            .detail
            .filter(|_| Some(level.cell) != coarsest)
            .map(|detail| detail * level.cell);
        level.reach = ring.unwrap_or(level.reach).min(distance);
    }
    levels.into_values().collect()
}

pub(super) fn chunks(scene: &Scene) -> Vec<ChunkCost> {
    let mut chunks = Vec::from_iter(scene.detailed_meshes().map(|(chunk, mesh)| ChunkCost {
        min: chunk.min_block(),
        quads: mesh.stats().quads,
        bytes: mesh.bytes(),
    }));
    chunks.sort_unstable_by_key(|chunk| (Reverse(chunk.bytes), chunk.min));
    chunks.truncate(HEAVIEST_CHUNKS);
    chunks
}

pub(super) fn squares(scene: &Scene) -> Vec<SquareCost> {
    let mut squares = BTreeMap::new();
    for (chunk, mesh) in scene.detailed_meshes() {
        let [x, _, z] = chunk.min_block();
        *squares.entry((z, x)).or_default() += mesh.bytes();
    }
    squares.into_iter().map(|((z, x), bytes)| SquareCost { min: [x, z], bytes }).collect()
}

pub(super) fn coarse_nodes(scene: &Scene) -> Vec<NodeCost> {
    let mut nodes = BTreeMap::new();
    for (chunk, mesh) in scene.meshes().filter(|(chunk, _)| chunk.node.is_coarse()) {
        *nodes.entry(chunk.node).or_default() += mesh.bytes();
    }
    let cost = |(node, bytes): (Node, _)| NodeCost {
        min: node.origin().into(),
        cell: node.level.cell_width().cast_unsigned(),
        bytes,
    };
    nodes.into_iter().map(cost).collect()
}

pub(super) fn sprites<'a>(
    atlases: impl Iterator<Item = &'a Atlas>,
    blocks: &Blocks,
) -> Vec<SpriteCost> {
    let (bakery, mut sprites) = (blocks.bakery(), Vec::new());
    for atlas in atlases {
        let reductions = BTreeMap::from_iter(atlas.reductions().iter().map(|own| {
            let [from, to] = [own.from, own.to].map(|[width, height]| width.max(height));
            (&*own.name, (from + to / 2) / to)
        }));
        for (sprite, _) in atlas.placements().filter(|(sprite, _)| !sprite.name.is_empty()) {
            let (pack, file, drawing) = match bakery.origin(&sprite.name) {
                Some(Origin { pack, file, drawing }) => (Some(pack), file, drawing),
                None => (None, sprite.name.to_string(), None),
            };
            let image = drawing.map(|Drawing { width, factor, strip }| SpriteImage {
                width,
                reduction: factor * reductions.get(&*sprite.name).unwrap_or(&1),
                strip: strip.map(|[frames, distinct_frames]| Strip { frames, distinct_frames }),
            });
            let (size, frames) = (sprite.kept.size.into(), sprite.frames.len() as u64);
            sprites.push(SpriteCost { pack, file, size, frames, bytes: sprite.bytes(), image });
        }
    }
    sprites.sort_by(|a, b| b.bytes.cmp(&a.bytes).then_with(|| a.file.cmp(&b.file)));
    sprites
}

pub(super) fn models(crowd: &Crowd, world: &World) -> Vec<ModelCost> {
    let (library, groups) = (&world.entities().library, &world.entities().groups);
    let skins = Vec::from_iter(crowd.skins().placements().map(|(sprite, _)| sprite.bytes()));
    let mut models = Vec::from_iter(library.models().map(|(id, model)| {
        let (mesh, sprites) =
            (crowd.models.get(&id), BTreeSet::from_iter(library.sprites_of(model)));
        ModelCost {
            name: model.name().into(),
            entities: groups.count(id),
            mesh_bytes: mesh.map_or(0, |mesh| mesh.vertices.bytes() + mesh.indices.bytes()),
            skin_bytes: sprites.iter().filter_map(|sprite| skins.get(usize::from(sprite.0))).sum(),
            clip_bytes: model.clip_bytes(),
        }
    }));
    models.sort_by_key(|model| Reverse(model.bytes()));
    models
}
