//! What the unit tests share.

use proptest::{prelude::ProptestConfig, test_runner::RngSeed};

/// So many cases, and the same ones in every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The default adapter's, or that which `WGPU_BACKEND` asks for.
pub fn device() -> (wgpu::Device, wgpu::Queue) {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter =
        pollster::block_on(instance.request_adapter(&Default::default())).expect("no adapter");
    pollster::block_on(adapter.request_device(&Default::default())).unwrap()
}

/// Every instruction set that this processor has.
pub(crate) fn simd_levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let others = [
        Some(Level::baseline()),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
    ];
    #[cfg(target_arch = "aarch64")]
    let others = [Some(Level::fallback())];
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let others = [None];
    others.into_iter().flatten().chain([best]).collect()
}
