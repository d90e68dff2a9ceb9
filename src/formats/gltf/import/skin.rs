//! The base colours of all materials in use, as one skin.

use std::{
    borrow::Cow,
    collections::{BTreeMap, btree_map::Entry},
};

use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};
use gltf_json::{Index, Material, Texture, material::AlphaMode, validation::Checked::Valid};

use super::asset::{Asset, malformed};
use crate::{
    Image, SourceError,
    atlas::{Collage, to_linear, to_srgb},
    formats::png::{MAX_TEXELS, Png},
};

const MAX_MATERIALS: usize = 1024;

pub(super) struct Skin {
    collage: Collage,
    /// Each material's place in that.
    places: BTreeMap<Option<usize>, usize>,
}

impl Skin {
    pub fn of(
        asset: &Asset,
        materials: impl Iterator<Item = Option<Index<Material>>>,
    ) -> Result<Self, SourceError> {
        let (mut images, mut places, mut room) = (Vec::new(), BTreeMap::new(), MAX_TEXELS);
        let mut by_look = BTreeMap::new();
        for material in materials {
            let Entry::Vacant(place) = places.entry(material.map(|index| index.value())) else {
                continue;
            };
            let plain = Material::default();
            let material = material.map_or(Ok(&plain), |index| asset.get(index))?;
            place.insert(*by_look.entry(look_of(asset, material)).or_insert_with(|| {
                images.push(base_color(asset, material, &mut room));
                images.len() - 1
            }));
            if images.len() > MAX_MATERIALS {
                return Err("it has over 1,024 materials; merge some".into());
            }
        }
        Ok(Self { collage: Collage::of(&images)?, places })
    }

    pub fn image(&self) -> &Image {
        &self.collage.image
    }

    /// In texels.
    pub fn locate(&self, material: Option<Index<Material>>, uv: Vec2) -> Vec2 {
        self.collage.locate(self.places[&material.map(|index| index.value())], uv)
    }
}

/// All that its base colour depends on.
fn look_of(asset: &Asset, material: &Material) -> impl Ord + use<> {
    let pbr = &material.pbr_metallic_roughness;
    let image = pbr.base_color_texture.as_ref().and_then(|info| asset.root.get(info.index));
    let mode = [AlphaMode::Mask, AlphaMode::Blend].map(|mode| material.alpha_mode == Valid(mode));
    let cutoff = material.alpha_cutoff.map(|cutoff| cutoff.0.to_bits());
    (
        image.map(|texture| texture.source.value()),
        pbr.base_color_factor.0.map(f32::to_bits),
        mode,
        cutoff,
    )
}

/// `room` is how many more texels may be decoded.
fn base_color(asset: &Asset, material: &Material, room: &mut u64) -> Image {
    let pbr = &material.pbr_metallic_roughness;
    let skip = |problem| asset.warn(format_args!("a texture is left out, as {problem}"));
    let texture = pbr
        .base_color_texture
        .as_ref()
        .and_then(|info| decode(asset, info.index, room).map_err(skip).ok());
    let mut image = texture.unwrap_or_else(|| Image::from_fn(UVec2::ONE, |_| [255; 4]));
    let (factor, cutoff) =
        (Vec4::from(pbr.base_color_factor.0), material.alpha_cutoff.unwrap_or_default().0);
    for [r, g, b, alpha] in image.texels_mut() {
        if factor.xyz() != glam::Vec3::ONE {
            [*r, *g, *b] = to_srgb(to_linear([*r, *g, *b]) * factor.xyz());
        }
        let coverage = f32::from(*alpha) * factor.w;
        *alpha = match material.alpha_mode {
            Valid(AlphaMode::Blend) => coverage.round() as u8,
            Valid(AlphaMode::Mask) if coverage < cutoff * 255.0 => 0,
            _ => u8::MAX,
        };
    }
    image
}

fn decode(asset: &Asset, texture: Index<Texture>, room: &mut u64) -> Result<Image, SourceError> {
    let image = asset.get(asset.get(texture)?.source)?;
    let bytes: Cow<[u8]> = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => asset.fetch(uri)?.into(),
        (None, Some(view)) => asset.view(view)?.into(),
        (None, None) => return Err(malformed("an image has no data")),
    };
    let png = Png::open(&bytes)?;
    *room = room.checked_sub(png.texels()).ok_or("the textures have over 2²⁶ texels together")?;
    Ok(png.whole()?)
}
