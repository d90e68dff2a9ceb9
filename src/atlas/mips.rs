//! Mip levels that neither darken, nor take colour from invisible texels, nor thin out cutouts.

use glam::{UVec2, Vec3};

use super::{Alpha, Image, Texel, to_linear, to_srgb};

/// The alpha from which the cutout shader keeps a texel.
const CUTOUT_THRESHOLD: u8 = 128;

/// `base` followed by its halvings, `count` images in all. Its sides must halve that often.
pub(super) fn chain(base: Image, count: u32, alpha: Alpha) -> Vec<Image> {
    let mut levels = vec![base];
    for level in 1..count as usize {
        levels.push(halve(&levels[level - 1], alpha));
    }
    if matches!(alpha, Alpha::Cutout | Alpha::Translucent) {
        spread_colour(&mut levels);
    }
    if alpha == Alpha::Cutout {
        let base = levels[0].texels();
        let kept = base.iter().filter(|texel| texel[3] >= CUTOUT_THRESHOLD).count();
        let coverage = kept as f32 / base.len() as f32;
        levels[1..].iter_mut().for_each(|level| keep_coverage(level, coverage));
    }
    levels
}

/// Averages each 2×2 square in linear light, weighting colour by alpha where alpha means coverage.
pub(super) fn halve(image: &Image, alpha: Alpha) -> Image {
    Image::from_fn((image.extent() + 1) / 2, |at| {
        let (mut colour, mut weight, mut alpha_sum) = (Vec3::ZERO, 0.0, 0);
        for step in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let [r, g, b, a] = image.texel(at * 2 + step);
            let share = if alpha == Alpha::TintMask { 1.0 } else { f32::from(a) };
            colour += to_linear([r, g, b]) * share;
            weight += share;
            alpha_sum += u32::from(a);
        }
        let [r, g, b] = to_srgb(colour / weight.max(1.0));
        [r, g, b, alpha_sum.div_ceil(4) as u8]
    })
}

#[cfg(any(feature = "packs", feature = "tables"))]
impl Image {
    /// Half as wide and as high, rounded up.
    pub(crate) fn halved(&self) -> Self {
        halve(self, Alpha::Translucent)
    }
}

/// Gives invisible texels the colour of the level below, so that blending levels leaves no dark rim.
fn spread_colour(levels: &mut [Image]) {
    for level in (1..levels.len()).rev() {
        let (finer, coarser) = levels.split_at_mut(level);
        let (fine, coarse) = (&mut finer[level - 1], &coarser[0]);
        let width = fine.extent().x;
        for (index, texel) in (0..).zip(fine.texels_mut()) {
            if texel[3] == 0 {
                let [r, g, b, _] = coarse.texel(UVec2::new(index % width, index / width) / 2);
                *texel = [r, g, b, 0];
            }
        }
    }
}

/// Keeps the most opaque texels, as large a share of the level as the base level keeps.
fn keep_coverage(level: &mut Image, coverage: f32) {
    let mut ranked: Vec<(u32, &mut Texel)> = (0..).zip(level.texels_mut()).collect();
    let kept = (coverage * ranked.len() as f32).ceil() as usize;
    // Ties are broken by a scrambled index, or an even pattern would keep only its top rows.
    ranked.sort_unstable_by_key(|(index, texel)| (!texel[3], index.wrapping_mul(0x9e37_79b9)));
    for (rank, (_, texel)) in ranked.into_iter().enumerate() {
        texel[3] = if rank < kept { 255 } else { 0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checkers(even: Texel, odd: Texel) -> Image {
        Image::from_fn(UVec2::splat(16), |at| if (at.x + at.y) % 2 == 0 { even } else { odd })
    }

    #[test]
    fn black_and_white_average_in_linear_light() {
        let levels = chain(checkers([0, 0, 0, 255], [255; 4]), 5, Alpha::Solid);
        assert_eq!(levels[4].texels(), [[188, 188, 188, 255]]);
    }

    #[test]
    fn invisible_texels_lend_no_colour_at_any_level() {
        let levels = chain(checkers([0, 200, 0, 255], [255, 0, 255, 0]), 5, Alpha::Cutout);
        assert!(levels.iter().flat_map(Image::texels).all(|texel| texel[..3] == [0, 200, 0]));
    }

    #[test]
    fn a_sparse_cutout_keeps_its_coverage() {
        let stalks =
            Image::from_fn(UVec2::splat(16), |at| [9, 9, 9, 255 * u8::from(at.x % 4 == 0)]);
        let kept: Vec<usize> = chain(stalks, 5, Alpha::Cutout)
            .iter()
            .map(|level| level.texels().iter().filter(|texel| texel[3] == 255).count())
            .collect();
        assert_eq!(kept, [64, 16, 4, 1, 1]);
    }
}
