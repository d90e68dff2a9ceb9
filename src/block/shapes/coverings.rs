//! Shapes that lie against a neighbour.

use super::{
    cuboid::cuboid,
    kit::Kit,
    sheets::{GAP, decal, lining, sheet},
};
use crate::block::{
    Direction::{self, Down, East, North, South, Up, West},
    model::{Face, Model},
    textures::{Paint, Slot},
};

/// The part `[west, north, east, south]` of a texture that lies on the floor.
fn patch([west, north, east, south]: [u8; 4], paint: &Paint) -> Model {
    let face = cuboid([west, 0, north], [east, 0, south]).face(Up, paint);
    Model::from(Face { smooth: false, ..face }).moved([0.0, GAP, 0.0])
}

pub(super) fn ladder(kit: &Kit) -> Model {
    decal(kit.facing().opposite(), &kit.paint())
}

/// With no side attached it shows them all, as in the game.
pub(super) fn vine(kit: &Kit) -> Model {
    let is_loose = !Direction::ALL.into_iter().any(|side| kit.joins(side));
    let sides = Direction::ALL.into_iter().filter(|&side| is_loose || kit.joins(side));
    sides.map(|side| lining(side, &kit.paint())).collect()
}

pub(super) fn flat(kit: &Kit) -> Model {
    let paint = kit.paint();
    let quarters = kit.number("flower_amount", 4).or(kit.number("segment_amount", 4));
    let model = match quarters {
        None => lining(Down, &paint),
        Some(0 | 1) => patch([0, 0, 8, 8], &paint),
        Some(2) => patch([0, 0, 8, 16], &paint),
        Some(3) => patch([0, 0, 8, 16], &paint) + patch([8, 8, 16, 16], &paint),
        Some(_) => decal(Down, &paint),
    };
    model.facing(kit.facing())
}

pub(super) fn rail(kit: &Kit) -> Model {
    let shape = kit.properties.get("shape");
    if let Some(uphill) = shape.strip_prefix("ascending_").and_then(Direction::named) {
        let level = sheet(cuboid([0.0, GAP, 0.0], [16.0, GAP, 16.0]), &kit.paint());
        let slope = level.edited(|face| {
            face.corners = face.corners.map(|corner| corner.with_y(corner.y + 1.0 - corner.z));
        });
        return slope.facing(uphill);
    }
    // The texture runs from north to south, or bends from south to east.
    decal(Down, &kit.paint()).facing(match shape {
        "east_west" | "south_west" => East,
        "north_west" => South,
        "north_east" => West,
        _ => North,
    })
}

/// Lines run from north to south in the main texture; `overlay` is the dot where they meet or end.
pub(super) fn wire(kit: &Kit) -> Model {
    let paint = kit.paint();
    let line = |side: Direction| {
        let [near, far] = [side, side.opposite()].map(|side| 8 * u8::from(kit.joins(side)));
        (near + far > 0).then(|| patch([0, 8 - near, 16, 8 + far], &paint).facing(side))
    };
    let lines: Model = [North, East].into_iter().filter_map(line).collect();
    let is_straight = lines.len() == 1 && kit.joined_sides().count() == 2;
    let middle = match kit.skin.find(Slot::Overlay) {
        Some(dot) if !is_straight => decal(Down, &dot).moved([0.0, GAP / 2.0, 0.0]),
        _ if lines.is_empty() => decal(Down, &paint),
        _ => Model::default(),
    };
    let climbing = kit.joined_sides().filter(|side| kit.has(side.name(), "up"));
    lines + middle + climbing.map(|side| decal(side, &paint)).collect()
}
