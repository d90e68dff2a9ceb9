//! The NBT around a schematic: its compression, and which layout its fields have.

use std::{borrow::Cow, collections::BTreeMap, fmt, io};

use flate2::bufread::GzDecoder;
use serde::{Deserialize, de::IgnoredAny};

use super::{content::Content, litematica, sponge, structure};
use crate::{
    SourceError,
    formats::nbt::{self, COMPOUND, Text},
};

const FORMATS: &str = "give a Sponge .schem, a .litematic or a structure .nbt";

/// By the reader for its layout. An error names the other things that people have in NBT files.
pub(super) fn read(bytes: &[u8]) -> Result<Content, SourceError> {
    if bytes.first() != Some(&COMPOUND) {
        return Err(format!("it holds no NBT data, so it is no schematic; {FORMATS}").into());
    }
    let root: BTreeMap<Text, IgnoredAny> = parse(bytes)?;
    let has = |key: &'static str| root.contains_key(&Text(key.into()));
    if has("Schematic") {
        sponge::read_nested(bytes)
    } else if has("Regions") {
        litematica::read(bytes)
    } else if has("size") && has("blocks") {
        structure::read(bytes)
    } else if has("Materials") || (has("Width") && has("Blocks") && has("Data")) {
        Err("this is an MCEdit schematic, which numbers its blocks as before Minecraft 1.13; \
             load it in WorldEdit or Amulet, and save it as a Sponge .schem"
            .into())
    } else if has("Width") {
        sponge::read(bytes)
    } else if has("Data") {
        Err(nbt::ONLY_SETTINGS.into())
    } else {
        Err(format!("it holds NBT data, but no schematic; {FORMATS}").into())
    }
}

/// The formats ask for gzip, but editors also write plain NBT.
pub(super) fn inflate(bytes: &[u8]) -> Result<Cow<'_, [u8]>, SourceError> {
    let plain = match bytes {
        [0x1f, 0x8b, ..] => nbt::read_bounded(GzDecoder::new(bytes)).map(Cow::Owned),
        _ => nbt::check_size(bytes.len()).map(|()| Cow::Borrowed(bytes)),
    };
    plain.map_err(|problem| match problem.is::<io::Error>() {
        true => damaged(format_args!("its gzip data is cut short or damaged ({problem})")),
        false => with_remedy(problem),
    })
}

pub(super) fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, SourceError> {
    // Of the long lists only a structure's blocks are read, into less room than they had.
    nbt::parse_with_bulk(bytes, nbt::is_bulk).map_err(with_remedy)
}

fn with_remedy(problem: SourceError) -> SourceError {
    match problem.is::<nbt::Excess>() {
        true => format!("{problem}; export a smaller part").into(),
        false => damaged(problem),
    }
}

pub(super) fn damaged(problem: impl fmt::Display) -> SourceError {
    format!("the schematic is damaged: {problem}; export or download it again").into()
}
