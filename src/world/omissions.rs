//! The columns that a source holds and does not supply.

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{ColumnPos, Supply};

/// How many columns a world's source has left out, of those that it was asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Omissions {
    /// Those that are [`Supply::Damaged`]. Warnings name them.
    pub damaged: u64,
    /// Those that are [`Supply::Unfinished`].
    pub unfinished: u64,
}

/// Counts each column once, by the source's last answer.
#[derive(Default)]
pub(super) struct OmissionLog(Mutex<FxHashMap<ColumnPos, Supply>>);

impl OmissionLog {
    pub fn note(&self, position: ColumnPos, answer: Supply) {
        match answer {
            Supply::Damaged | Supply::Unfinished => self.0.lock().insert(position, answer),
            Supply::Data | Supply::Empty | Supply::NotYet => self.0.lock().remove(&position),
        };
    }

    /// Empties it, and says of each column whether it is damaged.
    #[cfg(feature = "workers")]
    pub fn take(&self) -> Vec<(ColumnPos, bool)> {
        self.0.lock().drain().map(|(at, answer)| (at, answer == Supply::Damaged)).collect()
    }

    pub fn count(&self) -> Omissions {
        let log = self.0.lock();
        let count = |kind: Supply| log.values().filter(|answer| **answer == kind).count() as u64;
        Omissions { damaged: count(Supply::Damaged), unfinished: count(Supply::Unfinished) }
    }
}
