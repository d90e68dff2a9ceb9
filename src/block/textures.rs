//! Which texture goes on which part of a block, and where its texels come from.

use std::{str::FromStr, sync::Arc};

use glam::UVec2;

use super::{Direction, markings, paint};
use crate::{
    Error, Flipbook, Image, Result,
    atlas::{Alpha, SpriteSource, Timeline},
};

/// How long each frame of a built-in animation shows.
const PAINTED_FRAME_SECONDS: f64 = 0.15;
/// A wide layer and a tall one would make a sprite far larger than either.
const MAX_OVERLAID_SIDE: u32 = 4096;
/// Each banner that differs is a sprite of its own.
const MAX_DYED_SIDE: u32 = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Texture {
    /// By the name that a [`Theme`](super::theme::Theme) knows it by.
    Named(Arc<str>),
    /// Named, and translucent whatever its alpha.
    #[cfg_attr(not(feature = "packs"), expect(dead_code))]
    Blended(Arc<str>),
    /// Named, for a running fluid. Packs draw those two blocks wide.
    Flowing(Arc<str>),
    Plain([u8; 3]),
    /// Masks from the bottom up, each multiplied by a colour, as a banner's patterns are.
    Dyed(Arc<[(Texture, [u8; 3])]>),
    /// With what stands for it in warnings.
    Image(Arc<Flipbook>, Arc<str>),
}

/// A texture's frames, and the file that they came from.
pub(crate) struct Artwork {
    /// Without the folders around its pack or table, as exports and reports show it.
    pub file: String,
    pub source: SpriteSource,
}

impl Texture {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Named(name) | Self::Blended(name) | Self::Flowing(name) => Some(name),
            Self::Plain(_) | Self::Dyed(_) | Self::Image(..) => None,
        }
    }

    /// `None` for a name that has no recipe.
    pub fn built_in(&self) -> Option<Artwork> {
        let (file, frames) = match self {
            Self::Plain(color @ [r, g, b]) => {
                (format!("the colour #{r:02x}{g:02x}{b:02x}"), vec![paint::plain(*color)])
            }
            Self::Image(image, origin) => {
                return Some(Artwork { file: origin.to_string(), source: image.source() });
            }
            Self::Dyed(layers) => return dyed(layers, Self::built_in),
            Self::Named(name) if let Some(mask) = markings::built_in_pattern(name) => {
                (format!("built-in {name}"), vec![mask])
            }
            Self::Named(name) | Self::Blended(name) | Self::Flowing(name) => {
                (format!("built-in {name}"), paint::paint(name)?)
            }
        };
        let steps = (0..frames.len() as u32).map(|frame| (frame, PAINTED_FRAME_SECONDS));
        Some(Artwork { file, source: SpriteSource::new(frames, Timeline::new(steps, true)) })
    }
}

/// One sprite in place of a tinted cutout over an untinted solid, which spares a quad.
/// `None` unless both are stills of those kinds, and not too large.
pub(super) fn overlaid(base: &SpriteSource, overlay: &SpriteSource) -> Option<SpriteSource> {
    let ([under], [over]) = (&base.frames[..], &overlay.frames[..]) else { return None };
    let size = under.extent().max(over.extent());
    let is_too_large = size.max_element() > MAX_OVERLAID_SIDE;
    if is_too_large || base.alpha() != Alpha::Solid || overlay.alpha() > Alpha::Cutout {
        return None;
    }
    let image = Image::from_fn(size, |at| {
        let [under, over] = [under, over].map(|layer| layer.texel(at * layer.extent() / size));
        let (color, share) = if over[3] < 128 { (under, 0) } else { (over, 255) };
        [color[0], color[1], color[2], share]
    });
    Some(SpriteSource { alpha: Some(Alpha::TintMask), ..SpriteSource::still(image) })
}

