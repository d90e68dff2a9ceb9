//! The triangles of one material, over distinct interleaved vertices.
//!
//! ```text
//! vertex   | position: 3 × f32 | normal: 3 × f32 | uv: 2 × f32 | linear RGBA: 4 × u16 |
//! ```

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use gltf_json::{
    Accessor, Index, Material,
    accessor::{ComponentType, GenericComponentType, Type},
    buffer::View,
    mesh::{self, Mode, Semantic},
    validation::Checked::Valid,
};
use rustc_hash::FxHashMap;

use super::document::{Content, Document};
use crate::{Result, Vertex, atlas::to_linear};

/// glTF forbids the index 65,535, which restarts a strip.
const MAX_VERTICES: usize = u16::MAX as usize;
/// As in `shaders/surface.wgsl`: what each level of occlusion takes from the root of the light.
const OCCLUSION_STEP: f32 = 0.17;
/// As in `shaders/terrain.wgsl`: keeps water behind the faces of a waterlogged block.
const WATER_INSET: f32 = 0.002;

/// Little-endian numbers, as in the file. Unlike floats, they can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
struct StoredVertex {
    position: [[u8; 4]; 3],
    normal: [[u8; 4]; 3],
    uv: [[u8; 4]; 2],
    color: [[u8; 2]; 4],
}

impl StoredVertex {
    fn new(vertex: &Vertex, offset: Vec3, tint: [u8; 3]) -> Self {
        let normal = Vec3::from(vertex.normal);
        let inset = if vertex.is_water && normal != Vec3::Y { WATER_INSET } else { 0.0 };
        let position = Vec3::from(vertex.position) + offset - normal * inset;
        let light = (1.0 - OCCLUSION_STEP * f32::from(vertex.occlusion)).powi(2);
        let color = (to_linear(tint) * light).extend(1.0) * f32::from(u16::MAX);
        // Adding zero makes −0 equal to 0 bit for bit.
        let float = |value: f32| (value + 0.0).to_le_bytes();
        Self {
            position: position.to_array().map(float),
            normal: vertex.normal.map(float),
            uv: vertex.uv.map(float),
            color: color.round().as_u16vec4().to_array().map(u16::to_le_bytes),
        }
    }

    fn position(&self) -> Vec3 {
        self.position.map(f32::from_le_bytes).into()
    }
}

#[derive(Default)]
pub(super) struct Primitive {
    vertices: Vec<StoredVertex>,
    indices: Vec<u16>,
    /// The mesher tells vertices apart by more than glTF keeps, so some only become equal here.
    numbers: FxHashMap<StoredVertex, u16>,
}

impl Primitive {
    /// Whether another triangle might not fit.
    pub fn is_full(&self) -> bool {
        self.vertices.len() + 3 > MAX_VERTICES
    }

    /// Adds a triangle's corner, moved by `offset` and with `tint` for its own.
    pub fn push(&mut self, vertex: &Vertex, offset: Vec3, tint: [u8; 3]) {
        let vertex = StoredVertex::new(vertex, offset, tint);
        self.indices.push(*self.numbers.entry(vertex).or_insert_with(|| {
            self.vertices.push(vertex);
            (self.vertices.len() - 1) as u16
        }));
    }

    /// It must hold a triangle.
    pub fn write(
        self,
        material: Index<Material>,
        document: &mut Document,
    ) -> Result<mesh::Primitive> {
        use ComponentType::{F32, U16};

        let content = Content::Vertices { stride: size_of::<StoredVertex>() };
        let view = document.add_view(content, bytemuck::cast_slice(&self.vertices).to_vec())?;
        let field = |offset, shape, component| Accessor {
            byte_offset: Some(usize::into(offset)),
            normalized: component == U16,
            ..accessor(view, self.vertices.len(), shape, component)
        };
        let [min, max] = [Vec3::min, Vec3::max].map(|pick| {
            let corner = self.vertices.iter().map(StoredVertex::position).reduce(pick);
            corner.map(|corner| corner.to_array().as_slice().into())
        });
        let position = field(offset_of!(StoredVertex, position), Type::Vec3, F32);
        let attributes = [
            (Semantic::Positions, Accessor { min, max, ..position }),
            (Semantic::Normals, field(offset_of!(StoredVertex, normal), Type::Vec3, F32)),
            (Semantic::TexCoords(0), field(offset_of!(StoredVertex, uv), Type::Vec2, F32)),
            (Semantic::Colors(0), field(offset_of!(StoredVertex, color), Type::Vec4, U16)),
        ];
        let attributes = attributes.map(|(name, field)| (Valid(name), document.root.push(field)));

        let indices = self.indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let view = document.add_view(Content::Indices, indices)?;
        let indices = document.root.push(accessor(view, self.indices.len(), Type::Scalar, U16));
        Ok(mesh::Primitive {
            attributes: attributes.into(),
            indices: Some(indices),
            material: Some(material),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        })
    }
}

fn accessor(view: Index<View>, count: usize, shape: Type, component: ComponentType) -> Accessor {
    Accessor {
        buffer_view: Some(view),
        byte_offset: None,
        count: count.into(),
        type_: Valid(shape),
        component_type: Valid(GenericComponentType(component)),
        normalized: false,
        min: None,
        max: None,
        sparse: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    }
}
