//! Where readers find their files: on the disk, or in memory.

mod memory;
mod reader;
pub(super) mod recent;

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use crate::text::file_name;
use memory::Memory;
pub use reader::FileReader;

/// Files for readers to open: those of the disk, which is the default, or ones that the host
/// supplies, as it must in a browser. Each `open_in` takes one. A clone is cheap.
///
/// Paths in memory are relative, and a file implies the folders above it. `.` and `..` are resolved
/// lexically, and a leading `/` is ignored.
///
/// ```
/// # use std::io::Read;
/// let mut files = voxlean::Files::in_memory();
/// files.insert("My World/notes.txt", "north of the lake");
/// assert!(files.is_dir("My World"));
///
/// let mut text = String::new();
/// files.open("My World/region/../notes.txt")?.read_to_string(&mut text)?;
/// assert_eq!(text, "north of the lake");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Files {
    /// `None` for the disk.
    memory: Option<Arc<Memory>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    File,
    Folder,
    /// A link that is not followed, a pipe, a device, or what has gone since it was listed.
    Other,
}

impl Files {
    /// The file system.
    pub fn disk() -> Self {
        Self::default()
    }

    /// No files, until they are inserted.
    pub fn in_memory() -> Self {
        Self { memory: Some(Arc::default()) }
    }

    /// Adds or replaces a file, which earlier clones do not see. Nothing is written:
    /// [`disk`](Self::disk) first becomes [`in_memory`](Self::in_memory).
    pub fn insert(&mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        let bytes = bytes.into();
        self.memory_mut().insert(path.as_ref(), bytes.len() as u64, move |offset, buffer| {
            buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
            Ok(())
        });
    }

    /// As [`insert`](Self::insert), for a file that is read only where it is needed. It must not change.
    ///
    /// `read_at` fills the whole buffer from an offset, and is never asked for anything past
    /// `length`. It may be slow: short reads are served from pages of 64 KiB, of which the latest
    /// 8 MiB are kept for all files together.
    pub fn insert_lazy(
        &mut self,
        path: impl AsRef<Path>,
        length: u64,
        read_at: impl Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync + 'static,
    ) {
        self.memory_mut().insert_paged(path.as_ref(), length, read_at);
    }

    /// Whether there is a file at `path`. Links are followed.
    pub fn is_file(&self, path: impl AsRef<Path>) -> bool {
        matches!(self.kind(path.as_ref()), Ok(Kind::File))
    }

    /// Whether there is a folder at `path`. Links are followed.
    pub fn is_dir(&self, path: impl AsRef<Path>) -> bool {
        matches!(self.kind(path.as_ref()), Ok(Kind::Folder))
    }

    /// Opens a file for reading.
    ///
    /// # Errors
    /// If there is none, or it cannot be read.
    pub fn open(&self, path: impl AsRef<Path>) -> io::Result<FileReader> {
        match &self.memory {
            Some(memory) => memory.file(path.as_ref()).map(FileReader::in_memory),
            None => fs::File::open(path).map(FileReader::on_disk),
        }
    }

    /// The files and folders in `folder`, joined to it and sorted; none if it cannot be listed.
    pub fn list(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        self.entries(folder.as_ref()).into_iter().flatten().map(|(path, _)| path).collect()
    }

    /// As [`list`](Self::list), with what each is. Links are not followed.
    pub(super) fn entries(&self, folder: &Path) -> io::Result<Vec<(PathBuf, Kind)>> {
        if let Some(memory) = &self.memory {
            return memory.entries(folder);
        }
        let entry = |entry: io::Result<fs::DirEntry>| {
            entry.map(|entry| (entry.path(), entry.file_type().map_or(Kind::Other, Kind::from)))
        };
        let mut entries = fs::read_dir(folder)?.map(entry).collect::<io::Result<Vec<_>>>()?;
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }

    /// Links are followed.
    pub(super) fn kind(&self, path: &Path) -> io::Result<Kind> {
        match &self.memory {
            Some(memory) => memory.kind(path),
            None => Ok(path.metadata()?.file_type().into()),
        }
    }

    /// The one path of what exists at `path`, without links, `.` or `..` within it.
    pub(super) fn canonical(&self, path: &Path) -> Option<PathBuf> {
        match &self.memory {
            Some(memory) => memory.kind(path).ok().map(|_| memory::normal(path)),
            None => path.canonicalize().ok(),
        }
    }

    /// As [`file_name`], but also of a folder that is given as `.` or `..`.
    pub(super) fn name_of(&self, path: &Path) -> String {
        let whole = path.file_name().is_none().then(|| self.canonical(path)).flatten();
        file_name(whole.as_deref().unwrap_or(path))
    }

    /// Only the disk has dates.
    pub(super) fn modified(&self, path: &Path) -> Option<SystemTime> {
        self.memory.is_none().then(|| path.metadata().ok()?.modified().ok())?
    }

    fn memory_mut(&mut self) -> &mut Memory {
        Arc::make_mut(self.memory.get_or_insert_default())
    }
}

impl From<fs::FileType> for Kind {
    fn from(kind: fs::FileType) -> Self {
        match kind {
            _ if kind.is_file() => Self::File,
            _ if kind.is_dir() => Self::Folder,
            _ => Self::Other,
        }
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.memory {
            Some(memory) => write!(formatter, "Files({} in memory)", memory.count()),
            None => formatter.write_str("Files(disk)"),
        }
    }
}
