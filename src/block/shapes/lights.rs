//! Torches, lamps and flames.

use super::{
    cuboid::{cuboid, post},
    kit::Kit,
    sheets::{crossed, hash, lining, links, sheet},
};
use crate::block::{
    Direction::{self, Down, East, Up},
    model::{Model, Turn},
    textures::{Paint, Slot},
};

/// The top `height` sixteenths of a torch, standing on the floor.
pub(super) fn stick(height: u8, paint: &Paint) -> Model {
    post(2, 0, height).painted(paint).with_uvs([7, 6, 9, 6 + height], [7, 6, 9, 8])
}

pub(super) fn torch(kit: &Kit) -> Model {
    stick(10, &kit.paint()).without(&[Down]).unshaded()
}

pub(super) fn wall_torch(kit: &Kit) -> Model {
    let stick = stick(10, &kit.paint()).unshaded();
    stick.leaned(22.5).moved([0.0, 3.5, 8.0]).facing(kit.facing())
}

pub(super) fn lantern(kit: &Kit) -> Model {
    let body = kit.solid(&[post(6, 0, 7)]).with_uvs([0, 2, 6, 9], [0, 9, 6, 15]);
    let cap = kit.solid(&[post(4, 7, 9)]).without(&[Down]).with_uvs([1, 0, 5, 2], [1, 10, 5, 14]);
    let (lift, handle_height) = if kit.properties.is("hanging") { (1.0, 6) } else { (0.0, 2) };
    let uv = [11, 1, 14, 1 + handle_height];
    let handle = cuboid([6.5, 9.0, 8.0], [9.5, f32::from(9 + handle_height), 8.0]);
    let handle = sheet(handle, &kit.paint()).with_uvs(uv, uv).spun(45.0);
    (body + cap + handle).moved([0.0, lift, 0.0])
}

pub(super) fn chain(kit: &Kit) -> Model {
    links(0, 16, &kit.paint()).turned(kit.along_axis())
}

pub(super) fn rod(kit: &Kit) -> Model {
    let foot = kit.solid(&[post(4, 0, 1)]).with_uvs([2, 6, 6, 7], [2, 2, 6, 6]);
    let shaft = kit.solid(&[post(2, 1, 16)]).without(&[Down]).with_uvs([0, 0, 2, 15], [2, 0, 4, 2]);
    (foot + shaft).turned(Turn::pointing(kit.facing()))
}

pub(super) fn lightning_rod(kit: &Kit) -> Model {
    let shaft = kit.solid(&[post(2, 0, 12)]).without(&[Up]).with_uvs([0, 4, 2, 16], [0, 4, 2, 6]);
    let knob = kit.solid(&[post(4, 12, 16)]).with_uvs([0, 0, 4, 4], [0, 0, 4, 4]);
    (shaft + knob).turned(Turn::pointing(kit.facing()))
}

/// One candle in the middle of the floor.
pub(super) fn taper(height: u8, paint: &Paint) -> Model {
    let wax = post(2, 0, height).painted(paint).without(&[Down]);
    let top = f32::from(height);
    let wick = sheet(cuboid([7.5, top, 8.0], [8.5, top + 1.0, 8.0]), paint);
    wax.with_uvs([0, 8, 2, 8 + height], [0, 6, 2, 8])
        + wick.with_uvs([0, 5, 1, 6], [0, 5, 1, 6]).spun(45.0)
}

pub(super) fn candle(kit: &Kit) -> Model {
    let places: &[[f32; 2]] = match kit.number("candles", 4) {
        Some(2) => &[[2.0, -1.0], [-2.0, 0.0]],
        Some(3) => &[[1.0, -1.0], [-2.0, 0.0], [1.0, 2.0]],
        Some(4) => &[[1.0, -2.0], [-2.0, -2.0], [2.0, 1.0], [-1.0, 1.0]],
        _ => &[[0.0, 0.0]],
    };
    let candle =
        |(&[x, z], height): (&[f32; 2], u8)| taper(height, &kit.paint()).moved([x, 0.0, z]);
    places.iter().zip([6, 5, 3, 4]).map(candle).collect()
}

pub(super) fn fire(kit: &Kit) -> Model {
    let burning = Direction::ALL.into_iter().filter(|&side| kit.joins(side));
    let flames: Model = burning.map(|side| lining(side, &kit.paint())).collect();
    if flames.is_empty() { hash(3.0, &kit.paint()) } else { flames.unshaded() }
}

pub(super) fn campfire(kit: &Kit) -> Model {
    let pair = |bottom: u8| {
        let logs = cuboid([0, bottom, 1], [16, bottom + 4, 5]).with_opposite();
        kit.solid(&logs).edited(|face| {
            let is_end = face.side().axis() == 0;
            face.set_uv(if is_end { [0.0, 4.0, 4.0, 8.0] } else { [0.0, 0.0, 16.0, 4.0] });
        })
    };
    let embers = Model::from(cuboid([0, 0, 5], [16, 1, 11]).face(Up, &kit.paint()));
    let bed = pair(0) + embers.with_uvs([0, 8, 16, 14], [0, 8, 16, 14]);
    let flames =
        kit.skin.find(Slot::Plant).map(|paint| crossed(18.0, &paint).moved([0.0, 2.0, 0.0]));
    (bed.facing(East) + pair(3)).facing(kit.facing()) + flames.unwrap_or_default()
}
