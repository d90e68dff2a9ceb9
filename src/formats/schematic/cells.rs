//! The order of a schematic's dense arrays.

use glam::UVec3;

use super::container::damaged;
use crate::SourceError;

/// The cells of a box in the order of all dense arrays: X fastest, then Z, then Y.
pub(super) fn cells(size: UVec3) -> impl Iterator<Item = UVec3> {
    let layers = if size.min_element() == 0 { 0 } else { size.y };
    (0..layers).flat_map(move |y| {
        (0..size.z).flat_map(move |z| (0..size.x).map(move |x| UVec3::new(x, y, z)))
    })
}

pub(super) fn wrong_length(UVec3 { x, y, z }: UVec3) -> SourceError {
    damaged(format_args!("its block data does not match its size of {x}×{y}×{z}"))
}
