//! A published world as a source, which never waits for a file.

use std::{fmt, io, path::Path, sync::OnceLock};

use parking_lot::Mutex;

use super::{
    blob::{self, damaged},
    index::Index,
    leaf,
    look::Look,
    tree::{Miss, NodeRecord, Tree},
};
use crate::{
    Blocks, ChunkRequest, ChunkSource, ChunkWriter, Column, ColumnPos, Files, Pack, Result,
    SourceError, Supply, Survey,
    formats::{
        file::{self, fault},
        json,
        pack::PackExcerpt,
    },
    world::{Cells, Node, Prepared},
};

/// What [`World::publish`](crate::World::publish) wrote, read from a folder or fetched from a server
/// as the camera comes near. Distant terrain takes no columns. It keeps about 8 MiB of what it has read.
///
/// ```
/// # use voxlean::*;
/// # let folder = tempfile::tempdir().unwrap();
/// # let mut original = World::empty(Blocks::vanilla());
/// # let glass = original.blocks().state("glass")?;
/// # original.edit(|edit| edit.set([1, 2, 3], glass))?;
/// original.publish(&folder, &PublishOptions::default(), |_, _| {})?;
///
/// let source = PublishedWorld::open(&folder)?;
/// let blocks = Blocks::vanilla();
/// blocks.set_packs(source.packs()?);
/// let world = World::new(blocks.clone(), source);
/// assert_eq!(world.column(ColumnPos::new(0, 0))?.block([1, 2, 3]), blocks.state("glass")?);
/// # Result::<()>::Ok(())
/// ```
pub struct PublishedWorld {
    tree: Tree,
    look: OnceLock<Look>,
    /// The tables of worlds that took it before its look had come.
    undefined: Mutex<Vec<Blocks>>,
}

impl PublishedWorld {
    /// The file to fetch first. It is the only one that changes, so it must not be cached.
    pub const INDEX: &str = "index.json";

    /// Opens the folder that holds the [index](Self::INDEX).
    ///
    /// # Errors
    /// If the index cannot be read, is damaged, is of a newer version or names no world.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let path = folder.as_ref().join(Self::INDEX);
        let index = parse(&path, &read_index(&path)?)?;
        Ok(Self::of(Tree::in_folder(index, folder.as_ref().into())))
    }

    /// From the bytes of the [index](Self::INDEX). `fetch` gets the name of another file, relative to
    /// the index. It answers `Ok(None)` if it has requested the file and does not have it yet, and
    /// is then asked again. Once it has given a file it may forget it.
    ///
    /// A world of over 16,384² blocks, or of a very ragged outline, does not list its
    /// [columns](crate::World::columns) when it is fetched.
    ///
    /// # Errors
    /// If the index is damaged, is of a newer version or names no world.
    pub fn new(
        index: &[u8],
        fetch: impl Fn(&str) -> io::Result<Option<Vec<u8>>> + Send + Sync + 'static,
    ) -> Result<Self> {
        Ok(Self::of(Tree::new(parse(Self::INDEX.as_ref(), index)?, Box::new(fetch))))
    }

    /// The used parts of the packs that it was published with, for [`Blocks::set_packs`].
    ///
    /// # Errors
    /// [`Error::NotLoaded`](crate::Error::NotLoaded) until their file has been fetched, and others if
    /// that is damaged or cannot be read.
    pub fn packs(&self) -> Result<Vec<Pack>> {
        let look = self.look().map_err(Miss::into_error)?;
        look.iter().flat_map(|look| &look.packs).map(PackExcerpt::open).collect()
    }

    /// What [`PublishOptions::host_data`](crate::PublishOptions::host_data) held.
    pub fn host_data(&self) -> &[u8] {
        &self.tree.index.host_data.0
    }

    fn of(tree: Tree) -> Self {
        Self { tree, look: OnceLock::new(), undefined: Mutex::default() }
    }

    /// `None` for the built-in one. Once this succeeds, every table has its definitions.
    fn look(&self) -> Result<Option<&Look>, Miss> {
        let Some(name) = self.tree.index.look else { return Ok(None) };
        let mut undefined = self.undefined.lock();
        let look = match self.look.get() {
            Some(look) => look,
            None => {
                let look = self.tree.read(name.0, |record| blob::decode(record))?;
                self.look.get_or_init(|| look)
            }
        };
        undefined.drain(..).for_each(|blocks| look.define(&blocks));
        Ok(Some(look))
    }

    fn column(&self, position: ColumnPos, blocks: &Blocks) -> Result<Option<Column>, Miss> {
        // Both are asked for, so that they can be fetched at once.
        let (look, found) = (self.look(), self.tree.find_leaf(leaf::holding(position)));
        let Some(digest) = look.and(found)? else { return Ok(None) };
        self.tree.read(digest, |record| leaf::decode(record, position, blocks))
    }

    fn cells(&self, node: Node, blocks: &Blocks) -> Result<Cells, Miss> {
        let (look, found) = (self.look(), self.tree.find(node));
        let Some(digest) = look.and(found)? else { return Ok(Cells::default()) };
        self.tree.read(digest, |record| {
            let cells = blob::decode::<NodeRecord>(record)?.cells.cells(blocks);
            cells.ok_or_else(|| damaged("its cells are malformed"))
        })
    }
}

