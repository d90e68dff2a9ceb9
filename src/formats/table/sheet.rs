//! From text to rows of cells, whatever separates them and whatever stands above the header.

use crate::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// A row that is not empty.
pub(super) struct Record {
    /// As a spreadsheet counts: from 1, with empty rows, and a cell of several lines as one.
    pub number: usize,
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
    /// An open quote has taken in the lines after it.
    is_runaway: bool,
}

impl Record {
    pub fn blame(&self, error: Error) -> Error {
        Error::invalid(format!("row {}: {error}", self.number))
    }
}

/// The first row that `is_header`, and the rows below it. The separator is the one that yields it.
pub(super) fn split(
    text: &str,
    is_header: impl Fn(&[String]) -> bool,
) -> Result<(Record, Vec<Record>)> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    // Excel's hint is no row of the sheet.
    let hint = text.split_once('\n').filter(|(line, _)| line.trim_matches('"').starts_with("sep="));
    let text = hint.map_or(&*text, |(_, rest)| rest);

    let candidates = SEPARATORS.into_iter().filter_map(|separator| {
        let mut records = records(text, separator);
        Some((records.find(|record| is_header(&record.cells))?, records))
    });
    let (header, records) =
        candidates.min_by_key(|(header, _)| header.number).ok_or_else(|| {
            Error::invalid(
                "no row has the title `name` beside another such as `color`; \
             add that header, and save the table as CSV in UTF-8",
            )
        })?;
    let records: Vec<Record> = records.collect();
    match std::iter::once(&header).chain(&records).find(|record| record.is_runaway) {
        Some(record) => Err(record.blame(Error::invalid("a quote is never closed; remove it"))),
        None => Ok((header, records)),
    }
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = Record> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut fields, mut number) = (csv::ByteRecord::new(), 0);
    let all = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // Reading from memory, with rows of any length, cannot fail.
        reader.read_byte_record(&mut fields).ok().filter(|is_read| *is_read)?;
        let source = &text.as_bytes()[start..reader.position().byte() as usize];
        number += 1 + source.iter().take_while(|byte| **byte == b'\n').count();
        let quotes = source.iter().filter(|byte| **byte == b'"').count();
        let is_runaway = quotes % 2 == 1 && fields.as_slice().contains(&b'\n');

        let mut cells: Vec<String> = fields.iter().map(trimmed).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        Some(Record { number, cells, is_runaway })
    });
    all.filter(|record| record.is_runaway || !record.cells.is_empty())
}

/// Also drops what does not show, and the quotes that are left where a space came before them.
fn trimmed(field: &[u8]) -> String {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\u{200b}' | '\u{feff}');
    String::from_utf8_lossy(field).trim_matches(is_padding).to_owned()
}
