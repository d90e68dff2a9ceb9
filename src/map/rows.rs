//! A map's cells from north to south. One strip of tiles is in memory at a time.

use std::collections::BTreeSet;

use glam::{IVec2, Vec4};

use super::{
    coverage::Coverage,
    frame::Axis,
    relief::Relief,
    sampling::{Sample, Sampler},
};
use crate::{Result, atlas::to_linear, threads::Pool};

pub(super) struct Rows<'a> {
    sampler: &'a Sampler,
    coverage: Option<&'a Coverage>,
    across: &'a Axis,
    pool: &'a Pool,
    /// The tiles of the present strip that may show anything, each with its X.
    strip: Vec<(i32, Vec<Option<Sample>>)>,
    relief: Relief,
    /// The present row's Z, and its colours.
    z: Option<i32>,
    colors: Vec<Vec4>,
    samples: Vec<Option<Sample>>,
}

impl<'a> Rows<'a> {
    pub fn new(
        sampler: &'a Sampler,
        coverage: Option<&'a Coverage>,
        across: &'a Axis,
        pool: &'a Pool,
    ) -> Self {
        Self {
            sampler,
            coverage,
            across,
            pool,
            strip: Vec::new(),
            relief: Relief::new(across.cells, sampler.level),
            z: None,
            colors: vec![Vec4::ZERO; across.cells],
            samples: vec![None; across.cells],
        }
    }

    /// The present row or the next, as linear colours with premultiplied alpha. `None` if it is clear.
    pub fn at(&mut self, z: i32) -> Result<Option<&[Vec4]>> {
        let (side, former) = (self.sampler.tile_side(), self.z.replace(z));
        if former.map(|z| z.div_euclid(side)) != Some(z.div_euclid(side)) {
            self.load_strip(z.div_euclid(side))?;
        }
        if self.strip.is_empty() {
            return Ok(None);
        }
        if former != Some(z) {
            self.shade(z.rem_euclid(side) as usize);
        }
        Ok(Some(&self.colors))
    }

    fn load_strip(&mut self, z: i32) -> Result<()> {
        let (side, Axis { first_cell, cells, .. }) = (self.sampler.tile_side(), self.across);
        let columns_a_side = side * self.sampler.level.cell_width() / 16;
        let tiles = match self.coverage {
            Some(coverage) => {
                let columns = coverage.within(z * columns_a_side..=(z + 1) * columns_a_side - 1);
                let mut tiles = BTreeSet::new();
                tiles.extend(columns.map(|column| column.x.div_euclid(columns_a_side)));
                Vec::from_iter(tiles)
            }
            None => {
                let last_cell = first_cell + *cells as i32 - 1;
                Vec::from_iter(first_cell.div_euclid(side)..=last_cell.div_euclid(side))
            }
        };
        if !std::mem::take(&mut self.strip).is_empty() && tiles.is_empty() {
            self.relief.clear();
        }
        let sampler = self.sampler;
        self.strip =
            self.pool.map(&tiles, |&x| sampler.tile(IVec2::new(x, z)).map(|own| (x, own)))?;
        Ok(())
    }

    fn shade(&mut self, row: usize) {
        let side = self.sampler.tile_side();
        for (x, tile) in &self.strip {
            let places = x * side - self.across.first_cell..;
            for (x, &sample) in places.zip(&tile[row * side as usize..][..side as usize]) {
                if let Some(place) = usize::try_from(x).ok().and_then(|x| self.samples.get_mut(x)) {
                    *place = sample;
                }
            }
        }
        let samples = self.samples.iter_mut().map(Option::take);
        for (x, (color, sample)) in self.colors.iter_mut().zip(samples).enumerate() {
            let light = self.relief.light(x, sample.map(|own| own.height));
            *color = sample.map_or(Vec4::ZERO, |own| (to_linear(own.color) * light).extend(1.0));
        }
    }
}
