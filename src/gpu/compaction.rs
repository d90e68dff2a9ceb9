//! Empties an arena's thinnest pages, a few ranges at a time, by copying them to other pages, and
//! brings translucent ranges home.

use std::sync::Arc;

use super::{
    arena::{Arena, Attempts, Evacuation},
    page::{Allocation, Owner, Page, Serial},
    upload::Uploader,
};
use crate::{Error, Result, world::NodeChunk};

/// What one round moves: this much, or a sixteenth of a large page.
const BYTES_A_ROUND: u64 = 256 << 10;
/// Slack up to this share of the used bytes, and a page, is left alone.
const TOLERATED_SLACK: f64 = 0.08;
/// A page that is this full is not worth emptying into a new one.
const FULL_ENOUGH: f64 = 0.88;
/// Ranges that are large for their pages leave slack wherever they go. So after emptying this many
/// pages without a gain, no more are emptied into new ones.
const MOST_FRUITLESS: u32 = 16;

/// A copy of the range `from`, which is to take its place.
pub(crate) struct Move {
    pub chunk: NodeChunk,
    pub from: Serial,
    pub to: Allocation,
}

impl Arena {
    /// Records one round of copies; none if there is nothing to gain. The last round's must have
    /// been applied, and the ranges that they replace freed. If `is_urgent`, no slack is tolerated.
    pub fn compact(&mut self, is_urgent: bool, uploader: &mut Uploader) -> Result<Vec<Move>> {
        let moves = self.gather_translucent(uploader)?;
        if moves.is_empty() { self.evacuate(is_urgent, uploader) } else { Ok(moves) }
    }

    /// All in one round, so that frames find them in one page.
    fn gather_translucent(&mut self, uploader: &mut Uploader) -> Result<Vec<Move>> {
        let home = self.home.upgrade();
        let kept = home.clone().filter(|home| home.size() <= self.home_bytes(0) * 3 / 2);
        let moves =
            kept.as_ref().map_or(Ok(Vec::new()), |home| self.copy_strays(home, uploader))?;
        let is_done = self.pages_with_strays().next().is_none() && home.is_some() == kept.is_some();
        match (moves.is_empty() && !is_done).then(|| self.move_home(0)) {
            Some(Some(home)) => self.copy_strays(&home, uploader),
            _ => Ok(moves),
        }
    }

    fn pages_with_strays(&self) -> impl Iterator<Item = Arc<Page>> {
        self.pages().filter(|page| !self.is_home(page) && page.translucent().ranges > 0)
    }

    fn copy_strays(&self, home: &Arc<Page>, uploader: &mut Uploader) -> Result<Vec<Move>> {
        let mut moves = Vec::new();
        for page in self.pages_with_strays() {
            let find_room = |bytes, owner| home.allocate(bytes, Some(owner));
            moves.append(&mut copy_out(
                &page,
                |_, owner| owner.is_translucent,
                find_room,
                uploader,
            )?);
        }
        Ok(moves)
    }

    fn evacuate(&mut self, is_urgent: bool, uploader: &mut Uploader) -> Result<Vec<Move>> {
        self.evacuation.take_if(|evacuation| evacuation.page.strong_count() == 0);
        let used = self.pages().map(|page| page.used()).sum();
        if self.evacuation.is_none() && self.stuck_at != Some(used) {
            let (reserved, attempts) = (self.reserved(), self.attempts);
            if used != attempts.used || reserved < attempts.least_reserved {
                self.attempts = Attempts { used, least_reserved: reserved, fruitless: 0 };
            }
            let may_try = self.attempts.fruitless < MOST_FRUITLESS;
            self.evacuation =
                self.choose_page(is_urgent).filter(|own| may_try || !own.may_add_pages);
            self.attempts.fruitless += u32::from(may_try && self.evacuation.is_some());
        }
        let Some((page, &Evacuation { may_add_pages, done, .. })) = self
            .evacuation
            .as_ref()
            .and_then(|evacuation| Some((evacuation.page.upgrade()?, evacuation)))
        else {
            return Ok(Vec::new());
        };

        let mut allowed = BYTES_A_ROUND.max(page.size() / 16);
        let find_room = |bytes: u64, owner| {
            allowed = Some(allowed).filter(|&left| left > 0)?.saturating_sub(bytes);
            match may_add_pages {
                true => self.allocate(bytes, Some(owner)).ok(),
                false => self.allocate_in_shared_pages(bytes, Some(owner)),
            }
        };
        let moves = copy_out(&page, |serial, _| Some(serial) > done, find_room, uploader)?;
        match (moves.last(), &mut self.evacuation) {
            (Some(last), Some(evacuation)) => evacuation.done = Some(last.from),
            // What is left has no room elsewhere.
            _ => (self.evacuation, self.stuck_at) = (None, Some(used)),
        }
        Ok(moves)
    }

    fn choose_page(&self, is_urgent: bool) -> Option<Evacuation> {
        let shared = || self.pages().filter(|page| !self.is_home(page));
        let (used, reserved) = shared()
            .fold((0, 0), |(used, reserved), page| (used + page.used(), reserved + page.size()));
        let usual = self.layout.page_bytes();
        let tolerated = (used as f64 * (TOLERATED_SLACK + self.growth)) as u64;
        if reserved - used <= usual + if is_urgent { 0 } else { tolerated } {
            return None;
        }
        // One of the usual size that is thin only because it is still being filled, or because its
        // ranges are large, would make another as thin, without end.
        let newest = shared().next_back().map(|page| page.serial);
        let is_thin = |page: &Arc<Page>| {
            (page.size() > usual || (page.has_freed() && Some(page.serial) != newest))
                && (page.used() as f64) < page.size() as f64 * FULL_ENOUGH
        };
        let thinnest =
            shared().filter(|page| !is_urgent && is_thin(page)).min_by_key(|page| page.used());
        let (may_add_pages, page) =
            (thinnest.is_some(), thinnest.or_else(|| shared().min_by_key(|page| page.used()))?);
        Some(Evacuation { page: Arc::downgrade(&page), may_add_pages, done: None })
    }
}

/// Copies the ranges of `page` that are `wanted`, from the oldest on, until one finds no room.
fn copy_out(
    page: &Page,
    wanted: impl Fn(Serial, Owner) -> bool,
    mut find_room: impl FnMut(u64, Owner) -> Option<Allocation>,
    uploader: &mut Uploader,
) -> Result<Vec<Move>> {
    let mut moves = Vec::new();
    for (from, tenant) in page.tenants() {
        let Some(owner) = tenant.owner.filter(|&owner| wanted(from, owner)) else { continue };
        let Some(to) = find_room(tenant.bytes, owner) else { break };
        let offsets = [tenant.offset, to.offset()];
        match page.memory.copy_to(&to.page.memory, offsets, tenant.bytes, uploader) {
            Err(Error::OutOfMemory { .. }) => break,
            copied => copied?,
        }
        moves.push(Move { chunk: owner.chunk, from, to });
    }
    Ok(moves)
}