/// The picture of a [`Texture::Dyed`], whose masks `load` gives. One that is missing is left out.
pub(super) fn dyed(
    layers: &[(Texture, [u8; 3])],
    load: impl Fn(&Texture) -> Option<Artwork>,
) -> Option<Artwork> {
    let masks =
        Vec::from_iter(layers.iter().filter_map(|(mask, color)| Some((load(mask)?, *color))));
    let size = masks.iter().map(|(mask, _)| mask.source.size()).reduce(UVec2::max)?;
    let size = size.min(UVec2::splat(MAX_DYED_SIDE));
    let image = Image::from_fn(size, |at| {
        masks.iter().fold([0, 0, 0, 255], |mut under, (Artwork { source, .. }, color)| {
            let over = source.frames[0].texel(at * source.size() / size).map(u32::from);
            for channel in 0..3 {
                let own = over[channel] * u32::from(color[channel]) / 255;
                under[channel] =
                    ((own * over[3] + u32::from(under[channel]) * (255 - over[3])) / 255) as u8;
            }
            under
        })
    });
    Some(Artwork {
        file: format!("{}, dyed", masks.last()?.0.file),
        source: SpriteSource::still(image),
    })
}

/// A part of a shape that can have its own texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Rest,
    Top,
    Bottom,
    Side,
    Front,
    Back,
    West,
    East,
    Overlay,
    Still,
    Flow,
    Plant,
}

impl Slot {
    /// The slot on `side` of a block that faces north.
    pub fn of(side: Direction) -> Self {
        [Self::West, Self::East, Self::Bottom, Self::Top, Self::Front, Self::Back][side as usize]
    }

    /// The slots to look in, best first.
    fn fallbacks(self) -> [Self; 3] {
        match self {
            Self::Front | Self::Back | Self::West | Self::East => [self, Self::Side, Self::Rest],
            Self::Flow => [self, Self::Still, Self::Rest],
            Self::Overlay | Self::Plant => [self; 3],
            _ => [self, Self::Rest, Self::Side],
        }
    }
}

/// One term of a table's `textures` cell: `[slot:]name[!]`.
#[derive(Clone, Debug)]
pub(crate) struct SlotTexture {
    pub slot: Slot,
    /// `None` clears the slot.
    pub texture: Option<Texture>,
    pub tinted: bool,
}

impl FromStr for SlotTexture {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (slot, name) = text.split_once(':').unwrap_or(("", text));
        let slot = match slot {
            "" => Slot::Rest,
            "top" => Slot::Top,
            "bottom" => Slot::Bottom,
            "side" => Slot::Side,
            "front" => Slot::Front,
            "back" => Slot::Back,
            "overlay" => Slot::Overlay,
            "still" => Slot::Still,
            "flow" => Slot::Flow,
            "plant" => Slot::Plant,
            _ => return Err(Error::invalid(format!("`{slot}` is not a slot such as top or side"))),
        };
        let bare = name.trim_end_matches('!');
        let texture = (!bare.is_empty()).then(|| Texture::Named(bare.into()));
        Ok(Self { slot, texture, tinted: bare == name })
    }
}

/// A texture as one face wears it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Paint {
    pub texture: Texture,
    /// Whether the block's tint applies.
    pub tinted: bool,
}

/// The textures of one block state.
pub(super) struct Skin {
    terms: Vec<SlotTexture>,
    color: [u8; 3],
}

impl Skin {
    pub fn new(terms: Vec<SlotTexture>, color: [u8; 3]) -> Self {
        Self { terms, color }
    }

    pub fn find(&self, slot: Slot) -> Option<Paint> {
        slot.fallbacks().into_iter().find_map(|slot| {
            let term = self.terms.iter().rfind(|term| term.slot == slot)?;
            Some(Paint { texture: term.texture.clone()?, tinted: term.tinted })
        })
    }

    /// The texture of `slot`, or else the block's colour.
    pub fn get(&self, slot: Slot) -> Paint {
        self.find(slot).unwrap_or(Paint { texture: Texture::Plain(self.color), tinted: true })
    }
}
