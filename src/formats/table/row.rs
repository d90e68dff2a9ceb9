//! From one row's cells to a block.

use std::collections::BTreeMap;

use super::{
    columns::{Column, Header, SLOTS, identifier},
    images::{Images, is_image},
};
use crate::{
    Block, Blocks, Error, Result,
    block::{rule::Rule, state::namespaced},
};

/// Of a column that is read.
const MAX_CELL_BYTES: usize = 4096;

pub(super) struct Row {
    pub name: String,
    /// The other cells that are filled, by column, spelt as the built-in table would.
    pub cells: BTreeMap<&'static str, String>,
}

impl Row {
    /// `None` for a comment, and for a row with nothing in the columns that are read.
    pub fn new(header: &Header, record: &[String]) -> Result<Option<Self>> {
        if record.first().is_some_and(|cell| cell.starts_with("# ")) {
            return Ok(None);
        }
        if let Some(extra) = record.iter().skip(header.0.len()).find(|cell| !cell.is_empty()) {
            return Err(Error::invalid(format!(
                "`{extra}` is beyond the last column; give it a title, or quote the cell it is part of"
            )));
        }
        let mut cells = BTreeMap::new();
        for (column, cell) in header.0.iter().zip(record).filter(|(_, cell)| !cell.is_empty()) {
            let Column::Known(column) = *column else { continue };
            if cell.len() > MAX_CELL_BYTES {
                return Err(Error::invalid(format!(
                    "the cell in the column `{column}` is over {MAX_CELL_BYTES} bytes; shorten it"
                )));
            }
            if cell.contains(char::REPLACEMENT_CHARACTER) {
                return Err(Error::invalid(format!(
                    "`{cell}` is not UTF-8; save the table as CSV in UTF-8"
                )));
            }
            cells.insert(column, tidy(column, cell));
        }
        let is_allowed = |c: char| !c.is_ascii() || c.is_alphanumeric() || "_-.:/".contains(c);
        match cells.remove("name") {
            Some(name) if name.chars().all(is_allowed) => Ok(Some(Self { name, cells })),
            Some(name) => Err(Error::invalid(format!(
                "`{name}` is not a block's name; write one like stone or game:ruby, with no state"
            ))),
            None if cells.is_empty() => Ok(None),
            None => Err(Error::invalid("the name is missing; fill it in, or remove the row")),
        }
    }

    /// The block of this name in `known`, or a new one, with the row's changes.
    pub fn block(&self, known: &Blocks, images: &mut Images) -> Result<Block> {
        let name = &self.name;
        let mut block = match known.defined_kind(&namespaced(name)) {
            Some(block) => Block::clone(&block),
            None if self.cells.is_empty() => {
                return Err(Error::invalid(format!(
                    "`{name}` is a new block with nothing but a name; give it a color"
                )));
            }
            None => Block::new(name),
        };
        self.dress(&mut block, images)?;
        for (column, cell) in self.cells.iter().filter(|(column, _)| !holds_textures(column)) {
            block.set(column, cell).map_err(|error| explain(column, cell, &error))?;
        }
        Ok(block)
    }

    /// Sets the textures, and drops what would hide the row's colour.
    fn dress(&self, block: &mut Block, images: &mut Images) -> Result<()> {
        let listed = self.cells.get("textures");
        let mut terms = listed.map_or_else(Vec::new, |cell| texture_terms(cell));
        terms.extend(
            SLOTS
                .iter()
                .filter_map(|slot| self.cells.get(slot).map(|texture| format!("{slot}:{texture}"))),
        );
        let textures = images.rule(&terms)?.filter(|_| !terms.is_empty());

        if listed.is_some() && textures.is_some() {
            block.textures = Rule::default();
        } else if self.cells.contains_key("color") {
            block.textures = Default::default();
            block.tint = Default::default();
        }
        block.has_own_look |= textures.is_some() || self.cells.contains_key("color");
        block.textures.append_where(&Default::default(), textures.unwrap_or_default());
        Ok(())
    }
}

pub(super) fn holds_textures(column: &str) -> bool {
    column == "textures" || SLOTS.contains(&column)
}

/// A cell that names one file may have spaces in it. Any other is a list.
pub(super) fn texture_terms(cell: &str) -> Vec<String> {
    let words: Vec<&str> = cell.split_whitespace().collect();
    let is_one_file = !cell.contains([':', '?'])
        && words.iter().position(|word| is_image(word)) == Some(words.len() - 1);
    if is_one_file { vec![cell.into()] } else { words.into_iter().map(String::from).collect() }
}

fn tidy(column: &str, cell: &str) -> String {
    let is_one_term = !cell.contains('?');
    match column {
        // The case of a file's name matters.
        _ if holds_textures(column) => cell.to_owned(),
        "color" => format!("#{}", cell.trim_start_matches('#').to_lowercase()),
        "opacity" | "light" if is_one_term => {
            number(cell).map_or_else(|| identifier(cell), |level| level.to_string())
        }
        "name" => identifier(cell),
        "shape" | "tint" if is_one_term => identifier(cell),
        _ => cell.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" "),
    }
}

/// In any of a spreadsheet's formats: `15`, `15.0`, `15,0` or `1.5E+01`.
fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

fn explain(column: &str, cell: &str, error: &Error) -> Error {
    let advice = match column {
        "color" | "tint" if number(cell.trim_start_matches('#')).is_some() => {
            "; a spreadsheet may have made a number of it, so type all six digits after a #"
        }
        _ => "",
    };
    Error::invalid(format!("in the column `{column}`, {error}{advice}"))
}
