//! From nodes to bones. A bone has no scale at rest, so that is folded into pivots and corners.

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, Vec4Swizzles};
use gltf_json::{
    Index, Material, Node,
    mesh::{Mode, Primitive, Semantic},
    validation::Checked::Valid,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    asset::{Asset, malformed},
    skin::Skin,
};
use crate::{
    Bone, SourceError,
    entity::{LEAST_HALF_THICKNESS, MAX_BONES},
};

const MAX_TRIANGLES: usize = 200_000;
pub(super) const UNITS_A_METRE: f32 = 16.0;
/// Stands for a scale of zero at rest, which a clip may undo.
const LEAST_SCALE: f32 = 1e-4;

/// A node that has become a bone.
#[derive(Clone)]
pub(super) struct Joint {
    pub name: String,
    parent: Option<usize>,
    pivot: Vec3,
    pub rest: Trs,
    /// The product of its ancestors' scales.
    pub inherited_scale: Vec3,
}

#[derive(Clone, Copy)]
pub(super) struct Trs {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

struct Face {
    joint: usize,
    material: Option<Index<Material>>,
    corners: [(Vec3, Vec2); 4],
}

#[derive(Default)]
pub(super) struct Rig {
    joints: Vec<Joint>,
    by_node: FxHashMap<usize, usize>,
    faces: Vec<Face>,
    triangles: usize,
}

impl Trs {
    fn of(node: &Node) -> Self {
        let (scale, rotation, translation) = match node.matrix {
            Some(columns) if Mat4::from_cols_array(&columns).determinant().is_normal() => {
                Mat4::from_cols_array(&columns).to_scale_rotation_translation()
            }
            Some(_) => (Vec3::ZERO, Quat::IDENTITY, Vec3::ZERO),
            None => (
                node.scale.map_or(Vec3::ONE, Vec3::from),
                Quat::from_array(node.rotation.unwrap_or_default().0),
                node.translation.map_or(Vec3::ZERO, Vec3::from),
            ),
        };
        let scale = Vec3::select(
            scale.abs().cmplt(Vec3::splat(LEAST_SCALE)),
            Vec3::splat(LEAST_SCALE),
            scale,
        );
        Self { translation, rotation, scale }
    }
}

/// As a [`Bone`] takes them.
pub(super) fn degrees(rotation: Quat) -> Vec3 {
    let (z, y, x) = rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
    Vec3::from([x, y, z].map(|radians| radians.to_degrees() as f32))
}

impl Joint {
    fn scale(&self) -> Vec3 {
        self.inherited_scale * self.rest.scale
    }

    /// Where a point of its node lies in the model, before any bone is turned.
    fn place(&self, point: Vec3) -> Vec3 {
        self.pivot + self.scale() * point * UNITS_A_METRE
    }
}

impl Rig {
    /// A mesh that only sits on its parent, as each of Blockbench's cubes does, takes no bone.
    pub fn of(asset: &Asset) -> Result<Self, SourceError> {
        let root = &asset.root;
        let channels = root.animations.iter().flat_map(|animation| &animation.channels);
        let moving = channels
            .map(|channel| channel.target.node)
            .chain(root.skins.iter().flat_map(|skin| skin.joints.clone()));
        let moving = FxHashSet::from_iter(moving.map(|node| node.value()));
        let scene = asset
            .get(root.scene.unwrap_or(Index::new(0)))
            .map_err(|_| "it has no scene; export it with one")?;

        let (mut rig, mut meshes, mut seen) = (Self::default(), Vec::new(), FxHashSet::default());
        let mut open = Vec::from_iter(scene.nodes.iter().rev().map(|&node| (node, None)));
        let mut loose = None;
        while let Some((index, parent)) = open.pop() {
            if !seen.insert(index.value()) {
                return Err(malformed("a node has two parents, or is its own ancestor"));
            }
            let node = asset.get(index)?;
            let children = node.children.as_deref().unwrap_or_default();
            if node.mesh.is_some() && children.is_empty() && !moving.contains(&index.value()) {
                let joint = match parent.or(loose) {
                    Some(joint) => joint,
                    None => {
                        *loose.insert(rig.add_joint("root", None, Trs::of(&Node::default()))?)
                    }
                };
                let Trs { translation, rotation, scale } = Trs::of(node);
                meshes.push((
                    node,
                    joint,
                    Mat4::from_scale_rotation_translation(scale, rotation.normalize(), translation),
                ));
                continue;
            }
            let joint =
                rig.add_joint(node.name.as_deref().unwrap_or("node"), parent, Trs::of(node))?;
            let scale = rig.joints[joint].inherited_scale;
            if scale.max_element() - scale.min_element() > scale.abs().max_element() / 100.0 {
                asset.warn("a node with children is scaled unevenly, so they may be out of shape; apply its scale");
            }
            rig.by_node.insert(index.value(), joint);
            meshes.push((node, joint, Mat4::IDENTITY));
            open.extend(children.iter().rev().map(|&child| (child, Some(joint))));
        }
        for (node, joint, matrix) in meshes {
            for primitive in node
                .mesh
                .map(|mesh| asset.get(mesh))
                .transpose()?
                .iter()
                .flat_map(|mesh| &mesh.primitives)
            {
                rig.add_faces(asset, primitive, node, (joint, matrix))?;
            }
        }
        rig.part_flat_boxes();
        if rig.faces.is_empty() {
            Err("it has no triangles; export it with its meshes".into())
        } else {
            Ok(rig)
        }
    }

