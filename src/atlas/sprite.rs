//! A sprite made ready for packing: trimmed and mip-mapped.

use std::sync::{Arc, OnceLock};

use glam::UVec2;

use super::{Alpha, Image, Rect, SpriteSource, Timeline, Traits, mips};

/// Five levels take a 16-texel sprite down to one texel.
const MAX_LEVELS: u32 = 5;

#[derive(Debug)]
pub(crate) struct Sprite {
    /// Where it came from, for messages.
    pub name: Arc<str>,
    /// The size before trimming, which texture coordinates refer to.
    pub size: UVec2,
    /// The part that is stored. Its sides halve evenly down to the smallest mip level.
    pub kept: Rect,
    /// Whether faces reach past `kept`, where they are clear.
    pub is_clear_outside: bool,
    pub alpha: Alpha,
    pub traits: Traits,
    pub timeline: Timeline,
    /// The mip levels of each distinct frame.
    pub frames: Vec<Vec<Image>>,
    half: OnceLock<Arc<Self>>,
}

impl Sprite {
    /// The grid that a sprite of `size` is trimmed to and placed on.
    pub(super) fn grid(size: UVec2) -> u32 {
        1 << size.min_element().ilog2().min(MAX_LEVELS - 1)
    }

    /// Keeps what shows of the texels in `used`, which lies on the grid.
    pub(super) fn new(name: Arc<str>, source: &SpriteSource, used: Rect) -> Self {
        let (size, alpha) = (source.size(), source.alpha());
        let grid = Self::grid(size);
        let kept = source.visible_part(used).rounded_out(grid);
        let chain = |frame: &Image| mips::chain(frame.crop(kept), grid.ilog2() + 1, alpha);
        Self {
            name,
            size,
            kept,
            is_clear_outside: kept != used,
            alpha,
            traits: source.traits,
            timeline: source.timeline.clone(),
            frames: source.frames.iter().map(chain).collect(),
            half: OnceLock::new(),
        }
    }

    /// One that takes no room.
    pub(super) fn vacant() -> Self {
        let texel = Rect { origin: UVec2::ZERO, size: UVec2::ONE };
        let source = SpriteSource::still(Image::from_fn(texel.size, |_| [0; 4]));
        Self { frames: Vec::new(), ..Self::new("".into(), &source, texel) }
    }

    /// The same sprite without its top mip level.
    pub(super) fn halved(&self) -> &Arc<Self> {
        self.half.get_or_init(|| {
            let size = (self.size + 1) / 2;
            let grid = Self::grid(size);
            let padded =
                Rect { origin: UVec2::ZERO, size: (self.kept.size + 1) / 2 }.rounded_out(grid);
            let chain = |levels: &Vec<Image>| {
                let top =
                    levels.get(1).cloned().unwrap_or_else(|| mips::halve(&levels[0], self.alpha));
                mips::chain(top.crop(padded), grid.ilog2() + 1, self.alpha)
            };
            Arc::new(Self {
                name: self.name.clone(),
                size,
                kept: Rect { origin: self.kept.origin / 2, size: padded.size },
                is_clear_outside: self.is_clear_outside,
                alpha: self.alpha,
                traits: self.traits,
                timeline: self.timeline.clone(),
                frames: self.frames.iter().map(chain).collect(),
                half: OnceLock::new(),
            })
        })
    }

    pub fn levels(&self) -> u32 {
        Self::grid(self.size).ilog2() + 1
    }

    /// What all levels of all frames take.
    pub fn bytes(&self) -> u64 {
        self.frames.iter().flatten().map(|level| level.rgba().len() as u64).sum()
    }

    /// The texels of the top level of all frames.
    pub fn texels(&self) -> u64 {
        self.kept.size.as_u64vec2().element_product() * self.frames.len() as u64
    }
}
