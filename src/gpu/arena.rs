//! Large buffers that many meshes share. An arena grows by a page, and a page goes with its last range.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::{Buffer, Category, Gpu, Uploader};
use crate::Result;

/// Ranges begin and end on words, as copies and storage arrays need.
const WORD_BYTES: u64 = 4;
/// The allocator's own bookkeeping is sized for ranges of this many bytes on average.
const TYPICAL_SMALLEST_RANGE: u64 = 256;

pub(crate) struct Arena {
    gpu: Gpu,
    category: Category,
    label: &'static str,
    usage: wgpu::BufferUsages,
    page_bytes: u64,
    /// Set if shaders read the pages as storage.
    layout: Option<wgpu::BindGroupLayout>,
    pages: Vec<Weak<Page>>,
}

pub(crate) struct Page {
    pub buffer: Buffer,
    pub bind_group: Option<wgpu::BindGroup>,
    space: Mutex<Space>,
}

struct Space {
    allocator: offset_allocator::Allocator,
    used_bytes: u64,
}

/// A range of one page, freed when dropped. Drop it only once no draw list names it.
pub(crate) struct Allocation {
    pub page: Arc<Page>,
    handle: offset_allocator::Allocation,
    bytes: u64,
}

impl Arena {
    pub fn new(
        gpu: &Gpu,
        category: Category,
        label: &'static str,
        usage: wgpu::BufferUsages,
        page_bytes: u64,
        layout: Option<wgpu::BindGroupLayout>,
    ) -> Self {
        Self { gpu: gpu.clone(), category, label, usage, page_bytes, layout, pages: Vec::new() }
    }

    /// Uploads `bytes`, whose length is a multiple of four and not zero, to a range of their own.
    pub fn store(&mut self, bytes: &[u8], uploader: &mut Uploader) -> Result<Allocation> {
        let range = self.allocate(bytes.len() as u64)?;
        uploader.write_buffer(range.buffer(), range.offset(), bytes).map(|()| range)
    }

    /// From the oldest page that has room. What is larger than a page gets one to fit.
    fn allocate(&mut self, bytes: u64) -> Result<Allocation> {
        self.pages.retain(|page| page.strong_count() > 0);
        if let Some(found) = self.pages.iter().find_map(|page| page.upgrade()?.allocate(bytes)) {
            return Ok(found);
        }
        let page = Arc::new(self.new_page(self.page_bytes.max(bytes.next_power_of_two()))?);
        self.pages.push(Arc::downgrade(&page));
        Ok(page.allocate(bytes).expect("the page was made to fit"))
    }

    fn new_page(&self, bytes: u64) -> Result<Page> {
        let buffer = self.gpu.buffer(self.category, self.label, bytes, self.usage)?;
        let bind = |layout| self.gpu.bind(self.label, layout, &[buffer.raw.as_entire_binding()]);
        let [words, ranges] =
            [WORD_BYTES, TYPICAL_SMALLEST_RANGE].map(|unit| (bytes / unit) as u32);
        let space = Space {
            allocator: offset_allocator::Allocator::with_max_allocs(words, ranges),
            used_bytes: 0,
        };
        Ok(Page { bind_group: self.layout.as_ref().map(bind), buffer, space: Mutex::new(space) })
    }
}

impl Page {
    fn allocate(self: Arc<Self>, bytes: u64) -> Option<Allocation> {
        let mut space = self.space.lock();
        let handle = space.allocator.allocate((bytes / WORD_BYTES) as u32)?;
        space.used_bytes += bytes;
        self.buffer.charge.set_used(space.used_bytes);
        drop(space);
        Some(Allocation { page: self, handle, bytes })
    }
}

impl Allocation {
    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.page.buffer.raw
    }

    pub fn first_word(&self) -> u32 {
        self.handle.offset
    }

    pub fn offset(&self) -> u64 {
        u64::from(self.first_word()) * WORD_BYTES
    }

    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer().slice(self.offset()..self.offset() + self.bytes)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let mut space = self.page.space.lock();
        space.allocator.free(self.handle);
        space.used_bytes -= self.bytes;
        self.page.buffer.charge.set_used(space.used_bytes);
    }
}
