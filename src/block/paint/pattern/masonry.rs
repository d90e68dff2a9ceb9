//! Stone and clay that someone has laid.

use crate::block::paint::color::Color;
use crate::block::paint::noise::Field;
use crate::block::paint::{canvas::Canvas, tile::SIZE};

/// Rounded stones in mortar, lit from the top left.
pub fn cobbles(canvas: &mut Canvas, [color, mortar]: [Color; 2], [count]: [i32; 1]) {
    let stone = Field::nearest(&canvas.random.scatter(count));
    let shades: Vec<i32> = (0..count).map(|_| canvas.random.between(-2, 2) * 5).collect();
    let level = canvas.noise([1, 1]);
    let is_joint =
        |x, y| stone.at(x, y) != stone.at(x + 1, y) || stone.at(x, y) != stone.at(x, y + 1);
    canvas.fill(|x, y| {
        if is_joint(x, y) {
            return mortar.tone(level.at(x, y), 5);
        }
        let joint = |dx, dy| i32::from(is_joint(x + dx, y + dy));
        let light = 12 * joint(0, -1) + 6 * joint(-1, 0) - 9 * joint(0, 1) - 5 * joint(1, 0);
        color.shade(shades[stone.at(x, y)] + light).tone(level.at(x, y), 2)
    });
}

/// Courses of `width` by `height` bricks, joints included, every other one moved by `stagger`.
pub fn bricks(
    canvas: &mut Canvas,
    [color, mortar]: [Color; 2],
    [width, height, stagger]: [i32; 3],
) {
    let firing = canvas.noise([1, 1]);
    let level = canvas.noise([2, 1]);
    canvas.fill(|x, y| {
        let along = x + y / height % 2 * stagger;
        let (column, row) = (along % width, y % height);
        if column == width - 1 || row == height - 1 {
            return mortar.tone(level.at(x, y), 3);
        }
        let lit = row == 0 || column == 0;
        let shadowed = row == height - 2 || column == width - 2;
        color
            .tone(firing.at(along - column, y - row), 3)
            .tone(level.at(x, y), 3)
            .shade(9 * i32::from(lit) - 6 * i32::from(shadowed))
    });
}

/// Dark lines wandering downwards.
pub fn cracks(canvas: &mut Canvas, []: [Color; 0], [count]: [i32; 1]) {
    for [mut x, top] in canvas.random.scatter(count) {
        let lean = canvas.random.pick(&[-1, 1]);
        for y in top..top + canvas.random.between(4, 7) {
            canvas.shade(x, y, -36);
            canvas.shade(x + 1, y, 7);
            x += lean * canvas.random.between(0, 1);
        }
    }
}

/// An ornament of three colours with the symmetries of a square.
pub fn glaze(canvas: &mut Canvas, [ground, light, dark]: [Color; 3], []: [i32; 0]) {
    let level = canvas.noise([2, 2]);
    canvas.fill(|x, y| {
        let [across, down] = [x, y].map(|at| at.min(SIZE - 1 - at));
        match level.at(across.min(down), across.max(down)) {
            ..-0.25 => dark,
            0.25.. => light,
            _ => ground,
        }
    });
}
