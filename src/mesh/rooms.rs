//! The separate spaces of a chunk, and where each opens to the chunks around it. A view draws only
//! the quads of the rooms that a line of sight can reach.

use std::cmp::Reverse;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use glam::IVec3;

use super::{masks::Mask, neighbourhood::PADDED};
use crate::{
    Direction,
    bits::{runs_of_ones, set_bits},
};

/// The smaller spaces of a chunk with more than this share the last.
const MAX_ROOMS: usize = 7;

/// A bit for each room of one chunk, and one for the quads that are in none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct RoomSet(pub u8);

impl RoomSet {
    pub const ALL: Self = Self(u8::MAX);
    /// Quads that reach out of their cell, and so might show anywhere.
    pub const ROOMLESS: Self = Self(1 << MAX_ROOMS);

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// The openings in one side of a chunk: a bit for each 4×4 cells, in rows along the side's width.
pub(crate) type Portal = u64;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Rooms {
    /// By room and side.
    #[cfg_attr(feature = "workers", serde(with = "crate::transfer::pod"))]
    pub portals: Box<[[Portal; 6]]>,
    /// By side, whether it cuts through solid blocks. No face is drawn there, so while the
    /// neighbour is missing, one can see into the rock.
    pub is_buried: [bool; 6],
}

/// Joins the runs of open cells in a padded chunk into rooms.
#[derive(Default)]
pub(super) struct RoomFinder {
    /// By row: its open cells, and the number of its first run.
    rows: Vec<(u64, u16)>,
    /// By run: an earlier one of the same space, or itself.
    links: Vec<u16>,
    /// By run.
    sizes: Vec<u16>,
    rooms: Vec<u8>,
    /// The first run of each space, the largest first.
    spaces: Vec<u16>,
    portals: [[Portal; 6]; MAX_ROOMS],
}

#[inline]
fn run_starts(cells: u64) -> u64 {
    cells & !(cells << 1)
}

impl RoomFinder {
    /// It counts bits, for which a baseline x86 has no instruction.
    #[simd]
    pub fn find<S: Simd>(&mut self, _: S, open: &Mask) {
        self.link_runs(open);
        self.number_rooms();
        self.portals = Default::default();
        for (row, &(cells, first)) in self.rows.iter().enumerate() {
            for (run, &room) in runs_of_ones(cells).zip(&self.rooms[first.into()..]) {
                add_openings(&mut self.portals[usize::from(room)], run, row / PADDED, row % PADDED);
            }
        }
    }

    /// Those that it has just found in `open`.
    pub fn rooms(&self, open: &Mask) -> Rooms {
        Rooms {
            portals: self.portals[..self.spaces.len().min(MAX_ROOMS)].into(),
            is_buried: Direction::ALL.map(|side| is_buried(open, side)),
        }
    }

    /// The room of a cell that is at most one outside the chunk. `None` if it is not open.
    #[inline]
    pub fn room_at(&self, cell: IVec3) -> Option<u8> {
        let (row, x) =
            ((cell.y + 1) as usize * PADDED + (cell.z + 1) as usize, (cell.x + 1) as u32);
        (self.rows[row].0 >> x & 1 != 0).then(|| self.rooms[usize::from(self.run_at(row, x))])
    }

    #[inline]
    fn run_at(&self, row: usize, x: u32) -> u16 {
        let (cells, first) = self.rows[row];
        first + (run_starts(cells) << (63 - x)).count_ones() as u16 - 1
    }

    #[inline(always)]
    fn link_runs(&mut self, open: &Mask) {
        self.rows.clear();
        self.links.clear();
        self.sizes.clear();
        for (row, &cells) in open.0.as_flattened().iter().enumerate() {
            self.rows.push((cells, self.links.len() as u16));
            for run in runs_of_ones(cells) {
                self.links.push(self.links.len() as u16);
                self.sizes.push(run.count_ones() as u16);
            }
            let earlier =
                [row.checked_sub(1).filter(|_| row % PADDED != 0), row.checked_sub(PADDED)];
            for other in earlier.into_iter().flatten() {
                for x in set_bits(run_starts(cells & self.rows[other].0)) {
                    let [a, b] = [row, other].map(|row| self.root(self.run_at(row, x)));
                    self.links[usize::from(a.max(b))] = a.min(b);
                }
            }
        }
    }

    #[inline]
    fn root(&mut self, mut run: u16) -> u16 {
        while self.links[usize::from(run)] != run {
            let above = self.links[usize::from(self.links[usize::from(run)])];
            self.links[usize::from(run)] = above;
            run = above;
        }
        run
    }

    /// Gives each run its room, the largest space first.
    fn number_rooms(&mut self) {
        self.spaces.clear();
        for run in 0..self.links.len() {
            // Links lead backwards, so this one's has been resolved already.
            let root = self.links[usize::from(self.links[run])];
            self.links[run] = root;
            match usize::from(root) == run {
                true => self.spaces.push(root),
                false => self.sizes[usize::from(root)] += self.sizes[run],
            }
        }
        self.spaces.sort_unstable_by_key(|&root| (Reverse(self.sizes[usize::from(root)]), root));
        self.rooms.resize(self.links.len(), 0);
        for (rank, &root) in self.spaces.iter().enumerate() {
            self.rooms[usize::from(root)] = rank.min(MAX_ROOMS - 1) as u8;
        }
        for run in 0..self.links.len() {
            self.rooms[run] = self.rooms[usize::from(self.links[run])];
        }
    }
}

/// A room opens on a side wherever it has a cell just inside or just outside of it.
#[inline]
fn add_openings(portals: &mut [Portal; 6], run: u64, y: usize, z: usize) {
    let coarse = |padded: usize| (1..PADDED - 1).contains(&padded).then(|| (padded - 1) / 4);
    let own = (run >> 1) as u32;
    let along_x = match own {
        0 => 0,
        _ => (0xff << (own.trailing_zeros() / 4)) & (0xff >> (own.leading_zeros() / 4)),
    };
    let on_x = coarse(y).zip(coarse(z)).map_or(0, |(y, z)| 1 << (8 * y + z));
    let [on_y, on_z] = [z, y].map(|row| coarse(row).map_or(0, |row| along_x << (8 * row)));
    let touches = [run & 3 != 0, run >> 32 != 0, y < 2, y >= 32, z < 2, z >= 32];
    for (side, portal) in portals.iter_mut().enumerate() {
        *portal |= if touches[side] { [on_x, on_y, on_z][side / 2] } else { 0 };
    }
}

fn is_buried(open: &Mask, side: Direction) -> bool {
    const OWN: u64 = (u32::MAX as u64) << 1;
    let (outer, inner) = if side.is_positive() { (PADDED - 1, PADDED - 2) } else { (0, 1) };
    let mut across = 1..PADDED - 1;
    match side.axis() {
        0 => across.any(|y| {
            open.0[y][1..PADDED - 1].iter().any(|row| row & (1 << outer | 1 << inner) == 0)
        }),
        1 => across.any(|z| !(open.0[outer][z] | open.0[inner][z]) & OWN != 0),
        _ => across.any(|y| !(open.0[y][outer] | open.0[y][inner]) & OWN != 0),
    }
}
