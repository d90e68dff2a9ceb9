//! Turns textures into sprites, each once, from the theme or else from the built-in recipes.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::{
    Stage,
    model::UV_CORNERS,
    paint,
    textures::{Artwork, Texture, dyed, overlaid},
    theme::Theme,
};
use crate::{
    atlas::{Alpha, Rect, SpriteId, SpriteSource, Sprites, Traits},
    error::Warnings,
};

/// Of all images in use, in RGBA: about twice a whole pack of 512 texels a side.
pub(crate) const MAX_IMAGE_BYTES: u64 = if cfg!(test) { 16 << 20 } else { 2 << 30 };

/// A texture, with the one that lies over it.
pub(super) type Layers = (Texture, Option<Texture>, Traits);

#[derive(Clone, Default)]
pub(super) struct SpriteLoader {
    pub sprites: Sprites,
    theme: Option<Arc<dyn Theme>>,
    /// `None` where there is no such texture, or the layers cannot be made one sprite.
    known: FxHashMap<Layers, Option<SpriteId>>,
}

impl SpriteLoader {
    pub fn new(theme: Option<Arc<dyn Theme>>) -> Self {
        Self { theme, ..Self::default() }
    }

    /// The sprite of `layers`, which from now on keeps the texels around `uvs`.
    pub fn sprite(
        &mut self,
        layers: Layers,
        uvs: &[Vec2],
        warnings: &Warnings,
    ) -> Option<(SpriteId, Stage)> {
        let id = match self.known.get(&layers) {
            Some(&known) => known.inspect(|&id| self.sprites.widen(id, uvs)),
            None => {
                let id = self.add(&layers, uvs, warnings);
                *self.known.entry(layers).or_insert(id)
            }
        }?;
        Some((id, self.sprites.get(id).alpha.into()))
    }

    /// Adds every block texture of the theme and of the built-in recipes, whole.
    pub fn add_all(&mut self, warnings: &Warnings) {
        let themed = self.theme.iter().flat_map(|theme| theme.texture_names());
        let names: Vec<String> = paint::names().map(String::from).chain(themed).collect();
        let in_use =
            FxHashMap::from_iter(self.known.keys().map(|(own, _, traits)| (own.clone(), *traits)));
        for name in names {
            let texture = Texture::Named(name.into());
            let traits = in_use.get(&texture).copied().unwrap_or_default();
            self.sprite((texture, None, traits), &UV_CORNERS, warnings);
        }
    }

    fn add(
        &mut self,
        (base, overlay, traits): &Layers,
        uvs: &[Vec2],
        warnings: &Warnings,
    ) -> Option<SpriteId> {
        let Artwork { file, mut source } = if self.sprites.drawn_bytes() < MAX_IMAGE_BYTES {
            self.load(base, warnings)?
        } else {
            warnings.push(
                "the images in use pass the limit of 2 GiB, so further blocks keep their built-in \
                 look; use a pack of a lower resolution",
            );
            (overlay.is_none() && !matches!(base, Texture::Image(..)))
                .then(|| base.built_in())??
        };
        if let Some(overlay) = overlay {
            source = overlaid(&source, &self.load(overlay, warnings)?.source)?;
        }
        self.sprites
            .insert(&file, SpriteSource { traits: *traits, ..source }, uvs)
            .map_err(|full| warnings.push(full))
            .ok()
    }

    fn load(&self, texture: &Texture, warnings: &Warnings) -> Option<Artwork> {
        if let Texture::Dyed(layers) = texture {
            return dyed(layers, |mask| self.load(mask, warnings));
        }
        let built_in = texture.built_in();
        let mut artwork = match (texture.name(), &self.theme) {
            (Some(name), Some(theme)) => {
                let mut themed = theme.texture(name, built_in.is_none(), warnings);
                if let (Texture::Flowing(_), Some(Artwork { source, .. })) = (texture, &mut themed)
                {
                    let quarter = Rect { origin: UVec2::ZERO, size: (source.size() + 1) / 2 };
                    source.frames.iter_mut().for_each(|frame| *frame = frame.crop(quarter));
                }
                themed.or(built_in)
            }
            (Some(name), None) if built_in.is_none() => {
                warnings.push(format_args!("there is no texture {name}"));
                None
            }
            _ => built_in,
        }?;
        if matches!(texture, Texture::Blended(_)) {
            artwork.source.alpha = Some(Alpha::Translucent);
        }
        Some(artwork)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Image;

    #[test]
    fn images_past_the_limit_are_left_out_with_a_warning() {
        let (mut sprite_loader, warnings) = (SpriteLoader::default(), Warnings::default());
        let sprites = [1, 2, 3, 4, 5, 6].map(|red| {
            let image = Image::new([1024; 2], &[red, 0, 0, 255].repeat(1 << 20)).unwrap();
            let texture = Texture::Image(Arc::new(image.into()), red.to_string().into());
            sprite_loader
                .sprite((texture, None, Traits::default()), &UV_CORNERS, &warnings)
                .is_some()
        });
        assert_eq!(sprites, [true, true, true, true, false, false]);
        let [warning] = &warnings.take()[..] else { panic!("not one warning") };
        assert!(warning.to_string().contains("pass the limit"), "{warning}");
    }
}
