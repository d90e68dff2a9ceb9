//! A sprite as its maker drew it.

use glam::{UVec2, Vec3};

use super::{Alpha, Image, Rect, Timeline, to_linear, to_srgb};

/// At least one frame, and all of one size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SpriteSource {
    pub frames: Vec<Image>,
    /// Names only frames that exist. Empty for a still.
    pub timeline: Timeline,
    /// Overrides what the texels imply.
    pub alpha: Option<Alpha>,
    pub traits: Traits,
}

/// What shaders are told of whatever shows a sprite. It is here because a vertex has no bit to
/// spare, and one picture with other traits is another sprite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Traits {
    /// From 0 to 15.
    pub emission: u8,
    pub is_foliage: bool,
}

impl SpriteSource {
    pub fn bytes(&self) -> u64 {
        self.frames.iter().map(|frame| frame.rgba().len() as u64).sum()
    }

    pub fn new(frames: Vec<Image>, timeline: Timeline) -> Self {
        Self { frames, timeline, alpha: None, traits: Traits::default() }
    }

    pub fn still(image: Image) -> Self {
        Self::new(vec![image], Timeline::default())
    }

    pub fn size(&self) -> UVec2 {
        self.frames[0].extent()
    }

    pub fn alpha(&self) -> Alpha {
        let implied = || self.frames.iter().map(Alpha::of).max().unwrap_or(Alpha::Solid);
        self.alpha.unwrap_or_else(implied)
    }

    /// Its first frame as it shows under an sRGB `tint`, with alpha that means coverage.
    pub fn tinted(&self, tint: [u8; 3]) -> Image {
        let (mut image, tint, is_mask) =
            (self.frames[0].clone(), to_linear(tint), self.alpha() == Alpha::TintMask);
        for [r, g, b, alpha] in image.texels_mut() {
            let share = if is_mask { std::mem::replace(alpha, u8::MAX) } else { u8::MAX };
            [*r, *g, *b] =
                to_srgb(to_linear([*r, *g, *b]) * Vec3::ONE.lerp(tint, f32::from(share) / 255.0));
        }
        image
    }

    /// With its alpha decided, and each frame that plays kept once.
    pub(super) fn settled(mut self) -> Self {
        let alpha = self.alpha();
        self.frames.iter_mut().for_each(|frame| alpha.settle(frame));
        let mut distinct: Vec<usize> = Vec::new();
        let mut numbers = rustc_hash::FxHashMap::default();
        for frame in self.timeline.frames_mut() {
            let index = *frame as usize;
            *frame = *numbers.entry(&self.frames[index]).or_insert_with(|| {
                distinct.push(index);
                distinct.len() as u32 - 1
            });
        }
        if distinct.len() <= 1 {
            let only = self.frames.swap_remove(distinct.first().copied().unwrap_or(0));
            return Self { alpha: Some(alpha), traits: self.traits, ..Self::still(only) };
        }
        let frames = distinct.iter().map(|&index| self.frames[index].clone()).collect();
        Self { frames, alpha: Some(alpha), ..self }
    }

    /// The bounds of every texel of `region` that shows in some frame; one texel if none does.
    pub(super) fn visible_part(&self, region: Rect) -> Rect {
        if self.alpha() < Alpha::Cutout {
            return region;
        }
        let shown =
            region.places().filter(|&at| self.frames.iter().any(|frame| frame.texel(at)[3] != 0));
        let texel = |origin| Rect { origin, size: UVec2::ONE };
        shown.map(texel).reduce(Rect::union).unwrap_or(texel(region.origin))
    }
}
