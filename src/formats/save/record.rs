//! A record is a value in postcard's encoding, in a zstd frame with its size and a checksum.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use zstd::bulk::{Compressor, Decompressor};

use super::database::{Problem, Result};
use crate::Error;

/// Twice what a million entities take, and thousands of times any real column.
const MAX_BYTES: u64 = 128 << 20;
/// Higher levels take several times as long, to save a few hundredths.
const LEVEL: i32 = 9;

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    // Only a bounded list can fail, and postcard drops its message.
    let limits = "in a file, a column may have 65,536 sections and a model 4,096 clips and 65,536 skins; remove some";
    Ok(postcard::to_stdvec(value).map_err(|_| Error::invalid(limits))?)
}

pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(Problem::Damaged("a record is malformed, or past a limit".into())),
    }
}

pub(super) fn compress(bytes: &[u8]) -> Result<Vec<u8>> {
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::invalid(
            "a column, a model, its entities or the host's data may take 128 MiB in a file",
        )
        .into());
    }
    let mut compressor = Compressor::new(LEVEL)?;
    compressor.include_checksum(true)?;
    Ok(compressor.compress(bytes)?)
}

/// What a frame says that it inflates to.
pub(super) fn size(frame: &[u8]) -> Result<u64> {
    let size = zstd::zstd_safe::get_frame_content_size(frame).ok().flatten();
    let size = size.filter(|&size| size <= MAX_BYTES);
    size.ok_or_else(|| Problem::Damaged("a record has no size of up to 128 MiB".into()))
}

pub(super) fn inflate(frame: &[u8]) -> Result<Vec<u8>> {
    thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
    let size = size(frame)? as usize;
    let bytes = DECOMPRESSOR.with_borrow_mut(|decompressor| decompressor.decompress(frame, size));
    bytes.map_err(|error| Problem::Damaged(error.to_string()))
}
