//! Sprites made ready for packing: trimmed, classified, mip-mapped and stored once.

use std::sync::Arc;

use glam::UVec2;
use rustc_hash::FxHashMap;

use super::{Image, Rect, Timeline, mips};
use crate::{Error, Result};

/// Five levels take a 16-texel sprite down to one texel.
const MAX_LEVELS: u32 = 5;

/// Names a sprite for good, wherever an [`Atlas`](super::Atlas) happens to put it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpriteId(pub(crate) u16);

/// What a sprite's alpha channel means, which decides how it is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Alpha {
    Solid,
    /// Solid, and alpha says how much of a face's tint each texel takes.
    TintMask,
    Cutout,
    Translucent,
}

impl Alpha {
    fn of(frames: &[Image]) -> Self {
        let classes = frames.iter().flat_map(Image::texels).map(|texel| match texel[3] {
            255 => Self::Solid,
            0 => Self::Cutout,
            _ => Self::Translucent,
        });
        classes.max().unwrap_or(Self::Solid)
    }
}

/// The frames of a sprite as they were drawn: at least one, and all of one size.
#[derive(Clone, Debug)]
pub(crate) struct SpriteSource {
    pub frames: Vec<Image>,
    /// Names only frames that exist. Empty for a still.
    pub timeline: Timeline,
    /// Overrides what the texels imply.
    pub alpha: Option<Alpha>,
}

impl SpriteSource {
    pub fn still(image: Image) -> Self {
        Self { frames: vec![image], timeline: Timeline::default(), alpha: None }
    }

    pub fn alpha(&self) -> Alpha {
        self.alpha.unwrap_or_else(|| Alpha::of(&self.frames))
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sprite {
    /// The size before trimming, which texture coordinates refer to.
    pub size: UVec2,
    /// The part that is stored, rounded out to the smallest mip level.
    pub kept: Rect,
    pub alpha: Alpha,
    pub timeline: Timeline,
    /// The mip levels of each distinct frame.
    pub frames: Vec<Vec<Image>>,
}

impl Sprite {
    pub fn new(source: &SpriteSource) -> Self {
        let size = source.frames[0].extent();
        let alpha = source.alpha();
        let levels = (size.min_element().ilog2() + 1).min(MAX_LEVELS);
        let kept = match alpha {
            Alpha::Solid | Alpha::TintMask => Rect { origin: UVec2::ZERO, size },
            Alpha::Cutout | Alpha::Translucent => visible_part(&source.frames),
        }
        .rounded_out(1 << (levels - 1));

        let mut timeline = source.timeline.clone();
        let mut numbers = FxHashMap::default();
        let mut frames = Vec::new();
        let mut store = |frame: u32| {
            let image = &source.frames[frame as usize];
            *numbers.entry(image).or_insert_with(|| {
                frames.push(mips::chain(image.crop(kept), levels, alpha));
                frames.len() as u32 - 1
            })
        };
        timeline.frames_mut().for_each(|frame| *frame = store(*frame));
        if timeline == Timeline::default() {
            store(0);
        }
        Self { size, kept, alpha, timeline, frames }
    }

    pub fn levels(&self) -> u32 {
        self.frames[0].len() as u32
    }

    /// The grid that the sprite must sit on for its smallest level to have whole texels.
    pub fn alignment(&self) -> u32 {
        1 << (self.levels() - 1)
    }
}

/// The bounds of every texel that shows in some frame; one texel if none does.
fn visible_part(frames: &[Image]) -> Rect {
    let (mut first, mut last) = (UVec2::MAX, UVec2::ZERO);
    for frame in frames {
        let width = frame.extent().x;
        for (index, _) in (0..).zip(frame.texels()).filter(|(_, texel)| texel[3] != 0) {
            let at = UVec2::new(index % width, index / width);
            (first, last) = (first.min(at), last.max(at));
        }
    }
    Rect::spanning(first.min(last), last + 1)
}

/// A growing set of distinct sprites. Cloning shares the texels.
#[derive(Clone, Debug, Default)]
pub struct Sprites {
    list: Vec<Arc<Sprite>>,
    ids: FxHashMap<Arc<Sprite>, SpriteId>,
}

impl Sprites {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a picture, trimmed of transparent borders. An identical one gets the same id.
    ///
    /// # Errors
    /// Past 65,536 distinct sprites.
    pub fn add(&mut self, image: Image) -> Result<SpriteId> {
        self.insert(Sprite::new(&SpriteSource::still(image)))
    }

    /// The number of distinct sprites.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether there is no sprite.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub(crate) fn insert(&mut self, sprite: Sprite) -> Result<SpriteId> {
        if let Some(&id) = self.ids.get(&sprite) {
            return Ok(id);
        }
        let id = u16::try_from(self.list.len())
            .map_err(|_| Error::invalid("an atlas holds at most 65,536 sprites"))?;
        let sprite = Arc::new(sprite);
        self.list.push(sprite.clone());
        self.ids.insert(sprite, SpriteId(id));
        Ok(SpriteId(id))
    }

    /// The sprites in the order of their ids.
    pub(crate) fn as_slice(&self) -> &[Arc<Sprite>] {
        &self.list
    }
}