    pub fn joint_of(&self, node: Index<Node>) -> Option<&Joint> {
        self.by_node.get(&node.value()).map(|&joint| &self.joints[joint])
    }

    pub fn materials(&self) -> impl Iterator<Item = Option<Index<Material>>> {
        self.faces.iter().map(|face| face.material)
    }

    pub fn bones(&self, skin: &Skin) -> impl Iterator<Item = Bone> {
        self.joints.iter().enumerate().map(
            move |(index, Joint { name, parent, pivot, rest, .. })| {
                let bone =
                    Bone::new(name).pivot((*pivot).into()).rotation(degrees(rest.rotation).into());
                let bone =
                    Bone { parent: parent.map(|parent| self.joints[parent].name.clone()), ..bone };
                self.faces.iter().filter(|face| face.joint == index).fold(
                    bone,
                    |bone, Face { material, corners, .. }| {
                        bone.quad(
                            corners.map(|(at, _)| at.into()),
                            corners.map(|(_, uv)| skin.locate(*material, uv).into()),
                        )
                    },
                )
            },
        )
    }

    /// Every face shows from both sides, so the front and the back of a flat box would fight.
    fn part_flat_boxes(&mut self) {
        let place = |face: &Face| {
            let mut corners =
                face.corners.map(|(at, _)| (at * 256.0).round().as_ivec3().to_array());
            corners.sort_unstable();
            (face.joint, corners)
        };
        let mut counts = FxHashMap::<_, u32>::default();
        self.faces.iter().for_each(|face| *counts.entry(place(face)).or_default() += 1);
        for face in self.faces.iter_mut().filter(|face| counts[&place(face)] > 1) {
            let [a, b, c, d] = face.corners.map(|(at, _)| at);
            let outwards = (c - a).cross(d - b).normalize_or_zero() * LEAST_HALF_THICKNESS;
            face.corners.iter_mut().for_each(|(at, _)| *at += outwards);
        }
    }

    /// A name that is taken gets a number.
    fn add_joint(
        &mut self,
        name: &str,
        parent: Option<usize>,
        rest: Trs,
    ) -> Result<usize, SourceError> {
        if self.joints.len() == MAX_BONES {
            return Err("it has over 255 groups and animated nodes; merge some".into());
        }
        if name.len() > 256 {
            return Err("a node's name is over 256 bytes long; shorten it".into());
        }
        let mut names =
            [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}{number}")));
        let name =
            names.find(|name| self.joints.iter().all(|own| own.name != *name)).unwrap_or_default();
        let above = parent.map(|parent| &self.joints[parent]);
        let pivot =
            above.map_or(rest.translation * UNITS_A_METRE, |above| above.place(rest.translation));
        self.joints.push(Joint {
            name,
            parent,
            pivot,
            rest,
            inherited_scale: above.map_or(Vec3::ONE, Joint::scale),
        });
        Ok(self.joints.len() - 1)
    }

