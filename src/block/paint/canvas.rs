//! The tile being painted.

use super::color::Color;
use super::noise::{Field, Random};
use super::tile::SIZE;
use crate::Image;

/// Frames in an animation. Scrolling a texel a frame loops because this equals [`SIZE`].
pub(super) const LOOP_FRAMES: i32 = SIZE;

/// One frame of a tile. Paint replaces what is under it, alpha included.
pub(super) struct Canvas {
    pub tile: Field<Color>,
    pub frame: i32,
    pub random: Random,
}

impl Canvas {
    pub fn new(frame: i32) -> Self {
        Self { tile: Field::from_fn(|_, _| Color::CLEAR), frame, random: Random::from_name("") }
    }

    pub fn image(&self) -> Image {
        Image::painted([SIZE as u32; 2], |[x, y]| self.get(x as i32, y as i32).0)
    }

    /// Fresh noise with features of about `cell` texels, which churns from frame to frame.
    pub fn noise(&mut self, cell: [i32; 2]) -> Field<f32> {
        Field::noise(&mut self.random, cell, self.frame as f32 / LOOP_FRAMES as f32)
    }

    /// Wraps round the edges.
    pub fn get(&self, x: i32, y: i32) -> Color {
        self.tile.at(x, y)
    }

    /// Wraps round the edges, for surfaces that repeat.
    pub fn set(&mut self, x: i32, y: i32, color: Color) {
        self.tile.set(x, y, color);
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
        self.tile = Field::from_fn(color);
    }

    /// Paints the texels for which `color` gives one.
    pub fn overlay(&mut self, color: impl Fn(i32, i32) -> Option<Color>) {
        self.tile = Field::from_fn(|x, y| color(x, y).unwrap_or(self.get(x, y)));
    }
}
