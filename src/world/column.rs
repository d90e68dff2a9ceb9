//! The sections above one another.

use std::ops::{Range, RangeInclusive};

use glam::IVec3;

use super::{ChunkPos, ColumnPos, Light, RamReport, Section, ram::ARC_HEADER_BYTES};
use crate::block::{BlockId, Blocks};

/// The box around `boxes`, each a lowest and a highest corner.
pub(super) fn enclose(boxes: impl Iterator<Item = [[i32; 3]; 2]>) -> Option<[[i32; 3]; 2]> {
    let boxes = boxes.map(|corners| corners.map(IVec3::from));
    Some(boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?.map(Into::into))
}

/// The sections of one column. Where it has none there is air under an open sky.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Column {
    /// By rising height.
    sections: Vec<(i32, Section)>,
}

impl Column {
    /// Each section with its height, counted in sections, from the bottom up.
    pub fn sections(&self) -> impl DoubleEndedIterator<Item = (i32, &Section)> {
        self.sections.iter().map(|(y, section)| (*y, section))
    }

    /// The section at height `y`, counted in sections.
    pub fn section(&self, y: i32) -> Option<&Section> {
        self.position(y).ok().map(|index| &self.sections[index].1)
    }

    /// The block at a world position, whose X and Z are taken to lie in this column.
    pub fn block(&self, block: [i32; 3]) -> BlockId {
        self.section_or_empty(block[1] >> 4).block(block.map(|coordinate| coordinate as u8))
    }

    /// The lowest and highest corner of its blocks that are not air, were it at `position`.
    pub fn bounds(&self, position: ColumnPos, blocks: &Blocks) -> Option<[[i32; 3]; 2]> {
        self.bounds_of(position, |block| !blocks.is_air(block))
    }

    /// As [`bounds`](Self::bounds), of the blocks that are [visible](Blocks::is_visible).
    pub fn visible_bounds(&self, position: ColumnPos, blocks: &Blocks) -> Option<[[i32; 3]; 2]> {
        self.bounds_of(position, |block| blocks.is_visible(block))
    }

    pub(crate) fn bounds_of(
        &self,
        position: ColumnPos,
        counts: impl Fn(BlockId) -> bool,
    ) -> Option<[[i32; 3]; 2]> {
        enclose(self.sections().filter_map(|(y, section)| {
            let origin = IVec3::from(position.section(y).min_block());
            let corners = section.bounds(&counts)?;
            Some(corners.map(|cell| origin.saturating_add(cell.map(i32::from).into()).into()))
        }))
    }

    /// The sky light and block light at a world position in this column.
    pub(crate) fn light(&self, block: [i32; 3], has_sky: bool) -> [u8; 2] {
        let (height, [x, y, z]) = (block[1] >> 4, block.map(|coordinate| coordinate as u8));
        let mut lit = self.sections_from(height).filter_map(|(y, at)| Some((y, at.light()?)));
        match lit.next() {
            Some((own, light)) if own == height => {
                [light.sky(), light.block()].map(|levels| levels.get([x, y, z]))
            }
            // Light is computed only near blocks. Further down, the sky's goes on unchanged.
            Some((_, above)) if !self.has_own_light() => [above.sky().get([x, 0, z]), 0],
            _ => [15 * u8::from(has_sky), 0],
        }
    }

    pub(crate) fn sections_from(&self, y: i32) -> impl Iterator<Item = (i32, &Section)> {
        let (Ok(first) | Err(first)) = self.position(y);
        self.sections[first..].iter().map(|(y, section)| (*y, section))
    }

    pub(crate) fn sections_within(
        &self,
        heights: RangeInclusive<i32>,
    ) -> impl DoubleEndedIterator<Item = (i32, &Section)> {
        self.sections[self.span(heights)].iter().map(|(y, section)| (*y, section))
    }

    pub(crate) fn section_or_empty(&self, y: i32) -> &Section {
        self.section(y).unwrap_or(Section::empty())
    }

    pub(crate) fn insert(&mut self, y: i32, section: Section) {
        match self.position(y) {
            Ok(index) => self.sections[index].1 = section,
            Err(index) => self.sections.insert(index, (y, section)),
        }
    }

