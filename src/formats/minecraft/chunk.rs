//! A chunk's NBT, in every layout from 1.13 on.

use crate::{
    ColumnPos, SourceError,
    formats::nbt::{COMPOUND, FLATTENING, Tag, Tags, Tree},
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

#[derive(Default)]
pub(super) struct Chunk<'a> {
    pub version: Option<i32>,
    /// All of it, for its block entities, which are seldom needed.
    pub bytes: &'a [u8],
    x: Option<i32>,
    z: Option<i32>,
    status: Option<&'a str>,
    /// How far a chunk from before 1.18, which the game has yet to extend downwards, had been generated.
    target_status: Option<Option<&'a str>>,
    /// Whether it has what stood in for the status before 1.13. The oldest have no version to go by.
    is_populated: bool,
    /// Whether players have been near, or it has been upgraded to 1.13.
    has_been_played: bool,
    pub is_light_on: bool,
    /// By rising height.
    pub sections: Vec<StoredSection<'a>>,
    /// Big-endian ids for the whole column, before 1.18.
    pub numbered_biomes: &'a [[u8; 4]],
}

#[derive(Default)]
pub(super) struct StoredSection<'a> {
    pub y: i32,
    /// Empty in a section that only holds light.
    pub blocks: Paletted<'a>,
    has_numbered_blocks: bool,
    pub biomes: Option<Paletted<'a>>,
    pub sky_light: Option<&'a [u8]>,
    pub block_light: Option<&'a [u8]>,
}

#[derive(Default)]
pub(super) struct Paletted<'a> {
    pub palette: Tags<'a>,
    /// The packed indices.
    pub longs: &'a [[u8; 8]],
}

impl<'a> Chunk<'a> {
    /// Parses `bytes`, and lends the chunk to `use_chunk`.
    pub fn with<T>(
        bytes: &[u8],
        use_chunk: impl FnOnce(&Chunk) -> Result<T, SourceError>,
    ) -> Result<T, SourceError> {
        let tree = Tree::parse(bytes, |_| false)?;
        use_chunk(&Chunk { bytes, ..Chunk::of(tree.root())? })
    }

    fn of(root: Tag<'a>) -> Result<Self, SourceError> {
        let explain =
            |problem| if is_not_terrain(root) { Unusable::NotTerrain.into() } else { problem };
        // Before 1.18 everything but the version is in `Level`.
        let level = root.field("Level");
        [root].into_iter().chain(level).try_for_each(refuse_repeats)?;
        let mut chunk = Self::read(level.unwrap_or(root)).map_err(explain)?;
        chunk.version = root.field("DataVersion").map(Tag::integer).transpose()?;
        let has_palettes = chunk.sections.iter().any(|section| !section.blocks.palette.is_empty());
        let is_dated_early =
            chunk.version.map_or(chunk.is_populated, |version| version < FLATTENING);
        if chunk.sections.iter().any(|section| section.has_numbered_blocks)
            || (is_dated_early && !has_palettes)
        {
            return Err(Unusable::TooOld.into());
        }
        if chunk.position().is_none() && chunk.sections.is_empty() {
            return Err(explain("it has neither a position nor sections".into()));
        }
        Ok(chunk)
    }

    fn read(compound: Tag<'a>) -> Result<Self, SourceError> {
        let mut chunk = Self::default();
        for field in compound.fields()? {
            match field.name() {
                b"xPos" => chunk.x = Some(field.integer()?),
                b"zPos" => chunk.z = Some(field.integer()?),
                b"status" | b"Status" => chunk.status = Some(field.identifier()?),
                b"retrogen" | b"below_zero_retrogen" => {
                    let target = field.fields()?.find(|own| own.name() == b"target_status");
                    chunk.target_status = Some(target.map(Tag::identifier).transpose()?);
                }
                b"TerrainPopulated" => (chunk.is_populated, chunk.has_been_played) = (true, true),
                b"hasLegacyStructureData" => chunk.has_been_played = true,
                b"InhabitedTime" => chunk.has_been_played |= field.integer::<i64>()? > 0,
                b"isLightOn" => chunk.is_light_on = field.integer::<i8>()? != 0,
                b"sections" | b"Sections" => {
                    chunk.sections.reserve(32);
                    for section in field.items()? {
                        chunk.sections.push(StoredSection::read(section)?);
                    }
                    chunk.sections.sort_by_key(|section| section.y);
                }
                b"Biomes" => chunk.numbered_biomes = field.int_array().unwrap_or_default(),
                _ => {}
            }
        }
        Ok(chunk)
    }

