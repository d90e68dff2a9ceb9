//! The files of a cache, and the limit on their size.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
    time::SystemTime,
};

use parking_lot::Mutex;

use crate::world::{Node, StoreKey};

/// Starts the name of every file of ours, those that are being written included.
const PREFIX: &str = "voxlean-cells.";
/// What a file takes on most disks is a multiple of this.
const BLOCK_BYTES: u64 = 4096;
/// The folder is measured each time one part in this many of the limit has been written. That much
/// is kept free, and once more for another process.
const TRIM_PARTS: u64 = 16;

#[derive(Debug)]
pub(super) struct Folder {
    pub path: PathBuf,
    pub limit_bytes: u64,
    /// What may be written before it is measured again.
    allowance: Mutex<u64>,
}

impl Folder {
    pub fn new(path: PathBuf, limit_bytes: u64) -> Self {
        Self { path, limit_bytes, allowance: Mutex::new(0) }
    }

    /// Also marks the file as used.
    pub fn open(&self, key: StoreKey) -> io::Result<File> {
        let path = self.path_of(key);
        // One that may only be read is of use all the same.
        _ = File::options()
            .append(true)
            .open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        File::open(path)
    }

    /// Returns false if the limit is too low for it.
    pub fn write(&self, key: StoreKey, bytes: &[u8]) -> io::Result<bool> {
        if !self.make_room((bytes.len() as u64).next_multiple_of(BLOCK_BYTES))? {
            return Ok(false);
        }
        fs::create_dir_all(self.folder_of(key))?;
        let mut draft = tempfile::Builder::new().prefix(PREFIX).tempfile_in(self.folder_of(key))?;
        draft.write_all(bytes)?;
        draft.persist(self.path_of(key))?;
        Ok(true)
    }

    fn make_room(&self, bytes: u64) -> io::Result<bool> {
        let (mut allowance, share) =
            (self.allowance.lock(), (self.limit_bytes / TRIM_PARTS).max(bytes));
        if *allowance < bytes {
            let Some(kept_bytes) = self.limit_bytes.checked_sub(2 * share) else {
                return Ok(false);
            };
            self.trim(kept_bytes)?;
            *allowance = share;
        }
        *allowance -= bytes;
        Ok(true)
    }

    /// Deletes the files that were used longest ago. Another process may be doing the same.
    fn trim(&self, kept_bytes: u64) -> io::Result<()> {
        fs::create_dir_all(&self.path)?;
        let is_ours =
            |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(PREFIX);
        let folders = fs::read_dir(&self.path)?.flatten().filter(is_ours);
        let files = folders.flat_map(|folder| fs::read_dir(folder.path())).flatten().flatten();
        let mut files = Vec::from_iter(files.filter(is_ours).filter_map(|file| {
            let metadata = file.metadata().ok()?;
            Some((
                metadata.modified().ok()?,
                metadata.len().next_multiple_of(BLOCK_BYTES),
                file.path(),
            ))
        }));
        files.sort_unstable();
        let mut bytes: u64 = files.iter().map(|(_, bytes, _)| bytes).sum();
        for (_, own_bytes, path) in files {
            if bytes <= kept_bytes {
                break;
            }
            _ = fs::remove_file(&path);
            // That fails unless it was the last.
            _ = path.parent().map(fs::remove_dir);
            bytes -= own_bytes;
        }
        Ok(())
    }

    fn folder_of(&self, key: StoreKey) -> PathBuf {
        self.path.join(format!("{PREFIX}{:016x}", key.revision.source))
    }

    fn path_of(&self, key: StoreKey) -> PathBuf {
        let Node { level, x, z } = key.node;
        self.folder_of(key).join(format!("{PREFIX}{}.{x}.{z}", level.0))
    }
}
