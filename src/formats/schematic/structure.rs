//! The game's own structure files, which list each block with its position.

use glam::IVec3;
use serde::Deserialize;

use super::{
    container::{damaged, parse},
    content::Content,
    palette::{Palette, not_listed},
};
use crate::{
    SourceError,
    formats::{nbt::PaletteEntry, volume::Draft},
};

#[derive(Deserialize)]
struct Structure<'a> {
    #[serde(rename = "DataVersion")]
    data_version: Option<i32>,
    size: Vector,
    #[serde(borrow)]
    palette: Option<Vec<PaletteEntry<'a>>>,
    /// In place of `palette`, as in shipwrecks. The game picks one of them at random.
    #[serde(borrow, default)]
    palettes: Vec<Vec<PaletteEntry<'a>>>,
    blocks: Vec<Placed>,
}

#[derive(Deserialize)]
struct Placed {
    state: u32,
    pos: Vector,
}

/// Read as a whole list, since an array would leave the rest of a longer one unread.
#[derive(Deserialize)]
#[serde(try_from = "Vec<i32>")]
struct Vector(IVec3);

impl TryFrom<Vec<i32>> for Vector {
    type Error = &'static str;

    fn try_from(list: Vec<i32>) -> Result<Self, Self::Error> {
        let numbers = <[i32; 3]>::try_from(list);
        numbers.map(|xyz| Self(xyz.into())).map_err(|_| "a position or size is not three numbers")
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Content, SourceError> {
    let file: Structure = parse(bytes)?;
    let size = file.size.0;
    let (mut draft, mut palette) = (Draft::new(size.as_i64vec3())?, Palette::default());
    let entries = file.palette.as_ref().or(file.palettes.first());
    let indices = palette.add_list(entries.map_or(&[], |entries| entries))?;
    for Placed { state, pos: Vector(cell) } in file.blocks {
        if cell.min_element() < 0 || cell.cmpge(size).any() {
            return Err(damaged(format_args!("a block at {cell} lies outside its size of {size}")));
        }
        if let Some(index) = *indices.get(state as usize).ok_or_else(|| not_listed(state))? {
            draft.set(cell.as_uvec3(), index)?;
        }
    }
    Ok(Content::new(draft.finish(), palette, file.data_version))
}
