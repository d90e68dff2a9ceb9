//! Spreads light from the brightest level down: the cells that a level reaches first are the
//! neighbours of those that the level above reached first.

use super::medium::{Medium, Sources, Volume, WIDTH};
use crate::world::LightLevels;

type Layer = [u64; WIDTH];

const DARK: Layer = [0; WIDTH];

/// Each cell's level, as four bit planes.
pub(super) struct Levels([Volume; 4]);

pub(super) fn spread(medium: &Medium, mut sources: Sources) -> Levels {
    let height = medium.open.len();
    let dark = || vec![DARK; height];
    let mut levels = Levels([(); 4].map(|()| dark()));
    let (mut reached, mut front, mut next) = (dark(), dark(), dark());
    // Which layers of the two fronts have any cell, as most have none.
    let (mut is_live, mut will_live) = (vec![false; height], vec![false; height]);

    for level in (1..=15_usize).rev() {
        let own_sources = sources[level].take();
        for y in 0..height {
            let is_near_front = is_live[y.saturating_sub(1)..height.min(y + 2)].contains(&true);
            let mut lit = own_sources.as_ref().map_or(DARK, |sources| sources[y]);
            if is_near_front {
                let touched = neighbours(medium, &front, y);
                (0..WIDTH).for_each(|z| lit[z] |= touched[z] & medium.open[y][z]);
                for (&loss, murky) in medium.murky.range(..=level as u8) {
                    let later = sources[level + 1 - usize::from(loss)].get_or_insert_with(dark);
                    (0..WIDTH).for_each(|z| later[y][z] |= touched[z] & murky[y][z]);
                }
            } else if own_sources.is_none() && !will_live[y] {
                continue;
            }
            (0..WIDTH).for_each(|z| lit[z] &= !reached[y][z]);
            (next[y], will_live[y]) = (lit, lit != DARK);
            if will_live[y] {
                let planes =
                    levels.0.iter_mut().enumerate().filter(|(bit, _)| level >> bit & 1 != 0);
                for volume in planes.map(|(_, plane)| plane).chain([&mut reached]) {
                    volume[y].iter_mut().zip(&lit).for_each(|(row, lit)| *row |= lit);
                }
            }
        }
        std::mem::swap(&mut front, &mut next);
        std::mem::swap(&mut is_live, &mut will_live);
    }
    levels
}

/// The cells of layer `y` that light can step into from `front`.
fn neighbours(medium: &Medium, front: &Volume, y: usize) -> Layer {
    let layer = |volume: &'_ Volume, y: usize| *volume.get(y).unwrap_or(&DARK);
    let wall = |axis: usize, y| medium.walls.as_ref().map_or(DARK, |walls| layer(&walls[axis], y));
    let (own, below, above) = (&front[y], layer(front, y.wrapping_sub(1)), layer(front, y + 1));
    let (east, floor, lid, south) =
        (wall(0, y), wall(1, y.wrapping_sub(1)), wall(1, y), wall(2, y));
    let mut touched = DARK;
    for z in 0..WIDTH {
        touched[z] = (own[z] & !east[z]) << 1
            | own[z] >> 1 & !east[z]
            | below[z] & !floor[z]
            | above[z] & !lid[z];
    }
    for z in 0..WIDTH - 1 {
        touched[z] |= own[z + 1] & !south[z];
    }
    for z in 0..WIDTH - 1 {
        touched[z + 1] |= own[z] & !south[z];
    }
    touched
}

impl Levels {
    /// The section at `[x, y, z]` of the volume, counted in sections.
    pub fn section(&self, [x, y, z]: [usize; 3]) -> LightLevels {
        LightLevels::from_rows(&std::array::from_fn(|row| {
            let (y, z) = (y * 16 + row / 16, z * 16 + row % 16);
            let planes = self.0.iter().map(|plane| (plane[y][z] >> (x * 16)) as u16);
            planes.rfold(0, |levels, bits| levels << 1 | a_nibble_apart(bits))
        }))
    }
}

/// Moves bit *n* to bit 4*n*.
fn a_nibble_apart(bits: u16) -> u64 {
    let steps = [
        (24, 0x0000_00ff_0000_00ff),
        (12, 0x000f_000f_000f_000f),
        (6, 0x0303_0303_0303_0303),
        (3, 0x1111_1111_1111_1111),
    ];
    steps.into_iter().fold(u64::from(bits), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
