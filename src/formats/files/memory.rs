//! The files that a host supplies, by path.

use std::{
    collections::BTreeMap,
    io::{self, ErrorKind},
    ops::Bound,
    path::{Component, Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use super::{Kind, recent::Recent};

/// A region's table, or about ten of its chunks.
const PAGE_BYTES: u64 = 64 << 10;
const KEPT_PAGE_BYTES: usize = 8 << 20;

pub(super) struct Contents<ReadAt: ?Sized = dyn Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync>
{
    pub length: u64,
    /// Fills the buffer from an offset. The range must lie within the length.
    pub read_at: ReadAt,
}

#[derive(Clone, Default)]
pub(super) struct Memory {
    /// By [`normal`] paths, which sort so that all below a folder follow it.
    files: BTreeMap<PathBuf, Arc<Contents>>,
    pages: Arc<Pages>,
}

#[derive(Default)]
struct Pages {
    /// How many files have been given a number.
    files: AtomicU64,
    /// By the file's number and the page's offset.
    recent: Recent<(u64, u64), KEPT_PAGE_BYTES>,
}

impl Memory {
    pub fn insert(
        &mut self,
        path: &Path,
        length: u64,
        read_at: impl Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync + 'static,
    ) {
        self.files.insert(normal(path), Arc::new(Contents { length, read_at }));
    }

    /// Pages outlive a reader, as a region is opened anew for each chunk.
    pub fn insert_paged(
        &mut self,
        path: &Path,
        length: u64,
        read_at: impl Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync + 'static,
    ) {
        let pages = self.pages.clone();
        let file = pages.files.fetch_add(1, Ordering::Relaxed);
        self.insert(path, length, move |mut offset, mut buffer| {
            if buffer.len() as u64 >= PAGE_BYTES {
                return read_at(offset, buffer);
            }
            while !buffer.is_empty() {
                let start = offset - offset % PAGE_BYTES;
                let page = pages.recent.get((file, start), || {
                    let mut page = vec![0; PAGE_BYTES.min(length - start) as usize];
                    read_at(start, &mut page).map(|()| page)
                })?;
                // This moves the buffer's start past what it has taken.
                offset += io::Write::write(&mut buffer, &page[(offset - start) as usize..])? as u64;
            }
            Ok(())
        });
    }

    pub fn count(&self) -> usize {
        self.files.len()
    }

    pub fn file(&self, path: &Path) -> io::Result<Arc<Contents>> {
        match self.files.get(&normal(path)) {
            Some(contents) => Ok(contents.clone()),
            None => self.kind(path).and(Err(ErrorKind::IsADirectory.into())),
        }
    }

    pub fn kind(&self, path: &Path) -> io::Result<Kind> {
        let path = normal(path);
        match self.below(&path).next() {
            Some(rest) if rest == "" => Ok(Kind::File),
            None if path != *"" => Err(ErrorKind::NotFound.into()),
            _ => Ok(Kind::Folder),
        }
    }

    pub fn entries(&self, folder: &Path) -> io::Result<Vec<(PathBuf, Kind)>> {
        if self.kind(folder)? != Kind::Folder {
            return Err(ErrorKind::NotADirectory.into());
        }
        let normal = normal(folder);
        let mut names = Vec::from_iter(self.below(&normal).filter_map(|rest| {
            let mut parts = rest.components();
            let Component::Normal(name) = parts.next()? else { return None };
            Some((name, if parts.next().is_some() { Kind::Folder } else { Kind::File }))
        }));
        names.dedup_by_key(|(name, _)| *name);
        Ok(names.into_iter().map(|(name, kind)| (folder.join(name), kind)).collect())
    }

    /// The rest of each path that starts with `path`, in order.
    fn below(&self, path: &Path) -> impl Iterator<Item = &Path> {
        let from_here = self.files.range::<Path, _>((Bound::Included(path), Bound::Unbounded));
        from_here.map_while(move |(file, _)| file.strip_prefix(path).ok())
    }
}

/// Relative, and without `.`. A `..` stays only where it leads above the top, so as to find nothing.
pub(super) fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            Component::ParentDir | Component::Normal(_) => normal.push(part),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    normal
}
