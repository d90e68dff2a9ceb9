//! What furnishes a house or a workshop.

use glam::{Mat3, Vec3};

use super::{
    cuboid::{CELL, Cuboid, cuboid, post, surface},
    kit::Kit,
    lights::taper,
    sheets::decal,
};
use crate::block::{
    Direction::{self, Down, East, South, Up, West},
    model::Model,
    textures::Slot,
};

pub(super) fn chest(kit: &Kit) -> Model {
    // Half of a single chest is stretched to the seam, so that the pair has one frame and one latch.
    let half = |end: u8, seam| {
        let stretch = Mat3::from_diagonal(Vec3::new(15.0 / 7.0, 1.0, 1.0));
        let model = kit.solid(&[cuboid([end, 0, 1], [8, 14, 15])]).without(&[seam]);
        model.transformed(stretch, Vec3::X * f32::from(end))
    };
    let model = match kit.properties.get("type") {
        "left" => half(1, East),
        "right" => half(15, West),
        _ => kit.solid(&[post(14, 0, 14)]),
    };
    model.facing(kit.facing())
}

/// Each half is built with its legs to the north and its seam to the south.
pub(super) fn bed(kit: &Kit) -> Model {
    let legs = cuboid([0, 0, 0], [3, 3, 3]).with_mirror();
    let half = kit.solid(&[post(16, 3, 9)]).without(&[South])
        + surface(&legs, |_| kit.skin.get(Slot::Bottom)).without(&[Up]);
    if kit.has("part", "head") {
        let pillow = cuboid([1, 9, 1], [15, 10, 7]).painted(&kit.trim()).without(&[Down]);
        (half + pillow).facing(kit.facing())
    } else {
        half.facing(kit.facing().opposite())
    }
}

pub(super) fn shelf(kit: &Kit) -> Model {
    let back = cuboid([0, 0, 13], [16, 16, 16]);
    let [lower, upper] = [0, 12].map(|bottom| cuboid([0, bottom, 11], [16, bottom + 4, 13]));
    kit.solid(&[back, lower, upper]).facing(kit.facing())
}

pub(super) fn cake(kit: &Kit) -> Model {
    let eaten = 2 * kit.number("bites", 6).unwrap_or(0);
    let candle = kit.skin.find(Slot::Overlay).map(|paint| taper(6, &paint).moved([0.0, 8.0, 0.0]));
    kit.solid(&[cuboid([1 + eaten, 0, 1], [15, 8, 15])]) + candle.unwrap_or_default()
}

/// Every face of `boxes` in the main texture, but for the top of the last, which wears `top`.
fn topped(kit: &Kit, boxes: &[Cuboid]) -> Model {
    let mut model = surface(boxes, |_| kit.paint());
    if let Some(top) = model.iter_mut().rfind(|face| face.side() == Up) {
        top.paint = kit.skin.get(Slot::Top);
    }
    model
}

pub(super) fn anvil(kit: &Kit) -> Model {
    let boxes = [post(12, 0, 4), cuboid([6, 4, 4], [10, 10, 12]), cuboid([3, 10, 0], [13, 16, 16])];
    topped(kit, &boxes).facing(kit.facing().opposite())
}

pub(super) fn lectern(kit: &Kit) -> Model {
    let stand = surface(&[post(16, 0, 2), post(8, 2, 13)], |_| kit.paint());
    let desk = topped(kit, &[cuboid([0, 0, 2], [16, 4, 14])]).leaned(22.5).moved([0.0, 11.3, 0.0]);
    (stand + desk).facing(kit.facing())
}

pub(super) fn grindstone(kit: &Kit) -> Model {
    let legs = surface(&cuboid([2, 0, 6], [4, 12, 10]).with_mirror(), |_| kit.trim());
    (kit.solid(&[cuboid([4, 4, 2], [12, 16, 14])]) + legs).turned(kit.mounting())
}

pub(super) fn bell(kit: &Kit) -> Model {
    let beam = |south| cuboid([7, 13, 0], [9, 15, south]);
    let frame = match kit.properties.get("attachment") {
        "ceiling" => vec![post(2, 13, 16)],
        "single_wall" => vec![beam(13)],
        "double_wall" => vec![beam(16)],
        _ => {
            let [west, east] = cuboid([0, 0, 6], [2, 16, 10]).with_mirror();
            vec![west, east, beam(16).facing(East)]
        }
    };
    let body = kit.solid(&[post(6, 6, 13)]).without(&[Down]).with_uvs([1, 0, 7, 7], [1, 1, 7, 7]);
    let lip = kit.solid(&[post(8, 4, 6)]).with_uvs([0, 7, 8, 9], [0, 0, 8, 8]);
    body + lip + surface(&frame, |_| kit.trim()).facing(kit.facing())
}

/// An open cube whose cutout textures are seen from within too.
pub(super) fn scaffolding(kit: &Kit) -> Model {
    let walls = Direction::AROUND.into_iter().map(|side| decal(side, &kit.paint()));
    kit.solid(&[CELL]).without(&[Down]) + walls.collect() + decal(Up, &kit.skin.get(Slot::Top))
}
