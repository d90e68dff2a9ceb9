//! Writes a scene: a model for each cube of 256³ blocks that has any, side by side in one group.
//!
//! `dot_vox` can write too, but holds the file three times over and orders properties at random.

use std::{
    collections::BTreeMap,
    io::{self, BufWriter, Write},
};

use glam::{IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{
    chunks::MAX_SIDE,
    colors::{Colors, Voxel},
};
use crate::{
    Blocks, Error, Result, World,
    block::Bulk,
    formats::extract::Extract,
    world::{PaletteSlot, points},
};

const VERSION: i32 = 150;
const SIDE: i32 = MAX_SIDE as i32;
/// Stands for no node and no layer.
const NONE: i32 = -1;

impl World {
    /// Writes all visible blocks as a MagicaVoxel scene, on this thread. Each is a voxel of its mean
    /// colour, as glass or a light if it is one. A scene that was read keeps its place, palette and
    /// materials. Over 255 colours are merged, with a warning. `progress` gets the columns that are
    /// read, and their total.
    ///
    /// ```
    /// # use voxlean::*;
    /// let mut world = World::empty(Blocks::new());
    /// let orange = world.blocks().state("vox:ff8800")?;
    /// world.edit(|edit| edit.fill([0, 0, 0], [299, 3, 0], orange))?;
    ///
    /// let mut file = Vec::new();
    /// world.write_vox(&mut file, |_, _| {})?;
    /// assert_eq!(VoxScene::from_bytes("wall", &file)?.bounds(), Some([[0, 0, 0], [299, 3, 0]]));
    /// # Result::<()>::Ok(())
    /// ```
    ///
    /// # Errors
    /// If the world is endless, empty or not supplied yet, has over 100 million blocks, or writing
    /// fails. Only the last leaves anything in `output`.
    pub fn write_vox(&self, output: impl Write, progress: impl FnMut(u64, u64)) -> Result<()> {
        let (extract, blocks) = (Extract::of(self, ".vox", |_| Ok(()), progress)?, self.blocks());
        let mut counts = FxHashMap::default();
        for_each_voxel(&extract, blocks, |_, voxel| *counts.entry(voxel).or_default() += 1);
        if counts.is_empty() {
            return Err(Error::invalid("no block can be seen; choose a part that shows some"));
        }
        let colors = Colors::choose(&counts, extract.provenance.palette.as_deref(), blocks);
        let models = models(&extract, &colors, blocks);
        write(&models, &colors.slots, BufWriter::new(output)).map_err(Error::Output)
    }
}

/// In the editor's axes, where Z is up.
struct Model {
    corner: IVec3,
    size: IVec3,
    voxels: Vec<[u8; 4]>,
}

fn for_each_voxel(extract: &Extract, blocks: &Blocks, mut visit: impl FnMut(IVec3, Voxel)) {
    let optics = blocks.optics();
    for (position, column) in &extract.columns {
        for (y, section) in column.sections().filter(|(_, section)| !section.is_all_air()) {
            let origin = IVec3::from(position.section(y).min_block());
            let cells = [section, column.section_or_empty(y + 1)].map(|own| own.blocks.to_dense());
            let pairs = cells[0].iter().zip(&cells.as_flattened()[16 * 16..]);
            for (cell, (&block, above)) in points(IVec3::ZERO, IVec3::splat(15)).zip(pairs) {
                if block.bulk(&optics) != Bulk::Nothing {
                    let biome = section.biome(cell.as_u8vec3().into());
                    let is_covered = above.bulk(&optics).is_solid();
                    visit(origin + cell, Voxel { block, biome, is_covered });
                }
            }
        }
    }
}

fn models(extract: &Extract, colors: &Colors, blocks: &Blocks) -> Vec<Model> {
    let Extract { min, max, provenance, .. } = extract;
    let turned = |cell: IVec3| IVec3::new(cell.x, !cell.z, cell.y);
    let (first, size) = (turned(min.with_z(max.z)), (max - min + 1).xzy());
    let place = match provenance.palette {
        Some(_) => turned(min.with_z(max.z).saturating_add(provenance.offset)),
        // On the ground, amid the editor's scene.
        None => -(size / 2).with_z(0),
    };
    let mut models = BTreeMap::new();
    for_each_voxel(extract, blocks, |block, voxel| {
        let cell = turned(block) - first;
        let corner = cell / SIDE * SIDE;
        let model = models.entry(corner.to_array()).or_insert_with(|| Model {
            corner: place.saturating_add(corner),
            size: (size - corner).min(IVec3::splat(SIDE)),
            voxels: Vec::new(),
        });
        model.voxels.push((cell - corner).as_u8vec3().extend(colors.indices[&voxel]).into());
    });
    models.into_values().collect()
}

fn write(models: &[Model], slots: &[PaletteSlot], mut output: impl Write) -> io::Result<()> {
    let heads = Vec::from_iter(models.iter().map(|Model { size, voxels, .. }| {
        let size = chunk(b"SIZE", &[words(&size.to_array())]);
        let count = voxels.len() as i32;
        [size, b"XYZI".into(), words(&[4 + 4 * count, 0, count])].concat()
    }));
    let descriptions = [scene_graph(models), palette(slots)].concat();
    let shapes = heads.iter().zip(models).flat_map(|(head, own)| [head, own.voxels.as_flattened()]);
    let children = Vec::from_iter(shapes.chain([&descriptions[..]]));
    let length = children.iter().map(|bytes| bytes.len() as i32).sum();
    output.write_all(&[b"VOX ", &words(&[VERSION])[..], b"MAIN", &words(&[0, length])].concat())?;
    children.into_iter().try_for_each(|bytes| output.write_all(bytes))?;
    output.flush()
}

/// A transform over a group, and in that a transform over a shape for each model.
fn scene_graph(models: &[Model]) -> Vec<u8> {
    let transform = |id, child, layer, frame: &[(String, String)]| {
        chunk(
            b"nTRN",
            &[words(&[id]), dictionary(&[]), words(&[child, NONE, layer, 1]), dictionary(frame)],
        )
    };
    let ids = Vec::from_iter((2..).step_by(2).take(models.len()));
    let group = [words(&[1]), dictionary(&[]), words(&[ids.len() as i32]), words(&ids)];
    let mut nodes = vec![transform(0, 1, NONE, &[]), chunk(b"nGRP", &group)];
    for ((number, model), id) in (0..).zip(models).zip(ids) {
        let IVec3 { x, y, z } = model.corner.saturating_add(model.size / 2);
        nodes.push(transform(id, id + 1, 0, &[("_t".into(), format!("{x} {y} {z}"))]));
        let shape = [words(&[id + 1]), dictionary(&[]), words(&[1, number]), dictionary(&[])];
        nodes.push(chunk(b"nSHP", &shape));
    }
    nodes.push(chunk(b"LAYR", &[words(&[0]), dictionary(&[]), words(&[NONE])]));
    nodes.concat()
}

fn palette(slots: &[PaletteSlot]) -> Vec<u8> {
    let colors = slots.iter().flat_map(|slot| slot.swatch.color.into_iter().chain([u8::MAX]));
    // It has room for a 256th colour, which no voxel can name.
    let mut chunks = chunk(b"RGBA", &[colors.collect(), vec![0; 4]]);
    for (index, slot) in (1..).zip(slots).filter(|(_, slot)| !slot.material.is_empty()) {
        chunks.extend(chunk(b"MATL", &[words(&[index]), dictionary(&slot.material)]));
    }
    chunks
}

fn chunk(id: &[u8; 4], parts: &[Vec<u8>]) -> Vec<u8> {
    let content = parts.concat();
    [id.into(), words(&[content.len() as i32, 0]), content].concat()
}

fn dictionary(pairs: &[(String, String)]) -> Vec<u8> {
    let texts = pairs.iter().flat_map(|(name, value)| [name, value]);
    let texts = texts.flat_map(|text| words(&[text.len() as i32]).into_iter().chain(text.bytes()));
    words(&[pairs.len() as i32]).into_iter().chain(texts).collect()
}

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}
