//! A world from straight above, drawn on the CPU from north to south in strips.
//!
//! ```text
//! columns, or a coarse node's cells ─► samples: colour and height ─► relief ─► pixels ─► PNG
//! ```

mod coverage;
mod frame;
mod paint;
mod relief;
mod rows;
mod sampling;

use std::{fmt, sync::Arc};

use glam::{IVec2, IVec3, Vec3Swizzles, Vec4};

use self::{coverage::Coverage, frame::Frame, rows::Rows, sampling::Sampler};
use crate::{
    Error, Result, World,
    atlas::to_srgb,
    threads::Pool,
    world::{Terrain, crop::OPEN_BOX},
};

/// What [`World::map`] draws.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MapOptions {
    /// Pixels a block, from 1/2048 to 64. The default is 1. From 1/2 down, the map is drawn from
    /// the coarse levels, and uses the world's cache of those.
    pub scale: f64,
    /// The lowest and highest corner of the blocks to draw. The map ends at the world's last block
    /// where a side is `i32::MIN` or `i32::MAX`, as all are by default. In a world without a sky,
    /// rock that the top cuts through is left out down to the first gap, so that floors show.
    pub crop: [[i32; 3]; 2],
    /// How many read the world. The default of one is the calling thread itself.
    pub threads: usize,
}

impl Default for MapOptions {
    fn default() -> Self {
        Self { scale: 1.0, crop: OPEN_BOX, threads: 1 }
    }
}

/// A map whose bounds are known, and which is drawn as it is written. North is up. Level ground has
/// its blocks' mean colours, slopes are lit from the north-west, and where there is no block it is clear.
///
/// ```
/// # use voxlean::*;
/// let mut world = World::empty(Blocks::new());
/// let orange = world.blocks().state("vox:ff8800")?;
/// world.edit(|edit| edit.fill([-5, 0, 20], [4, 0, 22], orange))?;
///
/// let (map, mut file) = (world.map(&MapOptions::default())?, Vec::new());
/// assert_eq!((map.bounds(), map.size()), ([[-5, 20], [4, 22]], [10, 3]));
/// map.write_png(&mut file, |_, _| {})?;
/// assert_eq!(Image::from_png(&file)?.rgba()[..4], [0xff, 0x88, 0x00, 0xff]);
/// # Result::<()>::Ok(())
/// ```
pub struct Map {
    sampler: Sampler,
    /// `None` if the world has no end.
    coverage: Option<Coverage>,
    frame: Frame,
    pool: Pool,
}

impl World {
    /// Finds the bounds of a map, for which it reads the columns at the world's rim.
    ///
    /// # Errors
    /// If the scale is out of range, the world is endless and the crop open, there is nothing to
    /// draw, or the map would have over 262,144 pixels a side or 2³² in all.
    pub fn map(&self, options: &MapOptions) -> Result<Map> {
        Frame::check_scale(options.scale)?;
        let (pool, crop) = (Pool::new(options.threads)?, options.crop.map(IVec3::from));
        let mut bounds = crop.map(Vec3Swizzles::xz);
        let mut coverage = Coverage::of(&self.terrain, bounds);
        match &mut coverage {
            Some(coverage) => bounds = coverage.close(bounds, &self.terrain, &pool)?,
            None if bounds[0].cmpeq(IVec2::MIN).any() || bounds[1].cmpeq(IVec2::MAX).any() => {
                return Err(Error::EndlessWorld);
            }
            None => {}
        }
        let frame = Frame::new(bounds, options.scale)?;
        let cut =
            Some(crop[1].y).filter(|&top| !self.has_sky() && top != i32::MAX && top > crop[0].y);
        let sampler = Sampler::new(self.part_to_draw(options.crop, cut), frame.level, cut);
        Ok(Map { sampler, coverage, frame, pool })
    }

    fn part_to_draw(&self, crop: [[i32; 3]; 2], cut: Option<i32>) -> Arc<Terrain> {
        if crop == OPEN_BOX {
            return self.terrain.clone();
        }
        let cropped = self.cropped(crop);
        let part = cut.map(|cut| cropped.without_roof(cut)).unwrap_or(cropped).terrain;
        part.pyramid.store.write().clone_from(&self.terrain.pyramid.store.read());
        part
    }
}

impl Map {
    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.frame.axes.each_ref().map(|axis| axis.pixels)
    }

    /// The X and Z of the blocks at its top left and at its bottom right.
    pub fn bounds(&self) -> [[i32; 2]; 2] {
        self.frame.bounds.map(Into::into)
    }

    /// Gives `take` each row of RGBA pixels. A pixel is the mean of what it covers, in linear light.
    pub(crate) fn draw(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let [across, down] = &self.frame.axes;
        let mut rows = Rows::new(&self.sampler, self.coverage.as_ref(), across, &self.pool);
        let (mut cells, mut pixels) =
            (vec![Vec4::ZERO; across.cells], vec![[0; 4]; across.pixels as usize]);
        for pixel_row in 0..down.pixels {
            let mut is_clear = true;
            for (index, weight) in down.shares(pixel_row) {
                let Some(row) = rows.at(down.first_cell + index as i32)? else { continue };
                cells.iter_mut().zip(row).for_each(|(sum, cell)| *sum += cell * weight);
                is_clear = false;
            }
            pixels.fill([0; 4]);
            if !is_clear {
                for (pixel, x) in pixels.iter_mut().zip(0..) {
                    *pixel =
                        rgba(across.shares(x).map(|(index, weight)| cells[index] * weight).sum());
                }
                cells.fill(Vec4::ZERO);
            }
            take(pixels.as_flattened())?;
        }
        Ok(())
    }
}

fn rgba(premultiplied: Vec4) -> [u8; 4] {
    match (premultiplied.w * 255.0 + 0.5) as u8 {
        0 => [0; 4],
        alpha => {
            let [r, g, b] = to_srgb(premultiplied.truncate() / premultiplied.w);
            [r, g, b, alpha]
        }
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Map").field("bounds", &self.bounds()).finish_non_exhaustive()
    }
}
