//! Water and lava: whole sides whose upper corners are lowered to the fluid's level.

use glam::{IVec3, Vec2};

use super::{
    look::{DROP_STEPS, Look},
    masks::{Class, Mask, rows, set_bits},
    merge::Merger,
    neighbourhood::Neighbourhood,
    output::Mesh,
    shading::Shader,
};
use crate::block::{Direction, Fluid, Footprint, Orientation, Surface, TemplateId};

/// A cell filled to the brim, in the ninths that depths are counted in.
const FULL: u32 = 9;

pub(super) fn mesh(around: &Neighbourhood, shader: Shader, merger: &mut Merger, mesh: &mut Mesh) {
    for kind in [Fluid::Water, Fluid::Lava] {
        if shader.masks.may_have(kind.into()) {
            let body = Body { around, shader, cells: &shader.masks[kind.into()] };
            let rows: Vec<IVec3> = rows().filter(|&start| body.cells.row(start) != 0).collect();
            for side in Direction::ALL {
                body.mesh_side(side, &rows, merger, mesh);
            }
        }
    }
}

/// All of one fluid in a chunk.
struct Body<'a> {
    around: &'a Neighbourhood<'a>,
    shader: Shader<'a>,
    cells: &'a Mask,
}

impl Body<'_> {
    fn mesh_side(&self, side: Direction, rows: &[IVec3], merger: &mut Merger, mesh: &mut Mesh) {
        let masks = self.shader.masks;
        for &start in rows {
            let beside = start + side.step();
            let mut faces = self.cells.row(start) & !self.cells.row(beside);
            // The surface lies below the top of its cell, so no block above can hide it.
            if side != Direction::Up {
                faces &= masks[Class::Open].row(beside);
                let doubtful =
                    faces & (masks[Class::Sealing].row(start) | masks[Class::Sealing].row(beside));
                for x in set_bits(doubtful.into()) {
                    faces ^= u32::from(self.is_sealed(start.with_x(x as i32), side)) << x;
                }
            }
            merger.faces.add_row(side, start, faces);
        }
        merger.drain(side, mesh, |mesh, cell| {
            let beside = cell + side.step();
            let front = if masks[Class::Open].has(beside) { beside } else { cell };
            (mesh.looks.intern(self.look(cell, side)), self.shader.smooth_light(front, side))
        });
    }

    fn is_sealed(&self, cell: IVec3, side: Direction) -> bool {
        let seals = |cell, side: Direction| {
            self.around.appearance(cell).covers[side as usize] == Footprint::FULL
        };
        seals(cell, side) || seals(cell + side.step(), side.opposite())
    }

    fn look(&self, cell: IVec3, side: Direction) -> Look {
        let fluid =
            self.around.appearance(cell).fluid.expect("the mask holds only cells with this fluid");
        let drops = self.drops(cell, side);
        let (surface, orientation) = match side {
            Direction::Down => (fluid.still, Orientation::default()),
            Direction::Up => flow(drops)
                .map_or((fluid.still, Orientation::default()), |turn| (fluid.flowing, turn)),
            _ => (fluid.flowing, Orientation::default()),
        };
        let surface = Surface { template: TemplateId::tile(side, [orientation; 4]), ..surface };
        let look = Look::new(surface, self.around.color(surface.tint, cell));
        Look { is_water: fluid.kind == Fluid::Water, drops, ..look }
    }

    /// How far each corner of the face lies below the top of the cell.
    fn drops(&self, cell: IVec3, side: Direction) -> [u8; 4] {
        if side == Direction::Down || self.cells.has(cell + IVec3::Y) {
            return [0; 4];
        }
        let depths: [[Option<u32>; 3]; 3] = std::array::from_fn(|z| {
            std::array::from_fn(|x| self.depth(cell + IVec3::new(x as i32 - 1, 0, z as i32 - 1)))
        });
        let drop = |x: usize, z: usize| {
            corner_drop([depths[1][1], depths[1][x * 2], depths[z * 2][1], depths[z * 2][x * 2]])
        };
        let far = usize::from(side.is_positive());
        match side.axis() {
            0 => [0, 0, drop(far, 1), drop(far, 0)],
            1 => [drop(0, 0), drop(1, 0), drop(1, 1), drop(0, 1)],
            _ => [0, 0, drop(1, far), drop(0, far)],
        }
    }

    /// In ninths. `None` for a block that holds the fluid back.
    fn depth(&self, cell: IVec3) -> Option<u32> {
        let masks = self.shader.masks;
        if !self.cells.has(cell) {
            let is_free = masks[Class::Open].has(cell) && {
                let block = self.around.appearance(cell);
                block.tiles.iter().all(Option::is_none)
            };
            return is_free.then_some(0);
        }
        if self.cells.has(cell + IVec3::Y) {
            return Some(FULL);
        }
        self.around.appearance(cell).fluid.map(|fluid| fluid.ninths.into())
    }
}

/// From the depths of a cell, its two neighbours at a corner, and the diagonal one.
fn corner_drop([own, a, b, diagonal]: [Option<u32>; 4]) -> u8 {
    let is_connected = a > Some(0) || b > Some(0);
    let (mut sum, mut weights) = (0, 0);
    for depth in [own, a, b, diagonal.filter(|_| is_connected)].into_iter().flatten() {
        // Sources count tenfold, so that a lake stays level up to its outflow.
        let weight = match depth {
            FULL => return 0,
            8 => 10,
            _ => 1,
        };
        (sum, weights) = (sum + depth * weight, weights + weight);
    }
    let height = sum as f32 / (weights * FULL) as f32;
    ((1.0 - height) * DROP_STEPS).round().min(DROP_STEPS - 1.0) as u8
}

/// The turn that makes a texture run downhill on a top face; `None` if that is level.
fn flow(drops: [u8; 4]) -> Option<Orientation> {
    let [a, b, c, d] = drops.map(f32::from);
    let downhill = Vec2::new(b + c - a - d, c + d - a - b);
    // Less than this is only the dip of a lake towards a plant or a gap on its shore.
    if downhill.abs().max_element() < 8.0 {
        return None;
    }
    let runs_down = |turn: &Orientation| (turn.apply(downhill) - turn.apply(Vec2::ZERO)).y as i32;
    Orientation::all().max_by_key(runs_down)
}
