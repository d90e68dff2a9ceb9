//! Leaves and stalks.

use crate::block::paint::color::Color;
use crate::block::paint::noise::Random;
use crate::block::paint::{canvas::Canvas, tile::SIZE};

/// Overlapping leaves in a shadowed, a middle and a sunlit tier, with gaps between them.
pub fn leaves(canvas: &mut Canvas, [color]: [Color; 1], [per_tier, form]: [i32; 2]) {
    /// Each texel's x, y and shade: a broad leaf, and a spray of needles.
    const FORMS: [&[[i32; 3]]; 2] = [
        &[[0, 0, 12], [1, 0, 5], [0, 1, 2], [1, 1, 0], [2, 1, -8], [1, 2, -12], [2, 2, -16]],
        &[[0, 0, 10], [0, 1, 0], [-1, 1, 4], [1, 1, -6], [-2, 2, -4], [2, 2, -14]],
    ];
    for tier in [-34, -16, 4] {
        for [left, top] in canvas.random.scatter(per_tier) {
            let side = canvas.random.pick(&[-1, 1]);
            for &[x, y, shade] in FORMS[form as usize] {
                canvas.set(left + side * x, top + y, color.shade(tier + shade));
            }
        }
    }
}

/// Blades fanning out from the ground, which lies `sunk` texels below the tile. Layers that differ
/// only in `sunk` show the same blades, so the halves of a tall plant meet.
pub fn blades(canvas: &mut Canvas, [color]: [Color; 1], [count, height, sunk]: [i32; 3]) {
    let mut random = Random::from_name("blades").fork(count).fork(height);
    for blade in 0..count {
        let root = 2 + blade * (SIZE - 5) / (count - 1).max(1);
        let off_center = root - SIZE / 2;
        let length = random.between(height * 3 / 5, height) * (20 - off_center.abs()) / 20;
        let lean = off_center / 2 + random.between(-1, 1);
        let depth = if blade % 2 == 0 { -14 } else { 2 };
        for rise in 0..length {
            let x = root + lean * rise * rise / (length * length);
            let light = depth - 12 + 8 * (4 * rise / length);
            canvas.set_clipped(x, SIZE - 1 - rise + sunk, color.shade(light));
        }
    }
}

/// Swaying stems that hang `length` texels from the top, with leaves up to `reach` long on
/// alternate sides. At full length they join the tiles above and below.
pub fn strands(canvas: &mut Canvas, [color]: [Color; 1], [count, length, reach]: [i32; 3]) {
    const SWAY: [i32; 8] = [0, 0, 1, 1, 0, 0, -1, -1];
    for strand in 0..count {
        let column = (2 * strand + 1) * SIZE / (2 * count);
        let end = if length < SIZE { length - canvas.random.between(0, 3) } else { SIZE };
        for y in 0..end {
            let along = y + 5 * strand;
            let x = column + SWAY[(along / 2) as usize % SWAY.len()];
            canvas.set(x, y, color.shade(-22));
            if along % 2 == 0 && reach > 0 {
                let side = if along % 4 == 0 { 1 } else { -1 };
                let leaf = color.shade(canvas.random.between(-1, 1) * 8);
                for out in 1..=canvas.random.between(reach - 1, reach).max(1) {
                    canvas.set_clipped(x + side * out, y + out / 2, leaf.shade(8));
                    canvas.set_clipped(x + side * out, y + out / 2 + 1, leaf.shade(-8));
                }
            }
        }
    }
}

/// A ragged oval of foliage, lighter on top.
pub fn shrub(canvas: &mut Canvas, [color]: [Color; 1], [center_y, radius_x, radius_y]: [i32; 3]) {
    let edge = canvas.noise([1, 1]);
    let level = canvas.noise([2, 2]);
    canvas.overlay(|x, y| {
        let across = (x as f32 + 0.5 - (SIZE / 2) as f32) / radius_x as f32;
        let down = (y - center_y) as f32 / radius_y as f32;
        let inside = across * across + down * down < 0.8 + 0.5 * edge.at(x, y);
        let light = level.at(x, y) + 0.4 * edge.at(x, y) - 0.4 * down;
        inside.then(|| color.tone(light, 10))
    });
}

/// Berries or blossoms, `size` texels square, at those of `count` places that are already painted.
pub fn buds(canvas: &mut Canvas, [color]: [Color; 1], [count, size]: [i32; 2]) {
    let mut places = canvas.random.scatter(count);
    places.retain(|&[x, y]| canvas.get(x, y) != Color::CLEAR);
    for [left, top] in places {
        for (x, y) in (0..size).flat_map(|y| (0..size).map(move |x| (x, y))) {
            canvas.set_clipped(left + x, top + y, color.shade(10 - 14 * (x + y)));
        }
    }
}
