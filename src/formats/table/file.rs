//! Reads a table or an image whole, up to a limit.

use std::{fs, io::Read, path::Path};

use crate::{Error, Result};

pub(super) fn read_file(path: &Path, max_mebibytes: u64, remedy: &str) -> Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), max_mebibytes << 20);
    fs::File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::invalid(format!("it cannot be read: {error}")))?;
    if bytes.len() as u64 > limit {
        return Err(Error::invalid(format!(
            "it is larger than the limit of {max_mebibytes} MiB{remedy}"
        )));
    }
    Ok(bytes)
}
