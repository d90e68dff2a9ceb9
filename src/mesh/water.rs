//! What a renderer needs to know of a chunk's water, besides its quads.

use glam::IVec3;

use super::{output::Mesh, quad::Quad};
use crate::{Direction, Stage, world::CHUNK_SIZE};

/// The layer of a chunk that has the most open water.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct WaterLevel {
    /// In blocks; none if it has no such water.
    pub area: u16,
    /// Of the cells whose tops those are.
    pub y: u8,
}

impl Mesh {
    pub(crate) fn water_level(&self) -> WaterLevel {
        let mut areas = [0; CHUNK_SIZE as usize];
        for quad in self.stage(Stage::Translucent).filter(|quad| quad.shading.has_sky_light()) {
            let area = u16::from(quad.patch.width()) * u16::from(quad.patch.height());
            areas[quad.patch.cell().y as usize] +=
                area * u16::from(self.water_side(quad) == Some(Direction::Up));
        }
        (0..)
            .zip(areas)
            .map(|(y, area)| WaterLevel { area, y })
            .max_by_key(|own| own.area)
            .unwrap_or_default()
    }

    /// Marks the sides of water that face a cell where the world `has_ended`.
    pub(super) fn mark_cut_faces(&mut self, has_ended: impl Fn(IVec3) -> bool) {
        let mut groups = std::mem::take(&mut self.groups[Stage::Translucent as usize]);
        for quad in groups.iter_mut().flatten() {
            if self.water_side(quad).is_some_and(|side| has_ended(quad.patch.cell() + side.step()))
            {
                quad.shading = quad.shading.as_cut_face();
            }
        }
        self.groups[Stage::Translucent as usize] = groups;
    }

    fn water_side(&self, quad: &Quad) -> Option<Direction> {
        let material = Some(&self.materials[quad.patch.material()]).filter(|own| own.is_water)?;
        Some(material.template.as_tile()?.0)
    }
}
