//! The finer levels that a narrow or an orthographic camera needs, within its frustum alone.

use glam::{IVec3, Vec3Swizzles};

use crate::{
    ChunkPos,
    scene::{Frustum, Rays},
    world::{CHUNK_SIZE, Node},
};

/// In blocks: the farthest that full detail reaches, for any camera.
pub(crate) const MAX_DETAIL: u32 = 8192;
/// No cell needs to be narrower than this many pixels.
const CELL_PIXELS: f32 = 3.0;
/// The tangent of half the field of view that the radius of full detail is meant for.
const USUAL_SLOPE: f32 = 0.7002;
/// A camera that would lengthen that radius by less than this is left to it.
const LEAST_GAIN: f32 = 1.05;
/// A node stays split until an orthographic camera has zoomed out to this share.
const KEPT_ZOOM: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lens {
    home: ChunkPos,
    frustum: Frustum,
    need: Need,
}

/// In blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Need {
    /// A radius of full detail of its own.
    Detail(f32),
    /// The widest cell, at any distance.
    Cell(f32),
}

impl Lens {
    /// `scale` is the projection's along Y, and `height` the target's in pixels. `None` if `detail`
    /// is enough.
    pub fn new(
        home: ChunkPos,
        frustum: Frustum,
        scale: f32,
        height: u32,
        detail: u32,
    ) -> Option<Self> {
        let pixels_a_block = scale * height as f32 / 2.0;
        let need = match frustum.rays {
            Rays::Parallel { .. } => Need::Cell(CELL_PIXELS / pixels_a_block),
            // By the square of the zoom, so that a low detail is soon made up for, and not at a jump.
            _ => {
                let zoomed = detail as f32 * (scale * USUAL_SLOPE).powi(2);
                let radius = zoomed.min(2.0 * pixels_a_block / CELL_PIXELS).min(MAX_DETAIL as f32);
                Need::Detail(Some(radius).filter(|&radius| radius > detail as f32 * LEAST_GAIN)?)
            }
        };
        Some(Self { home, frustum, need })
    }

    /// Whether a coarse node is too coarse for it. `heights` are that one's lowest and highest chunk
    /// of full detail, `margin` widens it in blocks, and the budget leaves a `share` of the need.
    pub(super) fn splits(
        &self,
        node: Node,
        [bottom, top]: [i32; 2],
        margin: u32,
        share: f32,
    ) -> bool {
        let (cell, eye) = (
            node.level.cell_width() as f32,
            IVec3::from(self.home.min_block()) + self.frustum.eye.as_ivec3(),
        );
        let distance = node.distance(&[eye.xz()]).saturating_sub(margin) as f32;
        let is_within = |radius: f32| distance <= radius * cell / 2.0;
        let is_too_coarse = match self.need {
            Need::Detail(radius) => is_within(radius * share),
            Need::Cell(widest) => {
                is_within(MAX_DETAIL as f32)
                    && cell * share > widest * if margin > 0 { KEPT_ZOOM } else { 1.0 }
            }
        };
        let (chunks, around) = (node.chunk(0), 1 + (margin.cast_signed() / CHUNK_SIZE));
        let (low, high) =
            (chunks.first().0.with_y(bottom) - around, chunks.last().0.with_y(top) + around);
        is_too_coarse && self.frustum.sees_between(low - self.home.0, high - self.home.0)
    }
}
