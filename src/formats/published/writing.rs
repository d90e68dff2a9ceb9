//! Builds the tree from its leaves up, in memory that does not grow with the world's blocks.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    blob::{self, Digest},
    folder::Folder,
    footprint::Footprint,
    index::{Base64, FileName, Index, MAX_HOST_BYTES, MAX_ROOTS, Root},
    leaf::{self, Contents},
    look::Look,
    surface::{self, Scene},
    tree::{Links, NodeRecord},
};
use crate::{
    Column, ColumnPos, Error, Pack, Result, World,
    formats::cells_record::CellsRecord,
    threads::Pool,
    world::{Cells, Level, Node, crop::OPEN_BOX, downsample_children, downsample_columns},
};

/// The columns of such a node are read at once, and its leaves are made side by side.
const BATCH_LEVEL: Level = Level(3);

/// What [`World::publish`] writes. By default that is the surface and its buildings, in the built-in look.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PublishOptions {
    /// Whether ores, caves and all else that is buried are published too.
    pub underground: bool,
    /// Only the blocks between these corners, as in [`World::cropped`]. Give it here even for a world
    /// that is cropped already, or what lies at its cut sides and bottom counts as seen.
    pub crop: Option<[[i32; 3]; 2]>,
    /// From the bottom up. Only the files that the published blocks use are written.
    pub packs: Vec<Pack>,
    /// The [tables](crate::Blocks::load_table) that its blocks come from. Only the used rows are written.
    pub tables: Vec<PathBuf>,
    /// Up to 16 KiB for the program that shows it. The world's own host data are not published.
    pub host_data: Vec<u8>,
    /// With none, all is done on the calling thread.
    pub threads: usize,
}

/// What [`World::publish`] has done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Publication {
    /// The files that make up the world now.
    pub files: u64,
    /// Their size.
    pub bytes: u64,
    /// Those of them that were not there yet.
    pub written_files: u64,
    /// Their size.
    pub written_bytes: u64,
    /// The files of earlier runs that are gone now.
    pub deleted_files: u64,
    /// The name of each pack that is used, with the number of its files that are published.
    pub packs: Vec<(String, u64)>,
}

impl World {
    /// Writes its terrain and coarse levels into `folder` as static files, which
    /// [`PublishedWorld`](crate::PublishedWorld) reads. Only files that have changed are written, and
    /// the folder holds a whole world at every moment. Files that it did not write are left alone.
    /// `progress` gets the work that is done and its total.
    ///
    /// # Errors
    /// If the world is endless, has no block or cannot supply a column; if the folder cannot be written
    /// to; or if it holds an index that is damaged, of a newer version or of another program.
    pub fn publish(
        &self,
        folder: impl AsRef<Path>,
        options: &PublishOptions,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Publication> {
        if options.host_data.len() > MAX_HOST_BYTES {
            return Err(Error::invalid("a published world's host data may take 16 KiB"));
        }
        let cropped = options.crop.map(|bounds| self.cropped(bounds));
        let world = cropped.as_ref().unwrap_or(self);
        let leaves = world.terrain.columns_with_repeats().ok_or(Error::EndlessWorld)?;
        let leaves = FxHashSet::from_iter(leaves.map(leaf::holding));
        let (total, mut done) = (leaves.len() as u64, 0);
        let (occupied, roots) = ancestry(leaves);

        let folder = Folder::open(folder.as_ref())?;
        let mut writer = Writer {
            builder: NodeBuilder { world, options, folder: &folder },
            pool: Pool::new(options.threads)?,
            occupied,
            batch: FxHashMap::default(),
            leaves: Vec::new(),
            contents: Contents::default(),
            advance: &mut |leaves| {
                done += leaves;
                progress(done, total);
            },
        };
        let mut written = Vec::new();
        for &root @ Node { x, z, .. } in &roots {
            written.extend(writer.write(root)?.map(|own| Root { x, z, file: FileName(own.file) }));
        }
        let Some(root) = roots.first().filter(|_| !written.is_empty()) else {
            return Err(Error::invalid(
                "there is no block to publish; choose a part that has some",
            ));
        };

        let look = Look::of(&writer.contents, world.blocks(), &options.packs, &options.tables)?;
        let look_file = (!look.is_built_in()).then(|| folder.put(&blob::encode(&look)?));
        let index = Index {
            has_sky: world.has_sky(),
            spawn: world.spawn(),
            underground: options.underground,
            crop: options.crop,
            look: look_file.transpose()?.map(FileName),
            root_level: root.level.0,
            roots: written,
            footprint: Footprint::of(&writer.leaves),
            host_data: Base64(options.host_data.clone()),
        };
        let packs = look.packs.into_iter().map(|own| (own.name, own.files.len() as u64)).collect();
        Ok(Publication { packs, ..folder.commit(&index)? })
    }
}

/// The nodes from `leaves` up to the first level that has few enough for the index, and that level's.
fn ancestry(leaves: FxHashSet<Node>) -> (FxHashSet<Node>, BTreeSet<Node>) {
    let (mut level, mut top, mut all) = (leaf::LEVEL, BTreeSet::from_iter(leaves.clone()), leaves);
    while level < BATCH_LEVEL || top.len() > MAX_ROOTS {
        level.0 += 1;
        top = top.iter().map(|node| node.ancestor(level)).collect();
        all.extend(&top);
    }
    (all, top)
}

/// A node whose file is in the folder.
struct Written {
    file: Digest,
    cells: Arc<Cells>,
}

struct Writer<'a> {
    builder: NodeBuilder<'a>,
    pool: Pool,
    /// The nodes that may have blocks.
    occupied: FxHashSet<Node>,
    /// The lowest nodes of the present batch.
    batch: FxHashMap<Node, Written>,
    leaves: Vec<Node>,
    contents: Contents,
    /// Gets the number of leaves in each batch.
    advance: &'a mut dyn FnMut(u64),
}

