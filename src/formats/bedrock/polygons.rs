//! A bone's `poly_mesh`.

use glam::{Vec2, Vec3};
use serde::Deserialize;

use super::space::converted;
use crate::{Bone, Channel, formats::json::Scalar};

/// Quads in a model's space, with texture coordinates as the file has them.
#[derive(Default, Deserialize)]
#[serde(try_from = "PolyMesh")]
pub(super) struct Polygons {
    quads: Vec<[Corner; 4]>,
    has_normalized_uvs: bool,
}

#[derive(Clone, Copy)]
struct Corner {
    position: [f32; 3],
    /// From the bottom left.
    uv: Vec2,
}

#[derive(Deserialize)]
struct PolyMesh {
    #[serde(default)]
    normalized_uvs: bool,
    #[serde(default)]
    positions: Vec<[f32; 3]>,
    #[serde(default)]
    uvs: Vec<[f32; 2]>,
    polys: Polys,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`polys` must be indices, `tri_list` or `quad_list`")]
enum Polys {
    /// Each corner's position, normal and texture coordinates.
    Indexed(Vec<Vec<[Scalar<usize>; 3]>>),
    InOrder(List),
}

#[derive(Deserialize)]
enum List {
    #[serde(rename = "tri_list")]
    Triangles = 3,
    #[serde(rename = "quad_list")]
    Quads = 4,
}

impl TryFrom<PolyMesh> for Polygons {
    type Error = &'static str;

    fn try_from(mesh: PolyMesh) -> Result<Self, Self::Error> {
        let polygons = match mesh.polys {
            Polys::Indexed(polygons) => polygons,
            Polys::InOrder(list) => {
                let corners: Vec<_> =
                    (0..mesh.positions.len()).map(|index| [Scalar(index); 3]).collect();
                corners.chunks(list as usize).map(Vec::from).collect()
            }
        };
        let corner = |[Scalar(position), _, Scalar(uv)]: [Scalar<usize>; 3]| {
            let position = converted(Channel::Position, Vec3::from(*mesh.positions.get(position)?));
            let uv = if mesh.uvs.is_empty() { Vec2::ZERO } else { Vec2::from(*mesh.uvs.get(uv)?) };
            Some(Corner { position, uv })
        };
        let quad = |polygon: &Vec<_>| match polygon[..] {
            [a, b, c] => Some([corner(a)?, corner(b)?, corner(c)?, corner(c)?]),
            [a, b, c, d] => Some([corner(a)?, corner(b)?, corner(c)?, corner(d)?]),
            _ => None,
        };
        let quads = polygons.iter().map(quad).collect::<Option<_>>();
        let quads = quads.ok_or("a polygon must have three or four corners that exist")?;
        Ok(Self { quads, has_normalized_uvs: mesh.normalized_uvs })
    }
}

impl Polygons {
    pub fn count(&self) -> usize {
        self.quads.len()
    }

    pub fn add_to(&self, bone: Bone, texture_size: Vec2) -> Bone {
        let scale = if self.has_normalized_uvs { texture_size } else { Vec2::ONE };
        let texel = |Corner { uv, .. }| [uv.x * scale.x, texture_size.y - uv.y * scale.y];
        self.quads
            .iter()
            .fold(bone, |bone, quad| bone.quad(quad.map(|corner| corner.position), quad.map(texel)))
    }
}
