//! Bakes block states on first use, and keeps the sprites and templates that they need.

use std::sync::Arc;

use glam::{UVec2, Vec3};
use parking_lot::{Mutex, RwLock};
use rustc_hash::FxHashMap;

use super::{
    Appearance, Block, BlockId, Blocks, Body, Direction, Template, TemplateId,
    inference::Inference,
    model::UV_CORNERS,
    model_baker::ModelBaker,
    sprite_loader::SpriteLoader,
    state::State,
    template::Templates,
    theme::{Origin, Theme},
};
use crate::{
    Image,
    atlas::{SpriteId, SpriteSource, Sprites},
    error::Warnings,
};

/// What meshes refer to by id.
pub(crate) struct Assets {
    pub sprites: Sprites,
    pub templates: Templates,
    pub version: AssetsVersion,
}

/// Changes whenever the [`Assets`] do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct AssetsVersion {
    pub sprites: u64,
    pub templates: usize,
}

/// Counts how often the look of blocks has been replaced. Sprite and template ids mean something
/// only within one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Generation(pub u64);

/// Everything baked in one [`Generation`].
#[derive(Default)]
pub(crate) struct Bakery {
    pub generation: Generation,
    pub(super) theme: Option<Arc<dyn Theme>>,
    baked: Mutex<Baked>,
    /// Apart, so that no query waits for a texture to be decoded.
    bodies: RwLock<FxHashMap<BlockId, Arc<Body>>>,
    inference: Mutex<Inference>,
}

#[derive(Default)]
struct Baked {
    sprite_loader: SpriteLoader,
    templates: Templates,
    appearances: FxHashMap<BlockId, Arc<Appearance>>,
    kins: FxHashMap<String, u32>,
    white: Option<Option<SpriteId>>,
}

impl Bakery {
    /// An empty bakery of the next generation.
    pub(super) fn successor(&self, theme: Option<Arc<dyn Theme>>) -> Self {
        let baked = Mutex::new(Baked {
            sprite_loader: SpriteLoader::new(theme.clone()),
            ..Baked::default()
        });
        Self { generation: Generation(self.generation.0 + 1), theme, baked, ..Self::default() }
    }

    /// Bakes the state on first use, which adds to the [`Assets`].
    pub fn appearance(&self, id: BlockId, blocks: &Blocks) -> Arc<Appearance> {
        let Baked { sprite_loader, templates, appearances, kins, .. } = &mut *self.baked.lock();
        let mut baker =
            ModelBaker { blocks, theme: self.theme.as_deref(), sprite_loader, templates, kins };
        appearances.entry(id).or_insert_with(|| Arc::new(baker.bake(&blocks.resolve(id)))).clone()
    }

    /// The kind of a state whose block the table lacks.
    pub(super) fn inferred(&self, state: &State, blocks: &Blocks) -> Arc<Block> {
        self.inference.lock().kind(state, self.theme.as_deref(), blocks)
    }

    pub fn body(&self, id: BlockId, blocks: &Blocks) -> Arc<Body> {
        let known = self.bodies.read().get(&id).cloned();
        known.unwrap_or_else(|| {
            let body = Arc::new(Body::of(&blocks.resolve(id)));
            self.bodies.write().entry(id).or_insert(body).clone()
        })
    }

    /// The corners of each of its tiles and quads, counter-clockwise as seen from the front.
    pub fn quads(&self, appearance: &Appearance) -> Vec<[Vec3; 4]> {
        let sides =
            Direction::ALL.into_iter().filter(|&side| appearance.tiles[side as usize].is_some());
        let tiles = sides.map(|side| UV_CORNERS.map(|uv| side.unproject(uv)));
        let templates = appearance.quads.iter().map(|quad| self.template(quad.surface.template));
        tiles.chain(templates.map(|template| template.corners())).collect()
    }