    /// The section at `y`, which starts as air if there is none.
    pub(crate) fn section_mut(&mut self, y: i32) -> &mut Section {
        let index = self.position(y).unwrap_or_else(|index| {
            self.sections.insert(index, (y, Section::empty().clone()));
            index
        });
        &mut self.sections[index].1
    }

    pub(crate) fn remove(&mut self, y: i32) {
        self.sections.retain(|(height, _)| *height != y);
    }

    /// Whether it has no block.
    pub(crate) fn is_empty(&self) -> bool {
        self.sections().all(|(_, section)| section.is_all_air())
    }

    /// Whether it holds nothing that would not be computed again.
    pub(crate) fn is_blank(&self) -> bool {
        self.sections().all(|(_, section)| section.is_plain_air() && !section.has_own_light())
    }

    /// Whether it came with light throughout, so that none is computed for it.
    pub(crate) fn has_own_light(&self) -> bool {
        !self.sections.is_empty() && self.sections().all(|(_, section)| section.has_own_light())
    }

    pub(crate) fn has_computed_light(&self) -> bool {
        self.sections().any(|(_, section)| section.is_light_computed && section.light.is_some())
    }

    /// Each section's `is_light_computed`.
    #[cfg(feature = "workers")]
    pub(crate) fn light_flags(&mut self) -> impl Iterator<Item = &mut bool> {
        self.sections.iter_mut().map(|(_, section)| &mut section.is_light_computed)
    }

    pub(crate) fn forget_computed_light(&mut self) {
        let computed = self.sections.iter_mut().filter(|(_, section)| section.is_light_computed);
        computed.for_each(|(_, section)| section.light = None);
    }

    /// Drops the sections that held only computed light, and takes it from those that hold biomes.
    pub(crate) fn clear_computed_air(&mut self) {
        self.sections.retain_mut(|(_, section)| {
            if section.is_light_computed && section.is_all_air() {
                section.light = None;
            }
            !(section.is_light_computed && section.is_plain_air())
        });
    }

    /// Has the light at `heights` computed from now on. Returns whether any was its own.
    pub(crate) fn disown_light(&mut self, heights: RangeInclusive<i32>) -> bool {
        let had_own = self.has_own_light()
            || self.sections_within(heights.clone()).any(|(_, section)| section.has_own_light());
        // Even if no section is in range, there must be one that asks for light.
        self.section_mut(*heights.end());
        let span = self.span(heights);
        self.sections[span].iter_mut().for_each(|(_, section)| section.is_light_computed = true);
        had_own
    }

    /// The chunks that hold its blocks at `heights`, were it at `position`.
    pub(crate) fn chunks_at(
        &self,
        position: ColumnPos,
        heights: RangeInclusive<i32>,
    ) -> impl Iterator<Item = ChunkPos> {
        let within = self.sections_within(heights).filter(|(_, section)| !section.is_all_air());
        within.map(move |(y, _)| ChunkPos::containing(position.section(y).min_block()))
    }

    /// Drops the sections that say no more than their absence would.
    pub(crate) fn shrink(&mut self) {
        self.sections.retain(|(_, section)| {
            !section.is_plain_air()
                || section.is_light_computed
                || *section.shown_light() != Light::OPEN_SKY
        });
        self.drop_spare_capacity();
    }

    pub(crate) fn drop_spare_capacity(&mut self) {
        self.sections.shrink_to_fit();
    }

    pub(crate) fn add_bytes(&self, report: &mut RamReport) {
        let entries = self.sections.capacity() * (size_of::<(i32, Section)>() - size_of::<Light>());
        report.block_bytes += (ARC_HEADER_BYTES + size_of::<Self>() + entries) as u64;
        for (_, section) in &self.sections {
            report.block_bytes += section.block_heap_bytes() as u64;
            report.light_bytes += section.shown_light().bytes() as u64;
        }
    }

    /// Where the sections at `heights` are.
    fn span(&self, heights: RangeInclusive<i32>) -> Range<usize> {
        let first = self.sections.partition_point(|(y, _)| y < heights.start());
        first..self.sections.partition_point(|(y, _)| y <= heights.end())
    }

    fn position(&self, y: i32) -> Result<usize, usize> {
        self.sections.binary_search_by_key(&y, |(height, _)| *height)
    }
}
