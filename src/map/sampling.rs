//! The colour and height of each cell of a tile: a column at full detail, and otherwise a coarse node.

use std::sync::Arc;

use glam::{IVec2, Vec3};

use super::paint::{Blend, Painter, Paints};
use crate::{
    BlockId, Column, ColumnPos, Error, Result, Section,
    atlas::to_srgb,
    block::{Bulk, Optics},
    world::{CellRun, Level, NODE_CELLS, Node, Reduced, Reduction, Terrain},
};

/// Rock that a cut goes through, with no floor under it, is dark like the walls in a plan.
const CUT_ROCK_LIGHT: f32 = 0.2;
/// In blocks. A coarse cell does not say how deep the water under ice is.
const DEPTH_UNDER_ICE: i32 = 6;

#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// In sRGB.
    pub color: [u8; 3],
    /// Just above the ground, or the water on it.
    pub height: i32,
}

pub(super) struct Sampler {
    terrain: Arc<Terrain>,
    pub level: Level,
    /// The height at which a roof was cut off.
    cut: Option<i32>,
    paints: Paints,
}

/// A column that cannot be read is empty. Its warning names the file and the cause.
pub(super) fn read(terrain: &Terrain, position: ColumnPos) -> Result<Arc<Column>> {
    match terrain.peek(position) {
        Err(Error::Unreadable { .. }) => Ok(Arc::default()),
        column => column,
    }
}

impl Sampler {
    pub fn new(terrain: Arc<Terrain>, level: Level, cut: Option<i32>) -> Self {
        Self { terrain, level, cut, paints: Paints::default() }
    }

    /// In cells.
    pub fn tile_side(&self) -> i32 {
        if self.level == Level::FULL_DETAIL { 16 } else { NODE_CELLS as i32 }
    }

    /// In rows along X. `None` where nothing shows.
    pub fn tile(&self, IVec2 { x, y: z }: IVec2) -> Result<Vec<Option<Sample>>> {
        match self.level {
            Level::FULL_DETAIL => self.of_column(ColumnPos::new(x, z)),
            level => self.of_node(Node { level, x, z }),
        }
    }

    fn of_column(&self, position: ColumnPos) -> Result<Vec<Option<Sample>>> {
        let (column, blocks) = (read(&self.terrain, position)?, &self.terrain.blocks);
        let (optics, mut painter) = (blocks.optics(), Painter::new(&self.paints, blocks));
        let filled = Vec::from_iter(column.sections().rev().filter(|(_, own)| !own.is_all_air()));
        let sample = |cell: u8| {
            let (color, height) =
                look_down(&filled, [cell & 15, cell >> 4], &optics, &mut painter)?;
            Some(self.sample(color, height))
        };
        Ok((0..=u8::MAX).map(sample).collect())
    }

    fn of_node(&self, node: Node) -> Result<Vec<Option<Sample>>> {
        let mut reduction = Reduction::new(node);
        let cells = loop {
            match reduction.advance(&self.terrain) {
                Reduced::Ready(cells) => break cells,
                Reduced::NotYet => return Err(Error::NotLoaded),
                Reduced::Stepped | Reduced::NeedsColumns => {}
            }
        };
        let blocks = &self.terrain.blocks;
        let (optics, mut painter) = (blocks.optics(), Painter::new(&self.paints, blocks));
        let sample = |cell: usize| {
            let run = cells.at([cell % NODE_CELLS, cell / NODE_CELLS]).first()?;
            Some(self.sample(color_of_run(run, &optics, &mut painter)?, run.surface))
        };
        Ok((0..NODE_CELLS * NODE_CELLS).map(sample).collect())
    }

    fn sample(&self, color: Vec3, height: i32) -> Sample {
        let light = if self.cut == Some(height - 1) { CUT_ROCK_LIGHT } else { 1.0 };
        Sample { color: to_srgb(color * light), height }
    }
}

/// The colour and the height at X and Z. `sections` go from the top down.
fn look_down(
    sections: &[(i32, &Section)],
    [x, z]: [u8; 2],
    optics: &[Optics],
    painter: &mut Painter,
) -> Option<(Vec3, i32)> {
    let cells = sections.iter().flat_map(|&(y, section)| {
        (0..16)
            .rev()
            .map(move |step| (y * 16 + i32::from(step), section, section.block([x, step, z])))
    });
    let mut cells = cells.filter(|(.., block)| block.bulk(optics) != Bulk::Nothing).peekable();
    let (mut blend, mut ground, mut lowest) = (Blend::default(), None, 0);
    while !blend.is_opaque()
        && let Some((y, section, block)) = cells.next()
    {
        let (bulk, biome) = (block.bulk(optics), section.biome([x, y as u8, z]));
        if bulk == Bulk::Water {
            let below = std::iter::from_fn(|| cells.next_if(|(.., own)| own.bulk(optics) == bulk));
            painter.add_water(&mut blend, block, biome, 1 + below.count() as i32);
        } else {
            painter.add_block(&mut blend, block, biome);
        }
        // Plants, snow and carpets make no relief.
        (ground, lowest) = (ground.or((bulk != Bulk::Cover).then_some(y + 1)), y);
    }
    Some((blend.color()?, ground.unwrap_or(lowest)))
}

/// The mean of its four samples.
fn color_of_run(run: &CellRun, optics: &[Optics], painter: &mut Painter) -> Option<Vec3> {
    let mut water = Blend::default();
    if run.is_wet() {
        painter.add_water(&mut water, run.water, run.biome, run.surface - run.top);
    }
    let color = |blocks: &[BlockId; 2]| {
        let mut blend = water;
        for &block in blocks {
            match block.bulk(optics) {
                Bulk::Water => painter.add_water(&mut blend, block, run.biome, DEPTH_UNDER_ICE),
                _ => painter.add_block(&mut blend, block, run.biome),
            }
        }
        blend.color()
    };
    let colors = run.tops.iter().filter_map(color).map(|color| color.extend(1.0));
    colors.reduce(|sum, own| sum + own).map(|sum| sum.truncate() / sum.w)
}
