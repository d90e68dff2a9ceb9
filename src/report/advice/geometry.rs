//! Advice to store terrain packed.

use super::Advice;
use crate::{
    Geometry, MemoryReport,
    mesh::{MAX_PART_QUADS, QUAD_INDICES},
};

/// What packed meshes and their tables take of indexed ones. Real scenes range from 0.16 to 0.19,
/// which moves the saving by a fortieth at most.
const PACKED_SHARE: f64 = 0.18;
/// The one index buffer that packed quads share.
const QUAD_INDEX_BYTES: f64 = (MAX_PART_QUADS as usize * size_of_val(&QUAD_INDICES)) as f64;

pub(super) fn advise(report: &MemoryReport) -> Vec<Advice> {
    let can_pack =
        report.settings.map_or_else(|| !report.adapter.ends_with("(Gl)"), |own| own.can_pack);
    if report.geometry != Geometry::Indexed || !can_pack {
        return Vec::new();
    }
    let packed = report.mesh_bytes() * PACKED_SHARE + QUAD_INDEX_BYTES;
    let saving = report.mesh_bytes() + report.used_by("terrain", &["draws"]) - packed;
    let text = "Store the terrain packed instead of indexed (--geometry packed). \
                The picture stays the same.";
    Vec::from_iter((saving > packed).then(|| Advice::new(text.into(), saving)))
}
