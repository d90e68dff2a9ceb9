//! PNG images of every colour type and depth.

use std::io::Cursor;

use crate::{Error, Image, Result};

/// 256 MiB as RGBA: four times the largest texture that we have met in a pack.
const MAX_TEXELS: u64 = 1 << 26;

impl Image {
    /// Decodes a PNG file.
    ///
    /// # Errors
    /// If it is damaged, or has more than 2²⁶ texels.
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        let damaged = |error| Error::invalid(format!("it is not a readable PNG image ({error})"));
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (width, height) = reader.info().size();
        let length = reader.output_buffer_size();
        let Some(length) = length.filter(|_| u64::from(width) * u64::from(height) <= MAX_TEXELS)
        else {
            return Err(Error::invalid(format!(
                "it has {width}×{height} texels, and an image may have {MAX_TEXELS}"
            )));
        };
        let mut texels = vec![0; length];
        let frame = reader.next_frame(&mut texels).map_err(damaged)?;
        texels.truncate(frame.buffer_size());
        if frame.color_type == png::ColorType::GrayscaleAlpha {
            let pairs = texels.as_chunks().0.iter();
            texels = pairs.flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
        }
        Self::new([frame.width, frame.height], &texels)
    }
}
