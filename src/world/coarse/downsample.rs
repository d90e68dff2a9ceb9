//! Halves the resolution: 2×2 cells, or pillars, become one cell.

use std::{array::from_fn, cmp::Reverse, collections::BTreeMap, sync::Arc};

use super::{
    cells::{Cells, Run, SIDE},
    pillar_runs::{add_runs, block_at},
    survey::{SAMPLES, Survey},
};
use crate::{
    BlockId, Blocks, Column,
    block::{Bulk, Optics},
    world::node::{Level, Node},
};

/// In cells' widths. A lower gap between two runs is filled.
const LEAST_GAP: i32 = 2;
/// What fills only a quarter of a cell stays if it stands out by this many blocks, and half the
/// cell's width. So a tower stays, and trees do not swell.
const LANDMARK_HEIGHT: i32 = 12;
/// A tree's side is counted as if samples were at most this far apart, since they skip whole crowns.
const CROWN_WIDTH: i32 = 3;
/// The strata are taken from every so manieth pillar along each side.
const STRATA_STEP: usize = 8;

pub(in crate::world) fn downsample_survey(survey: &Survey) -> Cells {
    let (optics, level) = (survey.blocks.optics(), survey.node.level);
    let place = |index: usize| [index % SAMPLES, index / SAMPLES];
    let mut runs = Vec::with_capacity(SAMPLES * SAMPLES);
    let spans = Vec::from_iter((0..SAMPLES * SAMPLES).map(|index| {
        let start = runs.len();
        add_runs(survey.pillar(place(index)), LEAST_GAP * level.cell_width(), &optics, &mut runs);
        start..runs.len()
    }));
    let tops = Vec::from_iter(spans.iter().map(|own| runs[own.clone()].first().map(|run| run.top)));
    for (index, span) in spans.iter().enumerate().filter(|(_, span)| !span.is_empty()) {
        let [x, z] = place(index);
        let beside = [[x.wrapping_sub(1), z], [x + 1, z], [x, z.wrapping_sub(1)], [x, z + 1]];
        let beside = beside.map(|[x, z]| (x.max(z) < SAMPLES).then(|| tops[z * SAMPLES + x])?);
        expose(&mut runs[span.start], survey, [x, z], beside, &optics);
    }
    let cells = downsample(level, |[x, z]| &runs[spans[z * SAMPLES + x].clone()]);
    Cells { strata: strata(survey, &optics), ..cells }
}

/// A node of the first coarse level from all its `columns`, in rows along X.
pub(crate) fn downsample_columns(
    node: Node,
    columns: &[Arc<Column>],
    blocks: &Blocks,
    has_sky: bool,
) -> Cells {
    let mut survey = Survey::new(node, blocks);
    survey.sample(columns, has_sky);
    downsample_survey(&survey)
}

/// The node of `level` from its four `children`, in rows along X.
pub(crate) fn downsample_children(level: Level, children: &[Arc<Cells>]) -> Cells {
    if children.iter().all(|child| child.runs.is_empty()) {
        return Cells::default();
    }
    let cells =
        downsample(level, |[x, z]| children[z / SIDE * 2 + x / SIDE].at([x % SIDE, z % SIDE]));
    let votes = children.iter().flat_map(|child| &child.strata).map(|(&y, &block)| (y, block, 1));
    Cells { strata: elect(votes), ..cells }
}

/// Gives a pillar's highest run the side that it shows over the tops `beside` it.
fn expose(
    run: &mut Run,
    survey: &Survey,
    at: [usize; 2],
    beside: [Option<i32>; 4],
    optics: &[Optics],
) {
    let drops = beside.map(|top| top.map_or(0, |top| run.top - top.clamp(run.bottom, run.top)));
    let deepest = drops.into_iter().max().unwrap_or(0);
    if deepest == 0 {
        return;
    }
    let is_crown = run.sides[0].bulk(optics) == Bulk::Foliage;
    let spacing = survey.spacing().min(if is_crown { CROWN_WIDTH } else { i32::MAX });
    let area = drops.into_iter().map(i64::from).sum::<i64>() * i64::from(Run::RELIEF_STEPS);
    run.relief = (area / i64::from(4 * spacing)).min(u8::MAX.into()) as u8;
    let hash = ((at[1] * SAMPLES + at[0]) as u32).wrapping_mul(0x9e37_79b1) >> 12;
    let y = run.top - 1 - hash.cast_signed() % (deepest / spacing).max(1);
    run.sides = block_at(survey.pillar(at).1, y, optics).map_or(run.sides, |block| [block; 4]);
}

fn strata(survey: &Survey, optics: &[Optics]) -> BTreeMap<i32, BlockId> {
    let steps = (0..SAMPLES).step_by(STRATA_STEP);
    let places = steps.clone().flat_map(|z| steps.clone().map(move |x| [x, z]));
    let layers = places.flat_map(|place| survey.pillar(place).1);
    elect(layers.filter(|layer| layer.block.bulk(optics).is_solid()).flat_map(|layer| {
        let share = |y: i32| layer.top.min(y * 16 + 16) - layer.bottom.max(y * 16);
        (layer.bottom >> 4..=(layer.top - 1) >> 4).map(move |y| (y, layer.block, share(y)))
    }))
}

