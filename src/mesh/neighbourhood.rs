//! A chunk with the shell of cells around it.

use std::ops::Range;

use glam::IVec3;

use super::catalog::Catalog;
use crate::{
    block::{Appearance, BlockId, Tint},
    world::Section,
};

/// The side of a chunk with one cell more at each end.
pub(super) const PADDED: usize = 34;

/// The cells that each of the four sections along an axis gives to the padded chunk.
pub(super) const SPANS: [Range<usize>; 4] = [15..16, 0..16, 0..16, 0..1];

/// Where cell `cell` of the `section`-th section along an axis lies in the padded chunk.
#[inline]
pub(super) const fn padded(section: usize, cell: usize) -> usize {
    section * 16 + cell - 15
}

/// Positions are the chunk's own, and may lie up to 16 cells outside it.
pub(super) struct Neighbourhood<'a> {
    /// At `y * 16 + z * 4 + x`.
    pub sections: [&'a Section; 64],
    pub catalog: &'a Catalog,
}

impl<'a> Neighbourhood<'a> {
    #[inline]
    fn section(&self, cell: IVec3) -> &'a Section {
        let IVec3 { x, y, z } = (cell + 16) >> 4;
        self.sections[(y << 4 | z << 2 | x) as usize & 63]
    }

    #[inline]
    pub fn block(&self, cell: IVec3) -> BlockId {
        self.section(cell).block(cell.to_array().map(|coordinate| coordinate as u8))
    }

    #[inline]
    pub fn appearance(&self, cell: IVec3) -> &'a Appearance {
        &self.catalog.get(self.block(cell)).appearance
    }

    /// The mean of `tint` over the 5×5 blocks around `cell`.
    pub fn color(&self, tint: Tint, cell: IVec3) -> [u8; 3] {
        if let Tint::Fixed(color) = tint {
            return color;
        }
        // Five blocks in a row always span exactly two of the four-block biome cells.
        let first = cell - IVec3::new(2, 0, 2);
        let mut sum = IVec3::splat(12);
        for (x, x_weight) in [(0, 4 - (first.x & 3)), (4, 1 + (first.x & 3))] {
            for (z, z_weight) in [(0, 4 - (first.z & 3)), (4, 1 + (first.z & 3))] {
                let sample = first + IVec3::new(x, 0, z);
                // A section that is not there has no biome to blend with.
                let is_absent = std::ptr::eq(self.section(sample), Section::empty());
                let color = self.biome_color(tint, if is_absent { cell } else { sample });
                sum += IVec3::from(color.map(i32::from)) * (x_weight * z_weight);
            }
        }
        (sum / 25).to_array().map(|channel| channel as u8)
    }

    fn biome_color(&self, tint: Tint, cell: IVec3) -> [u8; 3] {
        let biome = self.section(cell).biome(cell.to_array().map(|coordinate| coordinate as u8));
        self.catalog.biomes.get(usize::from(biome.0)).copied().unwrap_or_default().of(tint)
    }

    /// Whether [`color`](Self::color) is the same all over the chunk.
    pub fn has_one_biome(&self) -> bool {
        let level = self.sections[16..48]
            .iter()
            .filter(|section| !std::ptr::eq(**section, Section::empty()));
        let mut biomes = level.map(|section| section.uniform_biome());
        biomes.next().is_none_or(|first| first.is_some() && biomes.all(|biome| biome == first))
    }
}
