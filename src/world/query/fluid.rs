//! The fluid at a point.

use glam::IVec3;

use super::reader::Reader;
use crate::{Fluid, Result, World, ray::checked_point};

/// The fluid that a point lies in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Immersion {
    /// Which it is.
    pub fluid: Fluid,
    /// The Y at which it ends above the point.
    pub surface: f64,
}

impl World {
    /// The fluid that `point` lies in, if any. It is level within each cell, and a source fills
    /// eight ninths of one.
    ///
    /// # Errors
    /// [`Error::NotLoaded`](crate::Error::NotLoaded) if that place is not in memory. Also if it is not finite.
    pub fn fluid_at(&self, point: [f64; 3]) -> Result<Option<Immersion>> {
        let (mut reader, mut cell) = (Reader::new(self), checked_point(point)?.floor().as_ivec3());
        let Some((fluid, mut depth)) = reader.fluid(cell)? else { return Ok(None) };
        while let Some(above) = reader.depth_of(fluid, cell + IVec3::Y) {
            (cell, depth) = (cell + IVec3::Y, above);
        }
        let surface = f64::from(cell.y) + depth;
        Ok((point[1] < surface).then_some(Immersion { fluid, surface }))
    }
}

impl Reader<'_> {
    pub fn fluid(&mut self, cell: IVec3) -> Result<Option<(Fluid, f64)>> {
        self.block(cell).map(|block| self.body(block).fluid)
    }

    /// `None` unless the cell is known to hold that fluid.
    pub fn depth_of(&mut self, fluid: Fluid, cell: IVec3) -> Option<f64> {
        self.fluid(cell).ok()?.filter(|(own, _)| *own == fluid).map(|(_, depth)| depth)
    }
}
