//! A block's picture for a menu, drawn without a GPU.

use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};

use super::{
    Appearance, Bakery, BiomeColors, BlockId, Blocks, Direction, Stage, Surface, model::UV_CORNERS,
};
use crate::{
    Image,
    atlas::{to_linear, to_srgb},
};

const LARGEST_SIDE: u32 = 1024;
/// Along each side of a pixel.
const SAMPLES: u32 = 2;
/// From the block to the eye: to the north-east, where most blocks have their front, and 30° up.
const TOWARDS_EYE: Vec3 = Vec3::new(0.612_372_4, 0.5, -0.612_372_4);
/// In blocks, from the middle of the picture to its edge. A cube just fits.
const HALF_SIDE: f32 = 0.8;
/// Of a face that looks along each axis.
const BRIGHTNESS: Vec3 = Vec3::new(0.45, 1.0, 0.7);

impl Blocks {
    /// A picture of a state from above and the north-east, `side` pixels wide and high, on a clear
    /// background. `side` is clamped to between 1 and 1,024.
    ///
    /// It has the present packs' look, and adds no sprite to a renderer's atlas.
    ///
    /// ```
    /// # use voxlean::*;
    /// let blocks = Blocks::vanilla();
    /// let icon = blocks.icon(blocks.state("oak_stairs")?, 32);
    /// assert_eq!(icon.size(), [32, 32]);
    /// # Result::<()>::Ok(())
    /// ```
    pub fn icon(&self, id: BlockId, side: u32) -> Image {
        let present = self.bakery();
        let scratch = present.successor(present.theme.clone());
        let mut faces = faces(&scratch.appearance(id, self), &scratch);
        faces.retain(|face| face.normal.z > 1e-4);
        // A model that overhangs its cell is drawn smaller.
        let corners = faces.iter().flat_map(|face| face.corners);
        let half_side = corners.map(|at| at.x.abs().max(at.y.abs())).fold(HALF_SIDE, f32::max);

        let side = side.clamp(1, LARGEST_SIDE);
        let mut layers = Vec::new();
        Image::from_fn(UVec2::splat(side), |pixel| {
            let samples = (0..SAMPLES.pow(2)).map(|index| {
                let sample = pixel * SAMPLES + UVec2::new(index % SAMPLES, index / SAMPLES);
                let share = (sample.as_vec2() + 0.5) / (side * SAMPLES) as f32;
                let point = (share * 2.0 - 1.0) * Vec2::new(half_side, -half_side);
                layers.extend(faces.iter().filter_map(|face| face.sample(point)));
                layers.sort_by(|a, b| a.0.total_cmp(&b.0));
                layers.drain(..).fold(Vec4::ZERO, |under, (_, over)| over + under * (1.0 - over.w))
            });
            let sum: Vec4 = samples.sum();
            let [r, g, b] = to_srgb(sum.truncate() / sum.w.max(1e-6));
            [r, g, b, (sum.w / SAMPLES.pow(2) as f32 * 255.0).round() as u8]
        })
    }
}

/// A quad in the picture's axes, with Z towards the eye.
struct Face {
    corners: [Vec3; 4],
    normal: Vec3,
    uvs: [Vec2; 4],
    texture: Image,
    brightness: f32,
    stage: Stage,
}

/// A block that shows nothing but its fluid is a cube of that.
fn faces(appearance: &Appearance, bakery: &Bakery) -> Vec<Face> {
    let right = Vec3::Y.cross(TOWARDS_EYE).normalize();
    let to_picture = Mat3::from_cols(right, TOWARDS_EYE.cross(right), TOWARDS_EYE).transpose();
    let face = |surface: Surface, corners: [Vec3; 4], uvs| {
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]).normalize_or_zero();
        Face {
            corners: corners.map(|corner| to_picture * (corner - 0.5)),
            normal: to_picture * normal,
            uvs,
            texture: bakery
                .sprite(surface.sprite)
                .1
                .tinted(BiomeColors::default().of(surface.tint)),
            brightness: BRIGHTNESS.dot(normal * normal),
            stage: surface.stage,
        }
    };
    let is_fluid_alone = appearance.quads.is_empty() && appearance.tiles == [None; 6];
    let fluid = appearance.fluid.filter(|_| is_fluid_alone).map(|fluid| fluid.still);
    let tiles = Direction::ALL.into_iter().zip(appearance.tiles).filter_map(|(side, tile)| {
        let (_, orientation) = tile.and_then(|tile| tile.template.as_tile()).unzip();
        let uvs = UV_CORNERS.map(|uv| orientation.unwrap_or_default().apply(uv));
        Some(face(tile.or(fluid)?, UV_CORNERS.map(|uv| side.unproject(uv)), uvs))
    });
    let quads = appearance.quads.iter().map(|quad| {
        let template = bakery.template(quad.surface.template);
        face(quad.surface, template.corners(), [0, 1, 2, 3].map(|at| template.uv(at)))
    });
    tiles.chain(quads).collect()
}

impl Face {
    /// Its nearness at `point`, and its colour there in linear light, premultiplied.
    fn sample(&self, point: Vec2) -> Option<(f32, Vec4)> {
        let (nearness, uv) = [[0, 1, 2], [0, 2, 3]].into_iter().find_map(|triangle| {
            let [a, b, c] = triangle.map(|at| self.corners[at].truncate() - point);
            let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            weights.cmpge(Vec3::ZERO).all().then(|| {
                let mix = |value: &dyn Fn(usize) -> f32| weights.dot(triangle.map(value).into());
                let uv = Vec2::new(mix(&|at| self.uvs[at].x), mix(&|at| self.uvs[at].y));
                (mix(&|at| self.corners[at].z), uv)
            })
        })?;
        let size = self.texture.extent();
        let [r, g, b, alpha] = self.texture.texel((uv * size.as_vec2()).as_uvec2().min(size - 1));
        let alpha = if self.stage == Stage::Solid { 1.0 } else { f32::from(alpha) / 255.0 };
        Some((nearness, (to_linear([r, g, b]) * self.brightness).extend(1.0) * alpha))
    }
}
