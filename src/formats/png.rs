//! PNG images of every colour type and depth.

use std::{
    fmt::Display,
    io::{BufWriter, Cursor, Write},
};

use crate::{Error, Image, Map, Result};

/// 256 MiB as RGBA: four times the largest texture that we have met in a pack.
pub(super) const MAX_TEXELS: u64 = 1 << 26;

/// A file whose header has been read.
pub(super) struct Png<'a>(pub png::Reader<Cursor<&'a [u8]>>);

impl Image {
    /// Decodes a PNG file.
    ///
    /// # Errors
    /// If it is damaged, or has more than 2²⁶ texels.
    pub fn from_png(bytes: &[u8]) -> Result<Self> {
        Png::open(bytes)?.whole()
    }

    /// Encodes it as a PNG file.
    ///
    /// # Errors
    /// If it is too large for the format.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let written = encoder(&mut bytes, self.size()).write_header().and_then(|mut writer| {
            writer.write_image_data(self.rgba())?;
            writer.finish()
        });
        written.map(|()| bytes).map_err(unwritten)
    }
}

impl Map {
    /// Draws it into a PNG file with alpha, in memory that grows only with its width. `progress`
    /// gets the rows that are done, and their total.
    ///
    /// # Errors
    /// If the world is not supplied yet, or writing fails. A column that cannot be read is left
    /// clear, with a warning.
    pub fn write_png(&self, output: impl Write, mut progress: impl FnMut(u64, u64)) -> Result<()> {
        const CHUNK_BYTES: usize = 1 << 16;
        let mut encoder = encoder(BufWriter::new(output), self.size());
        // Trying every filter on every row would take most of the time where little is drawn.
        encoder.set_filter(png::Filter::Sub);
        let mut writer = encoder.write_header().map_err(unwritten)?;
        let mut rows = writer.stream_writer_with_size(CHUNK_BYTES).map_err(unwritten)?;
        let mut done = 0;
        self.draw(|row| {
            done += 1;
            progress(done, self.size()[1].into());
            rows.write_all(row).map_err(Error::Output)
        })?;
        rows.finish().map_err(unwritten)?;
        writer.finish().map_err(unwritten)
    }
}

fn encoder<W: Write>(output: W, [width, height]: [u32; 2]) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(output, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    encoder
}

fn unwritten(error: png::EncodingError) -> Error {
    Error::Output(error.into())
}

impl<'a> Png<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        // As the game does. Pack optimisers save the bytes, or spoil them on purpose.
        decoder.ignore_checksums(true);
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let reader = decoder.read_info().map_err(damaged)?;
        // The decoder would panic on it.
        if reader.info().color_type == png::ColorType::Indexed
            && reader.info().palette.as_ref().is_some_and(|palette| palette.len() % 3 != 0)
        {
            return Err(damaged("its palette ends within a colour"));
        }
        Ok(Self(reader))
    }

    pub fn texels(&self) -> u64 {
        u64::from(self.0.info().width) * u64::from(self.0.info().height)
    }

    pub fn whole(mut self) -> Result<Image> {
        let length = self.0.output_buffer_size().filter(|_| self.texels() <= MAX_TEXELS);
        let mut samples = vec![0; length.ok_or_else(|| self.too_large(MAX_TEXELS))?];
        let frame = self.0.next_frame(&mut samples).map_err(damaged)?;
        self.image([frame.width, frame.height], &samples[..frame.buffer_size()])
    }

    /// Of rows that this file's reader gave.
    pub fn image(&self, size: [u32; 2], samples: &[u8]) -> Result<Image> {
        if self.0.output_color_type().0 != png::ColorType::GrayscaleAlpha {
            return Image::new(size, samples);
        }
        let pairs = samples.as_chunks().0.iter();
        Image::new(
            size,
            &Vec::from_iter(pairs.flat_map(|&[grey, alpha]| [grey, grey, grey, alpha])),
        )
    }

    pub fn too_large(&self, limit: u64) -> Error {
        let (width, height) = self.0.info().size();
        Error::invalid(format!("it has {width}×{height} texels, and an image may have {limit}"))
    }
}

pub(super) fn damaged(error: impl Display) -> Error {
    Error::invalid(format!("it is not a readable PNG image ({error})"))
}
