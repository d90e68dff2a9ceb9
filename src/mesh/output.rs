//! The quads of one chunk, by stage and direction.

use std::{fmt, sync::Arc};

use glam::IVec3;

use super::{
    material::Materials,
    order::{Ordering, Sorter, TranslucentQuads},
    quad::Quad,
    rooms::RoomSet,
};
use crate::block::{Bakery, Stage};

/// The group of the quads that do not face along an axis. The others have their direction's number.
pub(super) const ANY_DIRECTION: usize = 6;
pub(crate) const GROUPS: usize = 7;
/// Keeps a part's indices within 16 bits, and the index buffer that packed quads share small.
pub(crate) const MAX_PART_QUADS: u32 = 8192;

const MAX_KEPT_MATERIALS: usize = 2048;

/// The visible quads of one chunk. Positions are relative to its lowest block.
#[derive(Default)]
pub struct Mesh {
    pub(super) groups: [[Vec<Quad>; GROUPS]; 3],
    /// Empty unless it was meshed for a renderer.
    pub(super) spans: [Vec<Span>; 3],
    pub(super) materials: Materials,
    pub(super) faces: u32,
    pub(super) is_coarse: bool,
    /// Set if the translucent quads are in order only for some eyes.
    pub(crate) ordering: Option<Ordering>,
    sorter: Sorter,
    pub(crate) bakery: Arc<Bakery>,
}

impl Mesh {
    /// The number of whole block and fluid sides that show, before merging.
    pub fn face_count(&self) -> u32 {
        self.faces
    }

    /// The number of quads after merging, those of models included.
    pub fn quad_count(&self) -> u32 {
        self.groups.as_flattened().iter().map(|quads| quads.len() as u32).sum()
    }

    /// The cell that each quad of `stage` belongs to; of a merged one, the lowest.
    pub(crate) fn cells(&self, stage: Stage) -> impl Iterator<Item = IVec3> {
        self.stage(stage).map(|quad| quad.patch.cell())
    }

    /// The room that its lists of quads have grown to.
    pub(crate) fn capacity_bytes(&self) -> usize {
        self.groups.as_flattened().iter().map(Vec::capacity).sum::<usize>() * size_of::<Quad>()
    }

    pub(super) fn reset(&mut self, bakery: &Arc<Bakery>) {
        self.groups.as_flattened_mut().iter_mut().for_each(Vec::clear);
        // Biome blends and fluid levels would add materials without end.
        if self.materials.len() > MAX_KEPT_MATERIALS || !Arc::ptr_eq(&self.bakery, bakery) {
            self.materials.clear();
        }
        self.spans.iter_mut().for_each(Vec::clear);
        self.faces = 0;
        self.bakery.clone_from(bakery);
    }

    #[inline]
    pub(super) fn group_mut(&mut self, stage: usize, group: usize) -> &mut Vec<Quad> {
        &mut self.groups[stage][group]
    }

    /// The quads of `stage` in drawing order.
    pub(super) fn stage(&self, stage: Stage) -> impl Iterator<Item = &Quad> {
        self.groups[stage as usize].iter().flatten()
    }

    /// Only of a mesh for a renderer.
    pub(crate) fn translucent_quads(&self) -> TranslucentQuads {
        let quads = self.stage(Stage::Translucent);
        let span = self.spans[Stage::Translucent as usize].first();
        TranslucentQuads {
            quads: quads.map(|quad| (*quad, self.materials[quad.patch.material()])).collect(),
            rooms: span.map(|span| span.rooms).unwrap_or_default(),
        }
    }

    /// Replaces the content with these quads alone, in order for the cell `eye`.
    pub(crate) fn resort(
        &mut self,
        TranslucentQuads { quads, rooms }: &TranslucentQuads,
        eye: IVec3,
    ) {
        self.reset(&self.bakery.clone());
        let stage = Stage::Translucent as usize;
        self.groups[stage][ANY_DIRECTION].extend(quads.iter().map(|&(quad, material)| Quad {
            patch: quad.patch.with_material(self.materials.intern(material)),
            ..quad
        }));
        let (quads, group) = (quads.len() as u32, ANY_DIRECTION as u8);
        self.spans[stage].push(Span { quads, group, rooms: *rooms, is_skirt: false });
        self.sort_translucent(eye);
    }

    /// Orders the translucent quads from back to front as seen from the cell `eye`.
    pub(super) fn sort_translucent(&mut self, eye: IVec3) {
        let [sided @ .., all] = &mut self.groups[Stage::Translucent as usize];
        sided.iter_mut().for_each(|quads| all.append(quads));
        self.ordering = self.sorter.sort(all, &self.materials, eye);
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Mesh");
        fields.field("faces", &self.faces).field("quads", &self.quad_count()).finish()
    }
}

/// Consecutive quads that a view draws or skips as one: they face one way and lie in one room.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Span {
    pub quads: u32,
    /// The direction's discriminant, or 6 for quads that face any way.
    pub group: u8,
    pub rooms: RoomSet,
    /// Set if they are drawn only while the stack that they face is not there at full detail.
    pub is_skirt: bool,
}

/// Consecutive quads of one stage that are encoded together: as many as one table or 16-bit indices
/// can serve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Part {
    pub stage: Stage,
    pub quads: u32,
}
