//! A chunk's NBT, in every layout from 1.13 on.

use fastnbt::{ByteArray, LongArray, Value};
use serde::{Deserialize, de::IgnoredAny};

use crate::{
    ColumnPos, SourceError,
    formats::nbt::{self, FLATTENING, PaletteEntry, Text},
};

/// Sound data that is not what we draw.
#[derive(Debug, thiserror::Error)]
pub(super) enum Unusable {
    #[error(
        "this is from before Minecraft 1.13; upgrade it with Optimize World in a later version"
    )]
    TooOld,
    #[error(
        "this holds entities or points of interest, not terrain; open the `region` folder instead"
    )]
    NotTerrain,
}

#[derive(Deserialize)]
pub(super) struct Chunk<'a> {
    #[serde(rename = "DataVersion")]
    pub version: Option<i32>,
    /// All of it, for its block entities, which are seldom needed.
    #[serde(skip)]
    pub bytes: &'a [u8],
    /// Before 1.18 everything but the version is in here.
    #[serde(borrow, rename = "Level")]
    level: Option<Box<Chunk<'a>>>,
    #[serde(rename = "xPos")]
    x: Option<i32>,
    #[serde(rename = "zPos")]
    z: Option<i32>,
    #[serde(borrow, alias = "Status")]
    status: Option<Text<'a>>,
    #[serde(borrow, alias = "below_zero_retrogen")]
    retrogen: Option<Retrogen<'a>>,
    /// What stood in for the status before 1.13. The oldest chunks have no version to go by.
    #[serde(rename = "TerrainPopulated")]
    populated: Option<IgnoredAny>,
    /// Set by the upgrade to 1.13.
    #[serde(rename = "hasLegacyStructureData")]
    legacy_structures: Option<IgnoredAny>,
    /// In ticks: how long players have been near.
    #[serde(rename = "InhabitedTime")]
    inhabited_time: Option<i64>,
    #[serde(rename = "isLightOn")]
    pub is_light_on: Option<i8>,
    #[serde(borrow, default, alias = "Sections")]
    pub sections: Vec<StoredSection<'a>>,
    /// Numeric ids for the whole column, before 1.18.
    #[serde(rename = "Biomes")]
    pub numbered_biomes: Option<Value>,
}

/// Marks a chunk from before 1.18 that the game has yet to extend downwards.
#[derive(Deserialize)]
struct Retrogen<'a> {
    /// How far it had been generated.
    #[serde(borrow)]
    target_status: Option<Text<'a>>,
}

#[derive(Deserialize)]
pub(super) struct StoredSection<'a> {
    #[serde(rename = "Y")]
    pub y: i16,
    #[serde(borrow)]
    block_states: Option<Paletted<PaletteEntry<'a>>>,
    #[serde(borrow, rename = "Palette")]
    palette: Option<Vec<PaletteEntry<'a>>>,
    #[serde(rename = "BlockStates")]
    data: Option<LongArray>,
    #[serde(rename = "Blocks")]
    numbered_blocks: Option<IgnoredAny>,
    #[serde(borrow)]
    pub biomes: Option<Paletted<Text<'a>>>,
    #[serde(rename = "SkyLight")]
    pub sky_light: Option<ByteArray>,
    #[serde(rename = "BlockLight")]
    pub block_light: Option<ByteArray>,
}

#[derive(Deserialize)]
pub(super) struct Paletted<T> {
    #[serde(default = "Vec::new")]
    pub palette: Vec<T>,
    data: Option<LongArray>,
}

impl<T> Paletted<T> {
    pub fn longs(&self) -> &[i64] {
        self.data.as_deref().unwrap_or_default()
    }
}

impl StoredSection<'_> {
    /// The palette and the packed indices. Both are empty in a section that only holds light.
    pub fn blocks(&self) -> (&[PaletteEntry<'_>], &[i64]) {
        match &self.block_states {
            Some(states) => (&states.palette, states.longs()),
            None => (
                self.palette.as_deref().unwrap_or_default(),
                self.data.as_deref().unwrap_or_default(),
            ),
        }
    }
}

impl<'a> Chunk<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, SourceError> {
        let mut chunk =
            nbt::parse::<Self>(bytes).map_err(|problem| not_terrain(bytes).unwrap_or(problem))?;
        if let Some(level) = chunk.level {
            chunk = Self { version: chunk.version, ..*level };
        }
        let has_palettes = chunk.sections.iter().any(|section| !section.blocks().0.is_empty());
        let is_dated_early =
            chunk.version.map_or(chunk.populated.is_some(), |version| version < FLATTENING);
        if chunk.sections.iter().any(|section| section.numbered_blocks.is_some())
            || (is_dated_early && !has_palettes)
        {
            return Err(Unusable::TooOld.into());
        }
        if chunk.position().is_none() && chunk.sections.is_empty() {
            return Err(
                not_terrain(bytes).unwrap_or("it has neither a position nor sections".into())
            );
        }
        Ok(Self { bytes, ..chunk })
    }

    pub fn position(&self) -> Option<ColumnPos> {
        Some(ColumnPos::new(self.x?, self.z?))
    }

    /// Whether a player would have seen it. One without a status, as some editors write them, was.
    pub fn is_finished(&self) -> bool {
        let before_retrogen = self.retrogen.as_ref().map(|old| &old.target_status);
        [&self.status].into_iter().chain(before_retrogen).any(|status| {
            status.as_ref().is_none_or(|status| match status.0.trim_start_matches("minecraft:") {
                "full" | "postprocessed" | "fullchunk" | "heightmaps" | "finalized" => true,
                // The upgrade from 1.12 gives a finished chunk one of these until the game loads it,
                "mobs_spawned" | "spawn" => true,
                // or one of these, which new chunks beyond the edge of the view have too.
                "decorated" | "features" => self.has_been_played(),
                _ => false,
            })
        })
    }

    fn has_been_played(&self) -> bool {
        self.populated.is_some()
            || self.legacy_structures.is_some()
            || self.inhabited_time > Some(0)
    }
}

/// Recognises the other kinds of data that are kept in region files.
fn not_terrain(bytes: &[u8]) -> Option<SourceError> {
    let Ok(Value::Compound(root)) = nbt::parse(bytes) else { return None };
    let is_poi = matches!(root.get("Sections").or(root.get("Data")), Some(Value::Compound(_)));
    (is_poi || root.contains_key("Entities")).then(|| Unusable::NotTerrain.into())
}
