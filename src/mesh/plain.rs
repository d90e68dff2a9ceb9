//! Quads with plain texture coordinates, for engines whose shaders know nothing of sprites.

use std::ops::{Add, Mul};

use glam::{Mat2, Vec2, Vec3};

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

/// Slides each corner along the quad until its coordinates lie between `from` and `to`.
fn cut(quad: [Vertex; 4], from: Vec2, to: Vec2) -> [Vertex; 4] {
    let uvs = quad.map(|vertex| Vec2::from(vertex.uv));
    let to_shares = Mat2::from_cols(uvs[1] - uvs[0], uvs[3] - uvs[0]).inverse_or_zero();
    std::array::from_fn(|corner| {
        let uv = uvs[corner].max(from).min(to);
        let shares =
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y][corner] + to_shares * (uv - uvs[corner]);
        Vertex {
            position: blend(quad.map(|vertex| Vec3::from(vertex.position)), shares).into(),
            uv: uv.into(),
            sky_light: blend(quad.map(|vertex| vertex.sky_light), shares),
            block_light: blend(quad.map(|vertex| vertex.block_light), shares),
            ..quad[corner]
        }
    })
}

/// The value at `shares` of the way along the quad's first and last edge.
fn blend<T: Add<Output = T> + Mul<f32, Output = T>>([a, b, c, d]: [T; 4], shares: Vec2) -> T {
    let mix = |from: T, to: T, share: f32| from * (1.0 - share) + to * share;
    mix(mix(a, b, shares.x), mix(d, c, shares.x), shares.y)
}
