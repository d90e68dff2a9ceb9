//! Shapes that are open at the top.

use glam::{Mat3, Vec3};

use super::{
    cuboid::{Cuboid, cuboid, post, surface},
    kit::Kit,
    sheets::crossed,
};
use crate::block::{
    Direction::{self, Down, Up},
    model::Model,
    textures::{Paint, Slot},
};

/// `outside`, with `hollow` cut down from its top. Both are centred posts.
fn basin(kit: &Kit, outside: Cuboid, hollow: Cuboid, rim: &Paint, floor: &Paint) -> Model {
    // Four equal strips tile the rim like the sails of a windmill.
    let strip = Cuboid { to: Vec3::new(hollow.to.x, outside.to.y, hollow.from.z), ..outside };
    let mut model = kit.solid(&[outside]).without(&[Up]);
    model.solids = vec![Cuboid { to: outside.to.with_y(hollow.from.y), ..outside }.solid()];
    for side in Direction::AROUND {
        model.solids.push(strip.facing(side).solid());
        model.push(strip.facing(side).face(Up, rim));
        model.push(hollow.side(side).face(side.opposite(), &kit.paint()));
    }
    model + hollow.side(Down).face(Up, floor).into()
}

/// A basin as large as the cell, with the `still` texture, if any, at the height `level`.
fn vat(kit: &Kit, floor: u8, level: u8) -> Model {
    let rim = kit.skin.get(Slot::Top);
    let mut model = basin(kit, post(16, 0, 16), post(12, floor, 16), &rim, &kit.trim());
    // An empty vat has no `still` texture, and the slot falls back to the main one.
    let contents = kit.skin.find(Slot::Still).filter(|paint| *paint != kit.paint());
    model.extend(contents.map(|paint| post(12, floor, level).face(Up, &paint)));
    model
}

pub(super) fn cauldron(kit: &Kit) -> Model {
    vat(kit, 4, 6 + 3 * kit.number("level", 3).unwrap_or(3))
}

pub(super) fn composter(kit: &Kit) -> Model {
    vat(kit, 2, 1 + 2 * kit.number("level", 7).unwrap_or(0).max(1))
}

pub(super) fn hopper(kit: &Kit) -> Model {
    let spout = match kit.facing() {
        Down | Up => post(4, 0, 4),
        side => cuboid([6, 4, 0], [10, 8, 4]).facing(side),
    };
    let mut funnel = surface(&[post(8, 4, 10), spout], |_| kit.paint());
    funnel.retain(|face| face.corners.iter().any(|corner| corner.y < 10.0 / 16.0));
    funnel + basin(kit, post(16, 10, 16), post(12, 11, 16), &kit.skin.get(Slot::Top), &kit.trim())
}

pub(super) fn pot(kit: &Kit) -> Model {
    let plant = kit.skin.find(Slot::Plant).map(|paint| {
        let shorten = Mat3::from_diagonal(Vec3::new(1.0, 0.75, 1.0));
        crossed(14.0, &paint).transformed(shorten, Vec3::splat(16.0))
    });
    basin(kit, post(6, 0, 6), post(4, 4, 6), &kit.paint(), &kit.skin.get(Slot::Top))
        + plant.unwrap_or_default()
}
