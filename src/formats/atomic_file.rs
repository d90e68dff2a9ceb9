//! Writes beside a file and then renames, so that the file is replaced whole or not at all.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use parking_lot::Mutex;
use tempfile::NamedTempFile;

use super::file::fault;
use crate::{Error, Result};

/// The paths of all drafts in this process; `None` once they have been discarded.
static DRAFTS: Mutex<Option<Vec<PathBuf>>> = Mutex::new(Some(Vec::new()));

/// The draft of a file. It takes the file's place when it is committed, and is removed when it is
/// dropped, so neither a full disk nor a power cut harms what was there.
///
/// ```
/// # use {std::io::Write, voxlean::*};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("notes.txt");
/// let draft = AtomicFile::create(&path, &[])?;
/// writeln!(draft.file(), "whole or not at all")?;
/// assert!(!path.exists());
/// draft.commit()?;
/// # assert!(path.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile {
    draft: NamedTempFile,
    /// As it was given.
    path: PathBuf,
    /// Behind any link, so that the file is replaced and not the link.
    target: PathBuf,
    _listing: Listing,
}

/// A draft's entry in [`DRAFTS`].
#[derive(Debug)]
struct Listing(PathBuf);

impl AtomicFile {
    /// Whether `path` may be replaced. This touches nothing.
    ///
    /// # Errors
    /// If it is one of the `inputs` under any name, is write-protected or is no plain file.
    pub fn check(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<()> {
        let path = path.as_ref();
        let Ok(target) = path.canonicalize() else { return Ok(()) };
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == target)) {
            return Err(fault(
                path,
                "it is the input, or part of it; give the output another name",
            ));
        }
        if !target.is_file() {
            return Err(fault(path, "it is not a plain file; choose another output"));
        }
        // A rename needs no right to the file that it replaces, and so would ignore its protection.
        match File::options().write(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Err(protected(path)),
            _ => check_not_protected(path),
        }
    }

    /// Starts a `.part` file beside `path`.
    ///
    /// # Errors
    /// As [`check`](Self::check), and if its folder cannot be written to.
    pub fn create(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let path = path.as_ref();
        Self::check(path, inputs)?;
        let target = resolve(path).map_err(|error| unwritable(path, &error))?;
        let mut drafts = DRAFTS.lock();
        let mut start = || {
            let drafts = drafts.as_mut().ok_or(io::ErrorKind::Interrupted)?;
            // A rename is atomic only within one file system.
            let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
            let mut builder = tempfile::Builder::new();
            // With the permissions of any new file, where a temporary one would be its owner's alone.
            let create = |path: &Path| File::create_new(path);
            let draft = builder.prefix(".voxlean-").suffix(".part").make_in(folder, create)?;
            if let Ok(former) = target.metadata() {
                draft.as_file().set_permissions(former.permissions())?;
            }
            drafts.push(draft.path().into());
            Ok(draft)
        };
        let draft = start().map_err(|error| unwritable(path, &error))?;
        Ok(Self { _listing: Listing(draft.path().into()), draft, path: path.into(), target })
    }

    /// Replaces the file at `path` with `bytes`. A device or a pipe is simply written to.
    ///
    /// # Errors
    /// As [`create`](Self::create) and [`commit`](Self::commit).
    pub fn write(path: impl AsRef<Path>, inputs: &[PathBuf], bytes: &[u8]) -> Result<()> {
        let path = path.as_ref();
        if path.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir()) {
            return fs::write(path, bytes).map_err(|error| unwritable(path, &error));
        }
        let draft = Self::create(path, inputs)?;
        io::Write::write_all(&mut draft.file(), bytes).map_err(|error| unwritable(path, &error))?;
        draft.commit()
    }

    /// The draft, to write to.
    pub fn file(&self) -> &File {
        self.draft.as_file()
    }

    /// Where the draft is.
    pub fn draft_path(&self) -> &Path {
        self.draft.path()
    }

    /// Puts the draft in the file's place, and waits until the disk has both its data and its name.
    ///
    /// # Errors
    /// If the disk is full or fails. The file is then as it was.
    pub fn commit(self) -> Result<()> {
        let Self { draft, path, target, _listing } = self;
        draft.as_file().sync_all().map_err(|error| unwritable(&path, &error))?;
        draft.persist(&target).map_err(|failure| unwritable(&path, &failure.error))?;
        // The file is in place by now. Windows and some network file systems cannot sync a folder.
        let _ = File::open(target.with_file_name("")).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Removes every draft of this process and refuses new ones. Call it before exiting on a signal,
    /// when nothing is dropped.
    pub fn discard_all() {
        for draft in DRAFTS.lock().take().into_iter().flatten() {
            // It may have been committed just now.
            let _ = fs::remove_file(draft);
        }
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        DRAFTS.lock().iter_mut().for_each(|drafts| drafts.retain(|draft| *draft != self.0));
    }
}

/// Holds for an administrator too. It does not open the file, as closing one drops SQLite's locks.
pub(super) fn check_not_protected(path: &Path) -> Result<()> {
    match path.metadata().is_ok_and(|former| former.permissions().readonly()) {
        true => Err(protected(path)),
        false => Ok(()),
    }
}

fn protected(path: &Path) -> Error {
    fault(path, "it is write-protected; allow writing to it, or choose another output")
}

/// Where a write to `path` lands, even through a link to a file that does not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|_| {
        std::path::absolute(
            path.read_link().map_or(path.into(), |to| path.with_file_name("").join(to)),
        )
    })
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    let remedy = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "make room"
        }
        _ => "check the path",
    };
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "there is no such folder".into(),
        kind => kind.to_string(),
    };
    fault(path, format!("cannot be written ({cause}); {remedy}, or choose another output"))
}
