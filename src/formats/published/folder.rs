//! The folder that is published to. Files are added, the index is replaced, and only then are old
//! files deleted, so that the folder holds a whole world at every moment.

use std::{
    fs::{self, File, TryLockError},
    io::Read,
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use super::{
    Publication, PublishedWorld,
    blob::{self, Digest, SIGNATURE},
    index::Index,
    source::read_index,
    tree::Tree,
};
use crate::{
    AtomicFile, Error, Files, Result,
    formats::file::{fault, read_bounded},
    text::file_name,
};

pub(super) struct Folder {
    path: PathBuf,
    former: Option<Tree>,
    wanted: Mutex<FxHashSet<Digest>>,
    changes: Mutex<Publication>,
    /// Two runs at once would delete each other's files. Not every system can lock a folder.
    _lock: Option<File>,
}

impl Folder {
    /// Fails if it has an index that is not to be replaced.
    pub fn open(path: &Path) -> Result<Self> {
        make(path)?;
        let lock = File::open(path).ok();
        if let Some(Err(TryLockError::WouldBlock)) = lock.as_ref().map(File::try_lock) {
            return Err(fault(path, "another run is publishing to it; wait for that to end"));
        }
        let index = path.join(PublishedWorld::INDEX);
        AtomicFile::check(&index, &[])?;
        let former = match index.exists() {
            true => Index::parse(&read_index(&index)?).map_err(|problem| fault(&index, problem))?,
            false => None,
        };
        Ok(Self {
            path: path.into(),
            former: former.map(|index| Tree::in_folder(index, path.into())),
            wanted: Mutex::default(),
            changes: Mutex::new(Publication {
                files: 0,
                bytes: 0,
                written_files: 0,
                written_bytes: 0,
                deleted_files: 0,
                packs: Vec::new(),
            }),
            _lock: lock,
        })
    }

    /// Writes the file of `record`, unless that is there and intact.
    pub fn put(&self, record: &[u8]) -> Result<Digest> {
        let digest = Digest::of(record);
        if !self.wanted.lock().insert(digest) {
            return Ok(digest);
        }
        let path = self.path.join(digest.file_name());
        match read(&path).filter(|file| blob::inflate(file, digest).is_ok()) {
            Some(file) => self.count(&file, false),
            None => {
                path.parent().map_or(Ok(()), make)?;
                self.write(&path, &blob::compress(record).map_err(Error::Output)?)?;
            }
        }
        Ok(digest)
    }

    /// The generation that `index` replaces stays for those who are visiting it, unless it shows
    /// what is now to be hidden. All earlier ones go.
    pub fn commit(self, index: &Index) -> Result<Publication> {
        let (path, bytes) = (self.path.join(PublishedWorld::INDEX), index.to_bytes());
        let mut kept = std::mem::take(&mut *self.wanted.lock());
        if read(&path).is_some_and(|former| former == bytes) {
            self.count(&bytes, false);
        } else {
            let former = self.former.iter().filter(|own| !index.hides_more_than(&own.index));
            kept.extend(former.flat_map(Tree::files));
            self.write(&path, &bytes)?;
        }
        let deleted_files = self.delete_all_but(&kept)?;
        Ok(Publication { deleted_files, ..self.changes.into_inner() })
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        AtomicFile::write(path, &[], bytes).map(|()| self.count(bytes, true))
    }

    /// A file of the new generation.
    fn count(&self, file: &[u8], is_written: bool) {
        let mut changes = self.changes.lock();
        changes.files += 1;
        changes.bytes += file.len() as u64;
        changes.written_files += u64::from(is_written);
        changes.written_bytes += if is_written { file.len() as u64 } else { 0 };
    }

    /// A file is ours if it has both a hash for its name and our signature.
    fn delete_all_but(&self, kept: &FxHashSet<Digest>) -> Result<u64> {
        let (disk, mut deleted) = (Files::disk(), 0);
        for folder in disk.list(&self.path) {
            let is_stale = |file: &PathBuf| {
                let name = format!("{}/{}", file_name(&folder), file_name(file));
                Digest::of_file_name(&name).is_some_and(|digest| !kept.contains(&digest))
                    && is_signed(file)
            };
            for file in disk.list(&folder).into_iter().filter(is_stale) {
                fs::remove_file(&file).map_err(|error| {
                    let cause = error.kind();
                    fault(
                        &file,
                        format!("it is out of date and cannot be deleted ({cause}); delete it"),
                    )
                })?;
                deleted += 1;
            }
        }
        Ok(deleted)
    }
}

fn make(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| {
        fault(folder, format!("cannot be made ({}); choose another folder", error.kind()))
    })
}

fn read(path: &Path) -> Option<Vec<u8>> {
    let file = path.is_file().then(|| File::open(path).ok())??;
    read_bounded(file, 2 * blob::MAX_MEBIBYTES).ok()
}

fn is_signed(path: &Path) -> bool {
    let mut start = [0; SIGNATURE.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *SIGNATURE
}
