//! Where each sprite is in the atlas right now, as the shaders read it. Meshes hold only sprite
//! ids, so repacking and animating change nothing but this table.
//!
//! ```text
//! texel 0   frame's slot, next frame's slot, kept size, kept origin
//! texel 1   whole size, | 19..16: emission | 14: is foliage | 13: is in the overflow | 12: is clear outside | 10..8: last mip level | 7..0: blend |, 0, 0
//!
//! slot      | 31..26: page | 25..13: y | 12..0: x |
//! a pair    | 31..16: y | 15..0: x |
//! ```

use glam::UVec2;

use super::AtlasPages;
use crate::atlas::Slot;

/// Two texels for each sprite, at the time `seconds`.
pub(super) fn records(
    main: &AtlasPages,
    overflow: Option<&AtlasPages>,
    seconds: f64,
) -> Vec<[u32; 4]> {
    let pair = |pair: UVec2| pair.x | pair.y << 16;
    let place = |slot: Slot| slot.origin.x | slot.origin.y << 13 | slot.page << 26;
    let (mut earlier, mut later) = (
        main.layout.placements(),
        overflow.into_iter().flat_map(|pages| pages.layout.placements()),
    );
    let placements = std::iter::from_fn(|| match (earlier.next(), later.next()) {
        (Some(earlier), None | Some((_, []))) => Some((earlier, 0)),
        (_, later) => Some((later?, 1)),
    });
    let records = placements.flat_map(|((sprite, slots), is_in_overflow)| {
        let moment = sprite.timeline.at(seconds);
        let [frame, next] = [moment.frame, moment.next]
            .map(|frame| slots.get(frame as usize).copied().map_or(0, place));
        let is_clear_outside = u32::from(sprite.is_clear_outside);
        let style = (moment.blend * 255.0) as u32
            | (sprite.levels() - 1) << 8
            | is_clear_outside << 12
            | is_in_overflow << 13
            | u32::from(sprite.traits.is_foliage) << 14
            | u32::from(sprite.traits.emission) << 16;
        [
            [frame, next, pair(sprite.kept.size), pair(sprite.kept.origin)],
            [pair(sprite.size), style, 0, 0],
        ]
    });
    records.collect()
}
