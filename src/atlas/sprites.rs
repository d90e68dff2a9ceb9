//! The set of distinct sprites, each as large as its uses need.

use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::{Image, Rect, Sprite, SpriteSource};
use crate::{Error, Result};

/// Names a sprite for good, wherever an [`Atlas`](super::Atlas) happens to put it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpriteId(pub(crate) u16);

/// A growing set of distinct sprites. Cloning shares the texels.
///
/// ```
/// # use voxlean::*;
/// let mut sprites = Sprites::new();
/// let red = Image::new([16, 16], &[255, 0, 0, 255].repeat(256))?;
/// assert_eq!(sprites.add(red.clone())?, sprites.add(red)?);
/// assert_eq!(Atlas::pack(&sprites, AtlasOptions::default())?.page_size(), [16, 16]);
/// # Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sprites {
    /// By id. `None` where a sprite was removed.
    entries: Vec<Option<Entry>>,
    vacant: Vec<SpriteId>,
    ids: FxHashMap<Arc<SpriteSource>, SpriteId>,
    revision: u64,
    drawn_bytes: u64,
}

#[derive(Clone, Debug)]
struct Entry {
    source: Arc<SpriteSource>,
    used: Rect,
    sprite: Arc<Sprite>,
}

impl Sprites {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a picture, trimmed of transparent borders. One that looks the same gets the same id.
    ///
    /// # Errors
    /// Past 65,536 distinct sprites.
    pub fn add(&mut self, image: Image) -> Result<SpriteId> {
        self.add_part(image, [0.0; 2], [1.0; 2])
    }

    /// As [`add`](Self::add), but keeps only the texels between two texture coordinates. Adding
    /// another part of the same picture widens its sprite.
    ///
    /// # Errors
    /// Past 65,536 distinct sprites.
    pub fn add_part(&mut self, image: Image, from: [f32; 2], to: [f32; 2]) -> Result<SpriteId> {
        let name = format!("sprite {}", self.len());
        self.insert(&name, SpriteSource::still(image), &[from.into(), to.into()])
    }

    /// The number of distinct sprites.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there is no sprite.
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// Keeps the texels around `uvs`.
    pub(crate) fn insert(
        &mut self,
        name: &str,
        source: SpriteSource,
        uvs: &[Vec2],
    ) -> Result<SpriteId> {
        let source = source.settled();
        if let Some(&id) = self.ids.get(&source) {
            self.widen(id, uvs);
            return Ok(id);
        }
        let next = || u16::try_from(self.entries.len()).ok().map(SpriteId);
        let id = self
            .vacant
            .pop()
            .or_else(next)
            .ok_or_else(|| Error::invalid("an atlas holds at most 65,536 sprites"))?;
        let (used, source) = (texels_around(uvs, source.size()), Arc::new(source));
        let sprite = Arc::new(Sprite::new(name.into(), &source, used));
        self.drawn_bytes += source.bytes();
        self.ids.insert(source.clone(), id);
        self.entries.resize(self.entries.len().max(usize::from(id.0) + 1), None);
        self.entries[usize::from(id.0)] = Some(Entry { source, used, sprite });
        self.revision += 1;
        Ok(id)
    }

    /// Its id will be given to another.
    pub(crate) fn remove(&mut self, id: SpriteId) {
        if let Some(entry) = self.entries[usize::from(id.0)].take() {
            self.drawn_bytes -= entry.source.bytes();
            self.ids.remove(&entry.source);
            self.vacant.push(id);
            self.revision += 1;
        }
    }

    /// Keeps the texels around `uvs` as well.
    pub(crate) fn widen(&mut self, id: SpriteId, uvs: &[Vec2]) {
        let Some(Entry { source, used, sprite }) = &mut self.entries[usize::from(id.0)] else {
            return;
        };
        let wanted = used.union(texels_around(uvs, source.size()));
        if std::mem::replace(used, wanted) != wanted {
            *sprite = Arc::new(Sprite::new(sprite.name.clone(), source, wanted));
            self.revision += 1;
        }
    }

    /// Changes whenever a sprite is added, widened or removed.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// What the pictures take in main memory, as drawn and as trimmed with their mip levels.
    pub(crate) fn ram_bytes(&self) -> u64 {
        self.drawn_bytes + self.stored_bytes()
    }

    /// Of all frames as they were drawn, in RGBA.
    pub(crate) fn drawn_bytes(&self) -> u64 {
        self.drawn_bytes
    }

    /// Of all frames as trimmed, with their mip levels.
    pub(crate) fn stored_bytes(&self) -> u64 {
        self.iter().map(|sprite| sprite.bytes()).sum()
    }

    /// Those that were added or widened since it was `earlier`, under the same ids.
    pub(crate) fn newer_than(&self, earlier: &Self) -> Self {
        let mut newer = self.clone();
        for (id, (own, former)) in (0..=u16::MAX).zip(self.iter().zip(earlier.iter())) {
            if Arc::ptr_eq(own, former) {
                newer.entries[usize::from(id)] = None;
            }
        }
        newer.ids.retain(|_, id| newer.entries[usize::from(id.0)].is_some());
        Self { drawn_bytes: newer.ids.keys().map(|source| source.bytes()).sum(), ..newer }
    }

    /// Each one's id, name and picture, and texture coordinates for which [`insert`](Self::insert)
    /// keeps the same texels.
    #[cfg(feature = "workers")]
    pub(crate) fn uses(&self) -> impl Iterator<Item = (SpriteId, &str, &SpriteSource, [Vec2; 2])> {
        (0..=u16::MAX).zip(&self.entries).filter_map(|(id, entry)| {
            let Entry { source, used, sprite } = entry.as_ref()?;
            let uvs = [used.origin, used.end()].map(|at| at.as_vec2() / source.size().as_vec2());
            Some((SpriteId(id), &*sprite.name, &**source, uvs))
        })
    }

    /// The first frame of a sprite that was not removed, untrimmed.
    #[cfg(feature = "saves")]
    pub(crate) fn drawing(&self, id: SpriteId) -> &Image {
        &self.entries[usize::from(id.0)].as_ref().expect("the sprite is in use").source.frames[0]
    }

    pub(crate) fn get(&self, id: SpriteId) -> &Sprite {
        sprite_of(&self.entries[usize::from(id.0)])
    }

    /// The whole picture, before trimming. `None` if it was removed.
    pub(crate) fn source(&self, id: SpriteId) -> Option<&Arc<SpriteSource>> {
        self.entries[usize::from(id.0)].as_ref().map(|entry| &entry.source)
    }

    /// By id. One that was removed has no frames.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<Sprite>> {
        self.entries.iter().map(sprite_of)
    }
}

fn sprite_of(entry: &Option<Entry>) -> &Arc<Sprite> {
    static VACANT: LazyLock<Arc<Sprite>> = LazyLock::new(|| Arc::new(Sprite::vacant()));
    entry.as_ref().map_or_else(|| &*VACANT, |entry| &entry.sprite)
}

/// The texels that a face with these coordinates shows, out to the sprite's grid.
fn texels_around(uvs: &[Vec2], size: UVec2) -> Rect {
    // Far less than a texel, and more than rounding leaves.
    const SLACK: f32 = 1e-3;
    let texels = uvs.iter().map(|uv| *uv * size.as_vec2());
    let first = (texels.clone().fold(Vec2::MAX, Vec2::min) + SLACK).as_uvec2().min(size - 1);
    let end = (texels.fold(Vec2::ZERO, Vec2::max) - SLACK).ceil().as_uvec2().clamp(first + 1, size);
    Rect::spanning(first, end).rounded_out(Sprite::grid(size))
}
