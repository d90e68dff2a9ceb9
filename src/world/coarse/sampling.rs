//! Takes a survey of real columns: every pillar of a node of the first coarse level.

use std::sync::Arc;

use super::survey::{Layer, Pillar, Survey};
use crate::{
    BlockId, Column, Section,
    block::{Bulk, Optics},
};

/// So many blocks under a pillar's surface, a section that is mostly rock is not looked into.
const BURIED_DEPTH: i32 = 6;

/// A section that has blocks.
struct Slice<'a> {
    bottom: i32,
    section: &'a Section,
    /// Its commonest block, if that is solid and so is that of the section under it.
    rock: Option<BlockId>,
}

impl Survey<'_> {
    /// `columns` are all of its own, in rows along X.
    pub(in crate::world) fn sample(&mut self, columns: &[Arc<Column>]) {
        let (optics, side) = (self.blocks.optics(), columns.len().isqrt());
        let slices = Vec::from_iter(columns.iter().map(|column| slices(column, &optics)));
        let origin = self.node.origin();
        self.fill(|[x, z], pillar| {
            let index = ((z - origin.y) / 16) as usize * side + ((x - origin.x) / 16) as usize;
            scan(&columns[index], &slices[index], [x as u8, z as u8], &optics, pillar);
        });
    }
}

/// From the top down.
fn slices<'a>(column: &'a Column, optics: &[Optics]) -> Vec<Slice<'a>> {
    let rock = |section: &Section| {
        let commonest = section.blocks.palette().last().copied();
        commonest.filter(|&block| block.bulk(optics) == Bulk::Opaque)
    };
    let filled = column.sections().rev().filter(|(_, section)| !section.is_all_air());
    let slice = |(y, section)| {
        let rock = column.section(y - 1).and_then(rock).and(rock(section));
        Slice { bottom: y * 16, section, rock }
    };
    filled.map(slice).collect()
}

fn scan(
    column: &Column,
    slices: &[Slice],
    [x, z]: [u8; 2],
    optics: &[Optics],
    pillar: &mut Pillar,
) {
    // The opaque blocks that end at the height `lowest`.
    let (first, mut depth, mut lowest) = (pillar.layers.len(), 0, i32::MAX);
    for &Slice { bottom, section, rock } in slices {
        if let Some(block) = rock.filter(|_| depth >= BURIED_DEPTH && lowest == bottom + 16) {
            pillar.layers.push(Layer { bottom, top: lowest, block, glow: 0 });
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
                    let glow = if was_open { stored_glow(column, [x, z], y + 1) } else { 0 };
                    pillar.layers.push(Layer { bottom: y, top: y + 1, block, glow });
                }
            }
        }
    }
}

/// Computed light is there only while a camera is near, so it does not count.
fn stored_glow(column: &Column, [x, z]: [u8; 2], y: i32) -> u8 {
    let light = column.section(y >> 4).filter(|own| own.has_own_light()).and_then(Section::light);
    light.map_or(0, |light| light.block().get([x, y as u8, z]))
}
