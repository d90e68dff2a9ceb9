//! How far a change of blocks can change the light.

use std::{collections::BTreeMap, ops::RangeInclusive};

use glam::IVec3;

use crate::{
    block::Optics,
    world::{Column, ColumnPos, position::points},
};

/// A change of light dies out within 15 steps, and a face takes its light from one step further.
const REACH: i32 = 16;
/// Under a larger edit, the shadow is not worth tracing.
const MAX_TRACED_SHAFTS: i32 = 256;

/// Blocks whose light may have changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::world) struct LightBox {
    pub min: IVec3,
    pub max: IVec3,
}

impl LightBox {
    /// Around the blocks from `min` to `max`, and all the way down.
    pub fn with_any_shadow(min: IVec3, max: IVec3) -> Self {
        Self { min: (min - REACH).with_y(i32::MIN / 2), max: max + REACH }
    }

    /// The distinct ranges of sections that `boxes` reach in each column.
    pub fn by_column(boxes: &[Self]) -> BTreeMap<ColumnPos, Vec<RangeInclusive<i32>>> {
        let mut columns: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for Self { min, max } in boxes {
            let (first, last): (IVec3, IVec3) = (min >> 4, max >> 4);
            for at in points(first.with_y(0), last.with_y(0)) {
                let spans = columns.entry(ColumnPos::new(at.x, at.z)).or_default();
                if !spans.contains(&(first.y..=last.y)) {
                    spans.push(first.y..=last.y);
                }
            }
        }
        columns
    }
}

/// Around the blocks from `min` to `max`, and down to where their shadow lands.
pub(in crate::world) fn edit_box<'a>(
    min: IVec3,
    max: IVec3,
    optics: &[Optics],
    column: impl Fn(ColumnPos) -> &'a Column,
) -> LightBox {
    let deepest = LightBox::with_any_shadow(min, max);
    let size = max - min + 1;
    if size.x.saturating_mul(size.z) > MAX_TRACED_SHAFTS {
        return deepest;
    }
    let landing = |top: IVec3| {
        let sections = column(ColumnPos::containing(top.into()))
            .sections()
            .rev()
            .filter(|(_, section)| !section.is_all_air());
        let mut cells = sections
            .flat_map(|(y, section)| (y * 16..y * 16 + 16).rev().map(move |y| (y, section)));
        let stops_sky = |block: crate::BlockId| {
            optics.get(block.0 as usize).is_some_and(|optics| optics.opacity > 0)
        };
        let landing = cells.find(|(y, section)| {
            *y < top.y && stops_sky(section.block(top.with_y(*y).as_u8vec3().into()))
        });
        landing.map_or(deepest.min.y, |(y, _)| y - REACH)
    };
    let lowest = points(min, max.with_y(min.y)).map(landing).min();
    LightBox { min: deepest.min.with_y(lowest.unwrap_or(deepest.min.y)), ..deepest }
}
