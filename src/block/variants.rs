//! A state with several weighted models, of which each block shows one.

use glam::IVec3;

use super::{Appearance, Direction, Surface, TemplateId};

/// A weight and its baked model.
type Variant = (u32, Appearance);

/// Whether the same faces show and hide whichever of them a block picks.
pub(super) fn have_same_tiles(variants: &[Variant]) -> bool {
    let stages = |(_, look): &Variant| look.tiles.map(|tile| tile.map(|tile| tile.stage));
    variants.windows(2).all(|pair| stages(&pair[0]) == stages(&pair[1]))
}

/// One appearance for `variants`, which must [`have_same_tiles`]. `None` if there are none.
pub(super) fn combine(mut variants: Vec<Variant>) -> Option<Appearance> {
    let mut combined = variants.first()?.1.clone();
    if variants.iter().all(|(_, look)| unturned(look) == unturned(&combined)) {
        // The shader turns each cell of a merged quad, so these merge as if they were one.
        for (side, tile) in Direction::ALL.into_iter().zip(&mut combined.tiles) {
            tile.iter_mut().for_each(|tile| tile.template = turned_by_cell(&variants, side));
        }
        return Some(combined);
    }
    let mut total: u32 = 0;
    for (weight, look) in &mut variants {
        total = total.saturating_add(*weight);
        *weight = total;
        combined.covers.iter_mut().zip(look.covers).for_each(|(cover, own)| cover.intersect(own));
    }
    Some(Appearance { variants, ..combined })
}

fn unturned(look: &Appearance) -> Appearance {
    let unturn = |tile: Surface| Surface { template: TemplateId::default(), ..tile };
    Appearance { tiles: look.tiles.map(|tile| tile.map(unturn)), ..look.clone() }
}

/// A tile whose four orientations come as near to the variants' weights as four can.
fn turned_by_cell(variants: &[Variant], side: Direction) -> TemplateId {
    let weighted = variants.iter().filter_map(|(weight, look)| {
        Some((look.tiles[side as usize]?.template.as_tile()?.1, u64::from(*weight)))
    });
    let mut weighted: Vec<_> = weighted.collect();
    weighted.sort_unstable();
    let total: u64 = weighted.iter().map(|(_, weight)| weight).sum();
    let at_eighth = |eighth: u64| {
        let mut sum = 0;
        let reached = weighted.iter().find(|(_, weight)| {
            sum += weight;
            sum * 8 > total * eighth
        });
        reached.map(|(orientation, _)| *orientation).unwrap_or_default()
    };
    TemplateId::tile(side, [1, 3, 5, 7].map(at_eighth))
}

impl Appearance {
    /// The variant that the block at `position` shows. Only its tiles and quads are its own.
    #[inline]
    pub fn variant_at(&self, position: IVec3) -> &Self {
        let Some((total, _)) = self.variants.last() else { return self };
        let mix = |hash: u64, coordinate: i32| {
            let product = (hash ^ u64::from(coordinate as u32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            product ^ product >> 29
        };
        let hash = position.to_array().into_iter().fold(1, mix) >> 32;
        let ticket = ((hash * u64::from(*total)) >> 32) as u32;
        &self.variants[self.variants.partition_point(|(sum, _)| *sum <= ticket)].1
    }
}