impl Writer<'_> {
    /// With all under it. `None` if it has no block.
    fn write(&mut self, node: Node) -> Result<Option<Written>> {
        if node.level == leaf::LEVEL || !self.occupied.contains(&node) {
            return Ok(self.batch.remove(&node));
        }
        if node.level == BATCH_LEVEL {
            self.write_batch(node)?;
        }
        let (mut links, mut children) = (Links::default(), vec![Arc::default(); 4]);
        for (at, child) in node.children().into_iter().enumerate() {
            if let Some(Written { file, cells }) = self.write(child)? {
                (links[at], children[at]) = (Some(file), cells);
            }
        }
        let cells = || match node.level <= Level::COARSEST {
            true => downsample_children(node.level, &children),
            false => Cells::default(),
        };
        links.iter().any(Option::is_some).then(|| self.builder.node(links, cells())).transpose()
    }

    fn write_batch(&mut self, node: Node) -> Result<()> {
        let Self { builder, pool, occupied, .. } = &*self;
        let leaves = node.children().into_iter().flat_map(Node::children);
        let leaves = Vec::from_iter(leaves.filter(|own| occupied.contains(own)));
        let places = leaves.iter().flat_map(|&own| leaf::columns(own, builder.margin()));
        let places = Vec::from_iter(BTreeSet::from_iter(places));
        let columns = pool.map(&places, |&position| builder.world.terrain.peek(position))?;
        let columns = FxHashMap::from_iter(places.into_iter().zip(columns));
        let made = pool.map(&leaves, |&own| builder.leaf(own, &columns))?;

        (self.advance)(leaves.len() as u64);
        for (node, made) in leaves.into_iter().zip(made) {
            let Some((written, Contents { states, biomes })) = made else { continue };
            self.contents.states.extend(states);
            self.contents.biomes.extend(biomes);
            self.batch.insert(node, written);
            self.leaves.push(node);
        }
        Ok(())
    }
}

/// What the threads share.
struct NodeBuilder<'a> {
    world: &'a World,
    options: &'a PublishOptions,
    folder: &'a Folder,
}

impl NodeBuilder<'_> {
    /// The rings of columns around a leaf that it is sure to need.
    fn margin(&self) -> i32 {
        if self.options.underground { 0 } else { surface::MARGIN }
    }

    /// Writes a leaf and the node over it, if it has a block.
    fn leaf(
        &self,
        node: Node,
        read: &FxHashMap<ColumnPos, Arc<Column>>,
    ) -> Result<Option<(Written, Contents)>> {
        if leaf::columns(node, 0).all(|position| read[&position].is_empty()) {
            return Ok(None);
        }
        let (blocks, has_sky) = (self.world.blocks(), self.world.has_sky());
        let columns = match self.options.underground {
            true => leaf::columns(node, 0).map(|position| read[&position].clone()).collect(),
            false => {
                let crop = self.options.crop.unwrap_or(OPEN_BOX).map(IVec3::from);
                let read =
                    &|at| read.get(&at).cloned().map_or_else(|| self.world.terrain.peek(at), Ok);
                Scene { blocks, has_sky, crop, read }.surface(node)?
            }
        };
        let (record, contents) = leaf::encode(&columns, blocks)?;
        let links = [Some(self.folder.put(&record)?), None, None, None];
        let written = self.node(links, downsample_columns(node, &columns, blocks, has_sky))?;
        Ok(Some((written, contents)))
    }

    fn node(&self, links: Links, cells: Cells) -> Result<Written> {
        let record = NodeRecord { links, cells: CellsRecord::of(&cells, self.world.blocks()) };
        Ok(Written { file: self.folder.put(&blob::encode(&record)?)?, cells: cells.into() })
    }
}
