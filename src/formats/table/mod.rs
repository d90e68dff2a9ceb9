//! Hosts' tables of blocks, as people type them and spreadsheets save them.

mod columns;
#[cfg(feature = "published")]
mod excerpt;
mod images;
mod row;
mod sheet;

use std::{
    collections::hash_map::Entry,
    path::{Path, PathBuf},
};

use rustc_hash::FxHashMap;

use super::file;
use crate::{Block, Blocks, Error, Files, Result};
use columns::Header;
#[cfg(feature = "published")]
pub(super) use excerpt::TableExcerpt;
use images::Images;
use row::Row;

const MAX_MEBIBYTES: u64 = 4;
/// Over ten times as many as Minecraft has.
const MAX_BLOCKS: usize = 16_384;

impl Blocks {
    /// Adds or changes a block for each row of a CSV file, or if any row is wrong, none.
    ///
    /// The columns `name` and `color` are enough, and `docs/blocks.md` lists the others. A row for a
    /// block that exists changes only what its cells say. Images are PNG files, relative to the
    /// table. One that cannot be read gives a warning, and its row's textures are left out.
    ///
    /// ```no_run
    /// let blocks = voxlean::Blocks::vanilla();
    /// blocks.load_table("blocks.csv")?;
    /// let ruby = blocks.state("game:ruby")?;
    /// # voxlean::Result::<()>::Ok(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, has more than 4 MiB or 16,384 blocks, or has a row that is wrong.
    /// The message numbers rows as a spreadsheet does.
    pub fn load_table(&self, path: impl AsRef<Path>) -> Result<()> {
        self.load_table_in(&Files::disk(), path)
    }

    /// As [`load_table`](Self::load_table), among `files`.
    ///
    /// # Errors
    /// As [`load_table`](Self::load_table).
    pub fn load_table_in(&self, files: &Files, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let bytes = file::read(files, path, MAX_MEBIBYTES, "split it")?;
        let table =
            Table::parse(files, path, &bytes, self).map_err(|error| file::fault(path, error))?;
        for block in table.blocks {
            self.define(block);
        }
        self.add_files(table.files);
        table.warnings.iter().for_each(|warning| self.warnings().push(warning));
        Ok(())
    }
}

/// What a file would change.
struct Table {
    blocks: Vec<Block>,
    files: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl Table {
    fn parse(files: &Files, path: &Path, bytes: &[u8], known: &Blocks) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let (titles, records) = sheet::split(&text, Header::is_header)?;
        let header = Header::new(&titles.cells).map_err(|error| titles.blame(error))?;

        let mut images = Images::beside(files, path);
        let mut blocks = Vec::new();
        let mut first_rows = FxHashMap::default();
        for record in records.iter().filter(|record| record.cells != titles.cells) {
            let blame = |error| record.blame(error);
            let Some(row) = Row::new(&header, &record.cells).map_err(blame)? else { continue };
            let block = row.block(known, &mut images).map_err(blame)?;
            match first_rows.entry(block.name.clone()) {
                Entry::Vacant(entry) => {
                    entry.insert((record.number, row));
                    blocks.push(block);
                }
                Entry::Occupied(first) if first.get().1.cells == row.cells => {}
                Entry::Occupied(first) => {
                    let (name, (number, _)) = (first.key(), first.get());
                    let problem = format!("row {number} describes {name} differently; remove one");
                    return Err(blame(Error::invalid(problem)));
                }
            }
            if blocks.len() > MAX_BLOCKS {
                let problem = format!("a table may have {MAX_BLOCKS} blocks; split it");
                return Err(blame(Error::invalid(problem)));
            }
        }
        let ignored = header.ignored(&records);
        let ignored = ignored.map(|column| format!("{}: {column} is ignored", path.display()));
        Ok(Self {
            blocks,
            files: images.files(),
            warnings: ignored.chain(images.warnings).collect(),
        })
    }
}
