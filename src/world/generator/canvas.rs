//! One column while it is being built.

use std::ops::RangeInclusive;

use glam::{IVec2, IVec3};

use super::palette::{Material, Palette};
use crate::{Result, world::Section};

/// The height of the lowest block.
pub(super) const FLOOR: i32 = -32;

/// Positions are the column's own in X and Z, and the world's in Y.
pub(super) struct Canvas {
    /// The world position of the column's low corner.
    pub origin: IVec2,
    cells: Vec<Material>,
}

impl Canvas {
    /// Air from the floor to at least `top`.
    pub fn new(origin: IVec2, top: i32) -> Self {
        let sections = (top - FLOOR) / 16 + 1;
        Self { origin, cells: vec![Material::Air; sections as usize * 4096] }
    }

    /// `None` outside the column.
    pub fn cell(&mut self, IVec3 { x, y, z }: IVec3) -> Option<&mut Material> {
        let is_inside = (0..16).contains(&x) && (0..16).contains(&z) && y >= FLOOR;
        self.cells.get_mut(((y - FLOOR) << 8 | z << 4 | x) as usize).filter(|_| is_inside)
    }

    /// Changes a cell that holds `old`. Outside the column it does nothing.
    pub fn replace(&mut self, at: IVec3, old: Material, new: Material) {
        if let Some(cell) = self.cell(at).filter(|cell| **cell == old) {
            *cell = new;
        }
    }

    pub fn fill(&mut self, place: IVec2, heights: RangeInclusive<i32>, material: Material) {
        for y in heights {
            if let Some(cell) = self.cell(above(place, y)) {
                *cell = material;
            }
        }
    }

    /// The sections from the floor up.
    pub fn sections(&self, palette: &Palette) -> impl Iterator<Item = Result<Section>> {
        let sections = self.cells.as_chunks::<4096>().0.iter();
        sections
            .map(|cells| Section::paletted(&palette.blocks, &cells.map(|material| material as u16)))
    }
}

pub(super) fn above(place: IVec2, y: i32) -> IVec3 {
    IVec3::new(place.x, y, place.y)
}
