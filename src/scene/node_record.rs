//! Encodes one node for the [draw table](super::draw_table), which gives the layout.

use glam::Vec3Swizzles;

use super::{
    meshes::{MeshPart, NodeMeshes, Placement},
    snapshot::Scene,
};
use crate::{
    Direction,
    block::Generation,
    mesh::{Portal, Rooms},
    world::{Node, StackPos},
};

const HEADER_WORDS: usize = 3;
const CHUNK_WORDS: usize = 3;
const SIDE_WORDS: usize = 2;

/// A stack's depends on the four beside it too. `batch_of` numbers each part's batch.
pub(crate) fn node_record(
    scene: &Scene,
    node: Node,
    meshes: &NodeMeshes,
    mut batch_of: impl FnMut(Generation, &MeshPart) -> u32,
) -> Vec<u32> {
    let ([x, z], stack) = (node.stack().0.to_array().map(i32::cast_unsigned), node.stack());
    let counts = u32::from(node.level.0) << 24 | meshes.chunks.len() as u32;
    let (mut words, mut parts) = (vec![x, z, counts], Vec::new());
    let sides = Direction::ALL.into_iter().filter(|_| !node.is_coarse());
    let sides =
        Vec::from_iter(sides.map(|side| (side, scene.stack(StackPos(stack.0 + side.step().xz())))));
    let first_part = HEADER_WORDS + meshes.chunks.len() * (CHUNK_WORDS + sides.len() * SIDE_WORDS);
    for chunk in &meshes.chunks {
        let counts = u32::from(chunk.is_dark) << 31
            | u32::from(chunk.kibibytes()) << 16
            | chunk.parts.len() as u32;
        let y = node.chunk(chunk.y).first().0.y;
        words.extend([y.cast_unsigned(), (first_part + parts.len()) as u32, counts]);
        for &(side, beside) in &sides {
            let neighbour = beside.and_then(|stack| stack.get(chunk.y + side.step().y));
            let links = links(&chunk.rooms, side, neighbour.map(|mesh| &mesh.rooms));
            words.extend([links as u32, (links >> 32) as u32]);
        }
        for part in &chunk.parts {
            let Placement::Packed { words, layout } = &part.placement else {
                unreachable!("indexed terrain has no draw table");
            };
            let counts = (part.spans.len() as u32) << 16 | batch_of(chunk.generation, part);
            let [records, origin] = layout.addresses(words.first());
            parts.extend([counts, origin, records]);
            parts.extend(part.spans.iter().map(|span| {
                let rooms = if scene.hides(stack, span) { 0 } else { span.rooms.0 };
                u32::from(rooms) << 24 | u32::from(span.group) << 16 | span.quads
            }));
        }
    }
    words.append(&mut parts);
    words
}

fn links(rooms: &Rooms, side: Direction, neighbour: Option<&Rooms>) -> u64 {
    let meeting = |rooms: &Rooms, side: Direction, portal: Portal| {
        let rooms = rooms.portals.iter().enumerate();
        rooms.map(|(room, own)| u8::from(own[side as usize] & portal != 0) << room).sum::<u8>()
    };
    let mut bytes = [0; 8];
    for (byte, portals) in bytes.iter_mut().zip(&rooms.portals) {
        let portal = portals[side as usize];
        *byte = neighbour
            .map_or(u8::from(portal != 0), |rooms| meeting(rooms, side.opposite(), portal));
    }
    bytes[7] = u8::from(rooms.is_buried[side as usize]) << 7 | meeting(rooms, side, Portal::MAX);
    u64::from_le_bytes(bytes)
}
