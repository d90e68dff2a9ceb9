//! The built-in block textures, painted on demand from the recipes in `assets/textures.csv`.
//!
//! Painting uses only integers and the float operations that IEEE 754 defines exactly, so a tile
//! is the same on every platform.

mod canvas;
mod color;
mod noise;
mod pattern;
mod recipe;
mod stencil;
#[cfg(test)]
mod tests;
mod tile;

use crate::Image;
use canvas::Canvas;
use color::Color;
use noise::Random;
pub(super) use recipe::{names, paint};

/// A gently grained opaque tile, for blocks that have only a colour.
pub(super) fn plain([red, green, blue]: [u8; 3]) -> Image {
    let mut canvas = Canvas::new(0);
    pattern::grain(&mut canvas, [Color([red, green, blue, u8::MAX])], [2, 2, 2]);
    canvas.image()
}

/// A stable colour for a name, of any hue but neither garish nor dark.
pub(super) fn name_color(name: &str) -> [u8; 3] {
    let mut random = Random::from_name(name);
    let hue = random.unit();
    let floor = 70.0 + 50.0 * random.unit();
    let chroma = 60.0 + 40.0 * random.unit();
    [0.0, 2.0 / 3.0, 1.0 / 3.0].map(|offset| {
        let presence = (((hue + offset).fract() * 6.0 - 3.0).abs() - 1.0).clamp(0.0, 1.0);
        (floor + chroma * presence) as u8
    })
}
