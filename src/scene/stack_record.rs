//! Encodes one stack for the [draw table](super::draw_table), which gives the layout.

use glam::Vec3Swizzles;

use super::{
    meshes::{MeshPart, Placement, StackMeshes},
    snapshot::Scene,
};
use crate::{
    Direction,
    block::Generation,
    mesh::{Portal, Rooms},
    world::StackPos,
};

const HEADER_WORDS: usize = 3;
const CHUNK_WORDS: usize = 15;

/// It depends on the four stacks beside it too. `batch_of` numbers each part's batch.
pub(crate) fn stack_record(
    scene: &Scene,
    position: StackPos,
    stack: &StackMeshes,
    mut batch_of: impl FnMut(Generation, &MeshPart) -> u32,
) -> Vec<u32> {
    let [x, z] = position.0.to_array().map(i32::cast_unsigned);
    let (mut words, mut parts) = (vec![x, z, stack.chunks.len() as u32], Vec::new());
    let first_part = HEADER_WORDS + stack.chunks.len() * CHUNK_WORDS;
    let beside = Direction::ALL.map(|side| scene.stack(StackPos(position.0 + side.step().xz())));
    for chunk in &stack.chunks {
        let counts = u32::from(chunk.kibibytes()) << 16 | chunk.parts.len() as u32;
        words.extend([chunk.y.cast_unsigned(), (first_part + parts.len()) as u32, counts]);
        for (side, beside) in Direction::ALL.into_iter().zip(beside) {
            let neighbour = beside.and_then(|stack| stack.get(chunk.y + side.step().y));
            let links = links(&chunk.rooms, side, neighbour.map(|mesh| &mesh.rooms));
            words.extend([links as u32, (links >> 32) as u32]);
        }
        for part in &chunk.parts {
            let Placement::Packed { words, tables, records } = &part.placement else {
                unreachable!("indexed terrain has no draw table");
            };
            let counts = (part.spans.len() as u32) << 16 | batch_of(chunk.generation, part);
            parts.extend([counts, words.first() + tables, words.first() + records]);
            parts.extend(part.spans.iter().map(|span| {
                u32::from(span.rooms.0) << 24 | u32::from(span.group) << 16 | span.quads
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
