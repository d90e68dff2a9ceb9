//! Blocks as an entity's model: their mesh on one bone, and their sprites on one skin.

use glam::{IVec3, Vec2, Vec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{MeshOptions, Mesher, Vertex};
use crate::{BlockId, Blocks, Bone, Error, Model, Result, Stage, World, atlas::Collage};

const MAX_BLOCKS: usize = 1 << 15;
/// From the origin, on each axis.
const MAX_REACH: u32 = 128;

impl Model {
    /// A model of one block or of a small structure, as the blocks look now. Its origin is in the
    /// middle of the floor of the cell `[0, 0, 0]`, and its one bone is `root`. Animated images keep
    /// their first frame, and tints are those of the default biome.
    ///
    /// ```
    /// # use voxlean::*;
    /// let mut world = World::empty(Blocks::vanilla());
    /// let sand = Model::of_blocks("sand", world.blocks(), [([0, 0, 0], world.blocks().state("sand")?)])?;
    /// assert_eq!(sand.bounds()?, [[-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]]);
    /// world.entities_mut().add_model(&sand)?;
    /// # Result::<()>::Ok(())
    /// ```
    ///
    /// # Errors
    /// If there are over 32,768 blocks, or one is over 128 cells from the origin.
    pub fn of_blocks(
        name: &str,
        blocks: &Blocks,
        cells: impl IntoIterator<Item = ([i32; 3], BlockId)>,
    ) -> Result<Self> {
        let cells = Vec::from_iter(cells.into_iter().take(MAX_BLOCKS + 1));
        let is_far =
            |(cell, _): &([i32; 3], _)| cell.iter().any(|at| at.unsigned_abs() > MAX_REACH);
        if cells.len() > MAX_BLOCKS || cells.iter().any(is_far) {
            return Err(Error::invalid(format!(
                "{name}: a model may have 32,768 blocks, within 128 of its origin"
            )));
        }
        let mut world = World::empty(blocks.clone());
        world.edit(|edit| cells.iter().for_each(|&(cell, block)| edit.set(cell, block)))?;

        let mut mesher = Mesher::new(MeshOptions { merge: false, light: false });
        let (mut quads, mut images, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
        let mut seen = FxHashSet::default();
        for chunk in world.chunks()? {
            let mesh = mesher.mesh(&world, chunk)?;
            let offset = IVec3::from(chunk.min_block()).as_vec3() - Vec3::new(0.5, 0.0, 0.5);
            for quad in Stage::ALL.into_iter().flat_map(|stage| mesh.quads(stage)) {
                let corners = quad.map(|vertex| (Vec3::from(vertex.position) + offset) * 16.0);
                // A model's quad shows from both sides, so a block's front and back would fight.
                let mut place =
                    corners.map(|corner| (corner * 1024.0).round().as_ivec3().to_array());
                place.sort_unstable();
                let Vertex { sprite, tint, .. } = quad[0];
                if seen.insert((place, sprite)) {
                    let image = *numbers.entry((sprite, tint)).or_insert_with(|| {
                        images.push(mesh.bakery.sprite(sprite).1.tinted(tint));
                        images.len() - 1
                    });
                    quads.push((corners, within_sprite(&quad), image));
                }
            }
        }
        let collage = Collage::of(&images)?;
        let bone = quads.into_iter().fold(Bone::new("root"), |bone, (corners, uvs, image)| {
            bone.quad(corners.map(Into::into), uvs.map(|uv| collage.locate(image, uv).into()))
        });
        Ok(Self::new(name, collage.image.size()).bone(bone).skin(collage.image))
    }
}

/// A tile's coordinates count on from cell to cell.
fn within_sprite(quad: &[Vertex; 4]) -> [Vec2; 4] {
    let uvs = quad.map(|vertex| Vec2::from(vertex.uv));
    let repeats = if quad[0].is_tile { uvs[0].midpoint(uvs[2]).floor() } else { Vec2::ZERO };
    uvs.map(|uv| uv - repeats)
}
