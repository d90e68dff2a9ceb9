//! The files of a folder or a zip. Only what is listed can be read, so no name leads outside.
//!
//! A zip is read as leniently as the game reads it: by its central directory, whatever its disk
//! numbers, checksums and stated sizes say.

use std::{
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use flate2::read::DeflateDecoder;
use parking_lot::Mutex;
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::{file::read_bounded, files::Kind};
use crate::{FileReader, Files, text::file_name};

/// Folders above the content: one around the whole pack, and an overlay's.
const MAX_DEPTH_TO_CONTENT: usize = 2;

type Bytes = Box<dyn ReaderAt + Send + Sync>;

pub(super) struct Container {
    /// Each file's path, with `/` between folders. Its place in this list is its number.
    pub names: Vec<String>,
    storage: Storage,
}

enum Storage {
    Folder(Files, PathBuf),
    Zip(ZipArchive<Bytes>, Vec<(ZipArchiveEntryWayfinder, CompressionMethod)>),
}

/// A file that stays open.
struct Held(Mutex<FileReader>);

/// A file that is open only while it is read.
struct Reopened(Files, PathBuf);

impl ReaderAt for Held {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut file = self.0.lock();
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }
}

impl ReaderAt for Reopened {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        Held(self.0.open(&self.1)?.into()).read_at(buffer, offset)
    }
}

impl Container {
    /// Of a folder it lists what lies below one named `content`, and what lies near the top.
    pub fn open(files: &Files, path: &Path, content: &str) -> Result<Self, String> {
        if files.is_dir(path) {
            let mut names = Vec::new();
            list(files, path, "", content, &mut names).map_err(unreadable)?;
            return Ok(Self { names, storage: Storage::Folder(files.clone(), path.into()) });
        }
        let file = files.open(path).map_err(unreadable)?;
        let length = file.length().map_err(unreadable)?;
        Self::zip(Box::new(Held(file.into())), length)
    }

    /// A zip that holds no file open, as there may be more mods than a process can have open files.
    pub fn one_of_many(files: &Files, path: &Path) -> Result<Self, String> {
        let length = files.open(path).and_then(|file| file.length()).map_err(unreadable)?;
        Self::zip(Box::new(Reopened(files.clone(), path.into())), length)
    }

    pub fn in_memory(bytes: Vec<u8>) -> Result<Self, String> {
        let length = bytes.len() as u64;
        Self::zip(Box::new(bytes), length)
    }

    fn zip(bytes: Bytes, length: u64) -> Result<Self, String> {
        const DAMAGED: &str = "it is not a zip file, or it is cut short";
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let archive =
            ZipLocator::new().locate_in_reader(bytes, &mut buffer, length).map_err(|_| DAMAGED)?;
        let (mut names, mut places, mut entries) =
            (Vec::new(), Vec::new(), archive.entries(&mut buffer));
        while let Some(entry) = entries.next_entry().map_err(|_| DAMAGED)? {
            let name = String::from_utf8_lossy(entry.file_path().as_ref()).replace('\\', "/");
            // The game finds a file whose name ends in a slash.
            let is_file = entry.uncompressed_size_hint() > 0;
            let name = name.strip_suffix('/').filter(|_| is_file).unwrap_or(&name);
            names.push(name.trim_start_matches("./").into());
            places.push((entry.wayfinder(), entry.compression_method()));
        }
        Ok(Self { names, storage: Storage::Zip(archive, places) })
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.storage, Storage::Folder(..))
    }

    pub fn read(&self, number: usize, max_mebibytes: u64) -> Result<Vec<u8>, String> {
        let bytes = match &self.storage {
            Storage::Folder(files, root) => files
                .open(root.join(&self.names[number]))
                .and_then(|file| read_bounded(file, max_mebibytes)),
            Storage::Zip(archive, places) => {
                let (place, method) = places[number];
                archive.get_entry(place).map_err(io::Error::other).and_then(|entry| match method {
                    CompressionMethod::STORE => read_bounded(entry.reader(), max_mebibytes),
                    CompressionMethod::DEFLATE => {
                        read_bounded(DeflateDecoder::new(entry.reader()), max_mebibytes)
                    }
                    _ => Err(io::Error::other(
                        "it is compressed in a way that the game does not read",
                    )),
                })
            }
        };
        bytes.map_err(unreadable)
    }
}

fn unreadable(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::FileTooLarge => error.to_string(),
        _ => format!("it cannot be read ({error})"),
    }
}

/// Links are not followed.
fn list(
    files: &Files,
    folder: &Path,
    prefix: &str,
    content: &str,
    names: &mut Vec<String>,
) -> io::Result<()> {
    for (path, kind) in files.entries(folder)? {
        let name = format!("{prefix}{}", file_name(&path));
        if kind == Kind::File {
            names.push(name);
        } else if kind == Kind::Folder {
            let is_content = name.split('/').any(|folder| folder == content);
            if is_content || name.split('/').count() <= MAX_DEPTH_TO_CONTENT {
                // A stray folder that is closed to us costs the pack nothing.
                list(files, &path, &format!("{name}/"), content, names)
                    .or_else(|error| if is_content { Err(error) } else { Ok(()) })?;
            }
        }
    }
    Ok(())
}
