//! The glTF document as it grows: its nodes, and its views of the binary data.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use glam::IVec3;
use gltf_json::{
    Buffer, Index, Mesh, Node, Root, Scene,
    buffer::{Stride, Target, View},
    mesh::Primitive,
    validation::Checked::Valid,
};
use serde::Serialize;

use super::container::Container;
use crate::{Error, Result};

/// What a view's bytes are.
#[derive(Clone, Copy)]
pub(super) enum Content {
    Vertices { stride: usize },
    Indices,
    Image,
}

pub(super) struct Document {
    pub root: Root,
    container: Container,
    /// The corner of each of the root's meshes, in blocks.
    corners: Vec<IVec3>,
}

impl Document {
    pub fn new(spool_folder: Option<PathBuf>) -> Result<Self> {
        let container = Container::new(spool_folder.unwrap_or_else(std::env::temp_dir))?;
        let mut root = Root::default();
        root.asset.generator = Some(concat!("voxlean ", env!("CARGO_PKG_VERSION")).into());
        Ok(Self { root, container, corners: Vec::new() })
    }

    pub fn add_view(&mut self, content: Content, bytes: Vec<u8>) -> Result<Index<View>> {
        let (target, byte_stride) = match content {
            Content::Vertices { stride } => (Some(Target::ArrayBuffer), Some(Stride(stride))),
            Content::Indices => (Some(Target::ElementArrayBuffer), None),
            Content::Image => (None, None),
        };
        let byte_length = bytes.len().into();
        let offset = self.container.append(bytes)?;
        Ok(self.root.push(View {
            buffer: Index::new(0),
            byte_offset: Some(u64::from(offset).into()),
            byte_length,
            byte_stride,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: Default::default(),
        }))
    }

    /// Positions in `primitives` count from `corner`. With none, as deep in the ground, it adds nothing.
    pub fn add_mesh(&mut self, corner: IVec3, primitives: Vec<Primitive>) {
        if primitives.is_empty() {
            return;
        }
        self.corners.push(corner);
        self.root.push(Mesh {
            name: Some(format!("{} {} {}", corner.x, corner.y, corner.z)),
            primitives,
            weights: None,
            extensions: None,
            extras: Default::default(),
        });
    }

    pub fn write(mut self, output: impl Write) -> Result<()> {
        self.add_scene();
        if self.container.data_bytes() > 0 {
            self.root.push(Buffer {
                byte_length: u64::from(self.container.data_bytes()).into(),
                uri: None,
                name: None,
                extensions: None,
                extras: Default::default(),
            });
        }
        let mut json = serde_json::Serializer::with_formatter(Vec::new(), ExactFloats);
        self.root.serialize(&mut json).map_err(|error| Error::Output(error.into()))?;
        self.container.write(json.into_inner(), output)
    }

    /// One node carries the distance from the origin, so that a user can take it away in one step.
    fn add_scene(&mut self) {
        let origin = self.corners.iter().copied().reduce(IVec3::min).unwrap_or_default();
        let mut children = Vec::new();
        for (mesh, corner) in (0..).zip(&self.corners) {
            children.push(self.root.push(Node {
                name: self.root.meshes[mesh as usize].name.clone(),
                mesh: Some(Index::new(mesh)),
                translation: Some((corner - origin).as_vec3().into()),
                ..Node::default()
            }));
        }
        let terrain = self.root.push(Node {
            name: Some("terrain".into()),
            children: (!children.is_empty()).then_some(children),
            translation: Some(origin.as_vec3().into()),
            ..Node::default()
        });
        let scene = Scene {
            nodes: vec![terrain],
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        self.root.scene = Some(self.root.push(scene));
    }
}

/// Prints every digit of an `f32`. The shortest form of 1,073,741,696 is 1.0737417e9, which a
/// reader that parses doubles puts four blocks off.
struct ExactFloats;

impl serde_json::ser::Formatter for ExactFloats {
    fn write_f32<W: Write + ?Sized>(&mut self, writer: &mut W, value: f32) -> io::Result<()> {
        self.write_f64(writer, value.into())
    }
}
