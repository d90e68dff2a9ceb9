//! The report of a table's sprites, without a scene or a device.

use super::costs;
use crate::{Atlas, Blocks, Geometry, MemoryReport, Row, Usage};

impl Blocks {
    /// The report of `atlas` alone, which was packed from sprites of these blocks. With
    /// [`all_sprites`](Self::all_sprites), it gives the most that their packs can cost, and
    /// [advice](MemoryReport::advice) on them. It needs no device.
    ///
    /// ```
    /// # use voxlean::*;
    /// let blocks = Blocks::vanilla();
    /// let report = blocks.profile(&Atlas::pack(&blocks.all_sprites(), AtlasOptions::default())?);
    /// assert_eq!(report.total(), report.atlas);
    /// # Result::<()>::Ok(())
    /// ```
    pub fn profile(&self, atlas: &Atlas) -> MemoryReport {
        let usage = Usage::new(atlas.used_bytes(), atlas.bytes());
        MemoryReport {
            atlas: usage,
            peak_reserved_bytes: usage.reserved_bytes,
            reduced_sprites: atlas.reductions().into(),
            rows: vec![Row::group("atlas", [Row::new("sprites", usage)])],
            sprites: costs::sprites([atlas].into_iter(), self),
            ..MemoryReport::empty(Geometry::Packed)
        }
    }
}
