//! Advice to lower the quality, for its shadow maps.

use super::Advice;
use crate::MemoryReport;

/// The shadow maps of medium quality, which the renderer makes by these figures.
pub(crate) const MEDIUM_CASCADES: u32 = 3;
pub(crate) const MEDIUM_SIDE: u32 = 768;
const MEDIUM_BYTES: f64 = (MEDIUM_CASCADES * MEDIUM_SIDE.pow(2) * u16::BITS / 8) as f64;

pub(super) fn advise(report: &MemoryReport) -> Vec<Advice> {
    let maps = report.lighting.used_bytes as f64;
    let Some(settings) = report.settings.filter(|_| maps > 0.0) else { return Vec::new() };
    // Shadows have one list of draws, as each view has.
    let list = report.used_by("terrain", &["draws", "culling"]) / (f64::from(settings.views) + 1.0);
    let low = "Lower the quality to low (--quality low), which needs no shadow maps. \
               Shadows, clouds and reflections go.";
    let medium = "Lower the quality to medium (--quality medium), for smaller shadow maps. \
                  Shadows get softer, and water no longer mirrors the shore.";
    vec![Advice::new(low.into(), maps + list), Advice::new(medium.into(), maps - MEDIUM_BYTES)]
}
