//! From the scene graph to the shapes that show in the first frame.

use dot_vox::Dict;
use glam::{I64Vec3, U8Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    chunks::{Chunk, Chunks, Shape, damaged, take_words},
    placement::Placement,
};
use crate::{SourceError, formats::volume::Index};

const ROOT: u32 = 0;
const MAX_DEPTH: u32 = 256;
/// Nodes are shared, so a small file can describe a vast tree.
const MAX_VISITS: u32 = 1 << 20;

pub(super) struct Instance<'a> {
    pub shape: Shape<'a>,
    placement: Placement,
}

impl Instance<'_> {
    /// Two opposite corners of its model's box, with Y up.
    pub fn corners(&self) -> [I64Vec3; 2] {
        let size = self.shape.size.as_i64vec3();
        [I64Vec3::ZERO, size - 1].map(|corner| self.placement.cell(corner - size / 2))
    }

    /// Each with Y up, and with its colour. Colour 0 is no voxel.
    pub fn voxels(&self) -> impl Iterator<Item = (I64Vec3, Index)> {
        let pivot = (self.shape.size / 2).as_i64vec3();
        self.shape.voxels.iter().filter_map(move |&[x, y, z, color]| {
            let cell = self.placement.cell(U8Vec3::new(x, y, z).as_i64vec3() - pivot);
            Some((cell, Index::new(color.into())?))
        })
    }
}

enum Node {
    Transform { placement: Placement, layer: u32, child: u32 },
    Group(Vec<u32>),
    Shape(u32),
    Hidden,
}

#[derive(Default)]
struct Graph {
    nodes: FxHashMap<u32, Node>,
    hidden_layers: FxHashSet<u32>,
}

pub(super) fn visible_instances<'a>(chunks: &Chunks<'a>) -> Result<Vec<Instance<'a>>, SourceError> {
    let mut graph = Graph::default();
    for &chunk in &chunks.descriptions {
        graph.add(chunk).ok_or_else(|| chunk.malformed())?;
    }
    if graph.nodes.is_empty() {
        // Before there were scenes, the shapes were the frames of an animation.
        graph.nodes.insert(ROOT, Node::Shape(0));
    }
    let mut walk = Walk { graph: &graph, shapes: &chunks.shapes, visits: 0, found: Vec::new() };
    walk.visit(ROOT, Placement::Y_UP, 0).map(|()| walk.found)
}

impl Graph {
    /// `None` if it is a malformed node or layer.
    fn add(&mut self, chunk: Chunk) -> Option<()> {
        let content = || with_ascii_attributes(chunk.content);
        let (header, node) = match chunk.id {
            b"nTRN" => {
                let (_, node) = dot_vox::parse_scene_transform(&content()?).ok()?;
                let first = node.frames.iter().min_by_key(|frame| frame_number(frame));
                let placement = first.map_or(Some(Placement::IDENTITY), Placement::of_frame)?;
                (
                    node.header,
                    Node::Transform { placement, layer: node.layer_id, child: node.child },
                )
            }
            b"nGRP" => {
                let (_, node) = dot_vox::parse_scene_group(&content()?).ok()?;
                (node.header, Node::Group(node.children))
            }
            b"nSHP" => {
                let (_, node) = dot_vox::parse_scene_shape(&content()?).ok()?;
                let first = node.models.iter().min_by_key(|model| frame_number(&model.attributes));
                (node.header, first.map_or(Node::Hidden, |model| Node::Shape(model.model_id)))
            }
            b"LAYR" => {
                let (_, layer) = dot_vox::parse_layer(&content()?).ok()?;
                self.hidden_layers.extend(is_hidden(&layer.attributes).then_some(layer.id));
                return Some(());
            }
            _ => return Some(()),
        };
        let node = if is_hidden(&header.attributes) { Node::Hidden } else { node };
        self.nodes.insert(header.id, node).is_none().then_some(())
    }
}

struct Walk<'a, 'file> {
    graph: &'a Graph,
    shapes: &'a [Shape<'file>],
    visits: u32,
    found: Vec<Instance<'file>>,
}

impl Walk<'_, '_> {
    fn visit(&mut self, id: u32, outer: Placement, depth: u32) -> Result<(), SourceError> {
        self.visits += 1;
        if depth > MAX_DEPTH {
            return Err(damaged("its scene graph has a cycle or is over 256 nodes deep"));
        }
        if self.visits > MAX_VISITS {
            return Err("its scene has over 1,048,576 nodes; export a smaller part".into());
        }
        let missing =
            |what, id| damaged(format_args!("its scene needs {what} {id}, which it lacks"));
        match self.graph.nodes.get(&id).ok_or_else(|| missing("node", id))? {
            Node::Hidden => Ok(()),
            Node::Transform { layer, .. } if self.graph.hidden_layers.contains(layer) => Ok(()),
            Node::Transform { placement, child, .. } => {
                self.visit(*child, outer.around(*placement), depth + 1)
            }
            Node::Group(children) => {
                children.iter().try_for_each(|&child| self.visit(child, outer, depth + 1))
            }
            &Node::Shape(number) => {
                let shape = self.shapes.get(number as usize);
                let shape = *shape.ok_or_else(|| missing("model", number))?;
                self.found.push(Instance { shape, placement: outer });
                Ok(())
            }
        }
    }
}

fn is_hidden(attributes: &Dict) -> bool {
    attributes.get("_hidden").is_some_and(|value| value == "1")
}

fn frame_number(attributes: &Dict) -> u32 {
    attributes.get("_f").and_then(|number| number.parse().ok()).unwrap_or(0)
}

/// A node or layer whose name `dot_vox` will take. Names come in any encoding, and we need none.
fn with_ascii_attributes(content: &[u8]) -> Option<Vec<u8>> {
    let (mut copy, mut rest) = (content.to_vec(), content);
    let [_id, pairs] = take_words(&mut rest)?;
    for _ in 0..u64::from(pairs) * 2 {
        let [length] = take_words(&mut rest)?;
        let start = content.len() - rest.len();
        let text = &mut copy[start..][..rest.split_off(..length as usize)?.len()];
        text.iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
    }
    Some(copy)
}
