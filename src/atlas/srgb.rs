//! Between sRGB levels and linear light, by table.

use std::sync::LazyLock;

use glam::Vec3;

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|level| match level as f32 / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    })
});

/// Enough to tell the darkest sRGB levels apart.
const LINEAR_STEPS: usize = 8192;

/// The nearest sRGB level to each step of linear light.
static SRGB: LazyLock<[u8; LINEAR_STEPS + 1]> = LazyLock::new(|| {
    std::array::from_fn(|step| {
        let value = step as f32 / LINEAR_STEPS as f32;
        let above = LINEAR.partition_point(|&level| level < value).clamp(1, 255);
        let is_nearer_below = value - LINEAR[above - 1] < LINEAR[above] - value;
        (above - usize::from(is_nearer_below)) as u8
    })
});

#[inline]
pub(crate) fn to_linear(color: [u8; 3]) -> Vec3 {
    let linear = &*LINEAR;
    color.map(|channel| linear[usize::from(channel)]).into()
}

/// Each channel of `light` is from 0 to 1.
#[inline]
pub(crate) fn to_srgb(light: Vec3) -> [u8; 3] {
    let srgb = &*SRGB;
    (light * LINEAR_STEPS as f32 + 0.5)
        .to_array()
        .map(|step| srgb[(step as usize).min(LINEAR_STEPS)])
}
