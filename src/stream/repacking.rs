//! How the atlas follows a growing set of sprites without ever holding two large textures.
//!
//! A texture cannot grow, and its replacement has to be filled while it is still drawn from. So
//! whatever is repacked often is kept small. While terrain loads, the whole atlas is a *draft*, whose
//! largest sprites lack their top mip levels. Sprites that come after that go to an *overflow*. If
//! they outgrow it, the way to a new atlas leads through a draft again.

/// A draft or an overflow takes up to one part in this many of all sprites' bytes. Two of them and
/// the whole then stay within a quarter more than the whole.
const SMALL_PARTS: u64 = 10;
/// They may always take this much.
const SMALL_BYTES: u64 = 3 << 19;

/// What the GPU has of the sprites.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Held {
    /// Nothing, or so little that it can be held twice.
    Little,
    Draft,
    /// A large atlas at full size, and perhaps an overflow.
    Whole,
    /// The same, with an overflow that is a draft.
    Overflowing,
    /// A large atlas that the budget has reduced. The budget keeps room for its replacement.
    Reduced,
}

/// In bytes, with mip levels.
#[derive(Clone, Copy)]
pub(super) struct Demand {
    pub all: u64,
    /// The sprites that a large atlas lacks.
    pub newer: u64,
    /// What the budget allows.
    pub share: Option<u64>,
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

    /// `is_idle` if no terrain is being meshed, so that no more sprites are about to come.
    pub fn next(self, Demand { all, newer, share }: Demand, is_idle: bool) -> Repack {
        let allowed = all.min(share.unwrap_or(u64::MAX));
        let small = (allowed / SMALL_PARTS).max(SMALL_BYTES);
        let whole = |max_bytes, outcome| Repack { is_overflow: false, max_bytes, outcome };
        let overflow = |max_bytes, outcome| Repack { is_overflow: true, max_bytes, outcome };
        // The rest is for the gaps between sprites.
        let fits = share.is_none_or(|share| all + all / 8 <= share);
        match self {
            _ if allowed <= SMALL_BYTES => whole(share, Self::Little),
            Self::Little | Self::Draft if !is_idle => whole(Some(small), Self::Draft),
            _ if !fits => whole(share, Self::Reduced),
            Self::Little | Self::Draft | Self::Reduced => whole(share, Self::Whole),
            Self::Whole | Self::Overflowing if newer <= small => overflow(None, Self::Whole),
            Self::Whole | Self::Overflowing if !is_idle => overflow(Some(small), Self::Overflowing),
            Self::Whole | Self::Overflowing => whole(Some(small), Self::Draft),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_atlas_is_never_made_beside_another_and_idleness_ends_every_draft() {
        let (mut held, mut packed) = (Held::Little, 0);
        for (step, all) in (1..200_u64).map(|step| (step, step * step * 20_000)) {
            for is_idle in [false, step % 3 == 0, step % 3 == 0] {
                let repack = held.next(Demand { all, newer: all - packed, share: None }, is_idle);
                if !repack.is_overflow && repack.outcome == Held::Whole {
                    assert!(matches!(held, Held::Little | Held::Draft), "{held:?} at {all}");
                    packed = all;
                }
                held = repack.outcome;
            }
            assert!(step % 3 != 0 || !held.is_provisional(), "{held:?} at {all}");
        }
        assert!(packed > 700 << 20);
    }
}
