//! Memory as a tree of named rows.

use crate::Usage;

/// A named amount of memory, and the parts that it consists of.
///
/// ```
/// # use voxlean::{Row, Usage};
/// let cascades = ["near", "far"].map(|name| Row::new(name, Usage::full(4 << 20)));
/// assert_eq!(Row::group("shadow maps", cascades).usage, Usage::full(8 << 20));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Row {
    /// What it holds.
    pub name: String,
    /// The sum of its children, if it has any.
    pub usage: Usage,
    /// Its parts.
    pub children: Vec<Row>,
}

impl Row {
    /// A row without parts.
    pub fn new(name: impl Into<String>, usage: Usage) -> Self {
        Self { name: name.into(), usage, children: Vec::new() }
    }

    /// The sum of `children`.
    pub fn group(name: impl Into<String>, children: impl IntoIterator<Item = Self>) -> Self {
        let children = Vec::from_iter(children);
        Self { name: name.into(), usage: Self::sum(&children), children }
    }

    /// What `rows` take together.
    pub fn sum(rows: &[Self]) -> Usage {
        rows.iter().map(|row| row.usage).sum()
    }

    /// Each row of the trees `rows` with its depth, parents before their children.
    pub fn walk(rows: &[Self]) -> impl Iterator<Item = (usize, &Self)> {
        let mut pending: Vec<_> = rows.iter().rev().map(|row| (0, row)).collect();
        std::iter::from_fn(move || {
            let (depth, row) = pending.pop()?;
            pending.extend(row.children.iter().rev().map(|child| (depth + 1, child)));
            Some((depth, row))
        })
    }
}
