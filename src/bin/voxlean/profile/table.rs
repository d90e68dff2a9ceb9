//! A table that the terminal and the page both show.

use std::fmt;

use maud::{Markup, Render, html};
use voxlean::printable;

/// A heading, and whether its cells are figures, which stand against the right.
#[derive(Clone, Copy)]
pub enum Column {
    Text(&'static str),
    Figure(&'static str),
}

/// The first column's heading is the table's title.
pub struct Table {
    columns: Vec<Column>,
    rows: Vec<Vec<String>>,
}

impl Column {
    fn heading(self) -> &'static str {
        let (Self::Text(heading) | Self::Figure(heading)) = self;
        heading
    }

    fn is_figure(self) -> bool {
        matches!(self, Self::Figure(_))
    }
}

impl Table {
    /// `None` without rows.
    pub fn new<const WIDTH: usize>(
        columns: [Column; WIDTH],
        rows: impl IntoIterator<Item = [String; WIDTH]>,
    ) -> Option<Self> {
        let rows = Vec::from_iter(rows.into_iter().map(|row| row.iter().map(printable).collect()));
        (!rows.is_empty()).then(|| Self { columns: columns.into(), rows })
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// A longer cell pushes only its own row aside.
        const WIDEST: usize = 72;
        let headings =
            Vec::from_iter(self.columns.iter().map(|column| column.heading().to_owned()));
        let rows = || [&headings].into_iter().chain(&self.rows);
        let width = |index: usize| rows().map(|row| row[index].chars().count().min(WIDEST)).max();
        let widths = Vec::from_iter((0..headings.len()).filter_map(width));
        let line = |row: &Vec<String>| {
            let cells =
                row.iter().zip(&self.columns).zip(&widths).map(|((cell, column), &width)| {
                    if column.is_figure() {
                        format!("{cell:>width$}")
                    } else {
                        format!("{cell:<width$}")
                    }
                });
            Vec::from_iter(cells).join("  ").trim_end().to_owned()
        };
        formatter.write_str(&Vec::from_iter(rows().map(line)).join("\n"))
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        html! {
            .scroll { table {
                tr { @for column in &self.columns { th.figure[column.is_figure()] { (column.heading()) } } }
                @for row in &self.rows {
                    tr { @for (cell, column) in row.iter().zip(&self.columns) { td.figure[column.is_figure()] { (cell) } } }
                }
            } }
        }
    }
}
