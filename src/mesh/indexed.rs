//! The indexed encoding: vertices that agree in every attribute are stored once.
//!
//! A vertex is one word: where it is, and the number of its other *attributes* in its part's table.
//! A tile's vertex is a point of the block lattice and takes its texture coordinates from there, so
//! neighbouring tiles can share it. Any other vertex is a cell and a corner of a template.
//!
//! ```text
//! vertex       | 31..21: attributes | 20..19: corner | 18..16: side | 15..0: x + 33 × (y + 33 × z) |
//! attributes   | 31..16: sprite | 15..0: template, without a tile's side |
//!              | 25: seals cracks | 24: is water | 23..0: tint |
//!              | shading |
//!              | drop |
//! ```
//!
//! A merged quad meets its smaller neighbours in T-junctions, through which the rasteriser would
//! let pixels slip. Its vertices *seal cracks*: the shader moves them outwards by a fraction of a
//! pixel, as it does those of all coarse quads. Only those need to know which corner they are,
//! so all other tiles say corner 0.

use std::{fmt, hash::Hash, ops::Range, sync::Arc};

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

const ATTRIBUTES_SHIFT: u32 = 21;
const MAX_ATTRIBUTES: usize = 1 << (32 - ATTRIBUTES_SHIFT);
/// A part's table is whole rows of a texture this wide; the shader has the same number.
pub(crate) const ATTRIBUTES_A_ROW: usize = 32;
/// The points along each edge of a chunk.
const LATTICE: i32 = 33;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct IndexedVertex(u32);

/// One texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Attributes {
    pub(super) ids: u32,
    tint: u32,
    shading: u32,
    drop: u32,
}

impl IndexedVertex {
    /// Counter-clockwise, and starting on the diagonal that the quad is split along. They do not
    /// have the numbers of their attributes yet.
    fn of(quad: &Quad, mesh: &Mesh) -> [(Self, Attributes); 4] {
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
            let point = (point.x + LATTICE * (point.y + LATTICE * point.z)) as u32;
            let attributes = Attributes {
                ids: material.sideless_ids_word(),
                tint: material.tint_word() | u32::from(seals_cracks) << 25,
                shading: quad.shading.corner(corner).0.into(),
                drop: material.drops[corner].into(),
            };
            (Self(named_corner << 19 | u32::from(material.side_bits()) << 16 | point), attributes)
        })
    }

    fn decode(self, attributes: Attributes, bakery: &Bakery) -> Vertex {
        let (point, corner) = (i32::from(self.0 as u16), self.0 as usize >> 19 & 3);
        let point = IVec3::new(point, point / LATTICE, point / (LATTICE * LATTICE)) % LATTICE;
        let template = TemplateId((attributes.ids | self.0 >> 16 & 7) as u16);
        let mut position = point.as_vec3();
        let (normal, uv) = match template.as_tile() {
            Some((side, orientation)) => {
                position.y -= attributes.drop as f32 / DROP_STEPS;
                (side.step().as_vec3(), orientation.apply(side.project(position)))
            }
            None => {
                let template = bakery.template(template);
                position += template.position(corner);
                (template.normal(), template.uv(corner))
            }
        };
        let [sky, block, occlusion] = Corner(attributes.shading as u16).channels();
        let [red, green, blue, flags] = attributes.tint.to_le_bytes();
        Vertex {
            position: position.into(),
            normal: normal.into(),
            uv: uv.into(),
            sprite: SpriteId((attributes.ids >> 16) as u16),
            tint: [red, green, blue],
            sky_light: f32::from(sky) / 2.0,
            block_light: f32::from(block) / 2.0,
            occlusion: occlusion as u8,
            is_tile: template.as_tile().is_some(),
            is_water: flags & 1 != 0,
        }
    }
}

