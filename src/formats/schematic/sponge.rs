//! Sponge schematics, versions 1 to 3, as WorldEdit writes them.

use std::collections::BTreeMap;

use fastnbt::{Value, borrow::ByteArray};
use glam::{IVec3, UVec3};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::{
    biomes::Biomes,
    cells::{cells, wrong_length},
    container::{damaged, parse},
    content::Content,
    palette::{Palette, not_listed},
};
use crate::{
    SourceError,
    formats::{
        nbt::{self, Text, field},
        volume::Draft,
    },
};

/// WorldEdit's, in the metadata before version 3: the step from the anchor to the low corner.
pub(super) const ANCHOR_KEYS: [&str; 3] = ["WEOffsetX", "WEOffsetY", "WEOffsetZ"];

/// From a name to the number that stands for it. Numbers may be skipped.
type Numbering<'a> = BTreeMap<Text<'a>, u32>;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Sponge<'a> {
    width: Side,
    height: Side,
    length: Side,
    data_version: Option<i32>,
    offset: Option<Value>,
    metadata: Option<Value>,
    #[serde(borrow)]
    blocks: Option<Grid<'a>>,
    #[serde(borrow)]
    biomes: Option<Grid<'a>>,
    // Before version 3 the two grids lie loose among the other fields.
    #[serde(borrow)]
    palette: Option<Numbering<'a>>,
    #[serde(borrow)]
    block_data: Option<ByteArray<'a>>,
    #[serde(borrow)]
    biome_palette: Option<Numbering<'a>>,
    #[serde(borrow)]
    biome_data: Option<ByteArray<'a>>,
}

/// An unsigned short, which NBT can only store as a signed one.
#[derive(Deserialize)]
#[serde(transparent)]
struct Side(i32);

impl Side {
    fn length(self) -> Result<u32, SourceError> {
        let Self(stored) = self;
        match i16::try_from(stored).map(i16::cast_unsigned).or(u16::try_from(stored)) {
            Ok(length) => Ok(length.into()),
            Err(_) if stored < 0 => Err(damaged(format_args!("a side is {stored} long"))),
            Err(_) => Err(format!(
                "a side is {stored} long, and may be up to 65,535; export a smaller part"
            )
            .into()),
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Grid<'a> {
    #[serde(borrow)]
    palette: Numbering<'a>,
    #[serde(borrow)]
    data: ByteArray<'a>,
}

impl Grid<'_> {
    /// One for each cell. They are varints: seven bits a byte, the lowest first.
    fn numbers(&self) -> impl Iterator<Item = u32> {
        let mut bytes = self.data.iter().map(i8::cast_unsigned);
        std::iter::from_fn(move || {
            let (mut number, mut shift) = (0_u64, 0);
            loop {
                let byte = bytes.next()?;
                number |= u64::from(byte & 0x7f) << shift;
                if byte < 0x80 {
                    // No palette holds the largest number, as NBT's integers are signed.
                    return Some(number.try_into().unwrap_or(u32::MAX));
                }
                shift = (shift + 7).min(35);
            }
        })
    }

    fn len(&self) -> u64 {
        self.data.iter().filter(|byte| *byte >= 0).count() as u64
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Content, SourceError> {
    parse::<Sponge>(bytes)?.into_content()
}

/// Version 3.
pub(super) fn read_nested(bytes: &[u8]) -> Result<Content, SourceError> {
    #[derive(Deserialize)]
    struct Root<'a> {
        #[serde(borrow, rename = "Schematic")]
        schematic: Sponge<'a>,
    }
    parse::<Root>(bytes)?.schematic.into_content()
}

impl Sponge<'_> {
    /// Where the low corner lay, and the anchor. `Offset` counts from the anchor in version 3, and
    /// before that from the world's origin.
    fn placement(&self) -> (IVec3, Option<IVec3>) {
        let offset = self.offset.as_ref().and_then(nbt::position).unwrap_or_default();
        let metadata = |key| field(self.metadata.as_ref()?, key);
        let (offset, from_anchor) = if self.blocks.is_some() {
            let origin = metadata("WorldEdit").and_then(|own| nbt::position(field(own, "Origin")?));
            (offset.wrapping_add(origin.unwrap_or_default()), Some(offset))
        } else {
            (offset, nbt::coordinates(ANCHOR_KEYS.into_iter().filter_map(metadata)))
        };
        (offset, from_anchor.map(|step| IVec3::ZERO.wrapping_sub(step)))
    }

    fn into_content(self) -> Result<Content, SourceError> {
        let (offset, anchor) = self.placement();
        let size = UVec3::new(self.width.length()?, self.height.length()?, self.length.length()?);
        let blocks = match (self.palette, self.block_data) {
            (Some(palette), Some(data)) => Some(Grid { palette, data }),
            (Some(_), None) => return Err(damaged("it has a palette and no block data")),
            (None, Some(_)) => {
                return Err("it has no palette, so its blocks are numbers from before Minecraft \
                            1.13; save it again in a later WorldEdit"
                    .into());
            }
            (None, None) => self.blocks,
        };
        let (mut draft, mut palette) = (Draft::new(size.as_i64vec3())?, Palette::default());
        if let Some(blocks) = blocks {
            place(&blocks, size, &mut draft, &mut palette)?;
        }

        let mut content =
            Content { offset, anchor, ..Content::new(draft.finish(), palette, self.data_version) };
        let loose = self.biome_palette.zip(self.biome_data);
        if let Some(grid) = self.biomes.or(loose.map(|(palette, data)| Grid { palette, data })) {
            content.biomes = biomes(&grid, size);
            if content.biomes.is_none() {
                content.warnings.push("its biomes are damaged, so all of it is plains".into());
            }
        }
        Ok(content)
    }
}

fn place(
    grid: &Grid,
    size: UVec3,
    draft: &mut Draft,
    palette: &mut Palette,
) -> Result<(), SourceError> {
    if grid.len() != size.as_u64vec3().element_product() {
        return Err(wrong_length(size));
    }
    let mut indices = FxHashMap::default();
    for (state, &number) in &grid.palette {
        if indices.insert(number, palette.add_text(&state.0)?).is_some() {
            return Err(damaged(format_args!("two block states have the number {number}")));
        }
    }
    cells(size).zip(grid.numbers()).try_for_each(|(cell, number)| {
        let index = indices.get(&number).ok_or_else(|| not_listed(number))?;
        index.map_or(Ok(()), |index| draft.set(cell, index))
    })
}

/// Version 2 has a biome for each column of blocks, and version 3 one for each block.
fn biomes(grid: &Grid, size: UVec3) -> Option<Biomes> {
    let count = grid.len();
    let fills = |size: &UVec3| size.as_u64vec3().element_product() == count;
    let size = [size, size.with_y(1)].into_iter().find(fills)?;
    let names = grid.palette.iter().map(|(name, &number)| (number, name.0.to_string()));
    Biomes::sample(size, names.collect(), grid.numbers())
}
