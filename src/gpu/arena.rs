//! Large buffers or textures that many meshes share. An arena grows by a page, and a page goes with its last range.
//!
//! Each page costs a draw for each stage, so pages grow with the arena. Translucent meshes are
//! drawn in order of distance, where every change of page costs another. So they have one page to
//! themselves, their *home*, which is replaced when they outgrow it.

use std::sync::{Arc, Weak};

use super::{
    ledger::Category,
    page::{Allocation, Owner, Page, Serial},
    page_memory::{PageKind, PageMemory},
    resources::Gpu,
    upload::Uploader,
};
use crate::Result;

/// A page has the usual size or at least this many times that, which of a buffer is a block of wgpu's allocator.
/// Sizes between the two would leave holes there that nothing fits.
const LARGE_PAGE_FACTOR: u64 = 4;
/// Half of the largest storage binding that every device has.
const MAX_PAGE_BYTES: u64 = 64 << 20;
/// A page takes at most one part in this many of a budget, which can be met only by whole pages.
const PAGES_A_BUDGET: u64 = 16;
/// A home's size is a multiple of one part in this many of the usual page.
const HOME_STEPS: u64 = 16;
/// A page's bookkeeping is sized for ranges of this many bytes on average.
const TYPICAL_SMALL_RANGE_BYTES: u64 = 256;

#[derive(Clone)]
pub(crate) struct ArenaLayout {
    pub category: Category,
    pub label: &'static str,
    pub kind: PageKind,
    /// What ranges are counted in: a multiple of four, as copies need.
    pub unit_bytes: u64,
    /// In the usual page.
    pub page_units: u64,
    /// Set if shaders read the pages.
    pub binding: Option<wgpu::BindGroupLayout>,
}

impl ArenaLayout {
    pub fn page_bytes(&self) -> u64 {
        self.page_units * self.unit_bytes
    }
}

/// A page that is being emptied, and takes no new range.
pub(super) struct Evacuation {
    pub page: Weak<Page>,
    pub may_add_pages: bool,
    /// The last range that has been copied.
    pub done: Option<Serial>,
}

/// How far compaction has got since an arena's contents last changed.
#[derive(Clone, Copy, Default)]
pub(super) struct Attempts {
    pub used: u64,
    pub least_reserved: u64,
    /// The pages that were emptied since that was reached.
    pub fruitless: u32,
}

pub(crate) struct Arena {
    gpu: Gpu,
    pub(super) layout: ArenaLayout,
    /// From the oldest on.
    pages: Vec<Weak<Page>>,
    /// Those that are larger than any of their ranges needed.
    large_pages: Vec<Weak<Page>>,
    pub(super) home: Weak<Page>,
    /// What is expected to come, as a share of what it holds.
    pub growth: f64,
    pub(super) evacuation: Option<Evacuation>,
    /// The used bytes at which compacting last got nowhere.
    pub(super) stuck_at: Option<u64>,
    pub(super) attempts: Attempts,
}

impl Arena {
    pub fn new(gpu: &Gpu, layout: ArenaLayout) -> Self {
        Self {
            gpu: gpu.clone(),
            layout,
            pages: Vec::new(),
            large_pages: Vec::new(),
            home: Weak::new(),
            growth: 0.0,
            evacuation: None,
            stuck_at: None,
            attempts: Attempts::default(),
        }
    }

    /// Uploads `bytes` to a range of their own, as [`allocate`](Self::allocate) finds it.
    pub fn store(
        &mut self,
        bytes: &[u8],
        owner: Option<Owner>,
        uploader: &mut Uploader,
    ) -> Result<Allocation> {
        let range = self.allocate(bytes.len() as u64, owner)?;
        range.write(bytes, uploader).map(|()| range)
    }

    /// From the oldest page that suits, or a new one, or failing that any that has room. `bytes` is
    /// a whole number of units, and not none. Only a range with an owner is ever moved.
    pub fn allocate(&mut self, bytes: u64, owner: Option<Owner>) -> Result<Allocation> {
        let at_home = owner.filter(|owner| owner.is_translucent).and_then(|_| {
            let range = self.home.upgrade().and_then(|home| home.allocate(bytes, owner));
            range.or_else(|| self.move_home(bytes)?.allocate(bytes, owner))
        });
        if let Some(range) = at_home.or_else(|| self.allocate_in_shared_pages(bytes, owner)) {
            return Ok(range);
        }
        // The allocator rounds free space down, and is exact only for powers of two.
        let fitting = (bytes / self.layout.unit_bytes).next_power_of_two() * self.layout.unit_bytes;
        let least = fitting.max(self.layout.page_bytes());
        let wanted = self.next_page_bytes().max(least);
        match self.add_page(wanted, 0).or_else(|_| self.add_page(least, 0)) {
            Ok(page) => {
                self.large_pages.retain(|page| page.strong_count() > 0);
                self.large_pages.extend((page.size() > least).then(|| Arc::downgrade(&page)));
                Ok(page.allocate(bytes, owner).expect("the page was made to fit"))
            }
            Err(refusal) => {
                self.open_pages().find_map(|page| page.allocate(bytes, owner)).ok_or(refusal)
            }
        }
    }

