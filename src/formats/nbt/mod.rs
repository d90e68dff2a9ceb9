//! What every NBT-based format shares: bounded parsing, block palettes and packed indices.

mod block_entities;
mod limits;
#[cfg(feature = "schematics")]
mod marked_block;
mod packing;
mod tree;
mod upgrade;

use std::{borrow::Cow, collections::BTreeMap, fmt};

use glam::IVec3;
use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor, value::MapAccessDeserializer},
};

use crate::{
    BlockId, Blocks, SourceError,
    block::{markings::is_markable, state::Properties},
};
pub(super) use block_entities::Markings;
pub(super) use limits::{Excess, check_size, read_bounded};
pub(super) use packing::Packing;
pub(super) use tree::{COMPOUND, Tag, Tags, Tree};
pub(super) use upgrade::{outdated, upgraded};
#[cfg(feature = "schematics")]
pub(super) use {marked_block::MarkedBlock, upgrade::last_version_of};

/// The first data version that names its blocks as today, a snapshot of 1.13.
pub(super) const FLATTENING: i32 = 1451;
/// Why a `level.dat` without its world is of no use.
pub(super) const ONLY_SETTINGS: &str =
    "this is a level.dat, which holds a world's settings and no blocks; give the world's folder";
const NAMELESS: &str = "a palette entry has no block name";

pub(super) fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, SourceError> {
    parse_with_bulk(bytes, |_| false)
}

pub(super) fn field<'a>(compound: &'a fastnbt::Value, key: &str) -> Option<&'a fastnbt::Value> {
    if let fastnbt::Value::Compound(fields) = compound { fields.get(key) } else { None }
}

/// Of an array or a list of three integers.
pub(super) fn position(value: &fastnbt::Value) -> Option<IVec3> {
    match value {
        fastnbt::Value::IntArray(numbers) => <[i32; 3]>::try_from(&**numbers).ok().map(IVec3::from),
        fastnbt::Value::List(numbers) => coordinates(numbers),
        _ => None,
    }
}

/// Of three integers.
pub(super) fn coordinates<'a>(
    values: impl IntoIterator<Item = &'a fastnbt::Value>,
) -> Option<IVec3> {
    let numbers = values.into_iter().filter_map(|value| i32::try_from(value.as_i64()?).ok());
    <[i32; 3]>::try_from(Vec::from_iter(numbers)).ok().map(IVec3::from)
}

/// Whether the list of this name grows with a build.
pub(super) fn is_bulk(name: &[u8]) -> bool {
    matches!(name, b"blocks" | b"entities")
        || name.ends_with(b"Entities")
        || name.ends_with(b"Ticks")
}

/// The lists whose names are `is_bulk` may be of any length, so `T` must keep little or nothing of
/// their items.
pub(super) fn parse_with_bulk<'a, T: Deserialize<'a>>(
    bytes: &'a [u8],
    is_bulk: fn(&[u8]) -> bool,
) -> Result<T, SourceError> {
    Tree::parse(bytes, is_bulk)?;
    Ok(fastnbt::from_bytes(bytes)?)
}

/// A string that is borrowed from the file where its encoding allows.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// One block state of a palette, in any of the forms that the game has used.
#[derive(Default, Deserialize)]
#[serde(remote = "Self")]
pub(super) struct PaletteEntry<'a> {
    #[serde(borrow, rename = "Name")]
    name: Option<Text<'a>>,
    /// The later form, which leaves out properties that have their defaults.
    #[serde(borrow, alias = "")]
    id: Option<Text<'a>>,
    #[serde(borrow, default, alias = "Properties")]
    properties: BTreeMap<Text<'a>, Text<'a>>,
}

impl PaletteEntry<'_> {
    /// `version` is the data version of its file.
    pub fn resolve(&self, version: Option<i32>, blocks: &Blocks) -> Result<BlockId, SourceError> {
        let properties = self.properties.iter().map(|(name, value)| (&*name.0, &*value.0));
        match (&self.name, &self.id) {
            (Some(name), _) => {
                Ok(match upgraded(&name.0, || Properties::new(properties.clone()), version) {
                    Some(state) => blocks.saved_state(&state.name, state.properties.iter()),
                    None => blocks.saved_state(&name.0, properties),
                })
            }
            (None, Some(id)) => {
                let pairs: Vec<String> =
                    properties.map(|(name, value)| [name, value].join("=")).collect();
                Ok(blocks.completed_state(format!("{}[{}]", id.0, pairs.join(",")).parse()?))
            }
            (None, None) => Err(NAMELESS.into()),
        }
    }

    pub fn is_markable(&self) -> bool {
        self.name.iter().chain(&self.id).any(|name| is_markable(&name.0))
    }

    /// The state as it is listed, for a reader that has no table yet.
    #[cfg(feature = "schematics")]
    pub fn state(&self) -> Result<crate::block::state::State, SourceError> {
        use crate::block::state::State;

        let name = self.name.as_ref().or(self.id.as_ref()).ok_or(NAMELESS)?;
        let listed = self.properties.iter().map(|(name, value)| (&*name.0, &*value.0));
        let State { name, properties } = name.0.parse()?;
        Ok(State { name, properties: Properties::new(listed).or(&properties) })
    }

    /// Whether it leaves out the properties that have their defaults.
    #[cfg(feature = "schematics")]
    pub fn is_short(&self) -> bool {
        self.name.is_none()
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for PaletteEntry<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct NameOrCompound;

        impl<'de> Visitor<'de> for NameOrCompound {
            type Value = PaletteEntry<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a block name or a block state")
            }

            fn visit_str<E>(self, name: &str) -> Result<Self::Value, E> {
                Ok(PaletteEntry {
                    id: Some(Text(name.to_owned().into())),
                    ..PaletteEntry::default()
                })
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                PaletteEntry::deserialize(MapAccessDeserializer::new(map))
            }
        }

        deserializer.deserialize_any(NameOrCompound)
    }
}
