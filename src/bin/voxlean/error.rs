//! How the command and the page fail.

use std::{fmt::Display, path::Path};

/// Every failure is one sentence for the user.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What is wrong with a file that the user has named.
pub fn refusal(path: &Path, problem: impl Display) -> Error {
    format!("{}: {problem}", path.display()).into()
}
