//! How much terrain the budget holds: first all but the hidden chunks, then only the nearest stacks.

use super::stack::Cost;

/// The share of their pages that meshes fill, once compacted.
const FILL: f64 = 0.9;
/// Terrain is added only up to this share of the room that it may keep, so that none comes and goes.
const EAGERNESS: f64 = 0.94;

/// Orders stacks from the nearest: the square of the distance, and then the position.
pub(super) type Rank = (i64, [i32; 2]);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Verdict {
    /// Whether hidden chunks are left hollow.
    pub is_lean: bool,
    /// The first stack that is not built.
    pub build_before: Option<Rank>,
    /// The first that is not even kept.
    pub keep_before: Option<Rank>,
}

impl Verdict {
    pub fn allows(&self, rank: Rank, is_built: bool) -> bool {
        (if is_built { self.keep_before } else { self.build_before })
            .is_none_or(|first| rank < first)
    }

    /// In blocks: all terrain that is nearer is built.
    pub fn horizon(&self) -> Option<u32> {
        self.build_before.map(|(distance_squared, _)| distance_squared.isqrt().max(1) as u32)
    }
}

pub(super) struct Thrift {
    page_bytes: u64,
    allowance: u64,
    /// Lowered when the arenas turn out to hold less than their allowance suggests.
    cap: u64,
    /// What the stacks that are kept take, or will.
    planned: u64,
    pub verdict: Verdict,
}

impl Thrift {
    pub fn new(page_bytes: u64) -> Self {
        Self {
            page_bytes,
            allowance: u64::MAX,
            cap: u64::MAX,
            planned: 0,
            verdict: Verdict::default(),
        }
    }

    pub fn set_allowance(&mut self, bytes: u64) {
        let whole_pages = bytes / self.page_bytes * self.page_bytes;
        if std::mem::replace(&mut self.allowance, whole_pages) != whole_pages {
            self.cap = u64::MAX;
        }
    }

    /// Plans for a little less than now.
    pub fn squeeze(&mut self) {
        self.cap = self.planned.min(self.room()).saturating_sub(self.planned.div_ceil(32));
    }

    /// Takes back a little of what was squeezed, or all of it.
    pub fn ease(&mut self, is_whole: bool) {
        self.cap = if is_whole { u64::MAX } else { self.cap.saturating_add(self.cap / 2048) };
    }

    /// Takes the stacks from the nearest on. One that was never built is taken to cost as much as
    /// those before it. Fails with the allowance that the nearest needs, if not even that fits.
    pub fn judge(&mut self, stacks: impl Iterator<Item = (Rank, Option<Cost>)>) -> Result<(), u64> {
        let room = self.room();
        let eager_room = (room as f64 * EAGERNESS) as u64;
        let (was_lean, mut sum) = (std::mem::take(&mut self.verdict).is_lean, Cost::default());
        for (nearer, (rank, cost)) in (0_u64..).zip(stacks) {
            let cost = cost.unwrap_or(Cost {
                whole: sum.whole / nearer.max(1),
                lean: sum.lean / nearer.max(1),
            });
            if sum.lean + cost.lean > room {
                if nearer == 0 {
                    let pages = ((cost.lean as f64 / FILL) as u64).div_ceil(self.page_bytes) + 1;
                    return Err((pages * self.page_bytes).max(self.allowance + self.page_bytes));
                }
                self.verdict = Verdict {
                    is_lean: true,
                    build_before: self.verdict.build_before.or(Some(rank)),
                    keep_before: Some(rank),
                };
                break;
            }
            sum = Cost { whole: sum.whole + cost.whole, lean: sum.lean + cost.lean };
            self.verdict.is_lean = sum.whole > if was_lean { eager_room } else { room };
            if sum.lean > eager_room && nearer > 0 {
                self.verdict.build_before.get_or_insert(rank);
            }
        }
        self.planned = if self.verdict.is_lean { sum.lean } else { sum.whole };
        Ok(())
    }

    /// The last page is never full.
    fn room(&self) -> u64 {
        ((self.allowance.saturating_sub(self.page_bytes / 2) as f64 * FILL) as u64).min(self.cap)
    }
}
