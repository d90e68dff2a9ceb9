//! A uniform buffer that is written only when its value changes.

use bytemuck::Pod;

use super::{Buffer, Category, Gpu, Uploader};
use crate::Result;

pub(crate) struct Uniform<T> {
    pub buffer: Buffer,
    /// What that holds; `None` if it must be written again.
    pub value: Option<T>,
}

impl<T: Pod + PartialEq> Uniform<T> {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let (bytes, usage) = (size_of::<T>() as u64, wgpu::BufferUsages::UNIFORM);
        let buffer = gpu.buffer(Category::Staging, "voxlean view", bytes, usage)?;
        buffer.charge.set_used(bytes);
        Ok(Self { buffer, value: None })
    }

    pub fn set(&mut self, value: T, uploader: &mut Uploader) -> Result<()> {
        if self.value != Some(value) {
            uploader.write_buffer(&self.buffer.raw, 0, bytemuck::bytes_of(&value))?;
            self.value = Some(value);
        }
        Ok(())
    }
}
