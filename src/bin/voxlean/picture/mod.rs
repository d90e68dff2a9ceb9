//! A finished picture of any size, drawn in tiles and handed on in strips.

mod file;

use std::time::Duration;

use voxlean::{Renderer, Target, Tile, World, wgpu};

pub use self::file::PictureFile;
use crate::{Result, background::Background, canvas::Canvas, console, device::Gpu};

/// How often loading is looked in on.
const POLL_INTERVAL: Duration = Duration::from_millis(2);

/// What a picture is drawn with.
pub struct Studio<'a> {
    pub gpu: &'a Gpu,
    pub renderer: &'a mut Renderer,
    pub world: &'a mut World,
    /// Its size is that of a tile.
    pub canvas: &'a Canvas,
}

/// The tiles' `target`, as the first of a picture of `size`. Terrain that loads for it suits them all.
pub fn first_tile(mut target: Target, size: [u32; 2]) -> Target {
    target.tile = (size != target.size).then_some(Tile { picture: size, origin: [0; 2] });
    target
}

/// Waits for loading and draws the canvas's view at `size`, each tile into `color`. `strip` gets whole
/// rows of RGBA, from the top down. The view is left with the canvas's target.
pub fn draw(
    mut studio: Studio,
    color: &wgpu::Texture,
    size: [u32; 2],
    mut strip: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let drawn = studio.draw_tiles(color, size, &mut strip);
    studio.renderer.set_target(studio.canvas.view, studio.canvas.target)?;
    drawn
}

impl Studio<'_> {
    pub fn finish_loading(&mut self) -> Result<()> {
        let bar = console::progress_bar("meshing");
        loop {
            self.gpu.queue.submit(self.renderer.prepare(self.world)?);
            self.gpu.wait()?;
            let progress = self.renderer.progress();
            if progress.is_finished() {
                return Ok(());
            }
            bar.set_length(progress.total.into());
            bar.set_position((progress.total - progress.pending).into());
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    fn draw_tiles(
        &mut self,
        color: &wgpu::Texture,
        size: [u32; 2],
        strip: &mut impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let (mut canvas, tile) = (self.canvas.clone(), self.canvas.target.size);
        let background = std::mem::replace(&mut canvas.background, Background::Transparent);
        // Even, so that derivatives pair the same pixels in every tile.
        let overlap = [0, 1].map(|axis| match size[axis] > tile[axis] {
            true => (size[1] / 50).min(tile[axis] / 8) & !1,
            false => 0,
        });
        let [across, down] = [0, 1].map(|axis| (tile[axis] - 2 * overlap[axis]) as usize);
        let [width, height] = size.map(|side| side as usize);

        for top in (0..height).step_by(down) {
            let mut pixels = vec![[0_u8; 4]; width * down.min(height - top)];
            for left in (0..width).step_by(across) {
                let mut target = first_tile(canvas.target, size);
                if let Some(Tile { origin, .. }) = &mut target.tile {
                    *origin =
                        [0, 1].map(|axis| [left, top][axis] as i32 - overlap[axis].cast_signed());
                }
                self.renderer.set_target(canvas.view, target)?;
                self.finish_loading()?;
                let uploads = self.renderer.prepare(self.world)?;
                canvas.draw(self.gpu, self.renderer, uploads, color);

                let (image, kept) = (self.gpu.read(color)?, across.min(width - left));
                let rows = image.rgba().as_chunks().0.chunks(tile[0] as usize);
                for (row, drawn) in pixels.chunks_mut(width).zip(rows.skip(overlap[1] as usize)) {
                    row[left..][..kept].copy_from_slice(&drawn[overlap[0] as usize..][..kept]);
                }
            }
            pixels
                .iter_mut()
                .for_each(|pixel| background.fill_in(pixel, canvas.target.encode_srgb));
            strip(pixels.as_flattened())?;
        }
        Ok(())
    }
}
