//! Several images as one, for a model that has a single skin.

use glam::{UVec2, Vec2};

use super::{
    Image, Rect,
    layout::{self, Item},
};
use crate::{Error, Result};

const MAX_SIDE: u32 = 8192;
/// Keeps images apart in the first three mip levels.
const ALIGNMENT: u32 = 8;
/// In texels. It keeps samples at an image's edge off its neighbour.
const INSET: f32 = 1.0 / 64.0;

pub(crate) struct Collage {
    pub image: Image,
    places: Vec<Rect>,
}

impl Collage {
    pub fn of(images: &[Image]) -> Result<Self> {
        if let [only] = images {
            return Ok(Self {
                image: only.clone(),
                places: vec![Rect { origin: UVec2::ZERO, size: only.extent() }],
            });
        }
        let too_large = || {
            Error::invalid(
                "a model's textures must fit 8,192×8,192 texels together; scale them down",
            )
        };
        let padded = |image: &Image| image.extent().map(|side| side.next_multiple_of(ALIGNMENT));
        let items = Vec::from_iter(
            images.iter().map(|image| Item { size: padded(image), alignment: ALIGNMENT }),
        );
        if items.iter().any(|item| item.size.max_element() > MAX_SIDE) {
            return Err(too_large());
        }
        let layout = Some(layout::arrange(&items, MAX_SIDE, 1))
            .filter(|own| own.pages == 1)
            .ok_or_else(too_large)?;
        let mut image = Image::from_fn(layout.page_size, |_| [0; 4]);
        let place = |(own, slot): (&Image, &layout::Slot)| {
            image.paste(&own.crop(Rect { origin: UVec2::ZERO, size: padded(own) }), slot.origin);
            Rect { origin: slot.origin, size: own.extent() }
        };
        let places = images.iter().zip(&layout.slots).map(place).collect();
        Ok(Self { image, places })
    }

    /// Where `uv` of one of its images falls, in texels. `uv` is brought within 0 to 1.
    pub fn locate(&self, image: usize, uv: Vec2) -> Vec2 {
        let [origin, size] =
            [self.places[image].origin, self.places[image].size].map(|own| own.as_vec2());
        origin + (uv * size).max(Vec2::splat(INSET)).min(size - INSET)
    }
}
