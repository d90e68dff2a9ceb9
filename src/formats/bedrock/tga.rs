//! TGA images: true colour, grey or with a palette, plain or run-length coded.

use tinytga::{Bpp, Compression, DataType, ImageOrigin, RawTga};

use crate::{Error, Image, Result, formats::png::MAX_TEXELS};

const FOOTER_END: &[u8] = b"TRUEVISION-XFILE.\0";

pub(super) fn decode(mut bytes: &[u8]) -> Result<Image> {
    // The decoder would panic on a footer that points past the end, and nothing there is needed.
    while let Some(rest) = bytes.strip_suffix(FOOTER_END) {
        bytes = rest;
    }
    let damaged = || Error::invalid("it is not a readable PNG or TGA image");
    let tga = RawTga::from_slice(bytes).map_err(|_| damaged())?;
    let header = tga.header();
    let [width, height] = [header.width, header.height].map(usize::from);
    let count = width * height;
    if count as u64 > MAX_TEXELS {
        let problem = format!("it has {width}×{height} texels, and an image may have {MAX_TEXELS}");
        return Err(Error::invalid(problem));
    }
    // The decoder makes up what a plain file lacks.
    let stored = tga.image_data().len() / usize::from(header.pixel_depth.bytes());
    if count == 0 || (header.compression == Compression::Uncompressed && stored < count) {
        return Err(damaged());
    }

    let texel = |value: u32| match (header.data_type, header.pixel_depth, value.to_le_bytes()) {
        (DataType::TrueColor, depth, _) => colour(value, depth),
        (DataType::ColorMapped, ..) => {
            let index = value.checked_sub(header.color_map_start.into())?;
            colour(tga.color_map()?.get_raw(index as usize)?, tga.color_bpp())
        }
        (DataType::BlackAndWhite, Bpp::Bits8, [grey, ..]) => Some([grey, grey, grey, 255]),
        (DataType::BlackAndWhite, Bpp::Bits16, [grey, alpha, ..]) => {
            Some([grey, grey, grey, alpha])
        }
        _ => None,
    };
    let starts_right =
        matches!(header.image_origin, ImageOrigin::TopRight | ImageOrigin::BottomRight);
    let (mut texels, mut pixels) = (vec![[0; 4]; count], tga.pixels());
    for _ in 0..count {
        let pixel = pixels.next().ok_or_else(damaged)?;
        let (x, y) = (pixel.position.x as usize, pixel.position.y as usize);
        let x = if starts_right { width - 1 - x } else { x };
        texels[y * width + x] = texel(pixel.color).ok_or_else(damaged)?;
    }
    Image::new([header.width, header.height].map(u32::from), texels.as_flattened())
}

fn colour(value: u32, depth: Bpp) -> Option<[u8; 4]> {
    let [blue, green, red, alpha] = value.to_le_bytes();
    let five_bits = |shift: u32| ((value >> shift & 31) * 255 / 31) as u8;
    match depth {
        Bpp::Bits16 => Some([five_bits(10), five_bits(5), five_bits(0), 255]),
        Bpp::Bits24 => Some([red, green, blue, 255]),
        Bpp::Bits32 => Some([red, green, blue, alpha]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two texels. A palette has two colours of 24 bits, and starts at 5.
    fn file(kind: u8, [width, height]: [u8; 2], bits: u8, origin: u8, data: &[u8]) -> Vec<u8> {
        let palette =
            if kind & 3 == 1 { [1, kind, 5, 0, 2, 0, 24] } else { [0, kind, 0, 0, 0, 0, 0] };
        [&[0], &palette[..], &[0, 0, 0, 0, width, 0, height, 0, bits, origin << 4], data].concat()
    }

    #[test]
    fn every_layout_has_its_texels() {
        let stray_footer = [&[1, 2][..], &[255; 8], FOOTER_END].concat();
        let cases = [
            (file(2, [1, 2], 24, 0, &[1, 2, 3, 4, 5, 6]), [6, 5, 4, 255, 3, 2, 1, 255]),
            (file(2, [1, 2], 32, 2, &[1, 2, 3, 4, 5, 6, 7, 8]), [3, 2, 1, 4, 7, 6, 5, 8]),
            (file(2, [2, 1], 16, 0, &[0, 0x7c, 31, 0]), [255, 0, 0, 255, 0, 0, 255, 255]),
            (file(10, [1, 2], 32, 0, &[0x81, 1, 2, 3, 4]), [3, 2, 1, 4, 3, 2, 1, 4]),
            (file(1, [2, 1], 8, 0, &[1, 2, 3, 4, 5, 6, 6, 5]), [6, 5, 4, 255, 3, 2, 1, 255]),
            (file(3, [2, 1], 16, 3, &[1, 2, 3, 4]), [3, 3, 3, 4, 1, 1, 1, 2]),
            (file(3, [2, 1], 8, 0, &stray_footer), [1, 1, 1, 255, 2, 2, 2, 255]),
        ];
        for (bytes, expected) in cases {
            assert_eq!(decode(&bytes).unwrap().rgba(), expected);
        }
    }

    #[test]
    fn damage_is_an_error() {
        let mut huge = file(10, [255, 255], 32, 0, &[]);
        (huge[13], huge[15]) = (255, 255);
        assert!(decode(&huge).unwrap_err().to_string().contains("65535×65535"));
        for bytes in [
            file(2, [1, 2], 24, 0, &[1, 2, 3]),
            file(10, [1, 2], 24, 0, &[0x80, 1, 2, 3]),
            file(2, [0, 2], 24, 0, &[]),
            file(1, [2, 1], 8, 0, &[1, 2, 3, 4, 5, 6, 4, 7]),
        ] {
            assert!(decode(&bytes).is_err());
        }
    }
}
