//! Advice to see less far, or in less detail.

use glam::IVec2;

use super::Advice;
use crate::{
    Geometry, MemoryReport, Settings,
    stream::MAX_DETAIL,
    world::{Level, Node},
};

/// In blocks. No shorter radius is advised.
const LEAST_RADIUS: u32 = 64;
/// A little beyond what any camera can see.
const WORLD_RADIUS: u32 = 1_000_200_000;
/// Of one coarse node, whatever its level. Real terrain takes from half to one and a half times this.
const COARSE_NODE_BYTES: f64 = 11_500.0;
/// What a coarse node's area takes at the next level, which has a quarter of the cells.
const NEXT_LEVEL_SHARE: f64 = 0.28;
/// What closes a stack's sides while there are coarse levels.
const SKIRT_BYTES: f64 = 1500.0;
/// Both are so many times as large when indexed, as their quads share few vertices.
const INDEXED_FACTOR: f64 = 11.0;
/// The share of a saving that may be in doubt.
const MOST_DOUBT: f64 = 0.09;

/// The resident nodes with their bytes, around one camera.
struct Terrain<'a> {
    report: &'a MemoryReport,
    eye: IVec2,
    nodes: Vec<(Node, f64)>,
}

/// In bytes of meshes.
#[derive(Default)]
struct Estimate {
    saving: f64,
    /// How far the saving may be off.
    doubt: f64,
    /// The stacks that go or turn coarse, and may take sprites with them.
    lost_stacks: usize,
}

pub(super) fn advise(report: &MemoryReport) -> Vec<Advice> {
    let Some((terrain, settings)) = Terrain::of(report).zip(report.settings) else {
        return Vec::new();
    };
    [terrain.shorter_distance(settings), terrain.less_detail(settings)]
        .into_iter()
        .flatten()
        .collect()
}

impl<'a> Terrain<'a> {
    fn of(report: &'a MemoryReport) -> Option<Self> {
        let within_world =
            |at: [i32; 2]| at.iter().all(|own| own.unsigned_abs() <= WORLD_RADIUS).then_some(at);
        let stacks = report.heat_map.iter().map(|square| (square.min, 1, square.bytes));
        let coarse = report.coarse_nodes.iter().map(|node| (node.min, node.cell, node.bytes));
        let nodes = stacks.chain(coarse).map(|(min, cell, bytes): (_, u32, _)| {
            let level =
                Some(Level(cell.checked_ilog2()? as u8)).filter(|&own| own <= Level::COARSEST)?;
            let [x, z] = within_world(min)?.map(|block| block.div_euclid(level.node_width()));
            Some((Node { level, x, z }, bytes as f64))
        });
        let eye = within_world(report.settings?.eye?)?.into();
        Some(Self { report, eye, nodes: nodes.collect::<Option<_>>()? })
    }

    fn shorter_distance(&self, settings: Settings) -> Option<Advice> {
        let now = settings.distance?;
        let half = Some(now / 2).filter(|&half| half >= LEAST_RADIUS)?;
        let loses_skirts = settings.detail.is_some_and(|detail| detail >= half);
        let mut estimate = Estimate::default();
        for &(node, bytes) in &self.nodes {
            if self.is_beyond(node, half) {
                estimate.saving += bytes;
                estimate.lost_stacks += usize::from(!node.is_coarse());
            } else if loses_skirts {
                estimate.saving += self.encoded(SKIRT_BYTES);
                estimate.doubt += self.encoded(SKIRT_BYTES) / 2.0;
            }
        }
        let text = format!("See {half} blocks far instead of {now} (--distance {half}).");
        Some(Advice::new(text, self.sure_saving(estimate)?))
    }

    /// The mildest cut whose saving is sure.
    fn less_detail(&self, settings: Settings) -> Option<Advice> {
        let stacks = self.nodes.iter().filter(|(node, _)| !node.is_coarse());
        let farthest = || stacks.map(|(node, _)| node.distance(&[self.eye])).max();
        let now = settings.detail.or(settings.distance).or_else(farthest)?;
        let first = (now / 2).min(MAX_DETAIL).checked_ilog2().filter(|_| !settings.is_zoomed)?;
        (LEAST_RADIUS.ilog2()..=first).rev().map(|power| 1 << power).find_map(|radius| {
            let saving = self.sure_saving(self.with_detail(radius, settings.detail.is_none()))?;
            let text = format!(
                "Keep full detail only within {radius} blocks of the camera (--detail {radius}). \
                 Terrain beyond that is drawn in coarser cells, without its caves."
            );
            Some(Advice::new(text, saving))
        })
    }

    fn with_detail(&self, radius: u32, gains_skirts: bool) -> Estimate {
        let skirt = self.encoded(SKIRT_BYTES);
        let is_whole = |node: &Node| self.is_beyond(*node, radius << (node.level.0 - 1));
        let mut estimate = Estimate::default();
        for &(node, bytes) in &self.nodes {
            let steps = node.ancestors().filter(is_whole).count() as i32;
            let shrunk = |bytes: f64, steps| bytes * NEXT_LEVEL_SHARE.powi(steps);
            let (after, doubt) = match (steps, node.is_coarse()) {
                (0, false) if gains_skirts => (bytes + skirt, skirt / 2.0),
                (0, _) => continue,
                (_, true) => (shrunk(bytes, steps), shrunk(bytes, steps) * 0.15),
                // Its own bytes say little of its surface, as most may be those of caves.
                (_, false) => {
                    estimate.lost_stacks += 1;
                    let after = shrunk(self.encoded(COARSE_NODE_BYTES) / 4.0, steps - 1);
                    (after, after / 2.0)
                }
            };
            estimate.saving += bytes - after;
            estimate.doubt += doubt;
        }
        estimate
    }

    /// Unrounded, as the quadtree has it: a camera on a border has whole rows of nodes at a radius.
    fn is_beyond(&self, node: Node, radius: u32) -> bool {
        node.gap(self.eye).length_squared() > i64::from(radius).pow(2)
    }

    fn encoded(&self, packed_bytes: f64) -> f64 {
        packed_bytes * if self.report.geometry == Geometry::Indexed { INDEXED_FACTOR } else { 1.0 }
    }

    /// With the tables that follow the meshes' size, and the assets that only lost blocks use.
    fn sure_saving(&self, Estimate { saving, doubt, lost_stacks }: Estimate) -> Option<f64> {
        let report = self.report;
        // Those are none if all stacks have the same blocks, and the lost share if no two have.
        let lost = lost_stacks as f64 / report.heat_map.len().max(1) as f64;
        let all = report.atlas.used_bytes as f64 + report.used_by("terrain", &["block shapes"]);
        let assets = all * lost / 2.0;
        let largest = report.sprites.iter().map(|sprite| sprite.bytes).max().unwrap_or(0);
        let tables = report.used_by("terrain", &["draw table", "draws", "culling"]);
        let saving = saving * (1.0 + tables / report.mesh_bytes().max(1.0)) + assets;
        (doubt + assets + (largest as f64) < saving * MOST_DOUBT).then_some(saving)
    }
}
