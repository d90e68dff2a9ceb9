//! Quads with plain texture coordinates, for engines whose shaders know nothing of sprites.

use std::ops::{Add, Mul, Sub};

use glam::{DMat2, DVec2, Vec2, Vec3};

use super::Vertex;
use crate::Atlas;

/// Coordinates that pass a sprite's edge by less than this are at it.
const SLACK: f32 = 1e-3;

impl Atlas {
    /// Turns one of [`Mesh::quads`](super::Mesh::quads) into quads that any shader can draw: each
    /// comes with its page, and its `uv` is from 0 to 1 on that page.
    ///
    /// A merged quad is split wherever its sprite repeats, and a quad is cut back where its sprite's
    /// clear border was trimmed away. There are none if the sprite is not in this atlas.
    ///
    /// ```
    /// # use voxlean::*;
    /// let mut world = World::empty(Blocks::vanilla());
    /// let stone = world.blocks().state("stone")?;
    /// world.edit(|edit| edit.fill([0, 0, 0], [3, 0, 3], stone))?;
    /// let mut mesher = Mesher::default();
    /// let mesh = mesher.mesh(&world, ChunkPos::containing([0, 0, 0]))?;
    ///
    /// let atlas = Atlas::pack(&world.blocks().sprites(), AtlasOptions::default())?;
    /// let plain = mesh.quads(Stage::Solid).flat_map(|quad| atlas.place(quad));
    /// assert_eq!(plain.count(), 48);
    /// # Result::<()>::Ok(())
    /// ```
    pub fn place(&self, quad: [Vertex; 4]) -> impl Iterator<Item = (u32, [Vertex; 4])> {
        let Vertex { sprite, is_tile, .. } = quad[0];
        let uvs = quad.map(|vertex| Vec2::from(vertex.uv));
        let [low, high] = [Vec2::min, Vec2::max].map(|pick| uvs.into_iter().fold(uvs[0], pick));
        let [first, last] = match is_tile {
            true => [low + SLACK, high - SLACK].map(|uv| uv.floor().as_i16vec2()),
            false => Default::default(),
        };
        let copies = (first.y..=last.y)
            .flat_map(move |v| (first.x..=last.x).map(move |u| Vec2::new(u.into(), v.into())));
        copies.filter_map(move |copy| {
            let [from, to] = self.stored_part(sprite)?.map(|corner| corner + copy);
            if low.cmpgt(to).any() || high.cmplt(from).any() {
                return None;
            }
            let (mut page, mut piece) = (0, cut(quad, from, to));
            for vertex in &mut piece {
                (page, vertex.uv) = self.locate(sprite, (Vec2::from(vertex.uv) - copy).into())?;
            }
            Some((page, piece))
        })
    }
}

/// Slides each corner along the quad until its coordinates lie between `from` and `to`. It works in
/// doubles, so that pieces which meet round to the same positions.
fn cut(quad: [Vertex; 4], from: Vec2, to: Vec2) -> [Vertex; 4] {
    let uvs = quad.map(|vertex| Vec2::from(vertex.uv).as_dvec2());
    let positions = quad.map(|vertex| Vec3::from(vertex.position).as_dvec3());
    let to_shares = DMat2::from_cols(uvs[1] - uvs[0], uvs[3] - uvs[0]).inverse_or_zero();
    std::array::from_fn(|corner| {
        let uv = uvs[corner].max(from.into()).min(to.into());
        let shares =
            [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y][corner] + to_shares * (uv - uvs[corner]);
        Vertex {
            position: blend(positions, shares).as_vec3().into(),
            uv: uv.as_vec2().into(),
            sky_light: blend(quad.map(|vertex| f64::from(vertex.sky_light)), shares) as f32,
            block_light: blend(quad.map(|vertex| f64::from(vertex.block_light)), shares) as f32,
            ..quad[corner]
        }
    })
}

/// The value at `shares` of the way along the quad's first and last edge.
fn blend<T>([a, b, c, d]: [T; 4], shares: DVec2) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    let mix = |from: T, to: T, share: f64| from + (to - from) * share;
    mix(mix(a, b, shares.x), mix(d, c, shares.x), shares.y)
}
