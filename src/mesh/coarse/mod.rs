//! Meshes a coarse node into the same quads as a chunk of blocks, each in a flat colour.
//!
//! A node is closed all round by *skirts*, so no neighbour of any level leaves a gap beside it, and
//! none has to be known.

mod colors;
mod faces;
mod greedy;
mod steps;

use std::sync::Arc;

use super::{
    material::Material,
    output::{ANY_DIRECTION, Mesh},
    quad::{Patch, Place, Quad},
    shading::Shading,
};
use crate::{
    Direction, Stage,
    block::TemplateId,
    world::{CHUNK_SIZE, Cells, Node, Terrain},
};
use colors::Colorist;
use faces::Surroundings;
use greedy::Rectangle;
use steps::Steps;

/// It keeps what it has learnt of the blocks, and its scratch memory.
#[derive(Default)]
pub(crate) struct CoarseMesher {
    colorist: Option<Colorist>,
    rectangles: Vec<Rectangle>,
    mesh: Mesh,
}

impl CoarseMesher {
    /// Gives `take` each chunk that has quads, with its height.
    pub fn mesh(
        &mut self,
        cells: &Cells,
        node: Node,
        terrain: &Terrain,
        mut take: impl FnMut(i32, &Mesh),
    ) {
        if cells.runs.is_empty() {
            return;
        }
        let _span = tracing::debug_span!("mesh coarse").entered();
        let Self { colorist, rectangles, mesh } = self;
        let (colorist, steps) =
            (Colorist::refreshed(colorist, &terrain.blocks), Steps::of(cells, node.level));
        let world_ends = Direction::ALL.map(|side| {
            terrain.is_void(Node { x: node.x + side.step().x, z: node.z + side.step().z, ..node })
        });
        faces::list(
            cells,
            steps,
            Surroundings { has_sky: terrain.has_sky, world_ends },
            colorist,
            rectangles,
        );
        greedy::merge(rectangles);
        let chunk_of = |rectangle: &Rectangle| rectangle.cell.y.div_euclid(CHUNK_SIZE);
        let (bakery, materials) = (Arc::clone(&colorist.bakery), colorist.materials(steps));
        // Water is blended from its lowest quads up, as distant terrain is seen from above. And quads
        // of one height pack best side by side.
        rectangles.sort_by_key(|own| (own.cell.y, own.side == Direction::Up));
        for chunk in rectangles.chunk_by(|a, b| chunk_of(a) == chunk_of(b)) {
            mesh.reset(&bakery);
            mesh.is_coarse = true;
            for rectangle in chunk {
                if let Some(material) = materials[usize::from(rectangle.paint.color)] {
                    add(mesh, rectangle, material);
                }
            }
            mesh.divide_by_direction();
            take(chunk_of(&chunk[0]), mesh);
        }
    }
}

fn add(
    mesh: &mut Mesh,
    &Rectangle { side, cell, size: [width, height], paint }: &Rectangle,
    material: Material,
) {
    let template = TemplateId::tile(side, Default::default());
    let id = mesh.materials.intern(Material { template, ..material });
    let group = if material.stage == Stage::Translucent { ANY_DIRECTION } else { side as usize };
    let patch =
        Patch::new(id, Place::of(cell & (CHUNK_SIZE - 1))).with_width(width).with_height(height);
    let flat = Shading::flat(paint.light);
    let shading = if paint.is_cut_face { flat.as_cut_face() } else { flat };
    mesh.group_mut(id.stage(), group).push(Quad { shading, patch });
    mesh.faces += 1;
}
