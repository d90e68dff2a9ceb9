//! What a renderer would like of a device. It needs none of it.

use super::{Options, Renderer, cull_pipelines::CULL_LIMITS};

/// wgpu makes no smaller blocks.
const SMALLEST_BLOCK_BYTES: u64 = 4 << 20;
/// A block is one part in this many of the budget, so that the few that are half empty cost little.
const BLOCKS_A_BUDGET: u64 = 64;

impl Renderer {
    /// The features to ask of the adapter, where it has them. Where the CPU culls, they let its
    /// draws be batched; without them there is one for each run of quads, and the same picture.
    pub const WANTED_FEATURES: wgpu::Features = wgpu::Features::INDIRECT_FIRST_INSTANCE;

    /// The limits to ask of the adapter, as far as it has them. wgpu's defaults cover them, and it
    /// runs on WebGL 2's.
    ///
    /// Without a storage buffer, terrain is [`Geometry::Indexed`](crate::Geometry::Indexed). Without
    /// compute shaders, the CPU culls. With smaller textures, the atlas takes more pages and the
    /// largest sprites are scaled down.
    pub const WANTED_LIMITS: wgpu::Limits =
        wgpu::Limits { max_texture_dimension_2d: 8192, ..CULL_LIMITS };

    /// [`Options::device_descriptor`] for the default options.
    pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        Options::default().device_descriptor(adapter)
    }
}

impl Options {
    /// A device to ask of `adapter`, for a host to add its own needs to. It has the
    /// [wanted features](Renderer::WANTED_FEATURES) and wgpu's default limits, as far as the adapter does.
    ///
    /// Its allocator takes memory from the driver in small blocks, sized from the
    /// [budget](Self::budget). With any of wgpu's own hints, those can be far larger than the budget.
    pub fn device_descriptor(&self, adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        let share = self.budget.unwrap_or(0) / BLOCKS_A_BUDGET;
        let block = 1 << share.clamp(SMALLEST_BLOCK_BYTES, 8 * SMALLEST_BLOCK_BYTES).ilog2();
        wgpu::DeviceDescriptor {
            required_features: Renderer::WANTED_FEATURES & adapter.features(),
            required_limits: wgpu::Limits::defaults().or_worse_values_from(&adapter.limits()),
            memory_hints: wgpu::MemoryHints::Manual {
                suballocated_device_memory_block_size: block..block,
            },
            ..Default::default()
        }
    }
}
