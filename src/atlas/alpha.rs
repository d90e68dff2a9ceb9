//! What a sprite's alpha channel means, which decides how it is drawn.

use glam::UVec2;

use super::Image;

/// Image editors leave alphas this near to 0 and 255 where the artist meant just those.
const SLOP: u8 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Alpha {
    Solid,
    /// Solid, and alpha says how much of a face's tint each texel takes.
    TintMask,
    Cutout,
    Translucent,
}

impl Alpha {
    /// Half-clear texels that only soften the edge of a shape leave it a cutout.
    pub(super) fn of(image: &Image) -> Self {
        let is_partial = |alpha: u8| (SLOP + 1..255 - SLOP).contains(&alpha);
        let count = |counts: &dyn Fn(u8) -> bool| {
            image.texels().iter().filter(|texel| counts(texel[3])).count()
        };
        let (clear, partial) = (count(&|alpha| alpha <= SLOP), count(&is_partial));
        let visible = image.texels().len() - clear;
        let amid_partial = || {
            let is_partial_at = |at: UVec2| is_partial(image.texel(at)[3]);
            let square = [UVec2::ZERO, UVec2::X * 2, UVec2::Y * 2, UVec2::ONE, UVec2::splat(2)];
            image.places().filter(|&at| square.iter().all(|&step| is_partial_at(at + step))).count()
        };
        match (clear, partial) {
            (0, 0) => Self::Solid,
            (_, 0) => Self::Cutout,
            _ if clear == 0 || partial * 2 >= visible || amid_partial() * 16 >= visible => {
                Self::Translucent
            }
            _ => Self::Cutout,
        }
    }

    /// Makes texels that are drawn alike equal, so that sprites that look alike are.
    pub(super) fn settle(self, image: &mut Image) {
        for texel in image.texels_mut() {
            match (self, texel[3]) {
                (Self::Solid, _) | (Self::Cutout, 128..) => texel[3] = 255,
                (Self::Cutout, _) | (Self::Translucent, 0) => *texel = [0; 4],
                (Self::TintMask | Self::Translucent, _) => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class(alpha: impl Fn(UVec2) -> u8) -> Alpha {
        Alpha::of(&Image::from_fn(UVec2::splat(32), |at| [9, 9, 9, alpha(at)]))
    }

    #[test]
    fn soft_edges_are_cut_out_and_half_clear_areas_blended() {
        let disc = |at: UVec2| (255.0 * (12.0 - at.as_vec2().distance([16.0; 2].into()))) as u8;
        assert_eq!(class(disc), Alpha::Cutout);
        assert_eq!(class(|at| 253 + (at.x % 3) as u8), Alpha::Solid);
        assert_eq!(class(|at| if at == UVec2::ONE { 100 } else { 255 }), Alpha::Translucent);
        assert_eq!(class(|at| [0, 255, 255, 90][at.x as usize / 8]), Alpha::Translucent);
    }
}
