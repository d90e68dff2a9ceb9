//! Timber, sawn and standing.

use crate::block::paint::color::Color;
use crate::block::paint::{canvas::Canvas, tile::SIZE};

/// Horizontal boards with grain, each with one butt joint.
pub fn planks(canvas: &mut Canvas, [color]: [Color; 1], []: [i32; 0]) {
    const BOARD_HEIGHT: i32 = 4;
    const JOINTS: [i32; 4] = [11, 3, 14, 6];
    const BOARD_SHADES: [i32; 4] = [3, -2, 1, -4];
    let streaks = canvas.noise([8, 1]);
    let fibres = canvas.noise([2, 1]);
    canvas.fill(|x, y| {
        let board = (y / BOARD_HEIGHT) as usize;
        let relief = match (x - JOINTS[board], y % BOARD_HEIGHT) {
            (_, 3) => -25,
            (0, _) => -18,
            (1, _) | (_, 0) => 6,
            _ => 0,
        };
        let level = 0.7 * streaks.at(x + 5 * y, y) + 0.4 * fibres.at(x, y);
        color.tone(level, 4).shade(BOARD_SHADES[board] + relief)
    });
}

/// Upright ridges between broken furrows of the second colour.
pub fn bark(canvas: &mut Canvas, [color, furrow]: [Color; 2], []: [i32; 0]) {
    const FURROWS: [i32; 5] = [0, 3, 7, 10, 13];
    let level = canvas.noise([1, 4]);
    canvas.fill(|x, y| color.tone(level.at(x, y + 3 * x), 5));
    for column in FURROWS {
        let top = canvas.random.between(0, SIZE - 1);
        let bend = canvas.random.between(4, 9);
        for along in 0..canvas.random.between(11, 14) {
            let (x, y) = (column + i32::from(along > bend), top + along);
            canvas.set(x, y, furrow.tone(level.at(x, y), 5));
            canvas.shade(x + 1, y, 10);
        }
    }
}

/// The end of a log: rounded growth rings inside a rim of bark.
pub fn rings(canvas: &mut Canvas, [wood, rim]: [Color; 2], []: [i32; 0]) {
    let level = canvas.noise([2, 2]);
    canvas.fill(|x, y| {
        let [across, down] = [x, y].map(|at| (at - SIZE / 2).max(SIZE / 2 - 1 - at));
        if across.max(down) == SIZE / 2 - 1 {
            return rim.tone(level.at(x, y), 7);
        }
        let ring = across.max(down) + i32::from(across == down && across > 0);
        let relief = if ring % 2 == 1 { -12 } else { 4 };
        wood.tone(level.at(x, y), 2).shade(relief)
    });
}
