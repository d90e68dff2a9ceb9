//! Straight-edged shapes, from which doors, machines and furniture are put together.

use crate::block::paint::color::Color;
use crate::block::paint::noise::Field;
use crate::block::paint::{
    canvas::Canvas,
    tile::{SIZE, texels},
};

/// Left, top, width and height.
type Area = [i32; 4];

/// A faintly grained rectangle. A clear colour cuts a hole.
pub fn rect(canvas: &mut Canvas, [color]: [Color; 1], area: Area) {
    paint_where(canvas, color, |x, y| depth_inside(area, x, y) >= 0);
}

/// The outline of a rectangle.
pub fn frame(canvas: &mut Canvas, [color]: [Color; 1], area: Area) {
    paint_where(canvas, color, |x, y| depth_inside(area, x, y) == 0);
}

/// Raises the square `inset` texels from the edges by `percent`, or sinks it if that is negative.
pub fn bevel(canvas: &mut Canvas, []: [Color; 0], [inset, percent]: [i32; 2]) {
    let side = SIZE - 2 * inset;
    for [x, y] in texels().filter(|&[x, y]| depth_inside([inset, inset, side, side], x, y) == 0) {
        canvas.shade(x, y, percent * (SIZE - 1 - x - y).signum());
    }
}

/// Bars `thickness` texels wide, `across` and `down` apart. A spacing of zero leaves those out.
pub fn lattice(canvas: &mut Canvas, [color]: [Color; 1], [across, down, thickness]: [i32; 3]) {
    let on_bar = |at: i32, spacing: i32| {
        spacing > 0 && (at - (spacing - thickness) / 2).rem_euclid(spacing) < thickness
    };
    paint_where(canvas, color, |x, y| on_bar(x, across) || on_bar(y, down));
}

/// Upright grooves `spacing` apart and `percent` deep, in what is already painted.
pub fn ribs(canvas: &mut Canvas, []: [Color; 0], [spacing, percent]: [i32; 2]) {
    for [x, y] in texels().filter(|&[x, _]| x % spacing == spacing - 1) {
        canvas.shade(x, y, -percent);
        canvas.shade(x + 1, y, percent / 2);
    }
}

/// A standing cone centred on `column` and lit from the left, `foot` wide below and `tip` above.
pub fn spike(canvas: &mut Canvas, [color]: [Color; 1], [column, height, foot, tip]: [i32; 4]) {
    let level = canvas.noise([1, 4]);
    for rise in 0..height {
        let width = foot + (tip - foot) * rise / (height - 1);
        for across in 0..width {
            let (x, y) = (column - width / 2 + across, SIZE - 1 - rise);
            let light = 14 - 32 * across / width;
            canvas.set_clipped(x, y, color.tone(level.at(x, y), 3).shade(light));
        }
    }
}

/// Turns what is painted upside down.
pub fn flip(canvas: &mut Canvas, []: [Color; 0], []: [i32; 0]) {
    canvas.tile = Field::from_fn(|x, y| canvas.get(x, SIZE - 1 - y));
}

/// Swaps the rows and columns of what is painted.
pub fn transpose(canvas: &mut Canvas, []: [Color; 0], []: [i32; 0]) {
    canvas.tile = Field::from_fn(|x, y| canvas.get(y, x));
}

/// Zero on the outline and negative outside.
fn depth_inside([left, top, width, height]: Area, x: i32, y: i32) -> i32 {
    let (x, y) = (x - left, y - top);
    x.min(y).min(width - 1 - x).min(height - 1 - y)
}

fn paint_where(canvas: &mut Canvas, color: Color, covers: impl Fn(i32, i32) -> bool) {
    let level = canvas.noise([2, 2]);
    canvas.overlay(|x, y| covers(x, y).then(|| color.tone(level.at(x, y), 3)));
}
