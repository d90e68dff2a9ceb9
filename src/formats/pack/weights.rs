//! From parts that each pick a model at random, to a short list of whole blocks to pick from.

use super::blockstate::Placement;

/// Each combination is baked and kept, and a chorus plant alone would have 4,096.
const MAX_COMBINATIONS: usize = 64;
/// A list that the pack's maker wrote out is kept whole up to this length.
const MAX_LISTED: usize = 256;
/// What the weights of all combinations add up to, give or take rounding.
const WHOLE: f64 = (1 << 24) as f64;

/// One placement of each part, with its weight. No part may be empty.
pub(super) fn combinations(parts: &[Vec<Placement>]) -> Vec<(Vec<&Placement>, u32)> {
    let lengths = parts.iter().map(Vec::len);
    let limit = lengths.clone().max().unwrap_or(0).clamp(MAX_COMBINATIONS, MAX_LISTED);
    match lengths.fold(1, usize::saturating_mul) {
        count if count <= limit => (0..count).map(|index| nth(parts, index)).collect(),
        _ => (0..MAX_COMBINATIONS).map(|index| (sample(parts, index), 1)).collect(),
    }
}

fn total(part: &[Placement]) -> f64 {
    part.iter().map(|placement| f64::from(placement.weight())).sum()
}

/// Reads `index` as a number with a digit for each part.
fn nth(parts: &[Vec<Placement>], mut index: usize) -> (Vec<&Placement>, u32) {
    let mut weight = WHOLE;
    let picks = parts.iter().map(|part| {
        let pick = &part[index % part.len()];
        index /= part.len();
        weight *= f64::from(pick.weight()) / total(part);
        pick
    });
    (picks.collect(), (weight as u32).max(1))
}

/// Over all indices, each part goes through evenly spaced shares of its weight, in its own order.
fn sample(parts: &[Vec<Placement>], index: usize) -> Vec<&Placement> {
    let picks = parts.iter().enumerate().filter_map(|(number, part)| {
        let odd_stride = number * 10 + 1;
        let step = (index * odd_stride + number) % MAX_COMBINATIONS;
        let mut ticket = (step as f64 + 0.5) / MAX_COMBINATIONS as f64 * total(part);
        part.iter().find(|placement| {
            ticket -= f64::from(placement.weight());
            ticket < 0.0
        })
    });
    picks.collect()
}
