//! Buffers and textures that are counted for as long as they live.

use std::{
    pin::pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use super::ledger::{Category, Charge, Ledger};
use crate::{Error, Result};

/// How the label of every resource starts.
pub(crate) const LABEL_PREFIX: &str = "voxlean ";

const FITTED_STEP_BYTES: u64 = 4096;

/// The host's device, with the ledger of one renderer.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub ledger: Arc<Ledger>,

    pub is_gl: bool,
    /// Stands in for a device that runs out of memory, which a software one never does.
    #[cfg(test)]
    pub device_bytes: Arc<std::sync::atomic::AtomicU64>,
}

pub(crate) struct Buffer {
    pub raw: wgpu::Buffer,
    pub charge: Charge,
}

pub(crate) struct Texture {
    pub raw: wgpu::Texture,
    pub charge: Charge,
}

impl Gpu {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            ledger: Ledger::new(),
            is_gl: device.adapter_info().backend == wgpu::Backend::Gl,
            #[cfg(test)]
            device_bytes: Arc::new(u64::MAX.into()),
        }
    }

    /// A buffer that can be copied into and out of, or with `MAP_WRITE` a mapped one to copy from.
    pub fn buffer(
        &self,
        category: Category,
        label: &'static str,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<Buffer> {
        let is_staging = usage.contains(wgpu::BufferUsages::MAP_WRITE);
        let copy =
            if is_staging { wgpu::BufferUsages::empty() } else { wgpu::BufferUsages::COPY_DST };
        let descriptor = wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | copy | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: is_staging,
        };
        let (raw, charge) =
            self.reserve(category, label, size, |device| device.create_buffer(&descriptor))?;
        Ok(Buffer { raw, charge })
    }

    /// The buffer in `slot`, to be filled with `bytes`. One that is too small or far too large is
    /// first replaced, with an eighth to spare.
    pub fn fit<'a>(
        &self,
        slot: &'a mut Option<Buffer>,
        category: Category,
        label: &'static str,
        bytes: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<&'a Buffer> {
        let size = (bytes + bytes / 8).next_multiple_of(FITTED_STEP_BYTES).max(FITTED_STEP_BYTES);
        let kept = slot.take().filter(|buffer| (bytes..=4 * size).contains(&buffer.raw.size()));
        let buffer = kept.map_or_else(|| self.buffer(category, label, size, usage), Ok)?;
        buffer.charge.set_used(bytes);
        Ok(slot.insert(buffer))
    }

    /// A 2D texture or array that uploads can be copied into or, in a depth format, to draw into.
    pub fn texture(
        &self,
        category: Category,
        label: &'static str,
        size: wgpu::Extent3d,
        levels: u32,
        format: wgpu::TextureFormat,
    ) -> Result<Texture> {
        let filling = match format.has_depth_aspect() {
            true => wgpu::TextureUsages::RENDER_ATTACHMENT,
            false => wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::COPY_SRC,
        };
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size,
            mip_level_count: levels,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | filling,
            view_formats: &[],
        };
        let level_bytes = |level| {
            format.theoretical_memory_footprint(size.mip_level_size(level, descriptor.dimension))
        };
        let bytes = (0..levels).map(level_bytes).sum();
        let (raw, charge) =
            self.reserve(category, label, bytes, |device| device.create_texture(&descriptor))?;
        Ok(Texture { raw, charge })
    }

    /// Fails with [`Error::OutOfMemory`] if the budget or the device has no room. What the device
    /// has then given so far becomes the budget.
    fn reserve<T>(
        &self,
        category: Category,
        label: &'static str,
        bytes: u64,
        create: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<(T, Charge)> {
        let charge =
            self.ledger.charge(category, label, bytes).ok_or(Error::OutOfMemory { bytes })?;
        let created = self.attempt(wgpu::ErrorFilter::OutOfMemory, create).ok();
        #[cfg(test)]
        let created = created.filter(|_| {
            self.ledger.total() <= self.device_bytes.load(std::sync::atomic::Ordering::Relaxed)
        });
        let Some(created) = created else {
            drop(charge);
            self.ledger.set_budget(Some(
                self.ledger.total().min(self.ledger.budget().unwrap_or(u64::MAX)),
            ));
            return Err(Error::OutOfMemory { bytes });
        };
        Ok((created, charge))
    }

    /// Runs `create`, and returns the error of that kind that it raised instead of its result.
    pub fn attempt<T>(
        &self,
        kind: wgpu::ErrorFilter,
        create: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<T, wgpu::Error> {
        let scope = self.device.push_error_scope(kind);
        let created = create(&self.device);
        at_once(scope.pop()).flatten().map_or(Ok(created), Err)
    }

    /// Compiles `source`, of which the first `host_lines` are a host's.
    pub fn shader(
        &self,
        label: &str,
        source: String,
        host_lines: usize,
    ) -> Result<wgpu::ShaderModule> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let (text, source) = (&source, wgpu::ShaderSource::Wgsl(source.as_str().into()));
        let module = self
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source });
        let Some(error) = at_once(scope.pop()).flatten() else { return Ok(module) };
        let first = at_once(module.get_compilation_info())
            .and_then(|info| info.messages.into_iter().next());
        let line = first.as_ref().and_then(|own| own.location).map(|own| own.line_number);
        let line = innermost_fault(text).or(line);
        let problem = first.map_or_else(|| error.to_string(), |own| own.message).trim().to_owned();
        Err(Error::Shader { line: line.filter(|&line| line as usize <= host_lines), problem })
    }

    /// A bind group of `resources`, numbered from zero.
    pub fn bind(
        &self,
        label: &str,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = (0..).zip(resources.iter().cloned()).map(entry).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some(label),
            layout,
            entries: &entries,
        })
    }
}

/// The line at which a module that parses is invalid. wgpu gives only that of the whole function.
fn innermost_fault(source: &str) -> Option<u32> {
    use wgpu::naga::{front::wgsl, valid};
    let mut validator =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::all());
    let error = validator.validate(&wgsl::parse_str(source).ok()?).err()?;
    error.spans().last().map(|(span, _)| span.location(source).line_number)
}

/// Native backends answer at once. A browser answers later, and we never wait.
fn at_once<T>(answer: impl Future<Output = T>) -> Option<T> {
    match pin!(answer).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(answer) => Some(answer),
        Poll::Pending => None,
    }
}
