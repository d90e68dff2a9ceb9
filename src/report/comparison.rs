//! What one scene would take without each of the renderer's techniques.

/// The ways to store one thing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Comparison {
    /// `terrain`, `atlas` or `entities`.
    pub subject: String,
    /// From the plainest on. Each adds to the one before.
    pub techniques: Vec<Technique>,
}

/// One way to store something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Technique {
    /// In a few words.
    pub name: String,
    /// What is counted.
    pub method: String,
    /// Without slack.
    pub bytes: u64,
    /// How that figure came about.
    pub basis: Basis,
    /// Whether the renderer stores it this way.
    pub is_in_use: bool,
}

/// How a figure came about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "reports",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Basis {
    /// The data was built, and this is its size.
    Measured,
    /// It is the scene's counts times the sizes of a layout.
    Computed,
}
