//! Where a view is, and how it projects.

use glam::{DMat3, DQuat, DVec3, IVec3, Mat4, Quat, Vec3, camera::rh::proj::directx};

use super::Target;
use crate::{
    ChunkPos, Error, Result,
    scene::Frustum,
    stream::{Eye, Lens},
};

/// From the camera's space, where it looks along −Z with Y up, to the target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Without a far plane. It follows the target's shape and depth convention.
    Perspective {
        /// The vertical field of view in radians.
        fov_y: f32,
        /// The distance of the near plane in blocks.
        near: f32,
    },
    /// It follows the target's shape and depth convention.
    Orthographic {
        /// The blocks that fit from bottom to top.
        height: f32,
        /// How far it sees, in blocks.
        depth: f32,
    },
    /// The host's own, in columns, to wgpu's clip space.
    Matrix([[f32; 4]; 4]),
}

/// A point of view. Its position keeps full precision anywhere in the world.
///
/// ```
/// # use voxlean::*;
/// let sun = Camera::looking_at([300.0, 400.0, 0.0], [0.0; 3])
///     .with_projection(Projection::Orthographic { height: 128.0, depth: 1000.0 });
/// let [.., origin] = sun.matrix_from([0.0; 3], &Target::depth_only([2048; 2]));
/// assert!((origin[2] - 0.5).abs() < 1e-4, "the origin is halfway to the far plane");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// In blocks.
    pub position: [f64; 3],
    /// A quaternion `[x, y, z, w]` from the camera's space to the world's.
    pub rotation: [f32; 4],
    /// The default is a perspective of 70°.
    pub projection: Projection,
}

impl Camera {
    /// A camera with the default projection.
    pub fn new(position: [f64; 3], rotation: [f32; 4]) -> Self {
        Self {
            position,
            rotation,
            projection: Projection::Perspective { fov_y: 70f32.to_radians(), near: 0.05 },
        }
    }

    /// An upright camera at `eye` that faces `target`. Looking straight down, north is at the top.
    pub fn looking_at(eye: [f64; 3], target: [f64; 3]) -> Self {
        let back = (DVec3::from(eye) - DVec3::from(target)).normalize_or(DVec3::Z);
        let right = DVec3::Y.cross(back).normalize_or(DVec3::X);
        Self::new(
            eye,
            DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back))
                .as_quat()
                .to_array(),
        )
    }

    /// The way that it looks, of unit length.
    pub fn forward(&self) -> [f64; 3] {
        self.ahead().as_dvec3().into()
    }

    /// With another projection.
    pub fn with_projection(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// From positions relative to `origin` to clip space, in columns: what a host's own geometry
    /// needs to be depth-tested against the terrain.
    ///
    /// The camera's position is taken from `origin` before either is rounded, so an origin near the
    /// geometry keeps it precise anywhere. To look up a shadow map, give both cameras the same one.
    pub fn matrix_from(&self, origin: [f64; 3], target: &Target) -> [[f32; 4]; 4] {
        let offset = (DVec3::from(origin) - DVec3::from(self.position)).as_vec3();
        (self.to_clip(target) * Mat4::from_translation(offset)).to_cols_array_2d()
    }

    pub(super) fn orientation(&self) -> Quat {
        Quat::from_array(self.rotation).normalize()
    }

    pub(super) fn ahead(&self) -> Vec3 {
        self.orientation() * Vec3::NEG_Z
    }

    pub(super) fn projection_matrix(&self, target: &Target) -> Mat4 {
        let [width, height] = target.whole().size;
        let aspect = width.max(1) as f32 / height.max(1) as f32;
        let whole = match self.projection {
            Projection::Perspective { fov_y, near } if target.reversed_depth => {
                directx::perspective_infinite_reverse(fov_y, aspect, near)
            }
            Projection::Perspective { fov_y, near } => {
                directx::perspective_infinite(fov_y, aspect, near)
            }
            Projection::Orthographic { height, depth } => {
                let (x, y) = (height * aspect / 2.0, height / 2.0);
                let (zero, one) = if target.reversed_depth { (depth, 0.0) } else { (0.0, depth) };
                directx::orthographic(-x, x, -y, y, zero, one)
            }
            Projection::Matrix(columns) => Mat4::from_cols_array_2d(&columns),
        };
        target.tile_matrix() * whole
    }

    pub(super) fn to_clip(self, target: &Target) -> Mat4 {
        self.projection_matrix(target) * Mat4::from_quat(self.orientation().inverse())
    }

    pub(super) fn block(&self) -> IVec3 {
        DVec3::from(self.position).floor().as_ivec3()
    }

    pub(super) fn chunk(&self) -> ChunkPos {
        ChunkPos::containing(self.block().into())
    }

    /// Its position from the low corner of its chunk.
    pub(super) fn within_chunk(&self) -> Vec3 {
        (DVec3::from(self.position) - IVec3::from(self.chunk().min_block()).as_dvec3()).as_vec3()
    }

    pub(super) fn eye(&self) -> Eye {
        Eye::new(self.block(), self.ahead())
    }

    pub(super) fn frustum(&self, target: &Target) -> Frustum {
        Frustum::new(self.to_clip(target), 1.0 - target.far_depth(), self.within_chunk())
    }

    /// `None` if `detail` is enough for it.
    pub(super) fn lens(&self, target: &Target, detail: u32) -> Option<Lens> {
        let target = &target.whole();
        let scale = self.projection_matrix(target).row(1).truncate().length();
        Lens::new(self.chunk(), self.frustum(target), scale, target.size[1], detail)
    }

    pub(super) fn check(&self, target: &Target) -> Result<()> {
        if !self.position.iter().all(|coordinate| coordinate.abs() <= 1e9) {
            return Err(Error::invalid("a camera must be within a billion blocks of the origin"));
        }
        if !self.to_clip(target).is_finite() {
            return Err(Error::invalid(
                "a camera's rotation and projection must be finite and not zero",
            ));
        }
        Ok(())
    }
}
