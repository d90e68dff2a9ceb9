//! A section's indices as runs, which is how they pass between arrays, planes and files.

use std::ops::Range;

use super::Plane;
use crate::bits::set_bits;

/// For each nibble, its bits in words of their own.
static NIBBLE_BITS: [[u64; 4]; 16] = {
    let (mut table, mut index) = ([[0; 4]; 16], 0);
    while index < 16 * 4 {
        table[index / 4][index % 4] = (index as u64 / 4) >> (index % 4) & 1;
        index += 1;
    }
    table
};

/// Cells in a row that have the same palette index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub index: u16,
    pub length: u16,
}

/// Runs, none of them empty, that cover the 4,096 cells.
pub(crate) struct Runs(Vec<Run>);

impl Runs {
    /// `None` unless they cover a section.
    #[cfg_attr(
        not(any(feature = "published", feature = "saves", feature = "wire")),
        expect(dead_code)
    )]
    pub fn new(runs: Vec<Run>) -> Option<Self> {
        let cells: usize = runs.iter().map(|run| usize::from(run.length)).sum();
        (cells == 4096 && runs.iter().all(|run| run.length > 0)).then_some(Self(runs))
    }

    pub fn of<Cell: Copy + Eq>(cells: &[Cell; 4096], mut index: impl FnMut(Cell) -> u16) -> Self {
        // Every cell is written down and only some are kept, as a branch would be guessed wrong.
        let (mut ends, mut count) = ([0_u16; 4096], 0);
        for (end, pair) in (1..).zip(cells.windows(2)) {
            ends[count & 4095] = end;
            count += usize::from(pair[0] != pair[1]);
        }
        ends[count] = 4096;
        Self::ending(ends[..=count].iter().copied(), |cell| index(cells[cell]))
    }

    pub(super) fn of_planes(planes: &[Plane]) -> Self {
        let changes = |word: usize| {
            let next =
                |plane: &Plane| plane.get(word + 1).map_or(!plane[word] >> 63, |next| next & 1);
            let last_cell = u64::from(word == 63) << 63;
            planes.iter().fold(last_cell, |changes, plane| {
                changes | plane[word] ^ (plane[word] >> 1 | next(plane) << 63)
            })
        };
        let ends = (0..64).flat_map(|word| {
            set_bits(changes(word)).map(move |bit| word as u16 * 64 + bit as u16 + 1)
        });
        Self::ending(ends, |cell| {
            planes
                .iter()
                .rfold(0, |index, plane| index << 1 | (plane[cell / 64] >> (cell % 64) & 1) as u16)
        })
    }

    /// Each run's index and cells.
    pub fn spans(&self) -> impl Iterator<Item = (u16, Range<usize>)> {
        self.0.iter().scan(0, |end, run| {
            let start = std::mem::replace(end, *end + usize::from(run.length));
            Some((run.index, start..*end))
        })
    }

    /// The cells of each of `entries` indices. `None` if there is a higher one.
    pub(super) fn counts(&self, entries: usize) -> Option<Vec<u16>> {
        let mut counts = vec![0; entries];
        for run in &self.0 {
            *counts.get_mut(usize::from(run.index))? += run.length;
        }
        Some(counts)
    }

    /// Marks where each plane flips, and then fills in between the marks a word at a time.
    pub(super) fn planes(&self, count: usize, renumbered: &[u16]) -> Box<[Plane]> {
        let mut planes = vec![[0; 64]; count];
        // Four planes at a time, side by side, so that a mark is one vector operation.
        for (first, planes) in (0..).step_by(4).zip(planes.chunks_mut(4)) {
            let (mut marks, mut former, mut start) = ([[0_u64; 4]; 64], 0, 0_u16);
            for run in &self.0 {
                let index = renumbered[usize::from(run.index)] >> first;
                let flips = &NIBBLE_BITS[usize::from((index ^ former) & 15)];
                let words = &mut marks[usize::from(start / 64 % 64)];
                words.iter_mut().zip(flips).for_each(|(word, flip)| *word ^= flip << (start % 64));
                (former, start) = (index, start + run.length);
            }
            for (lane, plane) in planes.iter_mut().enumerate() {
                plane.iter_mut().zip(&marks).fold(0, |carry, (word, marks)| {
                    *word = carry
                        ^ [1, 2, 4, 8, 16, 32]
                            .iter()
                            .fold(marks[lane], |bits, shift| bits ^ bits << shift);
                    (*word >> 63).wrapping_neg()
                });
            }
        }
        planes.into()
    }

    fn ending(ends: impl Iterator<Item = u16>, mut index_at: impl FnMut(usize) -> u16) -> Self {
        let mut start = 0;
        let run = |end| {
            let start = std::mem::replace(&mut start, end);
            Run { index: index_at(start.into()), length: end - start }
        };
        Self(ends.map(run).collect())
    }
}
