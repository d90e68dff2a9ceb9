//! Puts translucent quads in order from back to front.
//!
//! Layers go from the farthest to the eye's, rows within a layer likewise, and cells within a row. A
//! side comes between the two units that it separates. As planes divide all of these, the order of
//! whole sides is exact for every point in the eye's cell.

use std::sync::Arc;

use glam::IVec3;

use super::{
    material::{Material, Materials},
    quad::Quad,
    rooms::RoomSet,
};
use crate::block::Direction;

/// A copy of one chunk's translucent quads, from which they can be sorted and encoded again.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct TranslucentQuads {
    #[cfg_attr(feature = "workers", serde(with = "as_words"))]
    pub(super) quads: Arc<[(Quad, Material)]>,
    pub(super) rooms: RoomSet,
}

/// The eyes that an order holds for. Beyond the quads' bounds, moving further changes nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Ordering {
    #[cfg_attr(feature = "workers", serde(with = "crate::transfer::vector"))]
    min: IVec3,
    #[cfg_attr(feature = "workers", serde(with = "crate::transfer::vector"))]
    max: IVec3,
    #[cfg_attr(feature = "workers", serde(with = "crate::transfer::vector"))]
    eye: IVec3,
}

impl Ordering {
    /// `eye` is a cell in the chunk's coordinates.
    pub fn suits(&self, eye: IVec3) -> bool {
        eye.clamp(self.min, self.max) == self.eye
    }
}

/// The memory that sorting reuses.
#[derive(Default)]
pub(super) struct Sorter {
    /// Each quad's rank, above its index.
    keys: Vec<u64>,
    unsorted: Vec<Quad>,
}

impl Sorter {
    /// Sorts `quads` for the cell `eye`. `None` if any order would do.
    pub fn sort(
        &mut self,
        quads: &mut [Quad],
        materials: &Materials,
        eye: IVec3,
    ) -> Option<Ordering> {
        let side =
            |quad: &Quad| materials[quad.patch.material()].template.as_tile().map(|(side, _)| side);
        let plane = |quad: &Quad| side(quad).map(|side| (side, quad.patch.cell()[side.axis()]));
        let first_plane = plane(quads.first()?);
        if first_plane.is_some() && quads.iter().all(|quad| plane(quad) == first_plane) {
            return None;
        }
        let cells = quads.iter().map(|quad| quad.patch.cell());
        let (min, max) = cells.fold((IVec3::MAX, IVec3::MIN), |(min, max), cell| {
            (min.min(cell - 1), max.max(cell + 1))
        });
        let eye = eye.clamp(min, max);

        self.keys.clear();
        self.keys.extend(quads.iter().zip(0..).map(|(quad, index): (_, u32)| {
            let step = side(quad).map_or(IVec3::ZERO, Direction::step);
            // In half cells, so that a side lies between its two cells.
            let offset = (quad.patch.cell() - eye) * 2 + step;
            // Of two sides in one plane, the one that faces away belongs to the nearer cell.
            let faces_away = offset.dot(step) > 0;
            let [x, y, z] = (IVec3::splat(255) - offset.abs()).as_u8vec3().to_array();
            let rank = match side(quad).map(Direction::axis) {
                Some(1) => [y, 255, 255, faces_away.into()],
                Some(2) => [y, z, 255, faces_away.into()],
                _ => [y, z, x, faces_away.into()],
            };
            u64::from(u32::from_be_bytes(rank)) << 32 | u64::from(index)
        }));
        self.keys.sort_unstable();
        quads.clone_into(&mut self.unsorted);
        for (quad, &key) in quads.iter_mut().zip(&self.keys) {
            *quad = self.unsorted[key as u32 as usize];
        }
        Some(Ordering { min, max, eye })
    }
}

/// Quads with their materials as plain words, which are far quicker to read than fields.
#[cfg(feature = "workers")]
mod as_words {
    use serde::{Deserializer, Serializer};

    use super::{Arc, Material, Quad};
    use crate::transfer::pod;

    type Quads = Arc<[(Quad, Material)]>;

    pub fn serialize<S: Serializer>(quads: &Quads, to: S) -> Result<S::Ok, S::Error> {
        let words = |&(quad, material): &(Quad, Material)| -> [[u64; 2]; 2] {
            [bytemuck::cast(quad), material.words().into()]
        };
        pod::serialize(&Vec::from_iter(quads.iter().map(words)), to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Quads, D::Error> {
        let pair = |&[quad, material]: &[[u64; 2]; 2]| {
            (bytemuck::cast(quad), Material::from_words(material.into()))
        };
        Ok(pod::deserialize(from)?.iter().map(pair).collect())
    }
}
