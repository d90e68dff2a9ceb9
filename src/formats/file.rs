//! Reading a file whole, and blaming it for what is wrong with it.

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
    path::Path,
};

use crate::{Error, Result, SourceError};

/// The content of a file, unless that is over `max_mebibytes`.
pub(super) fn read(path: &Path, max_mebibytes: u64) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| match error.kind() {
        ErrorKind::NotFound => "there is no such file; check the path".to_owned(),
        _ => format!("cannot be read ({error}); check the path and its permissions"),
    };
    let read = || -> Result<_, SourceError> {
        let (file, limit) = (File::open(path).map_err(unreadable)?, max_mebibytes << 20);
        if file.metadata().map_err(unreadable)?.len() > limit {
            return Err(format!("it is over {max_mebibytes} MiB; export a smaller part").into());
        }
        let mut bytes = Vec::new();
        file.take(limit).read_to_end(&mut bytes).map_err(unreadable)?;
        Ok(bytes)
    };
    read().map_err(|problem| fault(path, &problem))
}

pub(super) fn fault(path: &Path, problem: &SourceError) -> Error {
    Error::File { path: path.into(), problem: problem.to_string() }
}
