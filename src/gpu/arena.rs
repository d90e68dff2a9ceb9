//! Large buffers that many meshes share. An arena grows by a page, and a page goes with its last range.
//!
//! Translucent meshes are drawn in order of distance, and every change of page among them costs a
//! draw. So they gather in a few *home* pages, of which the newest keeps half its room for them.

use std::sync::{Arc, Weak};

use super::{Allocation, Category, Gpu, Owner, Page, Uploader, compaction::Evacuation};
use crate::Result;

#[derive(Clone)]
pub(crate) struct ArenaLayout {
    pub category: Category,
    pub label: &'static str,
    pub usage: wgpu::BufferUsages,
    /// What ranges are counted in: a multiple of four, as copies need.
    pub unit_bytes: u64,
    pub page_units: u64,
    /// Set if shaders read the pages as storage.
    pub binding: Option<wgpu::BindGroupLayout>,
}

impl ArenaLayout {
    pub fn page_bytes(&self) -> u64 {
        self.page_units * self.unit_bytes
    }
}

pub(crate) struct Arena {
    gpu: Gpu,
    pub(super) layout: ArenaLayout,
    /// From the oldest on, each with whether it is a home.
    pages: Vec<(Weak<Page>, bool)>,
    pub(super) evacuation: Option<Evacuation>,
    /// The used bytes at which compacting last got nowhere.
    pub(super) stuck_at: Option<u64>,
}

impl Arena {
    pub fn new(gpu: &Gpu, layout: ArenaLayout) -> Self {
        Self { gpu: gpu.clone(), layout, pages: Vec::new(), evacuation: None, stuck_at: None }
    }

    /// Uploads `bytes`, a whole number of units and not none, to a range of their own. Only those
    /// with an owner are ever moved.
    pub fn store(
        &mut self,
        bytes: &[u8],
        owner: Option<Owner>,
        uploader: &mut Uploader,
    ) -> Result<Allocation> {
        let range = self.allocate(bytes.len() as u64, owner)?;
        uploader.write_buffer(range.buffer(), range.offset(), bytes).map(|()| range)
    }

    pub(super) fn pages(&self) -> impl DoubleEndedIterator<Item = Arc<Page>> {
        self.pages.iter().filter_map(|(page, _)| page.upgrade())
    }

    pub(super) fn newest_home(&self) -> Option<Arc<Page>> {
        self.pages.iter().rev().filter(|(_, is_home)| *is_home).find_map(|(page, _)| page.upgrade())
    }

    /// From the oldest page that suits, or a new one, or failing that any that has room.
    pub(super) fn allocate(&mut self, bytes: u64, owner: Option<Owner>) -> Result<Allocation> {
        self.pages.retain(|(page, _)| page.strong_count() > 0);
        let (is_translucent, kept) =
            (owner.is_some_and(|owner| owner.is_translucent), self.newest_home());
        let suits = |page: &Arc<Page>, is_home: bool| match is_translucent {
            true => is_home,
            false => !kept.as_ref().is_some_and(|kept| {
                Arc::ptr_eq(kept, page) && page.used() + bytes > page.size() / 2
            }),
        };
        if let Some(range) = self.allocate_where(bytes, owner, suits) {
            return Ok(range);
        }
        match self.new_page(bytes) {
            Ok(page) => {
                let is_home = is_translucent || (owner.is_some() && kept.is_none());
                self.pages.push((Arc::downgrade(&page), is_home));
                Ok(page.allocate(bytes, owner).expect("the page was made to fit"))
            }
            Err(refusal) => self.allocate_where(bytes, owner, |_, _| true).ok_or(refusal),
        }
    }

    /// Never from the page that is being emptied.
    pub(super) fn allocate_where(
        &self,
        bytes: u64,
        owner: Option<Owner>,
        suits: impl Fn(&Arc<Page>, bool) -> bool,
    ) -> Option<Allocation> {
        let is_open = |page: &Weak<Page>| {
            self.evacuation.as_ref().is_none_or(|evacuation| !evacuation.empties(page))
        };
        let mut open = self.pages.iter().filter(|(page, _)| is_open(page));
        open.find_map(|(page, is_home)| {
            page.upgrade().filter(|page| suits(page, *is_home))?.allocate(bytes, owner)
        })
    }

    /// What is larger than a page gets one to fit.
    fn new_page(&self, least_bytes: u64) -> Result<Arc<Page>> {
        let ArenaLayout { category, label, usage, unit_bytes, page_units, ref binding } =
            self.layout;
        // The allocator rounds free space down, and is exact only for powers of two.
        let units = page_units.max((least_bytes / unit_bytes).next_power_of_two());
        let buffer = self.gpu.buffer(category, label, units * unit_bytes, usage)?;
        let bind_group = binding
            .as_ref()
            .map(|layout| self.gpu.bind(label, layout, &[buffer.raw.as_entire_binding()]));
        Ok(Page::new(buffer, bind_group, unit_bytes))
    }
}
