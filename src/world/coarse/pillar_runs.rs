//! From a pillar's layers to its runs. What the sky cannot see is filled in here.

use super::{cells::Run, survey::Layer};
use crate::{
    BiomeId, BlockId,
    block::{Bulk, Optics},
};

/// In blocks. A gap that is this high is no cave, unless it is known to be dark.
const OPEN_HEIGHT: i32 = 16;

/// Adds the runs of `layers`, from the top down. A gap is filled if it is less than `least_gap` high,
/// or is a cave: less high than all that lies over it.
pub(super) fn add_runs(
    (biome, layers): (BiomeId, &[Layer]),
    least_gap: i32,
    optics: &[Optics],
    runs: &mut Vec<Run>,
) {
    let (first, mut overhead) = (runs.len(), 0);
    for (index, &Layer { bottom, top, block, is_dark, .. }) in layers.iter().enumerate() {
        let bulk = block.bulk(optics);
        if matches!(bulk, Bulk::Nothing | Bulk::Cover) {
            continue;
        }
        let cave = if is_dark { overhead } else { OPEN_HEIGHT.min(overhead) };
        let is_near = |run: &Run| run.bottom.saturating_sub(top) < least_gap.max(cave);
        if !runs[first..].last().is_some_and(is_near) {
            let water = if bulk == Bulk::Water { block } else { BlockId::AIR };
            runs.push(Run { bottom: top, top, surface: top, water, biome, ..Run::default() });
        }
        overhead = overhead.saturating_add(top - bottom);
        let Some(run) = runs.last_mut() else { continue };
        if run.bottom == run.top && bulk == Bulk::Water {
            run.top = run.top.min(bottom);
        } else if run.bottom == run.top {
            run.top = run.top.min(top);
            (run.tops, run.glow) = top_of(layers, index, optics);
            run.sides = [block; 4];
        }
        run.bottom = run.bottom.min(bottom);
    }
}

/// What is seen from above of the solid layer at `index`, and the block light there.
fn top_of(layers: &[Layer], index: usize, optics: &[Optics]) -> ([[BlockId; 2]; 4], u8) {
    let (own, bulk) = (&layers[index], |layer: &Layer| layer.block.bulk(optics));
    let cover = layers[..index]
        .last()
        .filter(|above| above.bottom == own.top && bulk(above) == Bulk::Cover);
    let blocks = match (cover, layers.get(index + 1)) {
        (Some(cover), _) => [cover.block, own.block],
        (None, Some(below)) if bulk(own) == Bulk::Clear => [own.block, below.block],
        (None, _) => [own.block, BlockId::AIR],
    };
    let emission = optics.get(blocks[0].0 as usize).map_or(0, |optics| optics.emission);
    ([blocks; 4], own.glow.max(emission))
}

/// The solid block at height `y`, or in a gap the one over it.
pub(super) fn block_at(layers: &[Layer], y: i32, optics: &[Optics]) -> Option<BlockId> {
    let above = layers.iter().take_while(|layer| layer.top > y).map(|layer| layer.block);
    above.filter(|&block| block.bulk(optics).is_solid()).last()
}
