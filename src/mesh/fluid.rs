//! Water and lava: whole sides whose upper corners are lowered to the fluid's level.

use fearless_simd::{Simd, SimdBase, u64x4};
use fearless_simd_macros::simd;
use glam::{IVec3, Vec2};

use super::{
    class::Class,
    face_set::FaceSet,
    masks::Mask,
    material::{DROP_STEPS, Material},
    merge::Merger,
    neighbourhood::Neighbourhood,
    output::Mesh,
    quad::Place,
    shading::{Shader, TOUCHING},
};
use crate::bits::set_bits;
use crate::block::{
    Direction, Fluid, FluidAppearance, Footprint, Orientation, Surface, TemplateId,
};

/// A cell filled to the brim, in the ninths that depths are counted in.
const FULL: u32 = 9;
const SOURCE: u32 = 8;

#[simd]
pub(super) fn mesh<S: Simd>(
    shader: Shader<S>,
    around: &Neighbourhood,
    faces: &mut FaceSet,
    merger: &mut Merger,
    mesh: &mut Mesh,
) {
    for kind in
        [Fluid::Water, Fluid::Lava].into_iter().filter(|&kind| shader.masks.may_have(kind.into()))
    {
        let cells = &shader.masks[kind.into()];
        let layers = (cells.filled_layers(shader.simd)[0] >> 1) as u32 & shader.masks.busy_layers;
        let body =
            Body { around, shader, cells, layers, sole_appearance: sole_appearance(around, kind) };
        for side in Direction::ALL {
            body.find_faces(shader.simd, side, faces);
            let places = faces.places(shader.simd);
            body.shade(shader.simd, side, places, merger, mesh);
            merger.merge(shader.simd, places.len(), side, mesh);
        }
    }
}

/// All of one fluid in a chunk.
struct Body<'a, S> {
    around: &'a Neighbourhood<'a>,
    shader: Shader<'a, S>,
    cells: &'a Mask,
    /// A bit for each height that may have faces.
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

