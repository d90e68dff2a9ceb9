//! The budget policy: pure functions from the sizes of nodes and an allowance to what is kept.
//!
//! If not all fits, the terrain goes *lean*: dark chunks that no view has seen give up their quads.
//! If that is not enough, it ends at the last ring of nodes that fits.

use std::ops::{AddAssign, SubAssign};

/// The share of their pages that meshes fill, once compacted.
const FILL: f64 = 0.9;
/// Terrain is added only up to this share of the room that it may keep, so that none comes and goes.
const HYSTERESIS: f64 = 0.94;

/// What the meshes of some nodes take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sizes {
    pub whole_bytes: u64,
    /// Without the hidden chunks.
    pub lean_bytes: u64,
    /// The nodes that those bytes are of.
    pub measured: u64,
    /// Those that were never built, each of which is taken to be of average size.
    pub unmeasured: u64,
}

impl Sizes {
    pub const UNMEASURED: Self = Self { whole_bytes: 0, lean_bytes: 0, measured: 0, unmeasured: 1 };

    fn extrapolate(self, bytes: u64) -> u64 {
        bytes + bytes / self.measured.max(1) * self.unmeasured
    }

    fn combine(&mut self, other: Self, operation: fn(u64, u64) -> u64) {
        self.whole_bytes = operation(self.whole_bytes, other.whole_bytes);
        self.lean_bytes = operation(self.lean_bytes, other.lean_bytes);
        self.measured = operation(self.measured, other.measured);
        self.unmeasured = operation(self.unmeasured, other.unmeasured);
    }
}

impl AddAssign for Sizes {
    fn add_assign(&mut self, other: Self) {
        self.combine(other, |sum, own| sum + own);
    }
}

impl SubAssign for Sizes {
    fn sub_assign(&mut self, other: Self) {
        self.combine(other, |sum, own| sum - own);
    }
}

/// The pages that meshes may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Allowance {
    pub pages: u64,
    pub page_bytes: u64,
}

impl Allowance {
    /// The bytes of meshes that fit. The last page is never full.
    pub fn room(self) -> u64 {
        ((self.pages as f64 - 0.5) * self.page_bytes as f64 * FILL) as u64
    }

    /// The bytes of a larger allowance, with room for meshes of `bytes`.
    pub fn raised_for(self, bytes: u64) -> u64 {
        let pages = ((bytes as f64 / FILL) as u64).div_ceil(self.page_bytes);
        (pages.max(self.pages) + 1) * self.page_bytes
    }
}

/// Where lean terrain ends, in blocks from the cameras. `None` if it need not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Limits {
    /// The first ring that is not built.
    pub build: Option<u32>,
    /// The first that is not even kept.
    pub keep: Option<u32>,
}

impl Limits {
    pub fn allow(self, distance: u32, is_resident: bool) -> bool {
        (if is_resident { self.keep } else { self.build }).is_none_or(|first| distance < first)
    }
}

pub(super) fn is_lean(all: Sizes, room: u64, was_lean: bool) -> bool {
    all.extrapolate(all.whole_bytes) > if was_lean { eager(room) } else { room }
}

/// `rings` are the nodes at each distance, from the nearest on. Also returns what is kept.
pub(super) fn limits(rings: impl Iterator<Item = (u32, Sizes)>, room: u64) -> (Limits, u64) {
    let (mut limits, mut sum, mut kept) = (Limits::default(), Sizes::default(), 0);
    for (index, (distance, sizes)) in rings.enumerate() {
        sum += sizes;
        let bytes = sum.extrapolate(sum.lean_bytes);
        if bytes > room || (bytes > eager(room) && index > 0) {
            limits.build.get_or_insert(distance);
        }
        if bytes > room {
            limits.keep = Some(distance);
            break;
        }
        kept = bytes;
    }
    (limits, kept)
}

fn eager(room: u64) -> u64 {
    (room as f64 * HYSTERESIS) as u64
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn measured(bytes: u64) -> Sizes {
        Sizes { whole_bytes: 2 * bytes, lean_bytes: bytes, measured: 1, unmeasured: 0 }
    }

    #[test]
    fn nodes_that_were_never_built_count_as_average_ones() {
        let rings = [measured(10), measured(30)].into_iter().chain([Sizes::UNMEASURED; 9]);
        let expected = Limits { build: Some(4), keep: Some(5) };
        assert_eq!(limits((0..).zip(rings), 100), (expected, 100));
    }

    #[test]
    fn terrain_stays_lean_until_all_of_it_fits_with_room_to_spare() {
        let verdicts = |bytes| [false, true].map(|was| is_lean(measured(bytes), 100, was));
        assert_eq!([46, 48, 51].map(verdicts), [[false; 2], [false, true], [true; 2]]);
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn all_that_fits_is_kept_and_more_room_never_keeps_less(
            bytes in prop::collection::vec(0..1000_u64, 1..60),
            room in 0..30_000_u64,
        ) {
            let within = |room| limits((0..).zip(bytes.iter().copied().map(measured)), room);
            let ((limits, kept), (wider, _)) = (within(room), within(room + 500));
            let count = limits.keep.map_or(bytes.len(), |first| first as usize);
            prop_assert_eq!(kept, bytes[..count].iter().sum::<u64>());
            prop_assert!(kept <= room && bytes.get(count).is_none_or(|next| kept + next > room));
            for distance in 0..60 {
                prop_assert!(limits.allow(distance, true) || !limits.allow(distance, false));
                prop_assert!(wider.allow(distance, true) || !limits.allow(distance, true));
            }
        }

        #[test]
        fn a_raised_allowance_has_the_room(pages in 0..9_u64, bytes in 0..20_u64 << 20) {
            let small = Allowance { pages, page_bytes: 1 << 20 };
            let raised = Allowance { pages: small.raised_for(bytes) >> 20, ..small };
            prop_assert!(raised.pages > pages && raised.room() >= bytes);
        }
    }
}
