//! A sprite as a plain PNG image: untrimmed, at its first frame, and with alpha that means coverage.

use std::sync::Arc;

use glam::Vec3;

use crate::{
    Image, Result, SpriteId, Stage,
    atlas::{Alpha, SpriteSource, to_linear, to_srgb},
    block::Bakery,
};

pub(super) struct Artwork {
    name: Arc<str>,
    source: Arc<SpriteSource>,
    alpha: Alpha,
}

impl Artwork {
    /// `id` must come from a mesh of this bakery.
    pub fn of(id: SpriteId, bakery: &Bakery) -> Self {
        let (name, source) = bakery.sprite(id);
        Self { name, alpha: source.alpha(), source }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn stage(&self) -> Stage {
        self.alpha.into()
    }

    /// The share of its own colour that it gives off.
    pub fn emission(&self) -> f32 {
        f32::from(self.source.traits.emission) / 15.0
    }

    /// As the side of a grass block is.
    pub fn is_tinted_in_part(&self) -> bool {
        self.alpha == Alpha::TintMask
    }

    /// `tint` is painted in only if it [`is_tinted_in_part`](Self::is_tinted_in_part).
    pub fn png(&self, tint: [u8; 3]) -> Result<Vec<u8>> {
        let mut image = self.source.frames[0].clone();
        match self.alpha {
            Alpha::Solid => {}
            Alpha::TintMask => image = self.source.tinted(tint),
            Alpha::Cutout | Alpha::Translucent => color_clear_texels(&mut image),
        }
        image.to_png()
    }
}

/// Clear texels are black, which a viewer's filtering would smear into a dark rim.
fn color_clear_texels(image: &mut Image) {
    let visible = image.texels().iter().filter(|texel| texel[3] > 0);
    let (sum, count) = visible.fold((Vec3::ZERO, 0), |(sum, count), &[r, g, b, _]| {
        (sum + to_linear([r, g, b]), count + 1)
    });
    let [r, g, b] = to_srgb(sum / count.max(1) as f32);
    let clear = image.texels_mut().iter_mut().filter(|texel| texel[3] == 0);
    clear.for_each(|texel| *texel = [r, g, b, 0]);
}
