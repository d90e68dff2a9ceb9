//! What the compute shaders know about a view and a scene: `Cull` in `shaders/cull.wgsl`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Mat4};

use super::{Camera, Target};
use crate::{
    ChunkPos,
    scene::{Bounds, DrawTable, Occlusion, Rays, Viewpoint},
    world::Level,
};

/// Each takes a bucket for every batch, so a scene that is spread further is left to the CPU.
const MAX_DISTANCES: u32 = 1024;
/// Those of coarse chunks come after the others, two for each doubling. The shader has the same number.
const COARSE_DISTANCES: u32 = 32;
/// Two for each octant.
const FRONTS: u32 = 16;
const BUCKET_WORDS: u32 = 3;

/// How to hold a chunk against a view's depth buffer.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DepthTest {
    pub to_clip: [f32; 16],
    pub size: [u32; 2],
    pub samples: u32,
    pub far_depth: f32,
    pub tolerance: f32,
    _padding: [u32; 3],
}

impl DepthTest {
    pub fn new(camera: &Camera, target: &Target) -> Self {
        // Less a few for rounding. OpenGL's rasteriser keeps no more than 24 of a float either.
        let bits = if target.depth == wgpu::TextureFormat::Depth16Unorm { 15 } else { 21 };
        Self {
            to_clip: camera.to_clip(target).to_cols_array(),
            size: target.size.map(|side| side.max(1)),
            samples: target.samples,
            far_depth: target.far_depth(),
            tolerance: 1.0 / (1 << bits) as f32,
            _padding: [0; 3],
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CullUniform {
    pub planes: [[f32; 4]; 6],
    pub eye: [f32; 3],
    pub facing_groups: u32,
    pub home: [i32; 3],
    pub directory: u32,
    pub shift: [i32; 3],
    pub nodes: u32,
    pub swept_min: [i32; 3],
    pub batches: u32,
    pub swept_max: [i32; 3],
    pub distances: u32,
    pub nearest: [i32; 3],
    pub fronts: u32,
    pub rooms: u32,
    pub buckets: u32,
    pub skips_dark: u32,
    pub occluder_distances: u32,
    pub depth_test: DepthTest,
}

impl CullUniform {
    /// Draws are placed from `origin`. `None` if the scene is too far from that, or too spread out.
    /// `detailed` is the part of its `bounds` that is at full detail.
    pub fn new(
        viewpoint: &Viewpoint,
        origin: ChunkPos,
        table: &DrawTable,
        bounds: Bounds,
        detailed: Option<Bounds>,
    ) -> Option<Self> {
        let Viewpoint { home, frustum, .. } = viewpoint;
        let nearest = viewpoint.first_reached(detailed.unwrap_or(bounds));
        let distances = detailed.map_or(0, |bounds| {
            let [low, high] = bounds.map(|corner| corner - home.0);
            (high - nearest).max(nearest - low).as_u64vec3().element_sum() + 1
        });
        let is_near = |from: ChunkPos| {
            bounds.iter().all(|corner| (corner - from.0).abs().max_element() <= i16::MAX.into())
        };
        if distances > MAX_DISTANCES.into() || !is_near(*home) || !is_near(origin) {
            return None;
        }

        let [swept_min, swept_max] = detailed
            .and_then(|bounds| viewpoint.swept_box(bounds))
            .unwrap_or([IVec3::ONE, IVec3::ZERO]);
        let swept = (swept_max - swept_min + 1).as_uvec3();
        let fronts = swept.x * swept.z;
        let rooms = fronts + FRONTS * swept.y * swept.z;
        let planes = frustum.planes.map(|[x, y, z, w]| Mat4::from_cols(x, y, z, w).transpose());
        Some(Self {
            planes: std::array::from_fn(|plane| planes[plane / 4].col(plane % 4).into()),
            eye: frustum.eye.into(),
            facing_groups: match frustum.rays {
                Rays::FromEye { .. } => 0,
                _ => frustum
                    .facing_groups(IVec3::ZERO, Level::FULL_DETAIL)
                    .into_iter()
                    .rfold(0, |bits, faces| bits << 1 | u32::from(faces)),
            },
            home: home.0.into(),
            directory: table.directory,
            shift: (home.0 - origin.0).into(),
            nodes: table.nodes,
            swept_min: swept_min.into(),
            batches: table.batch_numbers,
            swept_max: swept_max.into(),
            distances: distances as u32 + COARSE_DISTANCES,
            nearest: nearest.into(),
            fronts,
            rooms,
            buckets: rooms + table.chunks,
            skips_dark: (viewpoint.occlusion == Occlusion::Dark).into(),
            ..Self::zeroed()
        })
    }

    /// Has the occluders listed ahead of the rest.
    pub fn with_occlusion(self, depth_test: DepthTest) -> Self {
        Self { occluder_distances: self.distances, depth_test, ..self }
    }

    pub fn has_sweep(&self) -> bool {
        self.fronts > 0
    }

    /// The end of the scratch.
    pub fn bucket_bytes(&self) -> Range<u64> {
        let words = self.batches * (self.occluder_distances + self.distances) * BUCKET_WORDS;
        let bytes = |words| u64::from(words) * size_of::<u32>() as u64;
        bytes(self.buckets)..bytes(self.buckets + words)
    }
}
