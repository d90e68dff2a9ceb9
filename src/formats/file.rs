//! Reading a file or a stream whole, up to a limit, and finding files by their extension.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
};

use crate::{Error, Files, Result};

/// Fails with [`ErrorKind::FileTooLarge`] past the limit, whatever size the stream claims to have.
pub(super) fn read_bounded(reader: impl Read, max_mebibytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take((max_mebibytes << 20) + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, max_mebibytes).map(|()| bytes)
}

pub(super) fn check_size(bytes: u64, max_mebibytes: u64) -> io::Result<()> {
    let problem = || format!("it is larger than {max_mebibytes} MiB");
    match bytes > max_mebibytes << 20 {
        true => Err(io::Error::new(ErrorKind::FileTooLarge, problem())),
        false => Ok(()),
    }
}

/// `remedy` is for a file that is past the limit.
pub(super) fn read(
    files: &Files,
    path: &Path,
    max_mebibytes: u64,
    remedy: &str,
) -> Result<Vec<u8>> {
    let read = files.open(path).and_then(|file| {
        check_size(file.length()?, max_mebibytes)?;
        read_bounded(file, max_mebibytes)
    });
    read.map_err(|error| fault(path, explain(&error, remedy)))
}

/// `remedy` is for a file that is past its limit.
pub(super) fn explain(error: &io::Error, remedy: &str) -> String {
    match error.kind() {
        ErrorKind::FileTooLarge => format!("{error}; {remedy}"),
        ErrorKind::NotFound => "there is no such file or folder; check the path".into(),
        _ => format!("it cannot be read ({error}); check the path and its permissions"),
    }
}

pub(super) fn fault(path: &Path, problem: impl Display) -> Error {
    Error::File { path: path.into(), problem: problem.to_string() }
}

pub(super) fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// Sorted, and without hidden ones, such as the twins that macOS leaves beside copied files.
pub(super) fn with_extension(files: &Files, folder: &Path, extension: &str) -> Vec<PathBuf> {
    let is_hidden =
        |file: &Path| file.file_name().is_some_and(|own| own.as_encoded_bytes().starts_with(b"."));
    files
        .list(folder)
        .into_iter()
        .filter(|file| has_extension(file, extension) && !is_hidden(file))
        .collect()
}
