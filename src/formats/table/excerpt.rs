//! The rows of a table that some blocks use, with their images.

use std::{collections::BTreeSet, path::Path};

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    MAX_MEBIBYTES,
    columns::Header,
    images::{self, is_image},
    row::{Row, holds_textures, texture_terms},
    sheet,
};
use crate::{Blocks, Error, Files, Result, block::state::namespaced, formats::file};

const TABLE: &str = "blocks.csv";

/// It has no remarks and no paths. Its struct is part of a published world's format.
#[derive(Serialize, Deserialize)]
pub(in crate::formats) struct TableExcerpt {
    csv: Vec<u8>,
    /// Those that it calls `0.png`, `1.png` and so on; `None` for one that could not be read.
    images: Vec<Option<Vec<u8>>>,
}

impl TableExcerpt {
    /// `None` if the table has no row for a block of these `names`.
    pub fn of(path: &Path, names: &FxHashSet<String>) -> Result<Option<Self>> {
        let disk = Files::disk();
        let bytes = file::read(&disk, path, MAX_MEBIBYTES, "split it")?;
        let mut rows = rows(&bytes).map_err(|error| file::fault(path, error))?;
        rows.retain(|row| names.contains(&namespaced(&row.name)));
        if rows.is_empty() {
            return Ok(None);
        }
        let mut files = Vec::new();
        for (&column, cell) in rows.iter_mut().flat_map(|row| &mut row.cells) {
            if holds_textures(column) {
                let terms =
                    if column == "textures" { texture_terms(cell) } else { vec![cell.clone()] };
                *cell = Vec::from_iter(terms.iter().map(|own| numbered(own, &mut files))).join(" ");
            }
        }
        let read = |name: &String| {
            file::read(&disk, &path.with_file_name("").join(name), images::MAX_MEBIBYTES, "").ok()
        };
        let csv = to_csv(&rows).map_err(|error| Error::Output(error.into()))?;
        Ok(Some(Self { csv, images: files.iter().map(read).collect() }))
    }

    pub fn define(&self, blocks: &Blocks) -> Result<()> {
        let mut files = Files::in_memory();
        files.insert(TABLE, &*self.csv);
        for (number, image) in self.images.iter().enumerate() {
            image.iter().for_each(|bytes| files.insert(format!("{number}.png"), &**bytes));
        }
        blocks.load_table_in(&files, TABLE)
    }
}

fn rows(bytes: &[u8]) -> Result<Vec<Row>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let (titles, records) = sheet::split(&text, Header::is_header)?;
    let header = Header::new(&titles.cells).map_err(|error| titles.blame(error))?;
    let records = records.iter().filter(|record| record.cells != titles.cells);
    let row = |own: &sheet::Record| Row::new(&header, &own.cells).map_err(|error| own.blame(error));
    records.map(row).filter_map(Result::transpose).collect()
}

/// `term` with its image, if it has one, called by its place among `files`.
fn numbered(term: &str, files: &mut Vec<String>) -> String {
    let (prefix, name) = images::split(term);
    if !is_image(name) {
        return term.into();
    }
    let (file, marks) = name.split_at(name.trim_end_matches('!').len());
    let file = file.replace('\\', "/");
    let number = files.iter().position(|own| *own == file).unwrap_or_else(|| {
        files.push(file);
        files.len() - 1
    });
    format!("{prefix}{number}.png{marks}")
}

fn to_csv(rows: &[Row]) -> csv::Result<Vec<u8>> {
    // A header needs a title beside `name`.
    let filled = rows.iter().flat_map(|row| row.cells.keys().copied());
    let (columns, mut bytes) = (BTreeSet::from_iter(filled.chain(["color"])), Vec::new());
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(["name"].iter().chain(&columns))?;
    for Row { name, cells } in rows {
        let cells = columns.iter().map(|column| cells.get(column).map_or("", String::as_str));
        writer.write_record([&**name].into_iter().chain(cells))?;
    }
    writer.flush()?;
    drop(writer);
    Ok(bytes)
}
