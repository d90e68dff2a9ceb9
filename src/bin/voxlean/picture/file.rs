//! A PNG or GIF, still or animated, that is written as its rows come.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use voxlean::AtomicFile;

use crate::{Result, output};

/// How long a frame shows, in hundredths of a second.
const FRAME_DELAY: u16 = 4;
/// A GIF's frame is whole in memory, as it needs a palette.
const LARGEST_GIF_SIDE: u32 = 4096;
/// Of the quantiser, from 1 to 30.
const PALETTE_SPEED: i32 = 10;

pub struct PictureFile {
    draft: AtomicFile,
    encoder: Encoder,
}

enum Encoder {
    Png(Box<png::StreamWriter<'static, File>>),
    Gif { encoder: gif::Encoder<BufWriter<File>>, size: [u16; 2], frame: Vec<u8> },
}

impl PictureFile {
    /// A GIF if `path` ends so, and otherwise a PNG. With more than one frame it loops.
    pub fn create(path: &Path, [width, height]: [u32; 2], frames: u32) -> Result<Self> {
        let draft = AtomicFile::create(path, &output::inputs())?;
        let file = draft.file().try_clone()?;
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gif")) {
            if width.max(height) > LARGEST_GIF_SIDE {
                let problem = format!("a GIF may have {LARGEST_GIF_SIDE} pixels a side");
                return Err(format!(
                    "{}: {problem}; lower --size, or write a .png",
                    path.display()
                )
                .into());
            }
            let size = [width as u16, height as u16];
            let mut encoder = gif::Encoder::new(BufWriter::new(file), size[0], size[1], &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            return Ok(Self { draft, encoder: Encoder::Gif { encoder, size, frame: Vec::new() } });
        }
        let mut encoder = png::Encoder::new(file, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
        if frames > 1 {
            encoder.set_animated(frames, 0)?;
            encoder.set_frame_delay(FRAME_DELAY, 100)?;
        }
        let writer = encoder.write_header()?.into_stream_writer_with_size(1 << 16)?;
        Ok(Self { draft, encoder: Encoder::Png(writer.into()) })
    }

    /// Takes whole rows of RGBA, all of one frame.
    pub fn write(&mut self, rows: &[u8]) -> Result<()> {
        match &mut self.encoder {
            Encoder::Png(writer) => writer.write_all(rows)?,
            Encoder::Gif { encoder, size: [width, height], frame } => {
                frame.extend(rows);
                if frame.len() == usize::from(*width) * usize::from(*height) * 4 {
                    encoder.write_frame(&gif_frame(*width, *height, std::mem::take(frame)))?;
                }
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        match self.encoder {
            Encoder::Png(writer) => writer.finish()?,
            Encoder::Gif { encoder, .. } => encoder.into_inner()?.flush()?,
        }
        Ok(self.draft.commit()?)
    }
}

/// A GIF's pixel is there or not. Glass stays, and the fainter half of an edge goes.
fn gif_frame(width: u16, height: u16, mut rgba: Vec<u8>) -> gif::Frame<'static> {
    let faint = rgba.as_chunks_mut::<4>().0.iter_mut().filter(|[.., alpha]| *alpha < 96);
    faint.for_each(|pixel| *pixel = [0; 4]);
    gif::Frame {
        delay: FRAME_DELAY,
        dispose: gif::DisposalMethod::Background,
        ..gif::Frame::from_rgba_speed(width, height, &mut rgba, PALETTE_SPEED)
    }
}