    pub fn position(&self) -> Option<ColumnPos> {
        Some(ColumnPos::new(self.x?, self.z?))
    }

    /// Whether a player would have seen it. One without a status, as some editors write them, was.
    pub fn is_finished(&self) -> bool {
        [self.status].into_iter().chain(self.target_status).any(|status| {
            status.is_none_or(|status| match status.trim_start_matches("minecraft:") {
                "full" | "postprocessed" | "fullchunk" | "heightmaps" | "finalized" => true,
                // The upgrade from 1.12 gives a finished chunk one of these until the game loads it,
                "mobs_spawned" | "spawn" => true,
                // or one of these, which new chunks beyond the edge of the view have too.
                "decorated" | "features" => self.has_been_played,
                _ => false,
            })
        })
    }
}

impl<'a> StoredSection<'a> {
    fn read(compound: Tag<'a>) -> Result<Self, SourceError> {
        let (mut section, mut y, mut states) = (Self::default(), None, None);
        for field in compound.fields()? {
            match field.name() {
                b"Y" => y = Some(field.integer()?),
                b"block_states" => states = Some(Paletted::read(field)?),
                b"Palette" => section.blocks.palette = field.items()?,
                b"BlockStates" => section.blocks.longs = field.long_array()?,
                b"Blocks" => section.has_numbered_blocks = true,
                b"biomes" => section.biomes = Some(Paletted::read(field)?),
                b"SkyLight" => section.sky_light = Some(field.byte_array()?),
                b"BlockLight" => section.block_light = Some(field.byte_array()?),
                _ => {}
            }
        }
        let (y, blocks) = (y.ok_or("a section has no `Y`")?, states.unwrap_or(section.blocks));
        Ok(Self { y, blocks, ..section })
    }
}

impl<'a> Paletted<'a> {
    fn read(compound: Tag<'a>) -> Result<Self, SourceError> {
        let mut paletted = Self::default();
        for field in compound.fields()? {
            match field.name() {
                b"palette" => paletted.palette = field.items()?,
                b"data" => paletted.longs = field.long_array()?,
                _ => {}
            }
        }
        Ok(paletted)
    }

    pub fn is_empty(&self) -> bool {
        self.palette.is_empty() && self.longs.is_empty()
    }
}

/// Recognises the other kinds of data that are kept in region files.
fn is_not_terrain(root: Tag) -> bool {
    let points_of_interest = root.field("Sections").or(root.field("Data"));
    points_of_interest.is_some_and(|own| own.kind() == COMPOUND) || root.field("Entities").is_some()
}

/// Which of two would count cannot be told. Names differ by their case from version to version.
fn refuse_repeats(compound: Tag) -> Result<(), SourceError> {
    const SINGLE: [&str; 6] = ["Level", "DataVersion", "xPos", "zPos", "Status", "Sections"];
    let mut seen = [false; SINGLE.len()];
    for field in compound.fields()? {
        let is_named = |name: &&str| field.name().eq_ignore_ascii_case(name.as_bytes());
        if let Some(index) = SINGLE.iter().position(is_named)
            && std::mem::replace(&mut seen[index], true)
        {
            return Err(format!("it has `{}` twice", SINGLE[index]).into());
        }
    }
    Ok(())
}
