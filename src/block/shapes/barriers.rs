//! Shapes that reach out to their neighbours.

use glam::Vec2;

use super::{
    cuboid::{Cuboid, cuboid, post},
    kit::Kit,
};
use crate::block::{
    Direction::{self, East, North, South, West},
    model::Model,
    textures::Slot,
};

/// The bottom and top of the two bars of fences and gates.
const BARS: [[u8; 2]; 2] = [[6, 9], [12, 15]];

/// Drops the ends of arms that always meet their like or a whole block.
fn open_ended(mut model: Model) -> Model {
    model.retain(|face| face.cull.is_none_or(|side| side.axis() == 1));
    model
}

pub(super) fn fence(kit: &Kit) -> Model {
    let mut boxes = vec![post(4, 0, 16)];
    // A bar runs through the post in one piece, which halves its quads.
    for side in [North, East] {
        let [near, far] = [side, side.opposite()].map(|side| 8 * u8::from(kit.joins(side)));
        if near + far > 0 {
            let bar = |[bottom, top]: [u8; 2]| cuboid([7, bottom, 8 - near], [9, top, 8 + far]);
            boxes.extend(BARS.map(|heights| bar(heights).facing(side)));
        }
    }
    open_ended(kit.solid(&boxes))
}

pub(super) fn fence_gate(kit: &Kit) -> Model {
    let mut half = vec![cuboid([0, 5, 7], [2, 16, 9])];
    if kit.properties.is("open") {
        half.extend(BARS.map(|[bottom, top]| cuboid([0, bottom, 1], [2, top, 7])));
        half.push(cuboid([0, 9, 1], [2, 12, 3]));
    } else {
        half.extend(BARS.map(|[bottom, top]| cuboid([2, bottom, 7], [8, top, 9])));
        half.push(cuboid([6, 9, 7], [8, 12, 9]));
    }
    let boxes: Vec<Cuboid> = half.into_iter().flat_map(Cuboid::with_mirror).collect();
    let drop = if kit.properties.is("in_wall") { 3.0 } else { 0.0 };
    kit.solid(&boxes).moved([0.0, -drop, 0.0]).facing(kit.facing())
}

pub(super) fn wall(kit: &Kit) -> Model {
    let arm = |side: Direction| {
        let height = if kit.has(side.name(), "tall") { 16 } else { 14 };
        cuboid([5, 0, 0], [11, height, 8]).facing(side)
    };
    let mut boxes: Vec<Cuboid> = kit.joined_sides().map(arm).collect();
    if boxes.is_empty() || !kit.has("up", "false") {
        boxes.push(post(8, 0, 16));
    }
    kit.solid(&boxes)
}

pub(super) fn pane(kit: &Kit) -> Model {
    let mut boxes = vec![post(2, 0, 16)];
    boxes.extend(kit.joined_sides().map(|side| cuboid([7, 0, 0], [9, 16, 7]).facing(side)));
    open_ended(kit.solid(&boxes)).edited(|face| {
        let size = (face.uvs[2] - face.uvs[0]).abs() * 16.0;
        // The edge's texture is an upright strip in the middle of the tile.
        if face.side().axis() == 1 && size.x > size.y {
            face.uvs = face.uvs.map(|uv| Vec2::new(uv.y, uv.x));
        } else if size.x <= 2.0 {
            face.paint = kit.skin.get(Slot::Top);
        }
    })
}

pub(super) fn portal(kit: &Kit) -> Model {
    let slab = cuboid([0, 0, 6], [16, 16, 10]);
    let model = Model::of_faces([North, South].map(|side| slab.face(side, &kit.paint())));
    model.unshaded().facing(if kit.has("axis", "z") { West } else { North })
}
