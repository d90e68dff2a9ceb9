//! The tile being painted.

use super::color::Color;
use super::noise::{Field, Random};
use super::tile::{SIZE, TILE_SIZE, Tile, texels};

/// Frames in an animation. Scrolling a texel a frame loops because this equals [`SIZE`].
pub(super) const LOOP_FRAMES: i32 = SIZE;

/// One frame of a tile. Paint replaces what is under it, alpha included.
pub(super) struct Canvas {
    tile: Tile,
    pub frame: i32,
    pub random: Random,
}

impl Canvas {
    pub fn new(frame: i32) -> Self {
        Self { tile: [Color::CLEAR.0; TILE_SIZE * TILE_SIZE], frame, random: Random::from_name("") }
    }

    pub fn into_tile(self) -> Tile {
        self.tile
    }

    /// Fresh noise with features of about `cell` texels, which churns from frame to frame.
    pub fn noise(&mut self, cell: [i32; 2]) -> Field<f32> {
        Field::noise(&mut self.random, cell, self.frame as f32 / LOOP_FRAMES as f32)
    }

    /// Wraps round the edges.
    pub fn get(&self, x: i32, y: i32) -> Color {
        Color(self.tile[wrapped_index(x, y)])
    }

    /// Wraps round the edges, for surfaces that repeat.
    pub fn set(&mut self, x: i32, y: i32, color: Color) {
        self.tile[wrapped_index(x, y)] = color.0;
    }

    /// Ignores texels beyond the edges, for figures that stand alone.
    pub fn set_clipped(&mut self, x: i32, y: i32, color: Color) {
        if (0..SIZE).contains(&x) && (0..SIZE).contains(&y) {
            self.set(x, y, color);
        }
    }

    /// Lightens or darkens what is there, wrapping round the edges.
    pub fn shade(&mut self, x: i32, y: i32, percent: i32) {
        self.set(x, y, self.get(x, y).shade(percent));
    }

    pub fn fill(&mut self, color: impl Fn(i32, i32) -> Color) {
        self.overlay(|x, y| Some(color(x, y)));
    }

    /// Paints the texels for which `color` gives one.
    pub fn overlay(&mut self, color: impl Fn(i32, i32) -> Option<Color>) {
        for [x, y] in texels() {
            if let Some(color) = color(x, y) {
                self.set(x, y, color);
            }
        }
    }
}

fn wrapped_index(x: i32, y: i32) -> usize {
    (y.rem_euclid(SIZE) * SIZE + x.rem_euclid(SIZE)) as usize
}
