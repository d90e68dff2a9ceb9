//! The base colours of all materials in use, as one skin.

use std::{borrow::Cow, collections::BTreeMap};

use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};
use gltf_json::{Index, Material, Texture, material::AlphaMode, validation::Checked::Valid};

use super::asset::{Asset, malformed};
use crate::{
    Image, SourceError,
    atlas::{Collage, to_linear, to_srgb},
};

/// As many as the largest skin has.
const MAX_TEXELS: usize = 1 << 26;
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
        let (mut images, mut places, mut texels) = (Vec::<Image>::new(), BTreeMap::new(), 0);
        for material in materials {
            let key = material.map(|index| index.value());
            if places.contains_key(&key) {
                continue;
            }
            let image = base_color(
                asset,
                material.map_or(Ok(&Material::default()), |index| asset.get(index))?,
            );
            texels += image.texels().len();
            if texels > MAX_TEXELS || places.len() == MAX_MATERIALS {
                return Err("it has over 1,024 materials, or 2²⁶ texels in all; merge them or scale them down".into());
            }
            let known = images.iter().position(|other| *other == image);
            places.insert(key, known.unwrap_or(images.len()));
            images.extend(known.is_none().then_some(image));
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

fn base_color(asset: &Asset, material: &Material) -> Image {
    let pbr = &material.pbr_metallic_roughness;
    let skip = |problem| asset.warn(format_args!("a texture is left out, as {problem}"));
    let texture = pbr
        .base_color_texture
        .as_ref()
        .and_then(|info| decode(asset, info.index).map_err(skip).ok());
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

fn decode(asset: &Asset, texture: Index<Texture>) -> Result<Image, SourceError> {
    let image = asset.get(asset.get(texture)?.source)?;
    let bytes: Cow<[u8]> = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => asset.fetch(uri)?.into(),
        (None, Some(view)) => asset.view(view)?.into(),
        (None, None) => return Err(malformed("an image has no data")),
    };
    Ok(Image::from_png(&bytes)?)
}
