//! Brings a few words back from the GPU, without ever waiting for them.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Buffer, Category, Gpu};
use crate::Result;

type Words = [u32; 2];

pub(crate) struct Readback {
    buffer: Buffer,
    /// A request shares it until it is answered, or its encoder is dropped.
    latest: Arc<Mutex<Option<Words>>>,
}

impl Readback {
    pub fn new(gpu: &Gpu, label: &'static str) -> Result<Self> {
        let bytes = size_of::<Words>() as u64;
        let buffer = gpu.buffer(Category::Staging, label, bytes, wgpu::BufferUsages::MAP_READ)?;
        buffer.charge.set_used(bytes);
        Ok(Self { buffer, latest: Arc::default() })
    }

    /// Asks for the start of `source`, unless an earlier request is still on its way.
    pub fn request(&self, source: &wgpu::Buffer, encoder: &mut wgpu::CommandEncoder) {
        if Arc::strong_count(&self.latest) > 1 {
            return;
        }
        let (buffer, latest) = (self.buffer.raw.clone(), self.latest.clone());
        encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, buffer.size());
        encoder.map_buffer_on_submit(&self.buffer.raw, wgpu::MapMode::Read, .., move |mapped| {
            if mapped.is_ok() {
                let bytes = buffer.get_mapped_range(..).ok();
                *latest.lock() = bytes.map(|bytes| bytemuck::pod_read_unaligned(&bytes));
                buffer.unmap();
            }
        });
    }

    /// The last answer.
    pub fn latest(&self) -> Option<Words> {
        *self.latest.lock()
    }
}
