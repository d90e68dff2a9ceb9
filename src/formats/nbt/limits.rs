//! Keeps NBT within what can be parsed. The parser recurses and allocates without any limit, and
//! neither a stack overflow nor a failed allocation can be caught.

use std::io::{self, Read};

use crate::{SourceError, formats::file};

const MAX_MEBIBYTES: u64 = 128;
/// Minecraft's own limit.
pub(super) const MAX_DEPTH: u32 = 512;
/// One byte of a file can be a value that takes hundreds once it is parsed.
pub(super) const MAX_VALUES: usize = 1 << 21;
/// The parser's own limit.
pub(super) const MAX_ARRAY_ITEMS: usize = 100_000_000;

/// Data that may be sound, but is past a limit.
#[derive(Debug, thiserror::Error)]
pub(in crate::formats) enum Excess {
    #[error("it is larger than the limit of 128 MiB once inflated")]
    Bytes,
    #[error("its NBT data has over 2,097,152 values")]
    Values,
    #[error("its NBT data is nested over 512 deep")]
    Depth,
    #[error("its NBT data has an array of over 100 million items")]
    Array,
}

pub(in crate::formats) fn read_bounded(reader: impl Read) -> Result<Vec<u8>, SourceError> {
    file::read_bounded(reader, MAX_MEBIBYTES).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => Excess::Bytes.into(),
        _ => error.into(),
    })
}

pub(in crate::formats) fn check_size(bytes: usize) -> Result<(), SourceError> {
    Ok(file::check_size(bytes as u64, MAX_MEBIBYTES).map_err(|_| Excess::Bytes)?)
}
