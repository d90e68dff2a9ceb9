//! The whole sides of blocks: nearly all of any terrain.

use glam::IVec3;

use super::{
    look::{Look, LookId},
    masks::{Class, rows, set_bits},
    merge::Merger,
    neighbourhood::Neighbourhood,
    output::Mesh,
    shading::Shader,
};
use crate::block::{BlockId, Direction, Footprint, Tint};

#[derive(Default)]
pub(super) struct Tiles {
    /// By block id: the look of that block's current side, wherever in the chunk it is.
    known: Vec<Option<LookId>>,
    /// The entries of `known` that are set.
    filled: Vec<BlockId>,
}

impl Tiles {
    pub fn mesh(
        &mut self,
        around: &Neighbourhood,
        shader: Shader,
        merger: &mut Merger,
        mesh: &mut Mesh,
    ) {
        self.known.resize(around.catalog.id_limit(), None);
        let has_one_biome = around.has_one_biome();
        // Each side gets its own copy of the loops, with the axes folded into constants.
        macro_rules! mesh_sides {
            ($($side:literal)*) => { $(self.mesh_side::<$side>(around, shader, has_one_biome, merger, mesh);)* };
        }
        mesh_sides!(0 1 2 3 4 5);
    }

    fn mesh_side<const SIDE: usize>(
        &mut self,
        around: &Neighbourhood,
        shader: Shader,
        has_one_biome: bool,
        merger: &mut Merger,
        mesh: &mut Mesh,
    ) {
        let side = Direction::ALL[SIDE];
        let masks = shader.masks;
        let has_doubts = masks.may_have(Class::Picky) || masks.may_have(Class::Sealing);
        for start in rows() {
            let beside = start + side.step();
            let has_tile = !masks[Class::Open].row(start) | masks[Class::Tiled].row(start);
            let mut faces = has_tile & masks[Class::Open].row(beside);
            if has_doubts {
                let doubtful =
                    faces & (masks[Class::Picky].row(start) | masks[Class::Sealing].row(beside));
                for x in set_bits(doubtful.into()) {
                    faces ^= u32::from(!is_visible(around, start.with_x(x as i32), side)) << x;
                }
            }
            merger.faces.add_row(side, start, faces);
        }

        merger.drain(side, mesh, |mesh, cell| {
            let side = Direction::ALL[SIDE];
            let block = around.block(cell);
            let look = self.known[block.0 as usize]
                .unwrap_or_else(|| self.find_look(around, has_one_biome, cell, side, mesh));
            (look, shader.occluded_light(cell + side.step(), side))
        });
        for block in self.filled.drain(..) {
            self.known[block.0 as usize] = None;
        }
    }

    #[inline(never)]
    fn find_look(
        &mut self,
        around: &Neighbourhood,
        has_one_biome: bool,
        cell: IVec3,
        side: Direction,
        mesh: &mut Mesh,
    ) -> LookId {
        let block = around.block(cell);
        let tiles = &around.catalog.get(block).appearance.tiles;
        let surface = tiles[side as usize].expect("the masks leave only sides that have a tile");
        let look = mesh.looks.intern(Look::new(surface, around.color(surface.tint, cell)));
        if has_one_biome || matches!(surface.tint, Tint::Fixed(_)) {
            self.known[block.0 as usize] = Some(look);
            self.filled.push(block);
        }
        look
    }
}

fn is_visible(around: &Neighbourhood, cell: IVec3, side: Direction) -> bool {
    let block = around.appearance(cell);
    block.tiles[side as usize].is_some()
        && !block.is_hidden_by(around.appearance(cell + side.step()), side, Footprint::FULL)
}
