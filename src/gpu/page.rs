//! One buffer or texture of an arena, and the ranges in it.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;

use super::{page_memory::PageMemory, upload::Uploader};
use crate::{Result, world::NodeChunk};

/// Never given out twice, and rising.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Serial(u64);

impl Serial {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// Whom a range of terrain belongs to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Owner {
    pub chunk: NodeChunk,
    pub is_translucent: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Tenant {
    pub offset: u64,
    pub bytes: u64,
    pub owner: Option<Owner>,
}

impl Tenant {
    fn is_translucent(&self) -> bool {
        self.owner.is_some_and(|owner| owner.is_translucent)
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub ranges: u64,
    pub bytes: u64,
}

pub(crate) struct Page {
    pub serial: Serial,
    pub memory: PageMemory,
    pub bind_group: Option<wgpu::BindGroup>,
    /// The bytes that ranges are counted in.
    unit: u64,
    space: Mutex<Space>,
}

struct Space {
    allocator: offset_allocator::Allocator,
    tenants: BTreeMap<Serial, Tenant>,
    used_bytes: u64,
    translucent: Tally,
    has_freed: bool,
}

/// A range of one page, freed when dropped. Drop it only once no draw list names it.
pub(crate) struct Allocation {
    pub page: Arc<Page>,
    pub serial: Serial,
    handle: offset_allocator::Allocation,
    bytes: u32,
}

impl Page {
    pub(super) fn new(
        memory: PageMemory,
        bind_group: Option<wgpu::BindGroup>,
        unit: u64,
        max_ranges: u32,
    ) -> Arc<Self> {
        let units = (memory.charge().reserved() / unit) as u32;
        let allocator = offset_allocator::Allocator::with_max_allocs(units, max_ranges);
        let space = Mutex::new(Space {
            allocator,
            tenants: BTreeMap::new(),
            used_bytes: 0,
            translucent: Tally::default(),
            has_freed: false,
        });
        Arc::new(Self { serial: Serial::next(), memory, bind_group, unit, space })
    }

    pub(super) fn size(&self) -> u64 {
        self.memory.charge().reserved()
    }

    pub(super) fn used(&self) -> u64 {
        self.space.lock().used_bytes
    }

    pub(super) fn translucent(&self) -> Tally {
        self.space.lock().translucent
    }

    /// Whether any of its ranges has ever been freed.
    pub(super) fn has_freed(&self) -> bool {
        self.space.lock().has_freed
    }

    /// Its ranges from the oldest on.
    pub fn tenants(&self) -> Vec<(Serial, Tenant)> {
        self.space.lock().tenants.iter().map(|(serial, tenant)| (*serial, *tenant)).collect()
    }

    /// `bytes` is a multiple of the unit, and not zero.
    pub(super) fn allocate(
        self: &Arc<Self>,
        bytes: u64,
        owner: Option<Owner>,
    ) -> Option<Allocation> {
        let mut space = self.space.lock();
        let handle = space.allocator.allocate((bytes / self.unit) as u32)?;
        let range =
            Allocation { page: self.clone(), serial: Serial::next(), handle, bytes: bytes as u32 };
        let tenant = Tenant { offset: range.offset(), bytes, owner };
        space.tenants.insert(range.serial, tenant);
        if tenant.is_translucent() {
            space.translucent.ranges += 1;
            space.translucent.bytes += bytes;
        }
        space.used_bytes += bytes;
        self.memory.charge().set_used(space.used_bytes);
        Some(range)
    }
}

impl Allocation {
    /// `bytes` fill it.
    pub fn write(&self, bytes: &[u8], uploader: &mut Uploader) -> Result<()> {
        self.page.memory.write(self.offset(), bytes, uploader)
    }

    /// Where it starts, in the arena's units.
    pub fn first(&self) -> u32 {
        self.handle.offset
    }

    pub fn offset(&self) -> u64 {
        u64::from(self.first()) * self.page.unit
    }

    pub fn bytes(&self) -> u64 {
        self.bytes.into()
    }

    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.page.memory.buffer().slice(self.offset()..self.offset() + self.bytes())
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let mut space = self.page.space.lock();
        space.allocator.free(self.handle);
        if space.tenants.remove(&self.serial).is_some_and(|tenant| tenant.is_translucent()) {
            space.translucent.ranges -= 1;
            space.translucent.bytes -= self.bytes();
        }
        space.used_bytes -= self.bytes();
        space.has_freed = true;
        self.page.memory.charge().set_used(space.used_bytes);
    }
}
