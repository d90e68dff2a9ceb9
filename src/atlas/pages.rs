//! A packed atlas: where each sprite is, and the pages' texels.

use std::sync::Arc;

use glam::UVec2;

use super::{
    Image, Sprite, SpriteId, Sprites,
    layout::{self, Item, Layout, Slot},
    reduce::{self, Reduction},
};
use crate::{Error, Result, Warning};

/// The limits that an [`Atlas`] is packed within.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct AtlasOptions {
    /// The longest side of a page, from 16 to 8,192 texels, the default. Lower it to the device's
    /// limit: the atlas spills to more pages, and a sprite that is larger is scaled down.
    pub max_side: u32,
    /// Spreads the sprites over at least this many pages. The default is 1; OpenGL needs 2 to
    /// treat a texture as an array.
    pub min_pages: u32,
    /// Keeps [`Atlas::bytes`] within this, as far as one texel a sprite allows, by dropping the top
    /// mip levels of the largest sprites. The default is no limit.
    pub max_bytes: Option<u64>,
}

pub(crate) const USUAL_PAGE_SIDE: u32 = 8192;

impl Default for AtlasOptions {
    fn default() -> Self {
        Self { max_side: USUAL_PAGE_SIDE, min_pages: 1, max_bytes: None }
    }
}

/// Sprites packed edge to edge on pages that are sized to their content.
///
/// There are no gutters, so whoever samples it keeps samples inside the sprite.
#[derive(Debug)]
pub struct Atlas {
    sprites: Vec<Arc<Sprite>>,
    /// For each sprite, the place of each frame.
    slots: Vec<Vec<Slot>>,
    page_size: UVec2,
    pages: u32,
    warnings: Vec<Warning>,
    reductions: Vec<Reduction>,
}

impl Atlas {
    /// Packs `sprites`. The same sprites and options give the same atlas.
    ///
    /// # Errors
    /// If an option is out of range.
    pub fn pack(sprites: &Sprites, options: AtlasOptions) -> Result<Self> {
        if !(16..=8192).contains(&options.max_side) || !(1..=256).contains(&options.min_pages) {
            return Err(Error::invalid("an atlas has 1 to 256 pages of 16 to 8,192 texels a side"));
        }
        let max_side = options.max_side / 16 * 16;
        let (mut fitted, warnings) = reduce::to_side(sprites, max_side);
        let mut room = options.max_bytes.unwrap_or(u64::MAX);
        loop {
            let could_shrink = reduce::to_bytes(&mut fitted, room);
            let atlas = Self::arranged(&fitted, max_side, options.min_pages);
            if !could_shrink || options.max_bytes.is_none_or(|limit| atlas.bytes() <= limit) {
                return Ok(Self {
                    warnings,
                    reductions: reduce::between(sprites, &fitted),
                    ..atlas
                });
            }
            // The gaps between the sprites have taken it over.
            room -= room.div_ceil(16);
        }
    }

    fn arranged(sprites: &[Arc<Sprite>], max_side: u32, min_pages: u32) -> Self {
        let frames = |sprite: &Arc<Sprite>| {
            let item = Item { size: sprite.kept.size, alignment: Sprite::grid(sprite.size) };
            std::iter::repeat_n(item, sprite.frames.len())
        };
        let items: Vec<Item> = sprites.iter().flat_map(frames).collect();
        let Layout { page_size, pages, slots } = layout::arrange(&items, max_side, min_pages);
        let mut placed = slots.into_iter();
        let slots = sprites
            .iter()
            .map(|sprite| placed.by_ref().take(sprite.frames.len()).collect())
            .collect();
        Self {
            sprites: sprites.to_vec(),
            slots,
            page_size,
            pages,
            warnings: Vec::new(),
            reductions: Vec::new(),
        }
    }

    /// The sprites that have lost mip levels, to fit a page or the bytes.
    pub fn reductions(&self) -> &[Reduction] {
        &self.reductions
    }

    /// One for each sprite that was too large for a page.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The width and height of every page.
    pub fn page_size(&self) -> [u32; 2] {
        self.page_size.into()
    }

    /// The number of pages.
    pub fn page_count(&self) -> u32 {
        self.pages
    }

    /// The number of mip levels, the full-size one included.
    pub fn level_count(&self) -> u32 {
        self.sprites.iter().map(|sprite| sprite.levels()).max().unwrap_or(1)
    }

    /// The share of the pages' texels that hold a sprite, from 0 to 1.
    pub fn occupancy(&self) -> f64 {
        self.sprites.iter().map(|sprite| sprite.texels()).sum::<u64>() as f64
            / self.page_texels() as f64
    }

    /// The size of all pages with their mip levels, as RGBA.
    pub fn bytes(&self) -> u64 {
        (0..self.level_count()).map(|level| (self.page_texels() * 4) >> (2 * level)).sum()
    }

    /// The page that holds the first frame of `sprite`, and where `uv` of the untrimmed sprite falls
    /// on it, both from 0 to 1. `None` if the sprite is not in this atlas.
    ///
    /// What was trimmed away falls on other sprites. [`place`](Self::place) takes care of that.
    pub fn locate(&self, sprite: SpriteId, uv: [f32; 2]) -> Option<(u32, [f32; 2])> {
        let slot = self.slots.get(usize::from(sprite.0))?.first()?;
        let Sprite { size, kept, .. } = *self.sprites[usize::from(sprite.0)];
        let texel = glam::Vec2::from(uv) * size.as_vec2() - kept.origin.as_vec2();
        Some((slot.page, ((slot.origin.as_vec2() + texel) / self.page_size.as_vec2()).into()))
    }

    /// Draws one mip level of one page. `None` if there is no such page or level.
    ///
    /// In the sprites of [`Stage::Solid`](crate::Stage::Solid), alpha is not coverage but the share
    /// of a vertex's tint that the texel takes, as on the side of a grass block.
    pub fn page(&self, page: u32, level: u32) -> Option<Image> {
        if page >= self.pages || level >= self.level_count() {
            return None;
        }
        let mut image = Image::from_fn(self.page_size >> level, |_| [0; 4]);
        for (sprite, slots) in self.placements() {
            for (levels, slot) in sprite.frames.iter().zip(slots) {
                if let Some(texels) = levels.get(level as usize).filter(|_| slot.page == page) {
                    image.paste(texels, slot.origin >> level);
                }
            }
        }
        Some(image)
    }

    /// Its [`bytes`](Self::bytes), less the gaps between sprites.
    pub(crate) fn used_bytes(&self) -> u64 {
        (self.bytes() as f64 * self.occupancy()) as u64
    }

    /// The first and last corner of what trimming has left of `sprite`, from 0 to 1.
    pub(crate) fn stored_part(&self, sprite: SpriteId) -> Option<[glam::Vec2; 2]> {
        let Sprite { size, kept, .. } = **self.sprites.get(usize::from(sprite.0))?;
        Some([kept.origin, kept.end()].map(|corner| corner.min(size).as_vec2() / size.as_vec2()))
    }

    /// Each sprite in the order of its id, with the place of each of its frames.
    pub(crate) fn placements(&self) -> impl Iterator<Item = (&Arc<Sprite>, &[Slot])> {
        self.sprites.iter().zip(&self.slots).map(|(sprite, slots)| (sprite, &slots[..]))
    }

    fn page_texels(&self) -> u64 {
        self.page_size.as_u64vec2().element_product() * u64::from(self.pages)
    }
}
