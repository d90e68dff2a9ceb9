//! The files of a folder or a zip. Only what is listed can be read, so no name leads outside.

use std::{
    fs::{self, File},
    io::{self, BufReader, Read, Seek},
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use zip::ZipArchive;

/// Folders above `assets`: one around the whole pack, and an overlay's.
const MAX_DEPTH_TO_ASSETS: usize = 2;
const REMEDY: &str = "give a resource pack's folder or zip, or the game's client jar";

trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

pub(super) struct Container {
    /// Each file's path, with `/` between folders. Its place in this list is its number.
    pub names: Vec<String>,
    storage: Storage,
}

enum Storage {
    Folder(PathBuf),
    Zip(Mutex<ZipArchive<Box<dyn Source>>>),
}

impl Container {
    pub fn open(path: &Path) -> Result<Self, String> {
        let unreadable = |error: io::Error| format!("it cannot be read ({error}); {REMEDY}");
        if !path.is_dir() {
            return Self::zip(BufReader::new(File::open(path).map_err(unreadable)?));
        }
        let mut names = Vec::new();
        list(path, "", &mut names).map_err(unreadable)?;
        Ok(Self { names, storage: Storage::Folder(path.into()) })
    }

    pub fn zip(source: impl Read + Seek + Send + 'static) -> Result<Self, String> {
        let archive = ZipArchive::new(Box::new(source) as Box<dyn Source>)
            .map_err(|_| format!("it is not a zip file, or it is cut short; {REMEDY}"))?;
        let name = |raw| String::from_utf8_lossy(raw).replace('\\', "/");
        let names = archive.file_names_raw().map(|raw| name(raw).trim_start_matches("./").into());
        Ok(Self { names: names.collect(), storage: Storage::Zip(Mutex::new(archive)) })
    }

    /// Stops at `limit` bytes, whatever size the file claims to have.
    pub fn read(&self, number: usize, limit: u64) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let mut drain = |file: &mut dyn Read| file.take(limit + 1).read_to_end(&mut bytes);
        let length = match &self.storage {
            Storage::Folder(root) => {
                File::open(root.join(&self.names[number])).and_then(|mut file| drain(&mut file))
            }
            Storage::Zip(archive) => (archive.lock().by_index(number).map_err(io::Error::from))
                .and_then(|mut file| drain(&mut file)),
        };
        match length {
            Ok(length) if length as u64 <= limit => Ok(bytes),
            Ok(_) => Err(format!("it is larger than {} MiB", limit >> 20)),
            Err(error) => Err(format!("it cannot be read ({error})")),
        }
    }
}

/// Lists `folder` as far down as a pack's files can lie. Links are not followed.
fn list(folder: &Path, prefix: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, kind) = (format!("{prefix}{}", entry.file_name().display()), entry.file_type()?);
        if kind.is_file() {
            names.push(name);
        } else if kind.is_dir() {
            let is_asset = name.split('/').any(|folder| folder == "assets");
            if is_asset || name.split('/').count() <= MAX_DEPTH_TO_ASSETS {
                // A stray folder that is closed to us costs the pack nothing.
                list(&entry.path(), &format!("{name}/"), names)
                    .or_else(|error| if is_asset { Err(error) } else { Ok(()) })?;
            }
        }
    }
    Ok(())
}
