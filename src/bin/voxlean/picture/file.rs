//! A PNG or GIF, still or animated, that is written as its rows come.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use voxlean::AtomicFile;

use crate::{Result, files_read, paths::ends_in};

/// How long a frame shows, in hundredths of a second.
const FRAME_DELAY: u16 = 4;
/// The frames of these are whole in memory.
const LARGEST_ANIMATION_SIDE: u32 = 8192;
/// Of the quantiser, from 1 to 30.
const PALETTE_SPEED: i32 = 10;

pub struct PictureFile {
    draft: AtomicFile,
    encoder: Encoder,
    size: [u32; 2],
    /// What has come of a frame that is encoded whole.
    frame: Vec<u8>,
}

enum Encoder {
    Png(Box<png::StreamWriter<'static, File>>),
    AnimatedPng(png::Writer<File>),
    Gif(gif::Encoder<BufWriter<File>>),
}

impl PictureFile {
    /// A GIF if `path` ends so, and otherwise a PNG. With more than one frame it loops.
    pub fn create(path: &Path, size @ [width, height]: [u32; 2], frames: u32) -> Result<Self> {
        let is_gif = ends_in(path, &["gif"]);
        if (is_gif || frames > 1) && width.max(height) > LARGEST_ANIMATION_SIDE {
            let problem =
                format!("a GIF or a turntable may have {LARGEST_ANIMATION_SIDE} pixels a side");
            return Err(format!("{}: {problem}; lower --size", path.display()).into());
        }
        let draft = AtomicFile::create(path, &files_read::all())?;
        let file = draft.file().try_clone()?;
        let encoder = if is_gif {
            let mut encoder =
                gif::Encoder::new(BufWriter::new(file), width as u16, height as u16, &[])?;
            encoder.set_repeat(gif::Repeat::Infinite)?;
            Encoder::Gif(encoder)
        } else {
            let mut encoder = png::Encoder::new(file, width, height);
            encoder.set_color(png::ColorType::Rgba);
            encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
            if frames > 1 {
                encoder.set_animated(frames, 0)?;
                encoder.set_frame_delay(FRAME_DELAY, 100)?;
                Encoder::AnimatedPng(encoder.write_header()?)
            } else {
                Encoder::Png(encoder.write_header()?.into_stream_writer_with_size(1 << 16)?.into())
            }
        };
        Ok(Self { draft, encoder, size, frame: Vec::new() })
    }

    /// Takes whole rows of RGBA, all of one frame.
    pub fn write(&mut self, rows: &[u8]) -> Result<()> {
        let Self { encoder, size: [width, height], frame, .. } = self;
        let mut whole_frame = || {
            frame.extend(rows);
            (frame.len() == *width as usize * *height as usize * 4).then(|| std::mem::take(frame))
        };
        match encoder {
            Encoder::Png(writer) => writer.write_all(rows)?,
            Encoder::AnimatedPng(writer) => {
                whole_frame().map_or(Ok(()), |rgba| writer.write_image_data(&rgba))?
            }
            Encoder::Gif(encoder) => whole_frame().map_or(Ok(()), |rgba| {
                encoder.write_frame(&gif_frame(*width as u16, *height as u16, rgba))
            })?,
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        match self.encoder {
            Encoder::Png(writer) => writer.finish()?,
            Encoder::AnimatedPng(writer) => writer.finish()?,
            Encoder::Gif(encoder) => encoder.into_inner()?.flush()?,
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
