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

/// Nor is it further down than this many sections.
const MAX_TRACED_SECTIONS: usize = 32;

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

    /// The ranges of sections that `boxes` reach in each column, rising and apart.
    pub fn by_column(boxes: &[Self]) -> BTreeMap<ColumnPos, Vec<RangeInclusive<i32>>> {
        let mut columns: BTreeMap<_, Vec<RangeInclusive<i32>>> = BTreeMap::new();
        for Self { min, max } in boxes {
            let (first, last): (IVec3, IVec3) = (min >> 4, max >> 4);
            for at in points(first.with_y(0), last.with_y(0)) {
                columns.entry(ColumnPos::new(at.x, at.z)).or_default().push(first.y..=last.y);
            }
        }
        for spans in columns.values_mut() {
            spans.sort_unstable_by_key(|span| *span.start());
            spans.dedup_by(|later, kept| {
                let overlaps = later.start() <= kept.end();
                if overlaps {
                    *kept = *kept.start()..=*kept.end().max(later.end());
                }
                overlaps
            });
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
            .sections_within(i32::MIN..=top.y >> 4)
            .rev()
            .take(MAX_TRACED_SECTIONS)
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
