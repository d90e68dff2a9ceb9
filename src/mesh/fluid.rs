//! Water and lava: whole sides whose upper corners are lowered to the fluid's level.

use glam::{IVec3, Vec2};

use super::{
    class::Class,
    face_set::{FaceSet, cell_at},
    masks::Mask,
    material::{DROP_STEPS, Material},
    merge::Merger,
    neighbourhood::Neighbourhood,
    output::Mesh,
    shading::{Shader, TOUCHING},
};
use crate::{
    block::{Direction, Fluid, FluidAppearance, Footprint, Orientation, Surface, TemplateId},
    cpu::{Cpu, compiled_for, set_bits},
};

/// A cell filled to the brim, in the ninths that depths are counted in.
const FULL: u32 = 9;
const SOURCE: u32 = 8;

pub(super) fn mesh(
    around: &Neighbourhood,
    shader: Shader<impl Cpu>,
    faces: &mut FaceSet,
    merger: &mut Merger,
    mesh: &mut Mesh,
) {
    for kind in
        [Fluid::Water, Fluid::Lava].into_iter().filter(|&kind| shader.masks.may_have(kind.into()))
    {
        let cells = &shader.masks[kind.into()];
        let is_wet = |y: usize| cells.0[y + 1].iter().fold(0, |any, row| any | row) != 0;
        let layers = (0..32).fold(0, |layers, y| layers | u32::from(is_wet(y)) << y);
        let body =
            Body { around, shader, cells, layers, sole_appearance: sole_appearance(around, kind) };
        // Most faces of a fluid are its surface, so that side gets a copy of the loops to itself.
        for side in Direction::ALL {
            match side {
                Direction::Up => compiled_for!(shader.cpu, {
                    body.mesh_side(Direction::Up, faces, merger, mesh)
                }),
                _ => compiled_for!(shader.cpu, { body.mesh_side(side, faces, merger, mesh) }),
            }
        }
    }
}

/// All of one fluid in a chunk.
struct Body<'a, C> {
    around: &'a Neighbourhood<'a>,
    shader: Shader<'a, C>,
    cells: &'a Mask,
    /// A bit for each height that may have any.
    layers: u32,
    sole_appearance: Option<&'a FluidAppearance>,
}

/// How all of the chunk's blocks show this fluid, if they agree. Their depths may differ.
fn sole_appearance<'a>(around: &Neighbourhood<'a>, kind: Fluid) -> Option<&'a FluidAppearance> {
    let blocks = (0..8).flat_map(|octant| around.own_section(octant).blocks.palette());
    let fluids = blocks.filter_map(|&block| around.catalog.get(block).appearance.fluid.as_ref());
    let mut fluids = fluids.filter(|fluid| fluid.kind == kind);
    fluids.next().filter(|first| {
        fluids.all(|fluid| (fluid.still, fluid.flowing) == (first.still, first.flowing))
    })
}

