//! What differs between two reports.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{MemoryReport, Row};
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

impl MemoryReport {
    /// Each row, block type, sprite and model that differs from `baseline`'s of the same name, those
    /// whose used bytes grew most first. Block types count only if both reports list any.
    pub fn growth_since(&self, baseline: &Self) -> Vec<Change> {
        let has_block_types = !self.block_types.is_empty() && !baseline.block_types.is_empty();
        let mut usages = BTreeMap::<Vec<String>, [Usage; 2]>::new();
        for (side, report) in [baseline, self].into_iter().enumerate() {
            let mut path = Vec::new();
            for (depth, row) in Row::walk(&report.as_trees(has_block_types)) {
                path.truncate(depth);
                path.push(row.name.clone());
                let usage = &mut usages.entry(path.clone()).or_default()[side];
                *usage = *usage + row.usage;
            }
        }
        let changed = usages.into_iter().filter(|(_, [before, after])| before != after);
        let mut changes: Vec<_> =
            changed.map(|(path, [before, after])| Change { path, before, after }).collect();
        changes.sort_by_key(|change| Reverse((change.used_growth(), change.reserved_growth())));
        changes
    }

    fn as_trees(&self, with_block_types: bool) -> [Row; 5] {
        let row = |name: &str, bytes| Row::new(name, Usage::full(bytes));
        let block_types = self.block_types.iter().filter(|_| with_block_types);
        [
            Row::group("video memory", self.video_rows()),
            Row::group("RAM", self.ram.clone()),
            Row::group("block types", block_types.map(|block| row(&block.name, block.bytes))),
            Row::group(
                "sprites",
                self.sprites.iter().map(|sprite| row(&sprite.file, sprite.bytes)),
            ),
            Row::group("models", self.models.iter().map(|model| row(&model.name, model.bytes()))),
        ]
    }
}

fn difference(before: u64, after: u64) -> i64 {
    after.checked_signed_diff(before).unwrap_or(if after > before { i64::MAX } else { i64::MIN })
}
