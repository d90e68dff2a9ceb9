//! A vertex in plain numbers, for hosts that draw meshes themselves.

use super::{indexed::IndexedVertex, material::DROP_STEPS};
use crate::{SpriteId, block::Bakery};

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

impl Vertex {
    pub(super) fn decode(vertex: IndexedVertex, bakery: &Bakery) -> Self {
        let mut position = vertex.point().as_vec3();
        let (normal, uv) = match vertex.template().as_tile() {
            Some((side, orientation)) => {
                position.y -= f32::from(vertex.drop()) / DROP_STEPS;
                (side.step().as_vec3(), orientation.apply(side.project(position)))
            }
            None => {
                let template = bakery.template(vertex.template());
                position += template.position(vertex.corner());
                (template.normal(), template.uv(vertex.corner()))
            }
        };
        let [sky, block, occlusion] = vertex.shading().channels();
        Self {
            position: position.into(),
            normal: normal.into(),
            uv: uv.into(),
            sprite: vertex.sprite(),
            tint: vertex.tint(),
            sky_light: f32::from(sky) / 2.0,
            block_light: f32::from(block) / 2.0,
            occlusion: occlusion as u8,
            is_tile: vertex.template().as_tile().is_some(),
            is_water: vertex.is_water(),
        }
    }
}