impl<S: Simd> Body<'_, S> {
    #[simd]
    #[inline(never)]
    fn find_faces(&self, simd: S, side: Direction, faces: &mut FaceSet) {
        let (own, beside) = (IVec3::ZERO, side.step().clamp(IVec3::NEG_ONE, IVec3::ONE));
        let (masks, wet) = (self.shader.masks, self.cells);
        let (open, sealing) = (&masks[Class::Open], &masks[Class::Sealing]);
        // The surface lies below the top of its cell, so no block can hide it.
        let always_shown = u64x4::splat(simd, if side == Direction::Up { !0 } else { 0 });
        faces.set(
            self.layers,
            #[inline(always)]
            |y, z| {
                let is_bare = open.rows(simd, y, z, beside) | always_shown;
                wet.rows(simd, y, z, own) & !wet.rows(simd, y, z, beside) & is_bare
            },
        );
        if side != Direction::Up && masks.may_have(Class::Sealing) {
            faces.check(
                simd,
                #[inline(always)]
                |y, z| sealing.rows(simd, y, z, own) | sealing.rows(simd, y, z, beside),
                |cell| !self.is_sealed(cell, side),
            );
        }
    }

    /// Gives `merger` the faces at `places`.
    #[simd]
    #[inline(never)]
    fn shade(&self, _: S, side: Direction, places: &[Place], merger: &mut Merger, mesh: &mut Mesh) {
        // Most faces of a fluid are its surface, so that side gets a copy of the loop to itself.
        match side {
            Direction::Up => self.shade_side(Direction::Up, places, merger, mesh),
            _ => self.shade_side(side, places, merger, mesh),
        }
    }

    #[inline(always)]
    fn shade_side(&self, side: Direction, places: &[Place], merger: &mut Merger, mesh: &mut Mesh) {
        let even_color =
            self.sole_appearance.and_then(|fluid| self.around.even_color(fluid.still.tint));
        let (mut last, mut row, mut level_cells) = (None, u16::MAX, 0);
        merger.fill(
            places,
            #[inline(always)]
            |place| {
                let cell = place.cell();
                if std::mem::replace(&mut row, place.0 >> 5) != row {
                    level_cells = self.level_cells(cell);
                }
                let fluid =
                    self.sole_appearance.or_else(|| self.around.appearance(cell).fluid.as_ref());
                let fluid = fluid.expect("the mask holds only cells with this fluid");
                let key = (
                    std::ptr::from_ref(fluid),
                    self.drops(cell, side, level_cells >> cell.x & 1 != 0),
                    even_color.unwrap_or_else(|| self.around.color(fluid.still.tint, cell)),
                );
                last.take_if(|(last_key, _)| *last_key != key);
                let (_, material) = *last.get_or_insert_with(|| {
                    (key, mesh.materials.intern(material(fluid, side, key.1, key.2)))
                });
                let beside = cell + side.step();
                let front = if self.shader.masks[Class::Open].has(beside) { beside } else { cell };
                let shading = self.shader.smooth_light(front, side);
                (material, shading, shading.stretch())
            },
        );
    }

    /// The cells in the row of `cell` that have only sources and banks around them.
    #[inline(always)]
    fn level_cells(&self, cell: IVec3) -> u32 {
        let (y, z, mut uneven) = (cell.y as usize + 1, cell.z as usize, 0);
        for z in z..z + 3 {
            let row = |class: Class| self.shader.masks[class].0[y][z];
            let (wet, wet_above) = (self.cells.0[y][z], self.cells.0[y + 1][z]);
            uneven |= wet & (wet_above | row(Class::Shallow));
            uneven |= !wet & row(Class::Open) & !row(Class::Tiled);
        }
        !(uneven | uneven >> 1 | uneven >> 2) as u32
    }

    fn is_sealed(&self, cell: IVec3, side: Direction) -> bool {
        let seals = |cell, side: Direction| {
            self.around.appearance(cell).covers[side as usize] == Footprint::FULL
        };
        seals(cell, side) || seals(cell + side.step(), side.opposite())
    }

    /// How far each corner of the face lies below the top of the cell.
    #[inline(always)]
    fn drops(&self, cell: IVec3, side: Direction, is_level: bool) -> [u8; 4] {
        if side == Direction::Down || self.cells.has(cell + IVec3::Y) {
            return [0; 4];
        }
        let [a, b, c, d] =
            if is_level { [const { drop_of(SOURCE, 1) }; 4] } else { self.surface_drops(cell) };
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
        let ring = |mask: &Mask, cell| mask.ring(self.shader.simd, cell, Direction::Up);
        let (masks, wet) = (self.shader.masks, ring(self.cells, cell));
        let brimming = wet & ring(self.cells, cell + IVec3::Y);
        let dry = !wet & ring(&masks[Class::Open], cell) & !ring(&masks[Class::Tiled], cell);
        let shallow = wet & ring(&masks[Class::Shallow], cell);
        let mut ninths = [0; 9];
        for index in set_bits(shallow as u64) {
            let step = IVec3::new(index as i32 % 3 - 1, 0, index as i32 / 3 - 1);
            let fluid = self.around.appearance(cell + step).fluid;
            ninths[index as usize] = fluid.map_or(0, |fluid| fluid.ninths.into());
        }
        let mut drops = [0; 4];
        for (drop, [a, b, diagonal]) in drops.iter_mut().zip(TOUCHING) {
            let is_connected = (wet >> a | wet >> b) & 1;
            // A block that holds the fluid back is in none of these.
            let cells = 1 << 4 | 1 << a | 1 << b | is_connected << diagonal;
            // Sources count tenfold, so that a lake stays level up to its outflow.
            let sources = (cells & wet & !shallow).count_ones() * 10;
            let others = ninths[4] + ninths[a] + ninths[b] + ninths[diagonal] * is_connected as u32;
            let weights = sources + (cells & (shallow | dry)).count_ones();
            if cells & brimming == 0 {
                *drop = drop_of(sources * SOURCE + others, weights);
            }
        }
        drops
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
