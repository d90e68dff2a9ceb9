//! Where a world pulls its terrain from.

use std::{fmt, sync::Arc};

use super::{Column, ColumnPos, Provenance, Revision, Section, Survey};
use crate::block::Blocks;

/// Why a source could not supply a column.
pub type SourceError = Box<dyn std::error::Error + Send + Sync>;

/// Supplies terrain as the camera comes near. Workers call it, several at once.
///
/// ```
/// # use voxlean::*;
/// struct Flat(BlockId);
///
/// impl ChunkSource for Flat {
///     fn load(&self, _: &ChunkRequest, writer: &mut ChunkWriter) -> Result<Supply, SourceError> {
///         writer.insert(-1, Section::uniform(self.0));
///         Ok(Supply::Data)
///     }
/// }
///
/// let blocks = Blocks::vanilla();
/// let sand = blocks.state("sand")?;
/// let world = World::new(blocks, Flat(sand));
/// assert_eq!(world.column(ColumnPos::new(7, -2))?.block([0, -1, 0]), sand);
/// # Result::<()>::Ok(())
/// ```
pub trait ChunkSource: Send + Sync + 'static {
    /// Writes the sections of the requested column. It may be asked again after the column was unloaded.
    ///
    /// # Errors
    /// If the column cannot be read now. That becomes a warning, and the column is drawn as empty and
    /// asked for again. Until it comes, editing it, saving it and exporting it fail.
    fn load(&self, request: &ChunkRequest, writer: &mut ChunkWriter)
    -> Result<Supply, SourceError>;

    /// Adds the blocks and biomes that it brings to the table of a world that takes it. It is called
    /// once, before any column is asked for, and by default adds none.
    fn define(&self, _blocks: &Blocks) {}

    /// Answers for distant terrain, if it can do so much faster than by loading all its columns, as
    /// from a heightmap. By default it does not, and is then asked for smaller squares, and at last
    /// for the columns.
    ///
    /// ```
    /// # use voxlean::*;
    /// # struct Flat(BlockId);
    /// impl ChunkSource for Flat {
    /// #   fn load(&self, _: &ChunkRequest, _: &mut ChunkWriter) -> Result<Supply, SourceError> {
    /// #       Ok(Supply::Empty)
    /// #   }
    ///     fn survey(&self, survey: &mut Survey) {
    ///         survey.fill(|[_x, _z], pillar| pillar.add(-16..=-1, self.0));
    ///     }
    /// }
    /// ```
    fn survey(&self, _survey: &mut Survey) {}

    /// Names what it holds from the first of two columns to the last. With that, distant terrain
    /// that took reading can be kept in a cache on disk. The default is `None`.
    fn revision(&self, _columns: [ColumnPos; 2]) -> Option<Revision> {
        None
    }

    /// Every column that may hold data, or `None`, the default, if there is no end to them. Distant
    /// terrain is looked for only where the first answer has columns.
    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        None
    }

    /// Whether light that the world has to compute includes a sky's. Asked once; the default is true.
    fn has_sky(&self) -> bool {
        true
    }

    /// The block where players appear, if it says so. That may lie outside its columns.
    fn spawn(&self) -> Option<[i32; 3]> {
        None
    }

    /// Names it, if it can be made again and then supplies the very same blocks, as a generator can.
    /// A save then holds that and the edited columns, in place of all. The default is `None`.
    fn identity(&self) -> Option<Identity> {
        None
    }

    /// What its file says besides its blocks, which by default is nothing. A source that wraps one
    /// of the library's readers passes this on.
    fn provenance(&self) -> Provenance {
        Provenance::default()
    }
}

/// So that a host can go on using the storage that its world reads.
impl<Source: ChunkSource + ?Sized> ChunkSource for Arc<Source> {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        Source::load(self, request, writer)
    }

    fn define(&self, blocks: &Blocks) {
        Source::define(self, blocks);
    }

    fn survey(&self, survey: &mut Survey) {
        Source::survey(self, survey);
    }

    fn revision(&self, columns: [ColumnPos; 2]) -> Option<Revision> {
        Source::revision(self, columns)
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        Source::columns(self)
    }

    fn has_sky(&self) -> bool {
        Source::has_sky(self)
    }

    fn spawn(&self) -> Option<[i32; 3]> {
        Source::spawn(self)
    }

    fn identity(&self) -> Option<Identity> {
        Source::identity(self)
    }

    fn provenance(&self) -> Provenance {
        Source::provenance(self)
    }
}

/// What tells one generated terrain from all others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Identity {
    /// The generator's, such as `game:hills/2`. Change it whenever its blocks change. It is empty for
    /// a source that lies under a save and gave no identity.
    pub name: String,
    /// What it was given.
    pub seed: u64,
}

impl Identity {
    /// Of the generator `name` with `seed`.
    pub fn new(name: &str, seed: u64) -> Self {
        Self { name: name.into(), seed }
    }
}

/// A source's answer to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Supply {
    /// The writer holds the column.
    Data,
    /// There is nothing there.
    Empty,
    /// Ask again shortly. The terrain next to it waits too.
    NotYet,
    /// What is there cannot be decoded; [warn](ChunkWriter::warn) of why. The column reads as empty,
    /// refuses edits, and is asked for again.
    Damaged,
    /// What is there is not meant to be seen yet. It counts as empty.
    Unfinished,
}

/// What a world wants from its source.
#[derive(Debug)]
pub struct ChunkRequest<'a> {
    pub(super) column: ColumnPos,
    pub(super) blocks: &'a Blocks,
}

impl ChunkRequest<'_> {
    /// The column to load.
    pub fn column(&self) -> ColumnPos {
        self.column
    }

    /// The table that the ids must come from.
    pub fn blocks(&self) -> &Blocks {
        self.blocks
    }
}

/// Takes the sections of one column.
#[derive(Debug)]
pub struct ChunkWriter {
    pub(super) column: Column,
    pub(super) warnings: Vec<String>,
}

impl ChunkWriter {
    /// Sets the section at height `y`, counted in sections.
    pub fn insert(&mut self, y: i32, section: Section) {
        match ColumnPos::default().section(y).check() {
            Ok(()) => self.column.insert(y, section),
            Err(error) => self.warn(error),
        }
    }

    /// Sets all sections to those of a column, such as one that the host has stored.
    pub fn insert_column(&mut self, column: Column) {
        self.column = column;
    }

    /// Tells the user of something that was skipped or replaced.
    pub fn warn(&mut self, message: impl fmt::Display) {
        self.warnings.push(message.to_string());
    }
}
