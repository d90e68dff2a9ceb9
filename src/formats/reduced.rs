//! PNG images that are too large to hold, scaled down as their rows are read.

use std::fmt::Display;

use super::png::{MAX_TEXELS, Png, damaged};
use crate::{Image, Result};

/// Reading this many takes some tens of seconds.
const MAX_FILE_TEXELS: u64 = 1 << 30;

pub(super) struct Reduced {
    pub image: Image,
    /// How many of the file's texels, along each axis, make one of the image's.
    pub factor: u32,
    file_size: (u32, u32),
}

impl Reduced {
    /// Leaves alone an image that [`Image::from_png`] can read.
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        let mut png = Png::open(bytes)?;
        let file_size @ (width, height) = png.0.info().size();
        // An interlaced file has no row ready before its last pass.
        if png.texels() <= MAX_TEXELS || png.0.info().interlaced {
            return Ok(Self { image: png.whole()?, factor: 1, file_size });
        }
        if png.texels() > MAX_FILE_TEXELS {
            return Err(png.too_large(MAX_FILE_TEXELS));
        }
        let halvings = (png.texels() / MAX_TEXELS).ilog(4) + 1;
        let factor = 1 << halvings;
        let (mut rgba, mut samples) = (Vec::new(), Vec::new());
        for top in (0..height).step_by(factor as usize) {
            let rows = factor.min(height - top);
            samples.clear();
            for _ in 0..rows {
                samples
                    .extend(png.0.next_row().map_err(damaged)?.map_or(&[][..], |row| row.data()));
            }
            let band = png.image([width, rows], &samples)?;
            rgba.extend((0..halvings).fold(band, |band, _| band.halved()).rgba());
        }
        let image = Image::new([width, height].map(|side| side.div_ceil(factor)), &rgba)?;
        Ok(Self { image, factor, file_size })
    }

    /// `None` if the image is as `file` has it.
    pub fn warning(&self, file: impl Display) -> Option<String> {
        let ((x, y), [width, height]) = (self.file_size, self.image.size());
        (self.factor > 1).then(|| {
            format!("{file}: {x}×{y} texels are too many, so it is scaled down to {width}×{height}")
        })
    }
}
