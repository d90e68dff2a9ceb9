//! A material for each sprite, since a sampler can repeat a whole image but no part of an atlas.

use std::collections::hash_map::Entry;

use gltf_json::{
    Index, Material, Texture,
    image::{self, MimeType},
    material::{AlphaMode, EmissiveFactor, PbrMetallicRoughness, StrengthFactor},
    texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode},
    validation::Checked::Valid,
};
use rustc_hash::FxHashMap;

use super::{
    document::{Content, Document},
    names::Names,
    textures::Artwork,
};
use crate::{
    Result, SpriteId, Stage, Vertex,
    atlas::to_linear,
    block::{Bakery, Generation},
};

const WHITE: [u8; 3] = [255; 3];
/// Tints that are painted into an image are rounded to this, or each step of a blend between biomes
/// would need its own.
const PAINTED_TINT_STEP: u8 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ImageKey {
    /// Packs may be swapped by another thread, which renumbers the sprites.
    sprite: (Generation, SpriteId),
    painted_tint: [u8; 3],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MaterialKey {
    image: ImageKey,
    /// A vertex colour does not tint emission, so the material has to.
    emitted_tint: [u8; 3],
    repeats: bool,
    is_double_sided: bool,
}

#[derive(Default)]
pub(super) struct Materials {
    artworks: FxHashMap<(Generation, SpriteId), Artwork>,
    images: FxHashMap<ImageKey, Index<image::Image>>,
    materials: FxHashMap<MaterialKey, Index<Material>>,
    names: Names,
}

impl Materials {
    /// The material of the quad that `vertex` is part of, and the tint that is left to its vertices.
    pub fn of(
        &mut self,
        vertex: &Vertex,
        bakery: &Bakery,
        document: &mut Document,
    ) -> Result<(Index<Material>, [u8; 3])> {
        let sprite = (bakery.generation, vertex.sprite);
        let artwork =
            self.artworks.entry(sprite).or_insert_with(|| Artwork::of(vertex.sprite, bakery));
        // A vertex colour tints every texel, so where only some take the tint it has to be painted in.
        let (painted_tint, tint) = match artwork.is_tinted_in_part() {
            true => (vertex.tint.map(round_tint), WHITE),
            false => (WHITE, vertex.tint),
        };
        let key = MaterialKey {
            image: ImageKey { sprite, painted_tint },
            emitted_tint: if artwork.emission() > 0.0 { tint } else { WHITE },
            repeats: vertex.is_tile,
            is_double_sided: vertex.is_water,
        };
        if let Some(&material) = self.materials.get(&key) {
            return Ok((material, tint));
        }
        let image = match self.images.entry(key.image) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => *new.insert(add_image(artwork, painted_tint, document)?),
        };
        let own_tint = [painted_tint, key.emitted_tint].into_iter().find(|&own| own != WHITE);
        let name = self.names.add(artwork.name(), own_tint);
        let material = add_material(name, key, artwork, image, document);
        self.materials.insert(key, material);
        Ok((material, tint))
    }
}

fn round_tint(channel: u8) -> u8 {
    (channel.saturating_sub(PAINTED_TINT_STEP / 2))
        .checked_next_multiple_of(PAINTED_TINT_STEP)
        .unwrap_or(u8::MAX)
}

fn add_image(
    artwork: &Artwork,
    tint: [u8; 3],
    document: &mut Document,
) -> Result<Index<image::Image>> {
    let view = document.add_view(Content::Image, artwork.png(tint)?)?;
    Ok(document.root.push(image::Image {
        name: Some(artwork.name().into()),
        buffer_view: Some(view),
        mime_type: Some(MimeType("image/png".into())),
        uri: None,
        extensions: None,
        extras: Default::default(),
    }))
}

fn add_material(
    name: String,
    key: MaterialKey,
    artwork: &Artwork,
    source: Index<image::Image>,
    document: &mut Document,
) -> Index<Material> {
    let (alpha_mode, min_filter) = match artwork.stage() {
        Stage::Solid => (AlphaMode::Opaque, MinFilter::NearestMipmapLinear),
        // A viewer's own mip levels would thin out leaves and plants until they vanish.
        Stage::Cutout => (AlphaMode::Mask, MinFilter::Nearest),
        Stage::Translucent => (AlphaMode::Blend, MinFilter::NearestMipmapLinear),
    };
    // Were a model's sprite to repeat, multisampling would show a plant's foot along its top edge.
    let wrap = if key.repeats { WrappingMode::Repeat } else { WrappingMode::ClampToEdge };
    let sampler = Sampler {
        mag_filter: Some(Valid(MagFilter::Nearest)),
        min_filter: Some(Valid(min_filter)),
        wrap_s: Valid(wrap),
        wrap_t: Valid(wrap),
        ..Sampler::default()
    };
    let root = &mut document.root;
    let is_same =
        |known: &Sampler| (known.min_filter, known.wrap_s) == (sampler.min_filter, sampler.wrap_s);
    let known = root.samplers.iter().position(is_same).map(|index| Index::new(index as u32));
    let sampler = Some(known.unwrap_or_else(|| root.push(sampler)));
    let index = root.push(Texture {
        source,
        sampler,
        name: None,
        extensions: None,
        extras: Default::default(),
    });
    let texture = Info { index, tex_coord: 0, extensions: None, extras: Default::default() };
    root.push(Material {
        name: Some(name),
        emissive_factor: EmissiveFactor((to_linear(key.emitted_tint) * artwork.emission()).into()),
        emissive_texture: (artwork.emission() > 0.0).then(|| texture.clone()),
        alpha_mode: Valid(alpha_mode),
        double_sided: key.is_double_sided,
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_texture: Some(texture),
            metallic_factor: StrengthFactor(0.0),
            ..PbrMetallicRoughness::default()
        },
        ..Material::default()
    })
}
