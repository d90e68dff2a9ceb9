//! A view from within a world that has a roof, as the Nether does.

use std::f64::consts::TAU;

use glam::{DVec3, IVec3};
use voxlean::{Backdrop, Camera, World};

use super::reader::{BlockReader, Cell, steps};

/// In blocks, between the places that are tried.
const SPACING: i32 = 8;
/// In such steps from the start: how far the roof is looked for, and how far a place under it.
const ROOF_STEPS: i32 = 2;
const SEARCH_STEPS: i32 = 6;
const LEAST_HEADROOM: i32 = 3;
const STANDING_EYE: f64 = 1.6;
const HIGHEST_EYE: f64 = 16.0;
const REACH: f64 = 96.0;
const HEADINGS: usize = 16;
/// The neighbouring headings that a picture takes in.
const HEADINGS_IN_VIEW: usize = 5;
/// The rise of the rays of each heading. The camera has the middle one's.
const SLOPES: [f64; 3] = [-0.6, -0.2, 0.2];

/// The most open view near `start`. `None` if there is no roof there, or no room under it.
pub fn view_under_roof(world: &World, backdrop: Backdrop, start: DVec3) -> Option<Camera> {
    let (mut reader, start) = (BlockReader::new(world), start.as_ivec3());
    let roof = roof_height(&mut reader, world, backdrop, start)?;
    let mut eyes = Vec::new();
    for [x, z] in places(start, SEARCH_STEPS) {
        let pillar = reader.pillar(x, z);
        let caves = pillar.windows(2).filter(|ends| ends[1] <= roof);
        for ends in caves.filter(|ends| ends[1] - ends[0] > LEAST_HEADROOM) {
            // From high up, a small floor is out of sight.
            let heights = [STANDING_EYE, (f64::from(ends[1] - ends[0] - 1) / 2.0).min(HIGHEST_EYE)];
            let floor = IVec3::new(x, ends[0] + 1, z).as_dvec3();
            eyes.extend(heights.map(|height| floor + DVec3::new(0.5, height, 0.5)));
        }
    }
    let views = eyes.into_iter().flat_map(|eye| {
        let depths: [f64; HEADINGS] = std::array::from_fn(|at| depth(&mut reader, eye, at));
        (0..HEADINGS).map(move |first| {
            let in_view = depths.iter().cycle().skip(first).take(HEADINGS_IN_VIEW);
            (in_view.sum::<f64>(), eye, first + HEADINGS_IN_VIEW / 2)
        })
    });
    let (_, eye, heading) = views.filter(|own| own.0 > 0.0).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(Camera::looking_at(eye.into(), (eye + direction(heading, SLOPES[1])).into()))
}

/// A roof is a level top over most of the terrain. Only in the Nether may it be other than bedrock.
fn roof_height(
    reader: &mut BlockReader,
    world: &World,
    backdrop: Backdrop,
    start: IVec3,
) -> Option<i32> {
    let top = |[x, z]: [i32; 2]| Some(IVec3::new(x, *reader.pillar(x, z).last()?, z));
    let mut tops = Vec::from_iter(places(start, ROOF_STEPS).filter_map(top));
    tops.sort_by_key(|top| top.y);
    let height = tops.get(tops.len() / 2)?.y;
    let level = tops.iter().filter(|top| top.y == height).filter(|&&top| {
        backdrop == Backdrop::Nether
            || world.blocks().name(reader.block(top)) == "minecraft:bedrock"
    });
    (level.count() * 2 > tops.len()).then_some(height)
}

fn places(centre: IVec3, steps: i32) -> impl Iterator<Item = [i32; 2]> {
    let around = move |middle: i32| (-steps..=steps).map(move |step| middle + step * SPACING);
    around(centre.z).flat_map(move |z| around(centre.x).map(move |x| [x, z]))
}

/// How open one heading is. By logarithms, so that a far sight makes up for no wall in the face.
/// A ray that meets nothing counts for nothing, as it may have left the saved terrain.
fn depth(reader: &mut BlockReader, eye: DVec3, heading: usize) -> f64 {
    let hits = SLOPES.into_iter().filter_map(|slope| {
        steps(eye, direction(heading, slope), REACH)
            .find(|step| reader.cell(step.cell) != Cell::Empty)
    });
    hits.map(|hit| hit.distance.ln_1p()).sum()
}

fn direction(heading: usize, slope: f64) -> DVec3 {
    let (x, z) = (TAU * heading as f64 / HEADINGS as f64).sin_cos();
    DVec3::new(x, slope, z).normalize()
}
