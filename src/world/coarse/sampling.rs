//! Takes a survey of real columns: every pillar of a node of the first coarse level.

use std::sync::Arc;

use super::survey::{Layer, Pillar, Survey};
use crate::{
    Column, Section,
    block::{Bulk, Optics},
};

/// So many blocks under a pillar's surface, a section that is mostly rock is not looked into.
const BURIED_DEPTH: i32 = 6;

/// A section that has blocks.
struct Slice<'a> {
    bottom: i32,
    section: &'a Section,
    /// Whether its commonest block is opaque, and so is that of the section under it.
    is_rock: bool,
}

impl Survey<'_> {
    /// `columns` are all of its own, in rows along X.
    pub(super) fn sample(&mut self, columns: &[Arc<Column>], has_sky: bool) {
        let (optics, side) = (self.blocks.optics(), columns.len().isqrt());
        let slices = Vec::from_iter(columns.iter().map(|column| slices(column, &optics)));
        let origin = self.node.origin();
        self.fill(|[x, z], pillar| {
            let index = ((z - origin.y) / 16) as usize * side + ((x - origin.x) / 16) as usize;
            scan(&columns[index], &slices[index], [x as u8, z as u8], &optics, has_sky, pillar);
        });
    }
}

/// From the top down.
fn slices<'a>(column: &'a Column, optics: &[Optics]) -> Vec<Slice<'a>> {
    let is_rock = |section: &Section| {
        section
            .blocks
            .palette()
            .last()
            .is_some_and(|commonest| commonest.bulk(optics) == Bulk::Opaque)
    };
    let filled = column.sections().rev().filter(|(_, section)| !section.is_all_air());
    let slice = |(y, section)| Slice {
        bottom: y * 16,
        section,
        is_rock: is_rock(section) && column.section(y - 1).is_some_and(is_rock),
    };
    filled.map(slice).collect()
}

fn scan(
    column: &Column,
    slices: &[Slice],
    [x, z]: [u8; 2],
    optics: &[Optics],
    has_sky: bool,
    pillar: &mut Pillar,
) {
    // The opaque blocks that end at the height `lowest`.
    let (first, mut depth, mut lowest) = (pillar.layers.len(), 0, i32::MAX);
    for &Slice { bottom, section, is_rock } in slices {
        if is_rock && depth >= BURIED_DEPTH && lowest == bottom + 16 {
            let middle =
                Some(section.block([x, 8, z])).filter(|block| block.bulk(optics) == Bulk::Opaque);
            let block =
                middle.or(pillar.layers.last().map(|above| above.block)).unwrap_or_default();
            pillar.layers.push(Layer::new(bottom, lowest, block));
            lowest = bottom;
            continue;
        }
        for y in (bottom..bottom + 16).rev() {
            let block = section.block([x, y as u8, z]);
            let (bulk, is_joined) = (block.bulk(optics), lowest == y + 1);
            if bulk == Bulk::Nothing {
                continue;
            }
            let was_open = !is_joined || depth == 0;
            depth = if bulk == Bulk::Opaque { depth * i32::from(is_joined) + 1 } else { 0 };
            lowest = y;
            if pillar.layers.len() == first {
                pillar.set_biome(section.biome([x, y as u8, z]));
            }
            match pillar.layers[first..].last_mut() {
                Some(last) if is_joined && last.block == block => last.bottom = y,
                _ => {
                    let light = was_open.then(|| stored_light(column, [x, z], y + 1)).flatten();
                    let (is_dark, glow) =
                        light.map_or((false, 0), |[sky, glow]| (has_sky && sky == 0, glow));
                    pillar.layers.push(Layer { is_dark, glow, ..Layer::new(y, y + 1, block) });
                }
            }
        }
    }
}

/// Of the sky and of blocks. Computed light is there only while a camera is near, so it does not count.
fn stored_light(column: &Column, [x, z]: [u8; 2], y: i32) -> Option<[u8; 2]> {
    let light = column.section(y >> 4).filter(|own| own.has_own_light())?.light()?;
    Some([light.sky(), light.block()].map(|levels| levels.get([x, y as u8, z])))
}
