//! Finds a node's file by way of its ancestors', as they are fetched.

use std::{
    io::{self, ErrorKind},
    path::PathBuf,
    sync::Arc,
};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    blob::{self, Digest, damaged},
    index::Index,
    leaf,
};
use crate::{
    Error, Files,
    formats::{
        cells_record::CellsRecord,
        file::{fault, read_bounded},
        files::recent::Recent,
    },
    world::{Level, Node},
};

const KEPT_RECORD_BYTES: usize = 8 << 20;
/// Many times the nodes of any view.
const KEPT_LINKS: usize = 1 << 12;

pub(super) type Fetch = Box<dyn Fn(&str) -> io::Result<Option<Vec<u8>>> + Send + Sync>;

/// A node's children in rows along X. At the lowest level, the first is its leaf.
pub(super) type Links = [Option<Digest>; 4];

#[derive(Serialize, Deserialize)]
pub(super) struct NodeRecord {
    pub links: Links,
    /// It has no runs above the coarsest level that is drawn.
    pub cells: CellsRecord,
}

/// Why a file is not to be had.
pub(super) enum Miss {
    NotYet,
    Damaged(Error),
    Unreadable(Error),
}

impl Miss {
    pub fn into_error(self) -> Error {
        match self {
            Self::NotYet => Error::NotLoaded,
            Self::Damaged(error) | Self::Unreadable(error) => error,
        }
    }
}

pub(super) struct Tree {
    pub index: Index,
    /// If it is on the disk, where every fetch is answered at once.
    pub folder: Option<PathBuf>,
    fetch: Fetch,
    records: Recent<Digest, KEPT_RECORD_BYTES>,
    /// Apart from the records, so that no burst of leaves pushes out the way to the next.
    links: Mutex<FxHashMap<Digest, Links>>,
}

impl Tree {
    pub fn new(index: Index, fetch: Fetch) -> Self {
        Self { index, folder: None, fetch, records: Recent::default(), links: Mutex::default() }
    }

    pub fn in_folder(index: Index, folder: PathBuf) -> Self {
        let root = folder.clone();
        let fetch = move |name: &str| {
            // Compression may add a little.
            read_bounded(Files::disk().open(root.join(name))?, 2 * blob::MAX_MEBIBYTES).map(Some)
        };
        Self { folder: Some(folder), ..Self::new(index, Box::new(fetch)) }
    }

    /// What `decode` makes of a file's record.
    pub fn read<T>(
        &self,
        digest: Digest,
        decode: impl FnOnce(&[u8]) -> io::Result<T>,
    ) -> Result<T, Miss> {
        let record: io::Result<Arc<Vec<u8>>> = self.records.get(digest, || {
            let file = (self.fetch)(&digest.file_name())?.ok_or(ErrorKind::WouldBlock)?;
            blob::inflate(&file, digest)
        });
        record.and_then(|record| decode(&record)).map_err(|error| {
            let path = || self.folder.clone().unwrap_or_default().join(digest.file_name());
            let fault = |problem| fault(&path(), format!("{problem}; publish the world again"));
            match error.kind() {
                ErrorKind::WouldBlock => Miss::NotYet,
                ErrorKind::InvalidData => {
                    Miss::Damaged(fault(format!("it is damaged, as {error}")))
                }
                ErrorKind::NotFound => Miss::Unreadable(fault("it is missing".into())),
                _ => Miss::Unreadable(fault(format!("it cannot be read ({error})"))),
            }
        })
    }

    /// The file of a node that is no coarser than the roots; `None` if it has no block.
    pub fn find(&self, node: Node) -> Result<Option<Digest>, Miss> {
        let mut found = self.index.roots().find(|(root, _)| root.contains(node)).map(|own| own.1);
        for level in (node.level.0..self.index.root_level).rev() {
            let (Some(parent), child) = (found, node.ancestor(Level(level))) else { break };
            found = self.links(parent)?[((child.z & 1) * 2 + (child.x & 1)) as usize];
        }
        Ok(found)
    }

    /// The leaf under a node of the lowest level.
    pub fn find_leaf(&self, node: Node) -> Result<Option<Digest>, Miss> {
        self.find(node)?.map_or(Ok(None), |parent| Ok(self.links(parent)?[0]))
    }

    /// Every node with its file, parents first. Nothing is found under one that cannot be read.
    pub fn nodes(&self) -> impl Iterator<Item = (Node, Digest)> {
        let mut open = Vec::from_iter(self.index.roots());
        std::iter::from_fn(move || {
            let (node, digest) = open.pop()?;
            if node.level > leaf::LEVEL {
                let children =
                    node.children().into_iter().zip(self.links(digest).unwrap_or_default());
                open.extend(children.filter_map(|(child, link)| Some((child, link?))));
            }
            Some((node, digest))
        })
    }

    /// Every file that can be reached.
    pub fn files(&self) -> impl Iterator<Item = Digest> {
        let with_leaf = |(node, digest): (Node, Digest)| {
            let leaf = (node.level == leaf::LEVEL).then(|| self.links(digest).ok()?[0]);
            [Some(digest), leaf.flatten()]
        };
        self.nodes().flat_map(with_leaf).chain([self.index.look.map(|name| name.0)]).flatten()
    }

    fn links(&self, digest: Digest) -> Result<Links, Miss> {
        if let Some(&links) = self.links.lock().get(&digest) {
            return Ok(links);
        }
        // They come first in the record.
        let links = self.read(digest, |record| postcard::from_bytes(record).map_err(damaged))?;
        let mut kept = self.links.lock();
        if kept.len() == KEPT_LINKS {
            kept.clear();
        }
        kept.insert(digest, links);
        Ok(links)
    }
}