impl Mesh {
    /// Each quad of `stage`, counter-clockwise, to be split between its first and third vertex.
    pub fn quads(&self, stage: Stage) -> impl Iterator<Item = [Vertex; 4]> {
        self.stage(stage).map(|quad| {
            IndexedVertex::of(quad, self).map(|(vertex, own)| vertex.decode(own, &self.bakery))
        })
    }
}

struct IndexedPart {
    part: Part,
    vertices: Range<usize>,
    indices: Range<usize>,
    attributes: Range<usize>,
}

/// A [`Mesh`] as distinct vertices and triangle indices. Reuse one, and encoding allocates nothing.
#[derive(Default)]
pub struct IndexedMesh {
    vertices: Vec<IndexedVertex>,
    /// Each counts from the first vertex of its part.
    indices: Vec<u16>,
    attributes: Vec<Attributes>,
    parts: Vec<IndexedPart>,
    /// These two are of the part that is being made.
    vertex_numbers: FxHashMap<IndexedVertex, u16>,
    attribute_numbers: FxHashMap<Attributes, u16>,
    bakery: Arc<Bakery>,
}

impl IndexedMesh {
    /// Replaces the content with `mesh`.
    pub fn encode(&mut self, mesh: &Mesh) {
        self.vertices.clear();
        self.indices.clear();
        self.attributes.clear();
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
        self.vertices.iter().enumerate().map(|(index, vertex)| {
            let part = &self.parts[self.parts.partition_point(|part| part.vertices.end <= index)];
            let number = part.attributes.start + (vertex.0 >> ATTRIBUTES_SHIFT) as usize;
            vertex.decode(self.attributes[number], &self.bakery)
        })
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
        size_of_val(&self.vertices[..])
            + size_of_val(&self.indices[..])
            + size_of_val(&self.attributes[..])
    }

    pub(crate) fn parts(
        &self,
    ) -> impl Iterator<Item = (Part, &[IndexedVertex], &[u16], &[Attributes])> {
        self.parts.iter().map(|IndexedPart { part, vertices, indices, attributes }| {
            let attributes = &self.attributes[attributes.clone()];
            (*part, &self.vertices[vertices.clone()], &self.indices[indices.clone()], attributes)
        })
    }

    /// Takes some of `quads`, of which there is at least one.
    fn add_part<'a>(&mut self, stage: Stage, quads: impl Iterator<Item = &'a Quad>, mesh: &Mesh) {
        let Self { vertices, indices, attributes, vertex_numbers, attribute_numbers, .. } = self;
        let (first_vertex, first_index, first_attribute) =
            (vertices.len(), indices.len(), attributes.len());
        let mut part = Part { stage, quads: 0 };
        vertex_numbers.clear();
        attribute_numbers.clear();
        for quad in quads {
            let numbers = IndexedVertex::of(quad, mesh).map(|(vertex, own)| {
                let number = u32::from(number_of(own, attribute_numbers, attributes));
                let vertex = IndexedVertex(number << ATTRIBUTES_SHIFT | vertex.0);
                number_of(vertex, vertex_numbers, vertices)
            });
            indices.extend(QUAD_INDICES.map(|vertex| numbers[usize::from(vertex)]));
            part.quads += 1;
            if attribute_numbers.len() + 4 > MAX_ATTRIBUTES {
                break;
            }
        }
        let length = attributes.len().next_multiple_of(ATTRIBUTES_A_ROW);
        attributes.resize(length, attributes[first_attribute]);
        self.parts.push(IndexedPart {
            part,
            vertices: first_vertex..vertices.len(),
            indices: first_index..indices.len(),
            attributes: first_attribute..attributes.len(),
        });
    }
}

/// Gives a new `item` the next number, and adds it to `list`.
#[inline]
fn number_of<T: Copy + Eq + Hash>(
    item: T,
    numbers: &mut FxHashMap<T, u16>,
    list: &mut Vec<T>,
) -> u16 {
    let next = numbers.len() as u16;
    *numbers.entry(item).or_insert_with(|| {
        list.push(item);
        next
    })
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
