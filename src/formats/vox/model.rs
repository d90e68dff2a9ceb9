//! From voxels to an entity's model: rectangles of one colour, each on one texel of a tiny skin.

use std::collections::BTreeMap;

use glam::{IVec3, UVec2, Vec3};
use rustc_hash::FxHashMap;

use super::Palette;
use crate::{
    Bone, Direction, Image, Model, SourceError,
    formats::volume::{Index, Volume},
};

const MAX_VOXELS: usize = 4_000_000;
const MAX_FACES: usize = 1_000_000;

/// A voxel's coordinates for one of its sides: along that side's axis, then the row and the column.
type Place = [i32; 3];

pub(super) fn build(name: &str, volume: &Volume, palette: &Palette) -> Result<Model, SourceError> {
    let too_large = |what| format!("it has over {what}, too many for a model; open it as a world");
    let [_, highest] = volume.bounds().ok_or("it shows no voxel; unhide or add some")?;
    if volume.blocks().nth(MAX_VOXELS).is_some() {
        return Err(too_large("4 million voxels").into());
    }
    let voxels: FxHashMap<IVec3, Index> = volume.blocks().collect();
    let mut colors: Vec<Index> = voxels.values().copied().collect();
    colors.sort_unstable();
    colors.dedup();

    let foot = (IVec3::from(highest) + 1).with_y(0).as_vec3() / 2.0;
    // Half a turn, as the scene's front is a model's back.
    let to_model = |corner: IVec3| (corner.as_vec3() - foot) * Vec3::new(-1.0, 1.0, -1.0);
    let (mut bone, mut room) = (Bone::new("root"), MAX_FACES);
    for side in Direction::ALL {
        let mut faces: BTreeMap<_, _> = faces(&voxels, side, palette).take(room + 1).collect();
        room = room.checked_sub(faces.len()).ok_or_else(|| too_large("a million faces"))?;
        while let Some((first, color)) = faces.pop_first() {
            let size = take_rectangle(&mut faces, first, color);
            let texel = [colors.partition_point(|&other| other < color) as f32 + 0.5, 0.5];
            bone = bone.quad(corners(side, first, size).map(|at| to_model(at).into()), [texel; 4]);
        }
    }

    let skin = Image::from_fn(UVec2::new(colors.len() as u32, 1), |at| {
        let swatch = palette.get(colors[at.x as usize]);
        let [r, g, b] = swatch.color;
        [r, g, b, swatch.alpha()]
    });
    Ok(Model::new(name, skin.size()).bone(bone).skin(skin))
}

/// Those towards `side` that touch air, or that lie behind glass and are not glass themselves.
fn faces(
    voxels: &FxHashMap<IVec3, Index>,
    side: Direction,
    palette: &Palette,
) -> impl Iterator<Item = (Place, Index)> {
    let is_glass = |color| palette.get(color).glass > 0;
    voxels.iter().filter_map(move |(&cell, &color)| {
        let beside = voxels.get(&(cell + side.step()));
        let shows = beside.is_none_or(|&beside| is_glass(beside) && !is_glass(color));
        shows.then(|| ([0, 1, 2].map(|turn| cell[(side.axis() + turn) % 3]), color))
    })
}

/// Removes the rest of the widest, and then highest, rectangle from `first`. Returns its rows and columns.
fn take_rectangle(faces: &mut BTreeMap<Place, Index>, first: Place, color: Index) -> [i32; 2] {
    let place = |row, column| [first[0], first[1] + row, first[2] + column];
    let matches = |row, column| faces.get(&place(row, column)) == Some(&color);
    let columns = (1..).take_while(|&column| matches(0, column)).last().unwrap_or(0) + 1;
    let is_whole = |&row: &i32| (0..columns).all(|column| matches(row, column));
    let rows = (1..).take_while(is_whole).last().unwrap_or(0) + 1;
    for row in 0..rows {
        for column in 0..columns {
            faces.remove(&place(row, column));
        }
    }
    [rows, columns]
}

/// Counter-clockwise from outside.
fn corners(side: Direction, [depth, row, column]: Place, [rows, columns]: [i32; 2]) -> [IVec3; 4] {
    let [out, up, across] = [0, 1, 2].map(|turn| IVec3::AXES[(side.axis() + turn) % 3]);
    let first = out * (depth + i32::from(side.is_positive())) + up * row + across * column;
    let (a, b) = (up * rows, across * columns);
    let (a, b) = if side.is_positive() { (a, b) } else { (b, a) };
    [first, first + a, first + a + b, first + b]
}
