//! Stand-ins for the game's commonest parent models, so that a pack's own models work without it.

use glam::Vec3;

use super::{
    element::{Axis, Element, ElementFace, Rotation, Side},
    location::Location,
    model_file::{ModelFile, TextureValue},
};
use crate::block::Direction::{self, Down, East, North, South, Up, West};
use crate::formats::json::{Quarters, Scalar};

/// Opposite corners, in sixteenths.
type Bounds = [[u8; 3]; 2];

const CELL: Bounds = [[0, 0, 0], [16, 16, 16]];
const LOWER_HALF: Bounds = [[0, 0, 0], [16, 8, 16]];
const UPPER_HALF: Bounds = [[0, 8, 0], [16, 16, 16]];
const EAST_STEP: Bounds = [[8, 8, 0], [16, 16, 16]];
const SOUTH_WEST_STEP: Bounds = [[0, 8, 8], [8, 16, 16]];
const SOUTH_EAST_STEP: Bounds = [[8, 8, 8], [16, 16, 16]];

/// The model `minecraft:block/NAME`.
pub(super) fn built_in(name: &str) -> Option<ModelFile> {
    // The variables of the bottom, the top, the north side and the other sides.
    let cube = |[bottom, top, front, side]: [&str; 4]| {
        let variables = Direction::ALL.into_iter().zip([side, side, bottom, top, front, side]);
        let textures = variables
            .map(|(side, name)| (side.name().into(), TextureValue::Plain(format!("#{name}"))));
        let parent = Some(Location::new("block/cube"));
        ModelFile { parent, textures: textures.collect(), ..ModelFile::default() }
    };
    Some(match name {
        "block" | "thin_block" => ModelFile::default(),
        "cube" => solid([cuboid(CELL, Direction::name)]),
        "cube_all" => cube(["all"; 4]),
        "cube_column" => cube(["end", "end", "side", "side"]),
        "cube_top" => cube(["side", "top", "side", "side"]),
        "cube_bottom_top" => cube(["bottom", "top", "side", "side"]),
        "orientable" => cube(["top", "top", "front", "side"]),
        "orientable_with_bottom" => cube(["bottom", "top", "front", "side"]),
        "orientable_vertical" => cube(["side", "front", "side", "side"]),
        "cube_column_horizontal" => solid([lying_column()]),
        "cube_mirrored" => solid([mirrored(cuboid(CELL, Direction::name))]),
        "cube_mirrored_all" => solid([mirrored(cuboid(CELL, |_| "all"))]),
        "leaves" => solid([tinted(cuboid(CELL, |_| "all"))]),
        "carpet" => solid([cuboid([[0, 0, 0], [16, 1, 16]], |_| "wool")]),
        "slab" => solid([slab(LOWER_HALF)]),
        "slab_top" => solid([slab(UPPER_HALF)]),
        "stairs" => solid([slab(LOWER_HALF), step(EAST_STEP)]),
        "inner_stairs" => solid([slab(LOWER_HALF), step(EAST_STEP), step(SOUTH_WEST_STEP)]),
        "outer_stairs" => solid([slab(LOWER_HALF), step(SOUTH_EAST_STEP)]),
        "cross" => plant(cross()),
        "tinted_cross" => plant(cross().map(tinted)),
        "crop" => plant([4.0, 12.0].into_iter().flat_map(crop_rows)),
        _ => return None,
    })
}

fn solid(elements: impl IntoIterator<Item = Element>) -> ModelFile {
    ModelFile { elements: Some(elements.into_iter().collect()), ..ModelFile::default() }
}

fn plant(elements: impl IntoIterator<Item = Element>) -> ModelFile {
    ModelFile { ambientocclusion: Some(Scalar(false)), ..solid(elements) }
}

fn cuboid(bounds: Bounds, variable: impl Fn(Direction) -> &'static str) -> Element {
    let face = |side: Direction| {
        let end = usize::from(side.is_positive());
        let cullface = (bounds[end][side.axis()] == CELL[end][0]).then(|| side.name().into());
        (Side(side), ElementFace { texture: variable(side).into(), cullface, ..Default::default() })
    };
    let [from, to] = bounds.map(|corner| corner.map(|x| Scalar(x.into())));
    Element { from, to, faces: Direction::ALL.map(face).into(), ..Element::default() }
}

fn slab(bounds: Bounds) -> Element {
    cuboid(bounds, |side| match side {
        Down => "bottom",
        Up => "top",
        _ => "side",
    })
}

fn step(bounds: Bounds) -> Element {
    let mut step = slab(bounds);
    step.faces.remove(&Side(Down));
    step
}

/// Its top is upside down, so that both ends are upright once a blockstate lays it on its side.
fn lying_column() -> Element {
    let mut column = cuboid(CELL, |side| if matches!(side, Up | Down) { "end" } else { "side" });
    column.faces.entry(Side(Up)).and_modify(|top| top.rotation = Quarters(2));
    column
}

/// An upright plane that shows the whole texture on each of two `sides`.
fn sheet(from: Vec3, to: Vec3, sides: [Direction; 2], variable: &str) -> Element {
    let uv = Some([0.0, 0.0, 16.0, 16.0].map(Scalar));
    let face = || ElementFace { texture: variable.into(), uv, ..ElementFace::default() };
    let [from, to] = [from, to].map(|corner| corner.to_array().map(Scalar));
    let faces = sides.map(|side| (Side(side), face())).into();
    Element { from, to, faces, shade: Some(Scalar(false)), ..Element::default() }
}

fn cross() -> [Element; 2] {
    [45.0, -45.0].map(|angle| Element {
        rotation: Some(Rotation {
            origin: [Scalar(8.0); 3],
            axis: Some(Axis::Y),
            angle: Scalar(angle),
            rescale: Scalar(true),
            ..Rotation::default()
        }),
        ..sheet(Vec3::new(1.0, 0.0, 8.0), Vec3::new(15.0, 16.0, 8.0), [North, South], "cross")
    })
}

/// A row each way, sunk by a sixteenth to meet farmland.
fn crop_rows(at: f32) -> [Element; 2] {
    [
        sheet(Vec3::new(at, -1.0, 0.0), Vec3::new(at, 15.0, 16.0), [West, East], "crop"),
        sheet(Vec3::new(0.0, -1.0, at), Vec3::new(16.0, 15.0, at), [North, South], "crop"),
    ]
}

fn tinted(mut element: Element) -> Element {
    element.faces.values_mut().for_each(|face| face.tintindex = Some(Scalar(0)));
    element
}

fn mirrored(mut element: Element) -> Element {
    element.faces.values_mut().for_each(|face| face.uv = Some([16.0, 0.0, 0.0, 16.0].map(Scalar)));
    element
}
