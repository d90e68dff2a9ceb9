//! Where a world has leaves, as rectangles.

use serde::{Deserialize, Serialize};

use super::leaf;
use crate::world::Node;

/// Keeps the index small.
const MAX_RECTANGLES: usize = 512;
/// A reader lists them all before it draws. This is a square of 16,384 blocks a side.
const MAX_LEAVES: u64 = 1 << 16;

/// Each rectangle is the X and Z of its first leaf, and those of its last.
#[derive(Serialize, Deserialize)]
pub(super) struct Footprint(Vec<[i32; 4]>);

impl Footprint {
    /// `None` if they are too many or too scattered.
    pub fn of(leaves: &[Node]) -> Option<Self> {
        let mut places = Vec::from_iter(leaves.iter().map(|leaf| [leaf.z, leaf.x]));
        places.sort_unstable();
        let runs = places.chunk_by(|&[z, x], &next| next == [z, x + 1]);
        let mut runs =
            Vec::from_iter(runs.map(|run| [run[0][1], run[run.len() - 1][1], run[0][0]]));
        runs.sort_unstable();
        let stacked = runs.chunk_by(|&[west, east, z], &next| next == [west, east, z + 1]);
        let rectangle = |runs: &[[i32; 3]]| {
            let ([west, east, north], [.., south]) = (runs[0], runs[runs.len() - 1]);
            [west, north, east, south]
        };
        Some(Self(stacked.map(rectangle).collect())).filter(Self::is_valid)
    }

    pub fn is_valid(&self) -> bool {
        let area = |&[west, north, east, south]: &[i32; 4]| {
            let corners = [[west, north], [east, south]].map(|[x, z]| leaf::at(x, z));
            (west <= east && north <= south && corners.into_iter().all(Node::is_in_range))
                .then(|| u64::from(east.abs_diff(west) + 1) * u64::from(south.abs_diff(north) + 1))
        };
        self.0.len() <= MAX_RECTANGLES
            && self.0.iter().map(area).sum::<Option<u64>>().is_some_and(|all| all <= MAX_LEAVES)
    }

    pub fn leaves(&self) -> impl Iterator<Item = Node> {
        self.0.iter().flat_map(|&[west, north, east, south]| {
            (north..=south).flat_map(move |z| (west..=east).map(move |x| leaf::at(x, z)))
        })
    }
}
