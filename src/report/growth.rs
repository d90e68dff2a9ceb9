//! What differs between two reports.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Change, MemoryReport, Row};
use crate::Usage;

impl MemoryReport {
    /// Each row, block type, sprite and model that differs from `baseline`'s of the same name, those
    /// whose used bytes grew most first. Block types count only if both reports list any. A row
    /// that an earlier version saved under another name counts as the present one.
    pub fn growth_since(&self, baseline: &Self) -> Vec<Change> {
        let has_block_types = !self.block_types.is_empty() && !baseline.block_types.is_empty();
        let mut usages = BTreeMap::<Vec<String>, [Usage; 2]>::new();
        for (side, report) in [baseline, self].into_iter().enumerate() {
            let mut path = Vec::new();
            for (depth, row) in Row::walk(&report.as_trees(has_block_types)) {
                path.truncate(depth);
                path.push(row.present_name().to_owned());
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
