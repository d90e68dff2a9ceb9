//! An immutable file: a record in postcard's encoding, compressed, and named by its hash. Static
//! hosts cannot be told to compress, so the file itself is.
//!
//! ```text
//! file | "vxlp" | the record's length: u32, little-endian | raw LZMA |
//! ```

use std::{
    fmt::Display,
    io::{self, ErrorKind, Read, Write},
};

use lzma_rust2::{LzmaOptions, LzmaReader, LzmaWriter};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;

use crate::{Error, Result};

pub(super) const SIGNATURE: &[u8; 4] = b"vxlp";
/// Of a record.
pub(super) const MAX_MEBIBYTES: u64 = 256;
const DICTIONARY_BYTES: u32 = 1 << 20;
const LEAST_DICTIONARY_BYTES: u32 = 1 << 12;
/// The bits of context for a literal. No position counts.
const LITERAL_CONTEXT: u32 = 3;

/// The XXH3-128 of a record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Digest([u8; 16]);

impl Digest {
    pub fn of(record: &[u8]) -> Self {
        Self(XxHash3_128::oneshot(record).to_be_bytes())
    }

    /// From the index's folder, as `3f/a0…9c.bin`.
    pub fn file_name(self) -> String {
        let digits = format!("{:032x}", u128::from_be_bytes(self.0));
        format!("{}/{}.bin", &digits[..2], &digits[2..])
    }

    pub fn of_file_name(name: &str) -> Option<Self> {
        let digits = name.strip_suffix(".bin")?.replace('/', "");
        let digest = Self(u128::from_str_radix(&digits, 16).ok()?.to_be_bytes());
        (digest.file_name() == name).then_some(digest)
    }
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let record = postcard::to_stdvec(value).ok();
    record.filter(|own| own.len() as u64 <= MAX_MEBIBYTES << 20).ok_or_else(|| {
        Error::invalid(format!(
            "what is used of the packs, or 64×64 blocks of terrain, may take {MAX_MEBIBYTES} MiB \
             when published; use a smaller pack, or crop the world's height"
        ))
    })
}

pub(super) fn decode<'a, T: Deserialize<'a>>(record: &'a [u8]) -> io::Result<T> {
    match postcard::take_from_bytes(record) {
        Ok((value, [])) => Ok(value),
        _ => Err(damaged("its record is malformed")),
    }
}

pub(super) fn compress(record: &[u8]) -> io::Result<Vec<u8>> {
    let length = record.len() as u32;
    let options = LzmaOptions {
        dict_size: length.next_power_of_two().clamp(LEAST_DICTIONARY_BYTES, DICTIONARY_BYTES),
        lc: LITERAL_CONTEXT,
        lp: 0,
        pb: 0,
        ..LzmaOptions::default()
    };
    let header = [*SIGNATURE, length.to_le_bytes()].concat();
    let mut writer = LzmaWriter::new_no_header(header, &options, false)?;
    writer.write_all(record).and_then(|()| writer.finish())
}

/// The record of the file that is named by `digest`.
pub(super) fn inflate(file: &[u8], digest: Digest) -> io::Result<Vec<u8>> {
    let parts = file.strip_prefix(SIGNATURE).and_then(<[u8]>::split_first_chunk);
    let (length, packed) = parts.ok_or_else(|| damaged("it is no file of a published world"))?;
    let length = u64::from(u32::from_le_bytes(*length));
    if length > MAX_MEBIBYTES << 20 {
        return Err(damaged(format_args!("it claims over {MAX_MEBIBYTES} MiB")));
    }
    let mut record = Vec::new();
    let read = LzmaReader::new(packed, length, LITERAL_CONTEXT, 0, 0, DICTIONARY_BYTES, None)
        .and_then(|mut reader| reader.read_to_end(&mut record));
    match read.is_ok() && Digest::of(&record) == digest {
        true => Ok(record),
        false => Err(damaged("it is cut short or altered")),
    }
}

pub(super) fn damaged(problem: impl Display) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, problem.to_string())
}
