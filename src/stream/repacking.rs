//! How the atlas follows a growing set of sprites without ever holding two large textures.
//!
//! A texture cannot grow, and its replacement has to be filled while it is still drawn from. So
//! whatever is repacked often is kept small. While terrain loads, the whole atlas is a *draft*, whose
//! largest sprites lack their top mip levels. Sprites that come after that go to an *overflow*. If
//! they outgrow it, or the budget changes their sizes, the way to a new atlas leads through a draft.

/// A draft or an overflow takes up to one part in this many of all sprites' bytes. Two of them and
/// the whole then stay within a quarter more than the whole.
const SMALL_PARTS: u64 = 10;
/// An atlas of this size can be held twice.
const SMALL_BYTES: u64 = 3 << 19;

/// What the GPU has of the sprites.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Held {
    /// Nothing, or so little that it can be held twice.
    Little,
    Draft,
    /// A large atlas, as sharp as the budget allows, and perhaps an overflow.
    Whole,
    /// The same, with an overflow that is a draft.
    Overflowing,
}

/// In bytes, with mip levels.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub all: u64,
    /// The sprites that a large atlas lacks.
    pub newer: u64,
    /// What the budget allows.
    pub share: Option<u64>,
    /// What it allowed at the last repacking.
    pub former_share: Option<u64>,
}

#[derive(Debug, PartialEq)]
pub(super) struct Repack {
    /// Whether only the newer sprites are packed.
    pub is_overflow: bool,
    pub max_bytes: Option<u64>,
    pub outcome: Held,
}

impl Held {
    /// Whether sprites are smaller than they need be.
    pub fn is_provisional(self) -> bool {
        matches!(self, Self::Draft | Self::Overflowing)
    }

    /// `is_calm` if no more sprites seem about to come.
    pub fn next(self, Demand { all, newer, share, former_share }: Demand, is_calm: bool) -> Repack {
        let allowed = all.min(share.unwrap_or(u64::MAX));
        let small = (allowed / SMALL_PARTS).max(SMALL_BYTES);
        let spare = share.map_or(small, |share| small.min(share / SMALL_PARTS));
        let whole = |max_bytes, outcome| Repack { is_overflow: false, max_bytes, outcome };
        let overflow = |max_bytes, outcome| Repack { is_overflow: true, max_bytes, outcome };
        // The rest is for the gaps between sprites.
        let fits = |share: Option<u64>| share.is_none_or(|share| all + all / 8 <= share);
        let is_resized = share != former_share && !(fits(share) && fits(former_share));
        let newer_as_reduced = newer as f64 * allowed as f64 / all as f64;
        match self {
            _ if allowed <= SMALL_BYTES => whole(share, Self::Little),
            Self::Little | Self::Draft if is_calm => whole(share, Self::Whole),
            Self::Little | Self::Draft => whole(Some(small), Self::Draft),
            _ if is_resized => whole(Some(small), Self::Draft),
            _ if newer <= spare => overflow(None, Self::Whole),
            _ if newer_as_reduced <= spare as f64 => overflow(Some(spare), Self::Whole),
            _ if is_calm => whole(Some(small), Self::Draft),
            _ => overflow(Some(spare), Self::Overflowing),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_atlas_is_never_made_beside_another_and_calm_ends_every_draft() {
        let shares: [fn(u64) -> Option<u64>; 3] =
            [|_| None, |_| Some(20 << 20), |step| Some((step / 50 + 1) * (10 << 20))];
        shares.into_iter().for_each(grow_under);
    }

    fn grow_under(share_at: fn(u64) -> Option<u64>) {
        let (mut held, mut packed, mut former_share) = (Held::Little, 0, None);
        for (step, all) in (1..200_u64).map(|step| (step, step * step * 20_000)) {
            for is_calm in [false, step % 3 == 0, step % 3 == 0] {
                let (newer, share) = (all - packed, share_at(step));
                let repack = held.next(Demand { all, newer, share, former_share }, is_calm);
                if !repack.is_overflow && repack.outcome == Held::Whole {
                    assert!(matches!(held, Held::Little | Held::Draft), "{held:?} at {all}");
                    packed = all;
                }
                (held, former_share) = (repack.outcome, share);
            }
            assert!(step % 3 != 0 || !held.is_provisional(), "{held:?} at {all}");
        }
        assert!(packed > 700 << 20);
    }
}
