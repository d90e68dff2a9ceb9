//! Carries a worker's sprites and templates into the renderer's bakery, where they get other ids.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{
    Error, Image, Result, Sprites,
    atlas::{Alpha, SpriteSource, Timeline, Traits},
    block::{Assets, AssetsVersion, Bakery, Template},
    mesh::Renumbering,
    transfer::pod,
};

/// What a bakery has gained since the last record.
#[derive(Serialize, Deserialize)]
pub(super) struct AssetsRecord {
    /// Whether it is the first of its bakery.
    is_fresh: bool,
    /// Those that are new or wider, by rising id.
    sprites: Vec<SpriteRecord>,
    #[serde(with = "pod")]
    templates: Box<[Template]>,
}

#[derive(Serialize, Deserialize)]
struct SpriteRecord {
    id: u16,
    name: String,
    size: [u32; 2],
    /// One after another.
    #[serde(with = "pod")]
    frames: Box<[u8]>,
    timeline: Timeline,
    alpha: Option<Alpha>,
    traits: Traits,
    uvs: [[f32; 2]; 2],
}

/// What a worker has sent of its bakery.
#[derive(Default)]
pub(super) struct SentAssets {
    bakery: Arc<Bakery>,
    sprites: Sprites,
    version: AssetsVersion,
}

impl SentAssets {
    /// `None` if there is nothing to send.
    pub fn update(&mut self, bakery: &Arc<Bakery>) -> Option<AssetsRecord> {
        let is_fresh = !Arc::ptr_eq(&self.bakery, bakery);
        if is_fresh {
            *self = Self { bakery: bakery.clone(), ..Self::default() };
        } else if self.version == bakery.assets_version() {
            return None;
        }
        let Assets { sprites, templates, version } = bakery.assets();
        let newer = sprites.newer_than(&self.sprites);
        let records = newer.uses().map(|(id, name, source, uvs)| SpriteRecord {
            id: id.0,
            name: name.into(),
            size: source.size().into(),
            frames: Vec::from_iter(source.frames.iter().map(Image::rgba)).concat().into(),
            timeline: source.timeline.clone(),
            alpha: source.alpha,
            traits: source.traits,
            uvs: uvs.map(Into::into),
        });
        let templates = templates.as_slice()[self.version.templates..].into();
        (self.sprites, self.version) = (sprites, version);
        Some(AssetsRecord { is_fresh, sprites: records.collect(), templates })
    }
}

impl AssetsRecord {
    /// Adds them to `bakery`, which keeps each once, and notes their ids there.
    pub fn add_to(self, bakery: &Bakery, ids: &mut Renumbering) -> Result<()> {
        if self.is_fresh {
            *ids = Renumbering::default();
        }
        for SpriteRecord { id, name, size, frames, timeline, alpha, traits, uvs } in self.sprites {
            let frame_bytes =
                size.iter().fold(4_usize, |all, &side| all.saturating_mul(side as usize));
            if frames.is_empty() || frame_bytes == 0 || usize::from(id) > ids.sprites.len() {
                return Err(Error::BadMessage("a sprite is empty or out of order".into()));
            }
            let frames = frames.chunks(frame_bytes).map(|rgba| Image::new(size, rgba));
            let source =
                SpriteSource { frames: frames.collect::<Result<_>>()?, timeline, alpha, traits };
            let own = bakery.add_sprite(&name, source, &uvs.map(Vec2::from))?;
            if usize::from(id) == ids.sprites.len() {
                ids.sprites.push(own);
            }
        }
        for template in self.templates {
            let own = bakery.add_template(template);
            ids.templates
                .push(own.ok_or_else(|| Error::invalid("blocks have over 32,768 distinct quads"))?);
        }
        Ok(())
    }
}