    /// `rigid` is the joint that it goes with, and the way to that one's node, unless it has a skin.
    fn add_faces(
        &mut self,
        asset: &Asset,
        primitive: &Primitive,
        node: &Node,
        rigid: (usize, Mat4),
    ) -> Result<(), SourceError> {
        let attribute = |name| {
            primitive.attributes.get(&Valid(name)).map(|&index| asset.elements(index)).transpose()
        };
        let (Some(positions), Valid(Mode::Triangles)) =
            (attribute(Semantic::Positions)?, primitive.mode)
        else {
            self.triangles += 1;
            asset.warn("what is not a list of triangles is left out");
            return self.check_size();
        };
        let (uvs, indices) = (
            attribute(Semantic::TexCoords(0))?,
            primitive.indices.map(|own| asset.elements(own)).transpose()?,
        );
        let weighted = attribute(Semantic::Joints(0))?.zip(attribute(Semantic::Weights(0))?);
        let skinned = node.skin.map(|skin| asset.get(skin)).transpose()?.zip(weighted);
        let carrier = |vertex: usize| -> Result<_, SourceError> {
            let Some((skin, (joints, weights))) = &skinned else { return Ok(rigid) };
            let weights = weights.get(vertex)?;
            if weights.max_element() < 0.99 {
                asset.warn("its skin bends, and here each face follows one joint");
            }
            let slot = joints.get(vertex)?[weights.max_position()] as usize;
            let joint = skin.joints.get(slot).and_then(|node| self.by_node.get(&node.value()));
            let joint = *joint
                .ok_or_else(|| malformed("a vertex names a joint that is not in the scene"))?;
            let Some(matrices) = skin.inverse_bind_matrices else {
                return Ok((joint, Mat4::IDENTITY));
            };
            let matrices = asset.elements(matrices)?;
            let [x, y, z, w] = [0, 4, 8, 12].map(|first| matrices.get_from(slot, first));
            Ok((joint, Mat4::from_cols(x?, y?, z?, w?)))
        };

        let triangles = indices.as_ref().unwrap_or(&positions).count / 3;
        self.triangles += triangles.max(1);
        self.check_size()?;
        let vertex = |at: usize| {
            indices.as_ref().map_or(Ok(at), |own| own.get(at).map(|index| index.x as usize))
        };
        let vertices = (0..triangles * 3).map(vertex).collect::<Result<Vec<_>, _>>()?;
        for quad in paired(vertices.as_chunks().0) {
            let (joint, matrix) = carrier(quad[0])?;
            let [a, b, c, d] = quad.map(|vertex| -> Result<_, SourceError> {
                let uv =
                    uvs.as_ref().map(|uvs| uvs.get(vertex)).transpose()?.unwrap_or_default().xy();
                if (uv - 0.5).abs().max_element() > 0.51 {
                    asset.warn("a texture repeats, and here ends at its edge");
                }
                Ok((
                    self.joints[joint].place(matrix.transform_point3(positions.get(vertex)?.xyz())),
                    uv,
                ))
            });
            let corners = [a?, b?, c?, d?];
            self.faces.push(Face { joint, material: primitive.material, corners });
        }
        Ok(())
    }

    fn check_size(&self) -> Result<(), SourceError> {
        match self.triangles {
            ..=MAX_TRIANGLES => Ok(()),
            _ => {
                Err("it has over 200,000 triangles, too many for an entity's model; simplify it"
                    .into())
            }
        }
    }
}

/// Two triangles in a row that share an edge become one quad. Any other repeats a corner.
fn paired(mut triangles: &[[usize; 3]]) -> Vec<[usize; 4]> {
    let turns = |[a, b, c]: [usize; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let mut quads = Vec::new();
    while let [first @ [a, b, c], rest @ ..] = triangles {
        let joined = rest.first().and_then(|&next| {
            let with = |[a, b, c]: [usize; 3]| {
                turns(next).into_iter().find(|own| own[..2] == [a, c]).map(|[.., d]| [a, b, c, d])
            };
            turns(*first).into_iter().find_map(with)
        });
        quads.push(joined.unwrap_or([*a, *b, *c, *c]));
        triangles = &rest[usize::from(joined.is_some())..];
    }
    quads
}