    /// Whether a page that was made under a larger budget takes most of what meshes may. It leaves no
    /// room to empty it into, and none for another arena.
    pub fn has_outsized_page(&self) -> bool {
        let most = self.gpu.ledger.mesh_allowance() / 2;
        self.large_pages.iter().filter_map(Weak::upgrade).any(|page| page.size() > most)
    }

    /// What its pages take beyond whole pages of the usual size.
    pub fn odd_bytes(&self) -> u64 {
        self.home.upgrade().map_or(0, |home| home.size() % self.layout.page_bytes())
    }

    pub(super) fn pages(&self) -> impl DoubleEndedIterator<Item = Arc<Page>> {
        self.pages.iter().filter_map(Weak::upgrade)
    }

    pub(super) fn is_home(&self, page: &Arc<Page>) -> bool {
        self.home.as_ptr() == Arc::as_ptr(page)
    }

    pub(super) fn allocate_in_shared_pages(
        &self,
        bytes: u64,
        owner: Option<Owner>,
    ) -> Option<Allocation> {
        let is_shared =
            |page: &Arc<Page>| !self.is_home(page) && page.size() >= self.layout.page_bytes();
        self.open_pages().filter(is_shared).find_map(|page| page.allocate(bytes, owner))
    }

    /// Makes a new home, which lasts only if it is given a range. `None` if there is no room for it,
    /// or if it would be a large share of the arena, which then would be held twice.
    pub(super) fn move_home(&mut self, coming: u64) -> Option<Arc<Page>> {
        let size = self.home_bytes(coming);
        let most = match self.layout.kind {
            PageKind::Buffer(_) => {
                (self.reserved() / 4).max(LARGE_PAGE_FACTOR * self.layout.page_bytes())
            }
            // The largest is small.
            PageKind::Texture => u64::MAX,
        };
        // Those of a flat sea are tiny.
        let ranges: u64 = self.pages().map(|page| page.translucent().ranges).sum();
        let is_allowed = size <= most.min(self.max_page_bytes());
        let home = is_allowed.then(|| self.add_page(size, 2 * ranges + 2).ok())??;
        self.home = Arc::downgrade(&home);
        Some(home)
    }

    /// A size for all translucent ranges and `coming` bytes, with a quarter to spare.
    pub(super) fn home_bytes(&self, coming: u64) -> u64 {
        let needed = self.pages().map(|page| page.translucent().bytes).sum::<u64>() + coming;
        let step = self.layout.page_units / HOME_STEPS * self.layout.unit_bytes;
        (needed + needed / 4).next_multiple_of(step).max(step)
    }

    pub(super) fn reserved(&self) -> u64 {
        self.pages().map(|page| page.size()).sum()
    }

    fn open_pages(&self) -> impl Iterator<Item = Arc<Page>> {
        let leaving = self.evacuation.as_ref().map(|evacuation| evacuation.page.as_ptr());
        self.pages().filter(move |page| leaving != Some(Arc::as_ptr(page)))
    }

    /// As much as is expected to come, from a thirty-second of the arena to a quarter. So pages
    /// stay few, and the last ones of a load leave little unused.
    fn next_page_bytes(&self) -> u64 {
        let (reserved, usual) = (self.reserved(), self.layout.page_bytes());
        let leaving = self.evacuation.as_ref().and_then(|evacuation| evacuation.page.upgrade());
        let coming = (reserved as f64 * self.growth) as u64;
        let most = self.gpu.ledger.budget().map_or(u64::MAX, |budget| budget / PAGES_A_BUDGET);
        let wanted = coming.max(leaving.map_or(0, |page| page.used() / 2));
        match wanted.clamp(reserved / 32, reserved / 4).min(most).min(self.max_page_bytes()) / usual
        {
            ..LARGE_PAGE_FACTOR => usual,
            factor => usual << factor.ilog2(),
        }
    }

    fn max_page_bytes(&self) -> u64 {
        let rows = self.gpu.device.limits().max_texture_dimension_2d;
        match self.layout.kind {
            PageKind::Buffer(_) => MAX_PAGE_BYTES,
            PageKind::Texture => u64::from(rows) * self.layout.unit_bytes,
        }
    }

    /// It can hold `more_ranges` than is usual for its size.
    fn add_page(&mut self, bytes: u64, more_ranges: u64) -> Result<Arc<Page>> {
        let ArenaLayout { category, label, kind, unit_bytes, ref binding, .. } = self.layout;
        let memory = PageMemory::new(&self.gpu, kind, category, label, bytes, unit_bytes)?;
        let bind_group = binding.as_ref().map(|layout| memory.bind(&self.gpu, layout));
        let ranges = bytes / TYPICAL_SMALL_RANGE_BYTES + more_ranges;
        let page = Page::new(memory, bind_group, unit_bytes, ranges as u32);
        self.pages.retain(|page| page.strong_count() > 0);
        self.pages.push(Arc::downgrade(&page));
        Ok(page)
    }
}
