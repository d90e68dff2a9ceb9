//! One difference between two reports.

use crate::Usage;

/// Something that takes more or less than it did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Change {
    /// `video memory`, `RAM`, `block types`, `sprites` or `models`, then the names down to it.
    pub path: Vec<String>,
    /// Zero if it is new.
    pub before: Usage,
    /// Zero if it is gone.
    pub after: Usage,
}

impl Change {
    /// By how much the used bytes grew; negative if they shrank.
    pub fn used_growth(&self) -> i64 {
        difference(self.before.used_bytes, self.after.used_bytes)
    }

    /// By how much the reserved bytes grew; negative if they shrank.
    pub fn reserved_growth(&self) -> i64 {
        difference(self.before.reserved_bytes, self.after.reserved_bytes)
    }
}

fn difference(before: u64, after: u64) -> i64 {
    after.checked_signed_diff(before).unwrap_or(if after > before { i64::MAX } else { i64::MIN })
}
