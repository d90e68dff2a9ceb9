//! Boxes whose convex hull is that of what a camera is fitted to.

use glam::{DVec3, IVec3};
use rayon::prelude::*;
use voxlean::{BlockId, Blocks, Column, ColumnPos, World};

use crate::Result;

/// Up to so many columns, each pillar of blocks has a box, and above that each column.
const FINELY_BOXED_COLUMNS: usize = 1024;
/// Four regions. Of a larger world, only a few columns tell the heights.
pub const WHOLLY_READ_COLUMNS: usize = 4096;
const SAMPLED_COLUMNS: usize = 64;

/// Each box is a lowest and a highest corner. There is at least one.
pub struct Hull(Vec<[DVec3; 2]>);

impl Hull {
    pub fn of_box(space: [DVec3; 2]) -> Self {
        Self(vec![space])
    }

    /// Of the visible blocks, if there are any. If the world `will_be_held`, what is read stays in it.
    pub fn of_world(world: &World, will_be_held: bool) -> Result<Option<Self>> {
        let columns = Vec::from_iter(world.columns()?);
        let is_sampled = columns.len() > WHOLLY_READ_COLUMNS;
        let step = if is_sampled { columns.len() / SAMPLED_COLUMNS } else { 1 };
        let boxes_of = |&at: &ColumnPos| {
            let column = match will_be_held {
                true => world.column(at).ok()?,
                false => world.read_source(at).ok()??.into(),
            };
            Some(match columns.len() <= FINELY_BOXED_COLUMNS {
                true => pillars(&column, at, world.blocks()),
                false => vec![column.visible_bounds(at, world.blocks())?.map(IVec3::from)],
            })
        };
        let mut boxes: Vec<_> =
            columns.par_iter().step_by(step).filter_map(boxes_of).flatten_iter().collect();
        let Some(&[_, IVec3 { y, .. }]) = boxes.first() else { return Ok(None) };
        for at in columns.iter().filter(|_| is_sampled) {
            let corner = IVec3::from(at.section(0).min_block());
            boxes.push([corner.with_y(y), (corner + 15).with_y(y)]);
        }
        let space = |[min, max]: [IVec3; 2]| [min.as_dvec3(), max.as_dvec3() + 1.0];
        Ok(Some(Self(boxes.into_iter().map(space).collect())))
    }

    /// Of the box around it all.
    pub fn centre(&self) -> DVec3 {
        let [low, high] = self
            .0
            .iter()
            .fold(self.0[0], |[low, high], [min, max]| [low.min(*min), high.max(*max)]);
        low.midpoint(high)
    }

    /// Its support function about `origin`: the most that any of its points goes along `direction`.
    pub fn support(&self, origin: DVec3, direction: DVec3) -> f64 {
        let is_rising = direction.cmpgt(DVec3::ZERO);
        let reach = |[min, max]: &[DVec3; 2]| {
            (DVec3::select(is_rising, *max, *min) - origin).dot(direction)
        };
        self.0.iter().map(reach).fold(f64::MIN, f64::max)
    }
}

/// The lowest and highest visible block at each X and Z that has one.
fn pillars(column: &Column, at: ColumnPos, blocks: &Blocks) -> Vec<[IVec3; 2]> {
    let sections = column.sections().filter_map(|(y, section)| {
        let shown =
            section.counts().map(|(block, _)| block).filter(|&block| blocks.is_visible(block));
        let shown: Vec<BlockId> = shown.collect();
        (!shown.is_empty()).then(|| (IVec3::from(at.section(y).min_block()), section, shown))
    });
    let sections = Vec::from_iter(sections);
    let pillar = |place: u8| {
        let mut cells = sections.iter().flat_map(|(origin, section, shown)| {
            let cells = (0..16).map(move |y| [place & 15, y, place >> 4]);
            let cells = cells.filter(|&cell| shown.contains(&section.block(cell)));
            cells.map(move |cell| origin + IVec3::from(cell.map(i32::from)))
        });
        let lowest = cells.next()?;
        Some([lowest, cells.next_back().unwrap_or(lowest)])
    };
    (0..=u8::MAX).filter_map(pillar).collect()
}
