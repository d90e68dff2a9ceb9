//! The indexed encoding: vertices that agree in every attribute are stored once.
//!
//! A tile's vertex is a point of the block lattice and takes its texture coordinates from there, so
//! neighbouring tiles can share it. Any other vertex is a cell and a corner of a template.
//!
//! ```text
//! word 0   | 31..30: corner | 29..18: shading | 17..12: z | 11..6: y | 5..0: x |
//! word 1   | 31..16: sprite | 15..0: template |
//! word 2   | 31..26: drop | 25: seals cracks | 24: is water | 23..0: tint |
//! ```
//!
//! A merged quad meets its smaller neighbours in T-junctions, through which the rasteriser would
//! let pixels slip. Its vertices *seal cracks*: the shader moves them outwards by a fraction of a
//! pixel, as it does those of all coarse quads. Only those need to know which corner they are,
//! so all other tiles say corner 0.

use std::{fmt, ops::Range, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{
    Vertex,
    material::DROP_STEPS,
    output::{MAX_PART_QUADS, Mesh, Part},
    quad::{QUAD_INDICES, Quad},
    shading::Corner,
};
use crate::{
    SpriteId,
    block::{Bakery, Stage, TemplateId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct IndexedVertex([u32; 3]);

impl IndexedVertex {
    /// Counter-clockwise, and starting on the diagonal that the quad is split along.
    fn of(quad: &Quad, mesh: &Mesh) -> [Self; 4] {
        let material = &mesh.materials[quad.patch.material()];
        let tile = material.template.as_tile();
        // Overlaps would blend twice, and a crack in what is see-through anyway does not show.
        let seals_cracks = (quad.patch.width().max(quad.patch.height()) > 1 || mesh.is_coarse)
            && material.stage != Stage::Translucent;
        let first = usize::from(quad.shading.splits_odd());
        std::array::from_fn(|vertex| {
            let mut corner = (first + vertex) & 3;
            let mut point = quad.patch.cell();
            if let Some((side, _)) = tile {
                if side.is_mirrored() {
                    corner = (4 - corner) & 3;
                }
                let [across, up] = side.plane_axes();
                point[side.axis()] += i32::from(side.is_positive());
                point[across] +=
                    i32::from(quad.patch.width()) * i32::from(corner == 1 || corner == 2);
                point[up] += i32::from(quad.patch.height()) * i32::from(corner >= 2);
            }
            let named_corner = if tile.is_none() || seals_cracks { corner as u32 } else { 0 };
            let point = (point.x | point.y << 6 | point.z << 12) as u32;
            Self([
                point | u32::from(quad.shading.corner(corner).0) << 18 | named_corner << 30,
                material.ids_word(),
                material.tint_word()
                    | u32::from(seals_cracks) << 25
                    | u32::from(material.drops[corner]) << 26,
            ])
        })
    }

    fn point(self) -> IVec3 {
        IVec3::from([0, 6, 12].map(|shift| (self.0[0] >> shift & 63) as i32))
    }

    fn shading(self) -> Corner {
        Corner((self.0[0] >> 18 & ((1 << Corner::BITS) - 1)) as u16)
    }

    fn corner(self) -> usize {
        self.0[0] as usize >> 30
    }

    fn template(self) -> TemplateId {
        TemplateId(self.0[1] as u16)
    }

    fn sprite(self) -> SpriteId {
        SpriteId((self.0[1] >> 16) as u16)
    }

    fn tint(self) -> [u8; 3] {
        let [r, g, b, _] = self.0[2].to_le_bytes();
        [r, g, b]
    }

    fn is_water(self) -> bool {
        self.0[2] >> 24 & 1 != 0
    }

    fn drop(self) -> u8 {
        (self.0[2] >> 26) as u8
    }
}

impl Vertex {
    fn decode(vertex: IndexedVertex, bakery: &Bakery) -> Self {
        let mut position = vertex.point().as_vec3();
        let (normal, uv) = match vertex.template().as_tile() {
            Some((side, orientation)) => {
                position.y -= f32::from(vertex.drop()) / DROP_STEPS;
                (side.step().as_vec3(), orientation.apply(side.project(position)))
            }
            None => {
                let template = bakery.template(vertex.template());
                position += template.position(vertex.corner());
                (template.normal(), template.uv(vertex.corner()))
            }
        };
        let [sky, block, occlusion] = vertex.shading().channels();
        Self {
            position: position.into(),
            normal: normal.into(),
            uv: uv.into(),
            sprite: vertex.sprite(),
            tint: vertex.tint(),
            sky_light: f32::from(sky) / 2.0,
            block_light: f32::from(block) / 2.0,
            occlusion: occlusion as u8,
            is_tile: vertex.template().as_tile().is_some(),
            is_water: vertex.is_water(),
        }
    }
}

impl Mesh {
    /// Each quad of `stage`, counter-clockwise, to be split between its first and third vertex.
    pub fn quads(&self, stage: Stage) -> impl Iterator<Item = [Vertex; 4]> {
        self.stage(stage).map(|quad| {
            IndexedVertex::of(quad, self).map(|vertex| Vertex::decode(vertex, &self.bakery))
        })
    }
}

struct IndexedPart {
    part: Part,
    vertices: Range<usize>,
    indices: Range<usize>,
}

/// A [`Mesh`] as distinct vertices and triangle indices. Reuse one, and encoding allocates nothing.
#[derive(Default)]
pub struct IndexedMesh {
    vertices: Vec<IndexedVertex>,
    /// Each counts from the first vertex of its part.
    indices: Vec<u16>,
    parts: Vec<IndexedPart>,
    numbers: FxHashMap<IndexedVertex, u16>,
    bakery: Arc<Bakery>,
}

impl IndexedMesh {
    /// Replaces the content with `mesh`.
    pub fn encode(&mut self, mesh: &Mesh) {
        self.vertices.clear();
        self.indices.clear();
        self.parts.clear();
        self.bakery.clone_from(&mesh.bakery);
        for stage in Stage::ALL {
            let mut quads = mesh.stage(stage).peekable();
            while quads.peek().is_some() {
                self.add_part(stage, quads.by_ref().take(MAX_PART_QUADS as usize), mesh);
            }
        }
    }

    /// The distinct vertices of all stages.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vertex> {
        self.vertices.iter().map(|&vertex| Vertex::decode(vertex, &self.bakery))
    }

    /// The counter-clockwise triangles of `stage`, as indices into [`vertices`](Self::vertices).
    pub fn indices(&self, stage: Stage) -> impl Iterator<Item = u32> {
        self.parts.iter().filter(move |part| part.part.stage == stage).flat_map(|part| {
            self.indices[part.indices.clone()]
                .iter()
                .map(|&index| part.vertices.start as u32 + u32::from(index))
        })
    }

    /// The bytes that it takes on the GPU.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.vertices[..]) + size_of_val(&self.indices[..])
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = (Part, &[IndexedVertex], &[u16])> {
        self.parts.iter().map(|IndexedPart { part, vertices, indices }| {
            (*part, &self.vertices[vertices.clone()], &self.indices[indices.clone()])
        })
    }

    fn add_part<'a>(&mut self, stage: Stage, quads: impl Iterator<Item = &'a Quad>, mesh: &Mesh) {
        let (first_vertex, first_index) = (self.vertices.len(), self.indices.len());
        let mut part = Part { stage, quads: 0 };
        self.numbers.clear();
        for quad in quads {
            let numbers = IndexedVertex::of(quad, mesh).map(|vertex| {
                *self.numbers.entry(vertex).or_insert_with(|| {
                    self.vertices.push(vertex);
                    (self.vertices.len() - 1 - first_vertex) as u16
                })
            });
            self.indices.extend(QUAD_INDICES.map(|vertex| numbers[usize::from(vertex)]));
            part.quads += 1;
        }
        let (vertices, indices) =
            (first_vertex..self.vertices.len(), first_index..self.indices.len());
        self.parts.push(IndexedPart { part, vertices, indices });
    }
}

impl fmt::Debug for IndexedMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("IndexedMesh");
        fields
            .field("vertices", &self.vertices.len())
            .field("indices", &self.indices.len())
            .finish()
    }
}