/// For each height, the block with the most votes. Ids differ from run to run, so the first to be
/// named wins a tie.
fn elect(votes: impl Iterator<Item = (i32, BlockId, i32)>) -> BTreeMap<i32, BlockId> {
    let mut tallies = BTreeMap::<i32, Vec<(BlockId, i32)>>::new();
    for (y, block, count) in votes {
        let tally = tallies.entry(y).or_default();
        match tally.iter_mut().find(|(own, _)| *own == block) {
            Some((_, sum)) => *sum += count,
            None => tally.push((block, count)),
        }
    }
    let winner = |tally: Vec<(BlockId, i32)>| tally.into_iter().min_by_key(|own| Reverse(own.1));
    tallies.into_iter().filter_map(|(y, tally)| Some((y, winner(tally)?.0))).collect()
}

/// `finer` gives the runs at twice the resolution of `level`.
fn downsample<'a>(level: Level, finer: impl Fn([usize; 2]) -> &'a [Run]) -> Cells {
    Cells::from_fn(|[x, z], runs| {
        let mut quarters: [&[Run]; 4] = from_fn(|at| finer([x * 2 + at % 2, z * 2 + at / 2]));
        while let Some(cluster) = take_cluster(&mut quarters, LEAST_GAP * level.cell_width()) {
            runs.extend(join(cluster, level));
        }
    })
}

/// A quarter's highest run in a cluster, and the bottom of its lowest.
type Member<'a> = Option<(&'a Run, i32)>;

/// Takes the highest runs that no gap of `least_gap` parts across all four quarters.
fn take_cluster<'a>(quarters: &mut [&'a [Run]; 4], least_gap: i32) -> Option<[Member<'a>; 4]> {
    let mut bottom = quarters.iter().filter_map(|runs| Some(runs.first()?.surface)).max()?;
    let (mut members, mut has_grown) = ([None; 4], true);
    while std::mem::take(&mut has_grown) {
        for (runs, member) in quarters.iter_mut().zip(&mut members) {
            if let Some(run) = runs.first().filter(|run| run.surface > bottom - least_gap) {
                member.get_or_insert((run, 0)).1 = run.bottom;
                (*runs, bottom, has_grown) = (&runs[1..], bottom.min(run.bottom), true);
            }
        }
    }
    Some(members)
}

/// The run that stands for a cluster: what at least half of the cell holds, or a landmark.
fn join(members: [Member; 4], level: Level) -> Option<Run> {
    let runs = members.map(|member| member.map(|(run, _)| run));
    let [_, _, second, highest] = sorted(runs.map(|run| run.map(|run| run.surface)));
    let [_, _, next, lowest] = sorted(members.map(|own| own.map(|(_, bottom)| Reverse(bottom))));
    let (highest, Reverse(bottom)) = (highest?, next.or(lowest)?);
    let stands_out = |over: i32| highest - over > LANDMARK_HEIGHT + level.cell_width() / 2;
    if stands_out(second.unwrap_or(bottom)) {
        let landmark = runs.into_iter().flatten().find(|run| run.surface == highest)?;
        return Some(Run { bottom: bottom.min(landmark.top), ..*landmark });
    }
    second?;

    // A tie goes to the water at every other level, so that neither land nor sea grows.
    let count = |is_wet| runs.iter().flatten().filter(|run| run.is_wet() == is_wet).count();
    let sea = runs.iter().flatten().filter(|run| run.is_wet()).map(|run| run.surface).max();
    let is_wet = count(false) == 0
        || (count(true) + usize::from(level.0 % 2) > count(false)
            && sea.is_some_and(|sea| !stands_out(sea)));
    let runs = runs.map(|run| run.filter(|run| run.is_wet() == is_wet));
    let typical = |height: fn(&Run) -> i32| {
        let [_, _, second, highest] = sorted(runs.map(|run| run.map(height)));
        second.or(highest)
    };
    let (top, surface) = (typical(|run| run.top)?, typical(|run| run.surface)?);
    // Those that are missing borrow from the opposite quarter first.
    let any = runs.into_iter().flatten().next()?;
    let runs: [&Run; 4] = from_fn(|at| runs[at].or(runs[3 - at]).or(runs[at ^ 1]).unwrap_or(any));
    let mean =
        |of: fn(&Run) -> u8| ((runs.map(of).map(u32::from).iter().sum::<u32>() + 2) / 4) as u8;
    let has_bed = members.iter().flatten().any(|(run, bottom)| *bottom < run.top);
    Some(Run {
        bottom: if has_bed { bottom.min(top - 1) } else { top },
        top,
        surface,
        tops: from_fn(|at| runs[at].tops[at]),
        sides: sides(runs),
        glow: mean(|run| run.glow),
        relief: mean(|run| run.relief),
        ..*any
    })
}

fn sorted<T: Ord>(mut values: [T; 4]) -> [T; 4] {
    values.sort_unstable();
    values
}

/// Four samples, drawn from the runs in proportion to the sides that they show.
fn sides(runs: [&Run; 4]) -> [BlockId; 4] {
    let mut total = 0;
    let ends = runs.map(|run| {
        total += u32::from(run.relief) * 16 + 1;
        total
    });
    from_fn(|at| {
        let ticket = total * (2 * at as u32 + 1) / 8;
        runs[ends.iter().filter(|&&end| end <= ticket).count()].sides[at]
    })
}
