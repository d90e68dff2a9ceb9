//! A vertex in plain numbers, for hosts that draw meshes themselves.

use crate::SpriteId;

/// One corner of a quad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// In blocks, from the chunk's lowest corner.
    pub position: [f32; 3],
    /// Of unit length.
    pub normal: [f32; 3],
    /// In sprites, from the top left. It passes 0 and 1 where the sprite repeats.
    pub uv: [f32; 2],
    /// One of [`Blocks::sprites`](crate::Blocks::sprites).
    pub sprite: SpriteId,
    /// The sRGB colour that the sprite is multiplied by.
    pub tint: [u8; 3],
    /// From 0 to 15.
    pub sky_light: f32,
    /// From 0 to 15.
    pub block_light: f32,
    /// From 0 in the open to 3 in a corner.
    pub occlusion: u8,
    /// Of a whole side of a cell, whose sprite repeats, and not of a model.
    pub(crate) is_tile: bool,
    pub(crate) is_water: bool,
}
