//! Buffers and textures that are counted for as long as they live.

use std::sync::Arc;

use super::{
    error_scopes::{ErrorScopes, at_once},
    ledger::{Category, Charge, Ledger},
};
use crate::{Error, Result};

/// How the label of every resource starts.
pub(crate) const LABEL_PREFIX: &str = "voxlean ";

const FITTED_STEP_BYTES: u64 = 4096;

/// The host's device, with the ledger of one renderer.
#[derive(Clone)]
pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub ledger: Arc<Ledger>,
    pub scopes: Arc<ErrorScopes>,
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
            scopes: Arc::default(),
            is_gl: device.adapter_info().backend == wgpu::Backend::Gl,
            #[cfg(test)]
            device_bytes: Arc::new(u64::MAX.into()),
        }
    }

    /// A buffer that can be copied into and out of. One that can be mapped goes only one way, and
    /// with `MAP_WRITE` starts mapped.
    pub fn buffer(
        &self,
        category: Category,
        label: &'static str,
        size: u64,
        usage: wgpu::BufferUsages,
    ) -> Result<Buffer> {
        use wgpu::BufferUsages as Usages;
        let copy = match usage {
            Usages::MAP_WRITE => Usages::COPY_SRC,
            Usages::MAP_READ => Usages::COPY_DST,
            _ => Usages::COPY_SRC | Usages::COPY_DST,
        };
        let descriptor = wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage: usage | copy,
            mapped_at_creation: usage == Usages::MAP_WRITE,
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
        let ledger = self.ledger.clone();
        let given = ledger.total().saturating_sub(bytes);
        let run_out = move || {
            ledger.set_budget(Some(given.min(ledger.budget().unwrap_or(u64::MAX))));
            Error::OutOfMemory { bytes }
        };
        #[cfg(test)]
        if self.ledger.total() > self.device_bytes.load(std::sync::atomic::Ordering::Relaxed) {
            return Err(run_out());
        }
        Ok((self.attempt(wgpu::ErrorFilter::OutOfMemory, create, move |_| run_out())?, charge))
    }

    /// Runs `create`. An error of that kind which it raises goes to `blame`, and then fails this
    /// call or, on WebGPU, a later `prepare`.
    pub fn attempt<T>(
        &self,
        kind: wgpu::ErrorFilter,
        create: impl FnOnce(&wgpu::Device) -> T,
        blame: impl FnOnce(wgpu::Error) -> Error + Send + 'static,
    ) -> Result<T> {
        let scope = self.device.push_error_scope(kind);
        let created = create(&self.device);
        self.scopes.settle(scope.pop(), blame).map(|()| created)
    }

    /// Compiles `source`, of which the first `host_lines` are a host's.
    pub fn shader(
        &self,
        label: &str,
        source: String,
        host_lines: usize,
    ) -> Result<wgpu::ShaderModule> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let module = self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(label),
            source: wgpu::ShaderSource::Wgsl(source.as_str().into()),
        });
        let failed = module.clone();
        let blame = move |error: wgpu::Error| {
            let first = at_once(failed.get_compilation_info())
                .and_then(|info| info.messages.into_iter().next());
            let line = first.as_ref().and_then(|own| own.location).map(|own| own.line_number);
            let line = innermost_fault(&source).or(line);
            let problem = first.map_or_else(|| error.to_string(), |own| own.message);
            let line = line.filter(|&line| line as usize <= host_lines);
            Error::Shader { line, problem: problem.trim().to_owned() }
        };
        self.scopes.settle(scope.pop(), blame).map(|()| module)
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

/// What the device cannot do, in its own words and on one line.
pub(crate) fn unsupported(what: &'static str) -> impl FnOnce(wgpu::Error) -> Error {
    move |error| {
        let cause = error.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
        Error::Unsupported(format!("{what} ({cause})"))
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