pub(super) fn read_index(path: &Path) -> Result<Vec<u8>> {
    file::read(&Files::disk(), path, json::MAX_MEBIBYTES, "choose a published world's folder")
}

fn parse(path: &Path, index: &[u8]) -> Result<Index> {
    let index = Index::parse(index).map_err(|problem| fault(path, problem))?;
    index.ok_or_else(|| fault(path, "no world has been published here; run `voxlean publish`"))
}

impl ChunkSource for PublishedWorld {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        match self.column(request.column(), request.blocks()) {
            Ok(Some(column)) => {
                writer.insert_column(column);
                Ok(Supply::Data)
            }
            Ok(None) => Ok(Supply::Empty),
            Err(Miss::NotYet) => Ok(Supply::NotYet),
            Err(Miss::Damaged(error)) => {
                writer.warn(error);
                Ok(Supply::Damaged)
            }
            Err(Miss::Unreadable(error)) => Err(error.into()),
        }
    }

    fn define(&self, blocks: &Blocks) {
        self.undefined.lock().extend(self.tree.index.look.map(|_| blocks.clone()));
        // If this fails, so does every request until it succeeds.
        drop(self.look());
    }

    fn survey(&self, survey: &mut Survey) {
        let node = survey.node();
        // What lies over the roots is made from them.
        if self.tree.index.roots().any(|(root, _)| root != node && node.contains(root)) {
            return;
        }
        survey.prepare(match self.cells(node, survey.blocks()) {
            Ok(cells) => Prepared::Cells(cells),
            Err(Miss::NotYet) => Prepared::NotYet,
            Err(Miss::Damaged(error) | Miss::Unreadable(error)) => {
                survey.blocks().warnings().push(error);
                Prepared::Cells(Cells::default())
            }
        });
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        let leaves: Box<dyn Iterator<Item = Node>> = match &self.tree.index.footprint {
            Some(footprint) => Box::new(footprint.leaves()),
            None if self.tree.folder.is_some() => {
                let nodes = self.tree.nodes().map(|(node, _)| node);
                Box::new(nodes.filter(|node| node.level == leaf::LEVEL))
            }
            None => return None,
        };
        Some(Box::new(leaves.flat_map(|node| leaf::columns(node, 0))))
    }

    fn has_sky(&self) -> bool {
        self.tree.index.has_sky
    }

    fn spawn(&self) -> Option<[i32; 3]> {
        self.tree.index.spawn
    }
}

impl fmt::Debug for PublishedWorld {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let folder = &self.tree.folder;
        formatter.debug_struct("PublishedWorld").field("folder", folder).finish_non_exhaustive()
    }
}
