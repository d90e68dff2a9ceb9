//! Which column of a table holds what.

use rustc_hash::FxHashSet;

use super::sheet::Record;
use crate::{Error, Result};

const MAX_COLUMNS: usize = 1024;
/// Columns that hold one texture, and are named after its slot.
pub(super) const SLOTS: [&str; 5] = ["top", "side", "bottom", "front", "back"];
/// The columns of the built-in table.
const PROPERTIES: [&str; 10] = [
    "name",
    "shape",
    "color",
    "textures",
    "opacity",
    "light",
    "tint",
    "fluid",
    "default_state",
    "former_names",
];
/// Columns that are plainly meant for people, and so are ignored without a warning.
const REMARKS: [&str; 5] = ["note", "notes", "comment", "comments", "description"];

pub(super) enum Column {
    Known(&'static str),
    Remarks,
    /// With its title, which may be empty.
    Foreign(String),
}

pub(super) struct Header(pub Vec<Column>);

impl Header {
    /// A misspelt title counts, so that the message can be about the spelling.
    pub fn is_header(cells: &[String]) -> bool {
        let mut titles = cells.iter().map(|cell| canonical(cell));
        titles.clone().any(|title| title == "name")
            && titles.any(|title| closest(&title).is_some_and(|known| known != "name"))
    }

    pub fn new(cells: &[String]) -> Result<Self> {
        if cells.len() > MAX_COLUMNS {
            let problem = format!("a table may have {MAX_COLUMNS} columns; remove some");
            return Err(Error::invalid(problem));
        }
        let titles: Vec<String> = cells.iter().map(|cell| canonical(cell)).collect();
        let columns = titles.iter().zip(cells).map(|(title, cell)| match closest(title) {
            Some(known) if titles.iter().filter(|other| *other == known).count() > 1 => {
                Err(Error::invalid(format!("there are two columns `{known}`; remove one")))
            }
            Some(known) if known == title => Ok(Column::Known(known)),
            Some(known) if !titles.iter().any(|other| other == known) => Err(Error::invalid(
                format!("there is no column `{cell}`; write `{known}`, or a title less like it"),
            )),
            _ if REMARKS.contains(&title.as_str()) => Ok(Column::Remarks),
            _ => Ok(Column::Foreign(cell.clone())),
        });
        columns.collect::<Result<_>>().map(Self)
    }

    /// Names each foreign column that holds something.
    pub fn ignored(&self, records: &[Record]) -> impl Iterator<Item = String> {
        let cells = records.iter().flat_map(|record| record.cells.iter().enumerate());
        let filled: FxHashSet<usize> =
            cells.filter(|(_, cell)| !cell.is_empty()).map(|(index, _)| index).collect();
        self.0.iter().enumerate().filter_map(move |(index, column)| match column {
            Column::Foreign(title) if filled.contains(&index) => Some(match title.is_empty() {
                true => format!("column {}, which has no title,", index + 1),
                false => format!("the column `{title}`"),
            }),
            _ => None,
        })
    }
}

/// `Oak Stairs` as `oak_stairs`.
pub(super) fn identifier(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join("_")
}

fn canonical(title: &str) -> String {
    match identifier(title).replace('-', "_").as_str() {
        "colour" => "color",
        "texture" | "image" => "textures",
        "defaultstate" => "default_state",
        "formernames" => "former_names",
        other => other,
    }
    .to_owned()
}

fn closest(title: &str) -> Option<&'static str> {
    PROPERTIES.into_iter().chain(SLOTS).find(|known| is_within_one_slip(title, known))
}

/// Whether at most one letter was added, dropped, changed or swapped with the next.
fn is_within_one_slip(typed: &str, meant: &str) -> bool {
    let shared = typed.bytes().zip(meant.bytes()).take_while(|(a, b)| a == b).count();
    match (&typed.as_bytes()[shared..], &meant.as_bytes()[shared..]) {
        ([a, b, typed @ ..], [c, d, meant @ ..]) if (a, b) == (d, c) && typed == meant => true,
        (typed, meant) => {
            let [typed_rest, meant_rest] = [typed, meant].map(|text| text.get(1..).unwrap_or(&[]));
            typed_rest == meant_rest || typed_rest == meant || typed == meant_rest
        }
    }
}
