//! Whether two reports are of one scene. Packs, quality, geometry and detail are what a comparison
//! is meant to vary, and so do not count.

use std::collections::BTreeMap;

use super::{MemoryReport, Settings};

/// In blocks. A camera that moves less loads nearly the same terrain.
const LEAST_MOVE: u32 = 32;
/// The share of the bytes that lie in other squares. A change of packs stays below it.
const MOST_DISPLACED: f64 = 0.06;

impl MemoryReport {
    /// The first sign that `baseline` is of another scene.
    pub(super) fn scene_difference(&self, baseline: &Self) -> Option<String> {
        let names = baseline.scene.as_ref().zip(self.scene.as_ref());
        let settings = baseline.settings.zip(self.settings);
        (names.filter(|(then, now)| then != now))
            .map(|(then, now)| format!("it shows {then}, and this report {now}"))
            .or_else(|| settings.and_then(|(then, now)| reach_difference(then, now)))
            .or_else(|| terrain_difference(baseline, self))
    }
}

fn reach_difference(then: Settings, now: Settings) -> Option<String> {
    if then.distance != now.distance {
        let [then, now] = [then, now].map(|own| {
            own.distance
                .map_or("the whole world".into(), |blocks| format!("{blocks} blocks around"))
        });
        return Some(format!("it holds {then}, and this report {now}"));
    }
    let ([x, z], [own_x, own_z]) = then.eye.zip(now.eye).filter(|_| now.distance.is_some())?;
    (x.abs_diff(own_x).max(z.abs_diff(own_z)) >= LEAST_MOVE).then(|| {
        format!("its camera is at x {x}, z {z}, and this report's at x {own_x}, z {own_z}")
    })
}

/// For files of one name, and for reports that were saved without names and settings.
fn terrain_difference(baseline: &MemoryReport, report: &MemoryReport) -> Option<String> {
    let both = [baseline, report];
    if both.iter().filter(|own| own.terrain_stats.chunks == 0).count() == 1 {
        return Some("only one of the two has terrain".into());
    }
    let [then, now] = both.map(|own| {
        BTreeMap::from_iter(own.heat_map.iter().map(|square| (square.min, square.bytes as f64)))
    });
    let common =
        Vec::from_iter(then.iter().filter_map(|(at, &bytes)| Some([bytes, *now.get(at)?])));
    let (fewer, more) = (then.len().min(now.len()), then.len().max(now.len()));
    if common.len() * 2 < fewer {
        return Some("its terrain lies elsewhere".into());
    }
    let has_levels = both.iter().any(|own| own.levels.iter().any(|level| level.cell > 1));
    if !has_levels && fewer > 0 && more * 4 > fewer * 5 {
        let (then, now) = (then.len(), now.len());
        return Some(format!(
            "its terrain covers {then} squares of 32×32 blocks, and this report's {now}"
        ));
    }
    // The encodings weigh shapes too differently.
    if baseline.geometry != report.geometry {
        return None;
    }
    let [all_then, all_now] = [0, 1].map(|side| common.iter().map(|own| own[side]).sum::<f64>());
    let displaced = common.iter().map(|[then, now]| (then / all_then - now / all_now).max(0.0));
    (displaced.sum::<f64>() > MOST_DISPLACED).then(|| "its terrain has another shape".into())
}
