//! Empties an arena's thinnest pages, a few ranges at a time, by copying them to other pages.

use std::sync::{Arc, Weak};

use super::{Allocation, Arena, Page, Serial, Uploader};
use crate::{ChunkPos, Error, Result};

/// What one round moves.
const BYTES_A_ROUND: u64 = 256 << 10;
/// Slack up to this share of the used bytes, and a page, is left alone.
const TOLERATED_SLACK: f64 = 0.08;
/// A page that is this full is not worth emptying into a new one.
const FULL_ENOUGH: f64 = 0.88;

/// A copy of the range `from`, which is to take its place.
pub(crate) struct Move {
    pub chunk: ChunkPos,
    pub from: Serial,
    pub to: Allocation,
}

pub(super) struct Evacuation {
    page: Weak<Page>,
    may_add_pages: bool,
    /// The last range that has been copied.
    done: Option<Serial>,
}

impl Evacuation {
    pub fn empties(&self, page: &Weak<Page>) -> bool {
        self.page.ptr_eq(page)
    }
}

impl Arena {
    /// Records one round of copies; none if there is nothing to gain. The last round's must have
    /// been applied, and the ranges that they replace freed. If `is_urgent`, no slack is tolerated.
    pub fn compact(&mut self, is_urgent: bool, uploader: &mut Uploader) -> Result<Vec<Move>> {
        self.evacuation.take_if(|evacuation| evacuation.page.strong_count() == 0);
        let used = self.pages().map(|page| page.used()).sum();
        if self.evacuation.is_none() && self.stuck_at != Some(used) {
            self.evacuation = self.choose_page(used, is_urgent);
        }
        let Some((page, &Evacuation { may_add_pages, done, .. })) = self
            .evacuation
            .as_ref()
            .and_then(|evacuation| Some((evacuation.page.upgrade()?, evacuation)))
        else {
            return Ok(Vec::new());
        };

        let (mut moves, mut bytes) = (Vec::new(), 0);
        for (from, tenant) in page.tenants(done) {
            let to = match may_add_pages {
                true => self.allocate(tenant.bytes, tenant.owner).ok(),
                false => self.allocate_where(tenant.bytes, tenant.owner, |_, _| true),
            };
            let Some((owner, to)) = tenant.owner.zip(to).filter(|_| bytes < BYTES_A_ROUND) else {
                break;
            };
            match uploader.copy_buffer(
                page.buffer.raw.slice(tenant.offset..tenant.offset + tenant.bytes),
                to.slice(),
            ) {
                Err(Error::OutOfMemory { .. }) => break,
                copied => copied?,
            }
            bytes += tenant.bytes;
            moves.push(Move { chunk: owner.chunk, from, to });
        }
        match (moves.last(), &mut self.evacuation) {
            (Some(last), Some(evacuation)) => evacuation.done = Some(last.from),
            // What is left has no room elsewhere, or is still in a worker's hands.
            _ => (self.evacuation, self.stuck_at) = (None, Some(used)),
        }
        Ok(moves)
    }

    fn choose_page(&self, used: u64, is_urgent: bool) -> Option<Evacuation> {
        let reserved: u64 = self.pages().map(|page| page.size()).sum();
        let tolerated = (used as f64 * TOLERATED_SLACK) as u64 + self.layout.page_bytes();
        if reserved - used <= if is_urgent { self.layout.page_bytes() } else { tolerated } {
            return None;
        }
        // These two are still being filled.
        let filling = [self.pages().next_back(), self.newest_home()];
        let is_filling =
            |page: &Arc<Page>| filling.iter().flatten().any(|other| Arc::ptr_eq(other, page));
        // One that is thin only because its ranges are large would make another as thin, without end.
        let is_thin = |page: &Arc<Page>| {
            page.has_freed() && (page.used() as f64) < page.size() as f64 * FULL_ENOUGH
        };
        let thinnest = self
            .pages()
            .filter(|page| !is_urgent && !is_filling(page) && is_thin(page))
            .min_by_key(|page| page.used());
        // There is over a page of slack, so the others have the bytes for any one page's ranges.
        let (may_add_pages, page) =
            (thinnest.is_some(), thinnest.or_else(|| self.pages().min_by_key(|page| page.used()))?);
        Some(Evacuation { page: Arc::downgrade(&page), may_add_pages, done: None })
    }
}
