//! Litematica's files: any number of boxes, each with a palette of its own.

use std::collections::BTreeMap;

use fastnbt::borrow::LongArray;
use glam::I64Vec3;
use serde::Deserialize;

use super::{
    cells::{cells, wrong_length},
    container::parse,
    content::Content,
    palette::{Palette, not_listed},
};
use crate::{
    SourceError,
    formats::{
        nbt::{Packing, PaletteEntry, Text},
        volume::Draft,
    },
};

const LEAST_BITS: u32 = 2;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Litematic<'a> {
    minecraft_data_version: Option<i32>,
    #[serde(borrow)]
    regions: BTreeMap<Text<'a>, Region<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Region<'a> {
    position: Vector,
    /// Negative along an axis on which `position` is the high end. The data is not mirrored.
    size: Vector,
    #[serde(borrow)]
    block_state_palette: Vec<PaletteEntry<'a>>,
    #[serde(borrow)]
    block_states: LongArray<'a>,
}

/// Read as a map, since a derived struct would also take a list and leave the rest of it unread.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "BTreeMap<String, i32>")]
struct Vector(I64Vec3);

impl TryFrom<BTreeMap<String, i32>> for Vector {
    type Error = &'static str;

    fn try_from(fields: BTreeMap<String, i32>) -> Result<Self, Self::Error> {
        match ["x", "y", "z"].map(|axis| fields.get(axis)) {
            [Some(x), Some(y), Some(z)] => Ok(Self([x, y, z].map(|&n| i64::from(n)).into())),
            _ => Err("a region's position or size lacks x, y or z"),
        }
    }
}

pub(super) fn read(bytes: &[u8]) -> Result<Content, SourceError> {
    let file: Litematic = parse(bytes)?;
    let regions = || file.regions.values().filter(|region| region.extent().min_element() > 0);
    let low = regions().map(Region::low).reduce(I64Vec3::min).unwrap_or_default();
    let end = regions().map(|region| region.low() + region.extent()).fold(low, I64Vec3::max);
    let (mut draft, mut palette) = (Draft::new(end - low)?, Palette::default());
    regions().try_for_each(|region| region.place(low, &mut draft, &mut palette))?;
    let origins = file
        .regions
        .iter()
        .map(|(name, region)| (name.0.to_string(), (region.low() - low).as_ivec3()));
    Ok(Content {
        origins: origins.collect(),
        ..Content::new(draft.finish(), palette, file.minecraft_data_version)
    })
}

impl Region<'_> {
    fn low(&self) -> I64Vec3 {
        self.position.0 + (self.size.0 + 1).min(I64Vec3::ZERO)
    }

    fn extent(&self) -> I64Vec3 {
        self.size.0.abs()
    }

    /// Its air leaves the blocks of other regions alone.
    fn place(
        &self,
        origin: I64Vec3,
        draft: &mut Draft,
        palette: &mut Palette,
    ) -> Result<(), SourceError> {
        let (offset, size) = ((self.low() - origin).as_uvec3(), self.extent().as_uvec3());
        let indices = palette.add_list(&self.block_state_palette)?;
        let bits = indices.len().next_power_of_two().ilog2().max(LEAST_BITS);
        let packing = Packing::spanning(bits)
            .ok_or("a region lists over 65,536 block states; export a smaller part")?;
        let stored_bits = u128::from(size.as_u64vec3().element_product()) * u128::from(bits);
        if stored_bits.div_ceil(64) != self.block_states.iter().count() as u128 {
            return Err(wrong_length(size));
        }
        cells(size).zip(packing.stream(self.block_states.iter())).try_for_each(|(cell, number)| {
            let index = indices.get(usize::from(number)).ok_or_else(|| not_listed(number))?;
            index.map_or(Ok(()), |index| draft.set(offset + cell, index))
        })
    }
}
