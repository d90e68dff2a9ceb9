//! Rock, soil and what lies in or on them.

use crate::block::paint::color::Color;
use crate::block::paint::noise::{Field, Random};
use crate::block::paint::{canvas::Canvas, tile::SIZE};

/// Blotches of about `width` by `height` texels, in tones `step` percent apart.
pub fn grain(canvas: &mut Canvas, [color]: [Color; 1], [width, height, step]: [i32; 3]) {
    let level = rough_noise(canvas, [width, height]);
    canvas.fill(|x, y| color.tone(level.at(x, y), step));
}

/// Blotches that run from one colour to another.
pub fn mottle(canvas: &mut Canvas, [low, high]: [Color; 2], cell: [i32; 2]) {
    let level = rough_noise(canvas, cell);
    canvas.fill(|x, y| low.toward(high, level.at(x, y)));
}

/// Dashes up to `length` texels wide, each darkening the texels below it by `shadow` percent.
pub fn specks(canvas: &mut Canvas, [color]: [Color; 1], [count, length, shadow]: [i32; 3]) {
    for [left, y] in canvas.random.scatter(count) {
        let color = color.shade(canvas.random.between(-1, 1) * 4);
        for x in left..left + canvas.random.between((length + 1) / 2, length) {
            canvas.set(x, y, color);
            canvas.shade(x, y + 1, -shadow);
        }
    }
}

/// Moss or lichen over roughly `cover` percent of the tile.
pub fn patches(canvas: &mut Canvas, [color]: [Color; 1], [cover]: [i32; 1]) {
    let growth = rough_noise(canvas, [4, 4]);
    let level = canvas.noise([1, 1]);
    let threshold = (50 - cover) as f32 / 75.0;
    canvas.overlay(|x, y| (growth.at(x, y) > threshold).then(|| color.tone(level.at(x, y), 7)));
}

/// Packed stones with no mortar, one in four of the second colour.
pub fn pebbles(canvas: &mut Canvas, [common, rare]: [Color; 2], [count, step]: [i32; 2]) {
    let stone = Field::nearest(&canvas.random.scatter(count));
    let colors: Vec<Color> = (0..count)
        .map(|_| {
            let color = canvas.random.pick(&[common, common, common, rare]);
            color.shade(canvas.random.between(-1, 1) * step)
        })
        .collect();
    canvas.fill(|x, y| {
        let ends = |dx, dy| i32::from(stone.at(x + dx, y + dy) != stone.at(x, y));
        let light = ends(0, -1) * ends(-1, 0) - ends(0, 1) * (1 + ends(1, 0)) + ends(0, -1);
        colors[stone.at(x, y)].shade(light * step * 2 / 3)
    });
}

/// Nuggets lit from above and set into whatever is under them.
pub fn ore(canvas: &mut Canvas, [color]: [Color; 1], [count]: [i32; 1]) {
    /// The first column and the length of each row.
    const NUGGETS: [&[[i32; 2]]; 4] =
        [&[[0, 2], [0, 3]], &[[1, 2], [0, 4], [1, 2]], &[[1, 3], [0, 3]], &[[0, 2], [0, 2]]];
    for [left, top] in canvas.random.scatter(count) {
        for (row, &[first, length]) in (0..).zip(canvas.random.pick(&NUGGETS)) {
            for column in 0..length {
                let (x, y) = (left + first + column, top + row);
                canvas.set(x, y, color.shade(26 - 18 * row - 9 * column));
                canvas.shade(x, y + 1, -25);
            }
        }
    }
}

/// Turf hanging over the top edge, darkening what is under its rim by `shadow` percent.
pub fn fringe(canvas: &mut Canvas, [color]: [Color; 1], [depth, shadow]: [i32; 2]) {
    // One outline for all textures, so that a tinted overlay covers the fringe under it exactly.
    let mut outline = Random::from_name("fringe");
    let level = canvas.noise([1, 2]);
    for x in 0..SIZE {
        let length = depth + outline.between(0, 1) + i32::from(x % 3 == 1) * outline.between(0, 2);
        for y in 0..length {
            let rim = if y == length - 1 { -12 } else { 0 };
            canvas.set(x, y, color.tone(level.at(x, y), 4).shade(rim));
        }
        canvas.shade(x, length, -shadow);
    }
}

/// Three octaves, from `cell` down to single texels.
fn rough_noise(canvas: &mut Canvas, cell: [i32; 2]) -> Field<f32> {
    let coarse = canvas.noise(cell);
    let medium = canvas.noise(cell.map(|side| (side / 2).max(1)));
    let fine = canvas.noise([1, 1]);
    Field::from_fn(|x, y| 0.6 * coarse.at(x + 1, y) + 0.5 * medium.at(x, y) + 0.25 * fine.at(x, y))
}
