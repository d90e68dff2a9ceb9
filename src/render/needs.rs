//! What a renderer would like of a device. It needs none of it.

use super::Renderer;

impl Renderer {
    /// The features to ask of the adapter, where it has them. They let draws be batched; without
    /// them there is one for each run of quads, and the same picture.
    pub const WANTED_FEATURES: wgpu::Features = wgpu::Features::INDIRECT_FIRST_INSTANCE;

    /// The limits to ask of the adapter, as far as it has them. wgpu's defaults cover them, and it
    /// runs on WebGL 2's.
    ///
    /// Without a storage buffer, terrain is [`Geometry::Indexed`](crate::Geometry::Indexed). With
    /// smaller textures, the atlas takes more pages and the largest sprites are scaled down.
    pub const WANTED_LIMITS: wgpu::Limits = wgpu::Limits {
        max_storage_buffers_per_shader_stage: 1,
        max_storage_buffer_binding_size: 128 << 20,
        max_texture_dimension_2d: 8192,
        ..wgpu::Limits::downlevel_webgl2_defaults()
    };

    /// A device to ask of `adapter`, for a host to add its own needs to. It has the
    /// [wanted features](Self::WANTED_FEATURES) and wgpu's default limits, as far as the adapter does.
    ///
    /// It also has `MemoryHints::MemoryUsage`, without which wgpu reserves blocks that are far larger
    /// than the terrain in them.
    pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            required_features: Self::WANTED_FEATURES & adapter.features(),
            required_limits: wgpu::Limits::defaults().or_worse_values_from(&adapter.limits()),
            memory_hints: Self::memory_hints(None),
            ..Default::default()
        }
    }

    /// The allocator's block sizes for a device whose renderer has this [budget](super::Options::budget).
    pub fn memory_hints(budget: Option<u64>) -> wgpu::MemoryHints {
        let block = budget.map_or(4 << 20, |budget| (budget / 16).clamp(4 << 20, 64 << 20));
        wgpu::MemoryHints::Manual { suballocated_device_memory_block_size: block..block }
    }
}
