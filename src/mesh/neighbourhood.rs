//! A chunk with the shell of cells around it.

use std::{cell::OnceCell, ops::Range};

use glam::IVec3;

use super::catalog::Catalog;
use crate::{
    block::{Appearance, BiomeColors, BiomeId, BlockId, Tint},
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

/// The biome of each 4³ blocks at `[y][z][x]`, with one more on each side in X and Z. `None` where
/// there is no section.
type BiomeCells = [[[Option<BiomeId>; 10]; 10]; 8];

/// Positions are the chunk's own, and may lie up to 16 cells outside it.
pub(super) struct Neighbourhood<'a> {
    /// At `y * 16 + z * 4 + x`.
    pub sections: [&'a Section; 64],
    /// The chunk's lowest block.
    pub origin: IVec3,
    pub catalog: &'a Catalog,
    /// Set if no biome near the chunk has other colours.
    even_colors: OnceCell<Option<BiomeColors>>,
    biomes: OnceCell<BiomeCells>,
    /// By own section: whether one biome fills it and its rim.
    has_one_biome: [OnceCell<bool>; 8],
}

impl<'a> Neighbourhood<'a> {
    pub fn new(sections: [&'a Section; 64], origin: IVec3, catalog: &'a Catalog) -> Self {
        Self {
            sections,
            origin,
            catalog,
            even_colors: OnceCell::new(),
            biomes: OnceCell::new(),
            has_one_biome: Default::default(),
        }
    }

    #[inline]
    pub fn section(&self, cell: IVec3) -> &'a Section {
        let IVec3 { x, y, z } = (cell + 16) >> 4;
        self.sections[(y << 4 | z << 2 | x) as usize & 63]
    }

    /// One of the chunk's eight sections: `| 2: y | 1: z | 0: x |`.
    #[inline]
    pub fn own_section(&self, octant: usize) -> &'a Section {
        self.sections[((octant >> 2) + 1) << 4 | ((octant >> 1 & 1) + 1) << 2 | ((octant & 1) + 1)]
    }

    #[inline]
    pub fn block(&self, cell: IVec3) -> BlockId {
        self.section(cell).block(cell.as_u8vec3().into())
    }

    #[inline]
    pub fn appearance(&self, cell: IVec3) -> &'a Appearance {
        &self.catalog.get(self.block(cell)).appearance
    }

    /// The colour of `tint`, if that is the same all over the chunk.
    #[inline]
    pub fn even_color(&self, tint: Tint) -> Option<[u8; 3]> {
        match tint {
            Tint::Fixed(color) => Some(color),
            _ => self.even_colors.get_or_init(|| self.sole_colors()).map(|own| own.of(tint)),
        }
    }

    /// Whether `tint` has one colour all over the section that holds `cell`.
    #[inline]
    pub fn is_even_in_section(&self, tint: Tint, cell: IVec3) -> bool {
        let [x, y, z] = (cell >> 4_i32).as_usizevec3().to_array();
        let has_one_biome = || {
            let layers = &self.biomes.get_or_init(|| self.biome_cells())[y * 4..][..4];
            let own = layers[0][z * 4 + 1][x * 4 + 1];
            let rows = layers.iter().flat_map(|layer| &layer[z * 4..][..6]);
            rows.flat_map(|row| &row[x * 4..][..6]).all(|biome| biome.is_none() || *biome == own)
        };
        self.even_color(tint).is_some()
            || *self.has_one_biome[y << 2 | z << 1 | x].get_or_init(has_one_biome)
    }

    /// The mean of `tint` over the 5×5 blocks around `cell`.
    #[inline]
    pub fn color(&self, tint: Tint, cell: IVec3) -> [u8; 3] {
        self.even_color(tint).unwrap_or_else(|| self.blended_color(tint, cell))
    }

    fn blended_color(&self, tint: Tint, cell: IVec3) -> [u8; 3] {
        // Five blocks in a row always span exactly two of the four-block biome cells.
        let first = cell + IVec3::new(2, 0, 2);
        let layer = &self.biomes.get_or_init(|| self.biome_cells())[(cell.y >> 2) as usize];
        let stored = |x: i32, z: i32| layer[(z >> 2) as usize][(x >> 2) as usize];
        let own = stored(cell.x + 4, cell.z + 4).unwrap_or_default();
        let at = |x, z| stored(x, z).unwrap_or(own);
        let (x, z) = (first.x, first.z);
        let corners = [at(x, z), at(x + 4, z), at(x, z + 4), at(x + 4, z + 4)];
        if corners.iter().fold(true, |same, &corner| same & (corner == own)) {
            return colors_of(own, self.catalog).of(tint);
        }
        let weights = |at: i32| [4 - at as u64 % 4, 1 + at as u64 % 4];
        let (x, z) = (weights(x), weights(z));
        // Red, green and blue are summed in one word, 16 bits apart.
        let mut sum = 0x000c_000c_000c;
        for (index, biome) in corners.into_iter().enumerate() {
            let [r, g, b] = colors_of(biome, self.catalog).of(tint);
            sum += u64::from_le_bytes([r, 0, g, 0, b, 0, 0, 0]) * x[index % 2] * z[index / 2];
        }
        [(sum as u16 / 25) as u8, ((sum >> 16) as u16 / 25) as u8, ((sum >> 32) as u16 / 25) as u8]
    }

    fn sole_colors(&self) -> Option<BiomeColors> {
        let level = self.sections[16..48].iter().filter(|section| !is_absent(section));
        let mut biomes = level.flat_map(|section| section.biomes());
        let first = biomes.next()?;
        let colors = colors_of(*first, self.catalog);
        let is_alike =
            |other: &BiomeId| other == first || colors_of(*other, self.catalog) == colors;
        biomes.all(is_alike).then_some(colors)
    }

    fn biome_cells(&self) -> BiomeCells {
        let mut cells = [[[None; 10]; 10]; 8];
        for (y, layer) in (0..).step_by(4).zip(&mut cells) {
            for (z, row) in (-4..).step_by(4).zip(layer) {
                for (x, biome) in (-4..).step_by(4).zip(row) {
                    let section = self.section(IVec3::new(x, y, z));
                    *biome =
                        (!is_absent(section)).then(|| section.biome([x as u8, y as u8, z as u8]));
                }
            }
        }
        cells
    }
}

/// A section that is not there has no biome to blend with.
fn is_absent(section: &Section) -> bool {
    std::ptr::eq(section, Section::empty())
}

#[inline]
fn colors_of(biome: BiomeId, catalog: &Catalog) -> BiomeColors {
    catalog.biomes.get(usize::from(biome.0)).copied().unwrap_or_default()
}
