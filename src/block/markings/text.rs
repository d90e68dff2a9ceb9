//! A sign's text, as a quad for each letter. Letters are sprites, so signs share them.

use std::sync::Arc;

use embedded_graphics::{
    image::GetPixel,
    mono_font::{self as fonts, MonoFont},
    prelude::{OriginDimensions, Point},
};
use glam::{UVec2, Vec3};

use super::{
    dye,
    line::{Letter, decode_line},
};
use crate::{
    Image,
    block::{
        Shape,
        model::{Face, UV_CORNERS},
        textures::{Paint, Texture},
    },
};

/// X11's "fixed", which is in the public domain, for Latin, Greek and Cyrillic letters and katakana.
/// GNU Unifont has the rest.
const FONTS: [&MonoFont; 8] = [
    &fonts::iso_8859_1::FONT_6X10,
    &fonts::iso_8859_2::FONT_6X10,
    &fonts::iso_8859_5::FONT_6X10,
    &fonts::iso_8859_7::FONT_6X10,
    &fonts::iso_8859_9::FONT_6X10,
    &fonts::iso_8859_13::FONT_6X10,
    &fonts::iso_8859_15::FONT_6X10,
    &fonts::jis_x0201::FONT_6X13,
];
const LINES: usize = 4;
/// The widths that a letter may take, in the font's pixels. Few, as each place of a quad is a template.
const PITCHES: [usize; 3] = [6, 4, 3];
/// In blocks.
const LIFT: f32 = 1.0 / 256.0;

/// The letters for one side's `fields`, just in front of `board`.
pub(super) fn glyphs<'a>(
    board: &Face,
    shape: Shape,
    mut fields: impl Iterator<Item = &'a str>,
) -> Vec<Face> {
    let color = fields.next().and_then(dye::colors).unwrap_or_default()[1];
    let glows = fields.next() == Some("glowing");
    let color = color.map(|level| if glows { level } else { (f32::from(level) * 0.4) as u8 });
    // The blocks in a pixel of the font, and the pixels in a line.
    let (pixel, width) = match shape {
        Shape::HangingSign | Shape::WallHangingSign => (1.0 / 72.0, 60),
        _ => (1.0 / 96.0, 90),
    };
    let normal = board.normal();
    let (right, down) = (Vec3::Y.cross(normal) * pixel, Vec3::NEG_Y * 10.0 * pixel);
    let middle = board.corners[0].midpoint(board.corners[2]) + normal * LIFT;
    let mut faces = Vec::new();
    for (row, line) in fields.take(LINES).map(decode_line).enumerate() {
        let mut count = 0;
        let placed = line.into_iter().map_while(|letter| {
            let cells = 1 + usize::from(is_wide(letter.character));
            (count + cells <= width / PITCHES[2]).then(|| {
                count += cells;
                (count - cells, cells as f32, letter)
            })
        });
        let placed = Vec::from_iter(placed.filter(|(.., own)| !own.character.is_whitespace()));
        let pitch =
            PITCHES.into_iter().find(|pitch| pitch * count <= width).unwrap_or_default() as f32;
        for (column, cells, Letter { character, color: own }) in placed {
            let (x, y) = (column as f32 - count as f32 / 2.0, row as f32 - LINES as f32 / 2.0);
            faces.push(Face {
                corners: UV_CORNERS
                    .map(|uv| middle + right * pitch * (x + uv.x * cells) + down * (y + uv.y)),
                uvs: UV_CORNERS,
                paint: Paint { texture: glyph(character, own.unwrap_or(color)), tinted: false },
                cull: None,
                smooth: false,
                emission: 15 * u8::from(glows),
                ..board.clone()
            });
        }
    }
    faces
}

fn fixed_font(letter: char) -> Option<&'static MonoFont<'static>> {
    FONTS.into_iter().find(|font| {
        letter == '?' || font.glyph_mapping.index(letter) != font.glyph_mapping.index('?')
    })
}

/// A letter of GNU Unifont: its width, and whether a pixel is inked. It is 16 pixels high.
#[cfg(not(target_family = "wasm"))]
fn unifont_glyph(letter: char) -> Option<(u32, impl Fn(UVec2) -> bool)> {
    let glyph = unifont::get_glyph(letter)?;
    Some((glyph.get_width() as u32, |at: UVec2| glyph.get_pixel(at.x as usize, at.y as usize)))
}

/// That font would add about a megabyte to a page's download.
#[cfg(target_family = "wasm")]
fn unifont_glyph(_: char) -> Option<(u32, impl Fn(UVec2) -> bool)> {
    None::<(_, fn(_) -> _)>
}

fn is_wide(letter: char) -> bool {
    fixed_font(letter).is_none() && unifont_glyph(letter).is_some_and(|(width, _)| width > 8)
}

/// A question mark for a letter that no font has.
fn glyph(letter: char, color @ [red, green, blue]: [u8; 3]) -> Texture {
    let texel = |is_inked: bool| [red, green, blue, 255 * u8::from(is_inked)];
    let image = match (fixed_font(letter), unifont_glyph(letter)) {
        (Some(font), _) => {
            let size = UVec2::new(font.character_size.width, font.character_size.height);
            let (index, columns) =
                (font.glyph_mapping.index(letter) as u32, font.image.size().width / size.x);
            Image::from_fn(size, |at| {
                let at = (UVec2::new(index % columns, index / columns) * size + at).as_ivec2();
                texel(font.image.pixel(Point::new(at.x, at.y)).is_some_and(|own| own.is_on()))
            })
        }
        (None, Some((width, is_inked))) => {
            Image::from_fn(UVec2::new(width, 16), |at| texel(is_inked(at)))
        }
        (None, None) => return glyph('?', color),
    };
    Texture::Image(Arc::new(image.into()), format!("the letter U+{:04X}", u32::from(letter)).into())
}