    /// `None` within, if the state is not baked yet; and without, while another thread is baking.
    pub fn try_appearance(&self, id: BlockId) -> Option<Option<Arc<Appearance>>> {
        Some(self.baked.try_lock()?.appearances.get(&id).cloned())
    }

    pub fn assets(&self) -> Assets {
        let baked = self.baked.lock();
        let (sprites, templates) = (baked.sprite_loader.sprites.clone(), baked.templates.clone());
        Assets { sprites, templates, version: baked.version() }
    }

    pub fn assets_version(&self) -> AssetsVersion {
        self.baked.lock().version()
    }

    /// Where the sprite of this name is from, if that is a pack.
    pub fn origin(&self, sprite: &str) -> Option<Origin> {
        self.theme.as_ref()?.origin(sprite)
    }

    /// The sprites in use, and every other block texture. One that is broken gives no warning.
    pub fn whole_pack(&self) -> Sprites {
        let mut sprite_loader = self.baked.lock().sprite_loader.clone();
        sprite_loader.add_all(&Warnings::default());
        sprite_loader.sprites
    }

    /// The name and the whole picture of a sprite that a mesh of this bakery uses.
    pub fn sprite(&self, id: SpriteId) -> (Arc<str>, Arc<SpriteSource>) {
        let sprites = &self.baked.lock().sprite_loader.sprites;
        let source = sprites.source(id).expect("a bakery removes no sprite");
        (sprites.get(id).name.clone(), source.clone())
    }

    /// One white texel, which a tint makes a flat colour. `None` if there is no room for a sprite.
    pub fn white_sprite(&self) -> Option<SpriteId> {
        let Baked { sprite_loader, white, .. } = &mut *self.baked.lock();
        *white.get_or_insert_with(|| {
            let texel = SpriteSource::still(Image::from_fn(UVec2::ONE, |_| [255; 4]));
            sprite_loader.sprites.insert("flat colour", texel, &UV_CORNERS).ok()
        })
    }

    /// Takes in a sprite that another bakery has made.
    #[cfg(feature = "workers")]
    pub fn add_sprite(
        &self,
        name: &str,
        source: SpriteSource,
        uvs: &[glam::Vec2],
    ) -> crate::Result<SpriteId> {
        self.baked.lock().sprite_loader.sprites.insert(name, source, uvs)
    }

    /// Likewise a template. `None` if there is no room for it.
    #[cfg(feature = "workers")]
    pub fn add_template(&self, template: Template) -> Option<TemplateId> {
        self.baked.lock().templates.insert(template)
    }

    pub fn template(&self, id: TemplateId) -> Template {
        self.baked.lock().templates.as_slice()[usize::from(id.0)]
    }
}

impl Baked {
    fn version(&self) -> AssetsVersion {
        let templates = self.templates.as_slice().len();
        AssetsVersion { sprites: self.sprite_loader.sprites.revision(), templates }
    }
}

impl Blocks {
    /// The sprites that the blocks meshed so far use, trimmed to the texels that their faces show.
    pub fn sprites(&self) -> Sprites {
        self.bakery().assets().sprites
    }

    /// As [`sprites`](Self::sprites), once these states are among them. Their order does not count.
    pub fn sprites_with(&self, states: impl IntoIterator<Item = BlockId>) -> Sprites {
        let (bakery, mut states) = (self.bakery(), Vec::from_iter(states));
        // Ids are given out as threads meet the states, and an atlas must not depend on that.
        states.sort_by_cached_key(|&id| self.state_of(id));
        states.into_iter().for_each(|id| drop(bakery.appearance(id, self)));
        bakery.assets().sprites
    }

    /// Every block texture, built in or from a pack, whether in use or not. These are not the ids
    /// that meshes refer to.
    pub fn all_sprites(&self) -> Sprites {
        let mut sprite_loader = SpriteLoader::new(self.bakery().theme.clone());
        sprite_loader.add_all(self.warnings());
        sprite_loader.sprites
    }
}
