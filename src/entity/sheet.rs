//! A table of texels that renderers mirror, and that knows what each of them has not seen yet.

use std::ops::Range;

use range_alloc::RangeAllocator;

use super::layout::{ROW, Texel};

/// Counts changes. The default is before the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Revision(u64);

impl Revision {
    pub(super) fn advance(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

pub(crate) struct Sheet {
    /// Up to the end of the last range in use, in whole rows.
    texels: Vec<Texel>,
    /// When each row last changed.
    stamps: Vec<Revision>,
    revision: Revision,
    ranges: RangeAllocator<u32>,
}

impl Sheet {
    pub(super) fn new(max_texels: u32) -> Self {
        Self {
            texels: Vec::new(),
            stamps: Vec::new(),
            revision: Revision::default(),
            ranges: RangeAllocator::new(0..max_texels),
        }
    }

    /// `None` if it is full.
    pub(super) fn allocate(&mut self, texels: u32, alignment: u32) -> Option<Range<u32>> {
        let range = self.ranges.allocate_range_aligned(texels, alignment).ok()?;
        if range.end as usize > self.texels.len() {
            self.resize(range.end);
        }
        Some(range)
    }

    pub(super) fn free(&mut self, range: Range<u32>) {
        let was_in_last_row = (range.end + ROW) as usize > self.texels.len();
        self.ranges.free_range(range);
        if was_in_last_row {
            self.resize(self.ranges.allocated_ranges().last().map_or(0, |range| range.end));
        }
    }

    /// Writing what is there already changes nothing.
    pub(super) fn write(&mut self, first: u32, texels: &[Texel]) {
        let target = &mut self.texels[first as usize..][..texels.len()];
        if target != texels {
            target.copy_from_slice(texels);
            let rows = first / ROW..(first + texels.len() as u32).div_ceil(ROW);
            self.stamps[rows.start as usize..rows.end as usize].fill(self.revision.advance());
        }
    }

    /// As [`write`](Self::write), with what `change` makes of two texels within one row.
    pub(super) fn update(&mut self, first: u32, change: impl FnOnce([Texel; 2]) -> [Texel; 2]) {
        let target = self.texels[first as usize..].first_chunk_mut().expect("they are allocated");
        let changed = change(*target);
        if *target != changed {
            *target = changed;
            self.stamps[(first / ROW) as usize] = self.revision.advance();
        }
    }

    pub fn texels(&self) -> &[Texel] {
        &self.texels
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// The runs of texels that have changed after `seen`.
    pub fn changes_since(&self, seen: Revision) -> impl Iterator<Item = Range<usize>> {
        let stamps = if seen == self.revision { &[] } else { &self.stamps[..] };
        let mut end = 0;
        stamps.chunk_by(move |a, b| (*a > seen) == (*b > seen)).filter_map(move |rows| {
            let start = end;
            end += rows.len() * ROW as usize;
            (rows[0] > seen).then_some(start..end)
        })
    }

    fn resize(&mut self, end: u32) {
        let rows = end.div_ceil(ROW) as usize;
        self.texels.resize(rows * ROW as usize, [0; 4]);
        self.stamps.resize(rows, self.revision.advance());
    }
}
