//! The colours that a baked block comes to from far away, averaged in linear light.

use glam::Vec3;

use super::{Appearance, Bakery, BiomeColors, BlockId, Blocks, Direction, Stage, Surface, Tint};
use crate::atlas::to_linear;

/// The mean of some faces, before a biome tints it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeanColor {
    plain: Vec3,
    tinted: Vec3,
    tint: Tint,
    /// What the faces hide, in whole sides of a block.
    pub coverage: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct MeanColors {
    pub top: MeanColor,
    /// From the four sides alike.
    pub side: MeanColor,
}

impl MeanColor {
    const NOTHING: Self =
        Self { plain: Vec3::ZERO, tinted: Vec3::ZERO, tint: Tint::NONE, coverage: 0.0 };

    #[inline]
    pub fn in_biome(&self, biome: &BiomeColors) -> Vec3 {
        self.plain + self.tinted * to_linear(biome.of(self.tint))
    }

    fn of(surface: Surface, bakery: &Bakery) -> Self {
        let (_, source) = bakery.sprite(surface.sprite);
        let (mut mean, texels) =
            (Self { tint: surface.tint, ..Self::NOTHING }, source.frames[0].texels());
        for &[r, g, b, alpha] in texels {
            let (color, alpha) = (to_linear([r, g, b]), f32::from(alpha) / 255.0);
            // A solid sprite's alpha says how much of the tint a texel takes.
            let coverage = if surface.stage == Stage::Solid { 1.0 } else { alpha };
            mean.plain += color * (coverage - alpha);
            mean.tinted += color * alpha;
            mean.coverage += coverage;
        }
        if let Tint::Fixed(color) = surface.tint {
            mean.plain += std::mem::take(&mut mean.tinted) * to_linear(color);
        }
        let (plain, tinted) =
            (mean.plain / mean.coverage.max(1e-6), mean.tinted / mean.coverage.max(1e-6));
        Self { plain, tinted, coverage: mean.coverage / texels.len() as f32, ..mean }
    }

    /// Takes in `area` of `other`.
    fn add(&mut self, other: &Self, area: f32) {
        self.coverage += other.coverage * area;
        let share = other.coverage * area / self.coverage.max(1e-6);
        self.plain = self.plain.lerp(other.plain, share);
        self.tinted = self.tinted.lerp(other.tinted, share);
        self.tint = if other.tinted == Vec3::ZERO { self.tint } else { other.tint };
    }
}

impl MeanColors {
    /// A block that shows nothing but its fluid is a cube of that.
    fn of(appearance: &Appearance, bakery: &Bakery) -> Self {
        let tiles = Direction::ALL.into_iter().zip(appearance.tiles);
        let tiles = tiles.filter_map(|(side, tile)| Some((tile?, side.step().as_vec3())));
        let quads = appearance.quads.iter().map(|quad| {
            let [a, b, c, d] = bakery.template(quad.surface.template).corners();
            (quad.surface, (c - a).cross(d - b) / 2.0)
        });
        let mut faces = Vec::from_iter(tiles.chain(quads));
        if let Some(fluid) = appearance.fluid.filter(|_| faces.is_empty()) {
            faces.extend(Direction::ALL.map(|side| (fluid.still, side.step().as_vec3())));
        }
        faces.sort_by_key(|(surface, _)| surface.sprite.0);

        let mut means = Self { top: MeanColor::NOTHING, side: MeanColor::NOTHING };
        for alike in faces.chunk_by(|(a, _), (b, _)| (a.sprite, a.tint) == (b.sprite, b.tint)) {
            let color = MeanColor::of(alike[0].0, bakery);
            for (_, area) in alike {
                means.top.add(&color, area.y.max(0.0));
                means.side.add(&color, (area.x.abs() + area.z.abs()) / 4.0);
            }
        }
        means
    }
}

impl Blocks {
    /// This bakes the state and reads its sprites, so keep the answer.
    pub(crate) fn mean_colors(&self, id: BlockId) -> MeanColors {
        let bakery = self.bakery();
        MeanColors::of(&bakery.appearance(id, self), &bakery)
    }

    /// Of the still surface of the fluid that the state is or stands in.
    #[cfg(feature = "png")]
    pub(crate) fn mean_fluid_color(&self, id: BlockId) -> Option<MeanColor> {
        let bakery = self.bakery();
        Some(MeanColor::of(bakery.appearance(id, self).fluid?.still, &bakery))
    }
}
