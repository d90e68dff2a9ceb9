//! What lies where in an arena's pages.

use crate::Stage;

/// One buffer that many meshes share.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PageMap {
    /// What its arena holds.
    pub label: String,
    /// Its size.
    pub bytes: u64,
    /// What is taken, by rising offset. The gaps are free.
    pub ranges: Vec<PageRange>,
}

/// A range of a page that is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PageRange {
    /// From the start of the page.
    pub offset: u64,
    /// Its length.
    pub bytes: u64,
    /// `None` for an entity model, and for terrain that is on its way in or out.
    pub stage: Option<Stage>,
}
