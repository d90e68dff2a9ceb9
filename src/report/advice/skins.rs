//! Advice to make entities' skins smaller.

use bytesize::ByteSize;

use super::Advice;
use crate::{MemoryReport, ModelCost};

/// A little less than one skin of 256² texels. Smaller ones are pixel art, which halving ruins.
const LEAST_SKIN_BYTES: u64 = 256 << 10;

pub(super) fn advise(report: &MemoryReport) -> Vec<Advice> {
    // A skin that two models share counts for both, and stays while either has it.
    let counted: f64 = report.models.iter().map(|model| model.skin_bytes as f64).sum();
    let shared = counted - report.used_by("entities", &["skins"]);
    // Halving one that was reduced to fit a page gives what is stored already.
    let is_reduced = report.reduced_sprites.iter().any(|own| own.name.starts_with("a skin of "));
    let is_sure = |model: &&ModelCost| {
        model.skin_bytes >= LEAST_SKIN_BYTES && shared < model.skin_bytes as f64 / 20.0
    };
    let line = |ModelCost { name, skin_bytes, .. }: &ModelCost| {
        let size = ByteSize(*skin_bytes);
        let text = format!("Halve the width and height of the skins of {name}, which take {size}.");
        Advice::new(text, *skin_bytes as f64 * 0.75)
    };
    report.models.iter().filter(is_sure).filter(|_| !is_reduced).map(line).collect()
}