impl<C: Cpu> Body<'_, C> {
    /// Returns whether there are any.
    #[inline(always)]
    fn find_faces(&self, side: Direction, faces: &mut FaceSet) -> bool {
        let masks = self.shader.masks;
        // The surface lies below the top of its cell, so no block can hide it.
        let always_shown = if side == Direction::Up { u32::MAX } else { 0 };
        let has_doubts = side != Direction::Up && masks.may_have(Class::Sealing);
        let mut any = 0;
        for (y, rows) in faces.rows.iter_mut().enumerate() {
            if self.layers >> y & 1 == 0 {
                *rows = [0; 32];
                continue;
            }
            let both =
                |mask| (Mask::layer(mask, y, IVec3::ZERO), Mask::layer(mask, y, side.step()));
            let ((wet, wet_beside), (_, open_beside)) =
                (both(self.cells), both(&masks[Class::Open]));
            for (z, row) in rows.iter_mut().enumerate() {
                *row = wet.row(z) & !wet_beside.row(z) & (open_beside.row(z) | always_shown);
                any |= *row;
            }
            let (sealing, sealing_beside) = both(&masks[Class::Sealing]);
            for (z, row) in rows.iter_mut().enumerate().filter(|_| has_doubts) {
                for x in set_bits((*row & (sealing.row(z) | sealing_beside.row(z))).into()) {
                    *row ^=
                        u32::from(self.is_sealed(IVec3::new(x as i32, y as i32, z as i32), side))
                            << x;
                }
            }
        }
        any != 0
    }

    #[inline(always)]
    fn mesh_side(
        &self,
        side: Direction,
        faces: &mut FaceSet,
        merger: &mut Merger,
        mesh: &mut Mesh,
    ) {
        if !self.find_faces(side, faces) {
            return;
        }
        let mut runs = merger.begin();
        let (places, mut last) = (faces.places(side), None);
        mesh.faces += places.len() as u32;
        let even_color =
            self.sole_appearance.and_then(|fluid| self.around.even_color(fluid.still.tint));
        for &place in places {
            let cell = cell_at(side, place);
            let fluid =
                self.sole_appearance.or_else(|| self.around.appearance(cell).fluid.as_ref());
            let fluid = fluid.expect("the mask holds only cells with this fluid");
            let key = (
                std::ptr::from_ref(fluid),
                self.drops(cell, side),
                even_color.unwrap_or_else(|| self.around.color(fluid.still.tint, cell)),
            );
            last.take_if(|(last_key, _)| *last_key != key);
            let (_, material) = *last.get_or_insert_with(|| {
                (key, mesh.materials.intern(material(fluid, side, key.1, key.2)))
            });
            let beside = cell + side.step();
            let front = if self.shader.masks[Class::Open].has(beside) { beside } else { cell };
            runs.add(place, material, self.shader.smooth_light(front, side));
        }
        runs.finish(side, mesh);
    }

    fn is_sealed(&self, cell: IVec3, side: Direction) -> bool {
        let seals = |cell, side: Direction| {
            self.around.appearance(cell).covers[side as usize] == Footprint::FULL
        };
        seals(cell, side) || seals(cell + side.step(), side.opposite())
    }

    /// How far each corner of the face lies below the top of the cell.
    #[inline(always)]
    fn drops(&self, cell: IVec3, side: Direction) -> [u8; 4] {
        if side == Direction::Down || self.cells.has(cell + IVec3::Y) {
            return [0; 4];
        }
        let [a, b, c, d] = self.surface_drops(cell);
        match side {
            Direction::West => [0, 0, d, a],
            Direction::East => [0, 0, c, b],
            Direction::North => [0, 0, b, a],
            Direction::South => [0, 0, c, d],
            Direction::Up | Direction::Down => [a, b, c, d],
        }
    }

    #[inline(always)]
    fn surface_drops(&self, cell: IVec3) -> [u8; 4] {
        let ring = |class| self.shader.masks[class].ring(self.shader.cpu, cell, Direction::Up);
        let wet = self.cells.ring(self.shader.cpu, cell, Direction::Up);
        let brimming = wet & self.cells.ring(self.shader.cpu, cell + IVec3::Y, Direction::Up);
        let shallow = wet & ring(Class::Shallow);
        let dry = !wet & ring(Class::Open) & !ring(Class::Tiled);
        if brimming | shallow | dry == 0 {
            return [const { drop_of(SOURCE, 1) }; 4];
        }
        // In ninths; `None` for a block that holds the fluid back.
        let depths: [Option<u32>; 9] = std::array::from_fn(|index| match 1 << index {
            bit if brimming & bit != 0 => Some(FULL),
            bit if shallow & bit != 0 => {
                let neighbour = cell + IVec3::new(index as i32 % 3 - 1, 0, index as i32 / 3 - 1);
                self.around.appearance(neighbour).fluid.map(|fluid| fluid.ninths.into())
            }
            bit if wet & bit != 0 => Some(SOURCE),
            bit => (dry & bit != 0).then_some(0),
        });
        TOUCHING.map(|[a, b, diagonal]| {
            corner_drop([depths[4], depths[a], depths[b], depths[diagonal]])
        })
    }
}

fn material(fluid: &FluidAppearance, side: Direction, drops: [u8; 4], color: [u8; 3]) -> Material {
    let flow = match side {
        Direction::Down => None,
        Direction::Up => flow(drops),
        _ => Some(Orientation::default()),
    };
    let surface = if flow.is_some() { fluid.flowing } else { fluid.still };
    let template = TemplateId::tile(side, [flow.unwrap_or_default(); 4]);
    Material {
        is_water: fluid.kind == Fluid::Water,
        drops,
        ..Material::new(Surface { template, ..surface }, color)
    }
}

/// From the depths of a cell, its two neighbours at a corner, and the diagonal one.
#[inline]
fn corner_drop([own, a, b, diagonal]: [Option<u32>; 4]) -> u8 {
    let is_connected = a > Some(0) || b > Some(0);
    let (mut sum, mut weights) = (0, 0);
    for depth in [own, a, b, diagonal.filter(|_| is_connected)].into_iter().flatten() {
        // Sources count tenfold, so that a lake stays level up to its outflow.
        let weight = match depth {
            FULL => return 0,
            SOURCE => 10,
            _ => 1,
        };
        (sum, weights) = (sum + depth * weight, weights + weight);
    }
    drop_of(sum, weights)
}

/// Of a mean depth.
#[inline]
const fn drop_of(sum: u32, weights: u32) -> u8 {
    let (steps, full) = (DROP_STEPS as u32, weights * FULL);
    let drop = ((full - sum) * steps + full / 2) / full;
    (if drop < steps { drop } else { steps - 1 }) as u8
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
