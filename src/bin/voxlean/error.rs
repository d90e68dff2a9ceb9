//! How the command and the page fail.

/// Every failure is one sentence for the user.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

pub type Result<T, E = Error> = std::result::Result<T, E>;
