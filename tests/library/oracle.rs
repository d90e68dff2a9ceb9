//! The slow, obvious mesher: one face at a time, straight from the rules.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec3, Vec3};
use voxlean::{
    Block, BlockId, Blocks, ChunkPos, ColumnPos, Direction, Light, Mesh, Shape, Stage, Tint, World,
};

use crate::support::{image, painted, points};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Air,
    Opaque,
    Leaves,
    Glass,
    Water,
    /// Has no whole side, and hides none.
    Plant,
}

/// Blocks that a quad's tint tells apart.
pub struct Palette {
    pub blocks: Blocks,
    pub ids: Vec<BlockId>,
    traits: HashMap<BlockId, (Kind, [u8; 3])>,
}

impl Palette {
    /// Air, then `opaque` opaque blocks, then leaves, two glasses, water and a plant.
    pub fn new(opaque: usize) -> Self {
        let holey = |name: &str| {
            Block::new(name).image(image(16, |x, _| [200, 200, 200, 255 * u8::from(x < 8)]))
        };
        let mut kinds: Vec<_> = (0..opaque)
            .map(|n| (Kind::Opaque, painted(&format!("test:rock{n}"), [255; 4])))
            .collect();
        kinds.extend([
            (Kind::Leaves, holey("test:leaves").shape(Shape::Leaves)),
            (Kind::Glass, holey("test:grate").shape(Shape::Glass)),
            (Kind::Glass, painted("test:stained", [200, 0, 0, 128]).shape(Shape::Glass)),
            (Kind::Water, painted("test:water", [0, 0, 200, 128]).shape(Shape::Water)),
            (Kind::Plant, holey("test:plant").shape(Shape::Cross)),
        ]);
        let mut palette =
            Self { blocks: Blocks::new(), ids: vec![BlockId::AIR], traits: HashMap::new() };
        palette.traits.insert(BlockId::AIR, (Kind::Air, [0; 3]));
        for (number, (kind, block)) in kinds.into_iter().enumerate() {
            let tint = [number as u8, (number >> 8) as u8, 7];
            let id = palette.blocks.define(block.tint(Tint::Fixed(tint)));
            palette.ids.push(id);
            palette.traits.insert(id, (kind, tint));
        }
        palette
    }
}

/// Sky and block light in half levels, and occlusion.
type Corner = [u8; 3];

#[derive(Debug, PartialEq)]
pub struct Face {
    tint: [u8; 3],
    /// By lattice point.
    corners: BTreeMap<[i32; 3], Corner>,
}

/// By cell and side, in the world's coordinates.
pub type Faces = BTreeMap<([i32; 3], Direction), Face>;

/// The two unit vectors in the plane of `side`.
fn plane(side: Direction) -> [IVec3; 2] {
    let axis = IVec3::from(side.normal()).abs().max_position();
    [1, 2].map(|offset| IVec3::AXES[(axis + offset) % 3])
}

fn lattice_point(cell: IVec3, side: Direction, [u, v]: [i32; 2]) -> IVec3 {
    let [across, up] = plane(side);
    cell + IVec3::from(side.normal()).max(IVec3::ZERO) + across * u + up * v
}

const CORNERS: [[i32; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

pub fn faces(world: &World, palette: &Palette, chunk: ChunkPos) -> Faces {
    let block = |cell: IVec3| world.block(cell.into()).unwrap();
    let kind = |cell: IVec3| palette.traits[&block(cell)].0;
    let light = |cell: IVec3| {
        let column = world.column(ColumnPos::containing(cell.into())).unwrap();
        let light = column
            .section(cell.y >> 4)
            .and_then(|section| section.light().cloned())
            .unwrap_or(Light::OPEN_SKY);
        [light.sky(), light.block()].map(|levels| f32::from(levels.get(cell.as_u8vec3().into())))
    };

    let mut faces = Faces::new();
    for cell in points(chunk.min_block(), chunk.max_block()).map(IVec3::from) {
        for side in Direction::ALL {
            let beside = cell + IVec3::from(side.normal());
            let is_visible = match kind(cell) {
                Kind::Air | Kind::Plant => false,
                Kind::Opaque | Kind::Leaves => kind(beside) != Kind::Opaque,
                Kind::Glass => kind(beside) != Kind::Opaque && block(beside) != block(cell),
                Kind::Water => {
                    kind(beside) != Kind::Water
                        && (side == Direction::Up || kind(beside) != Kind::Opaque)
                }
            };
            if !is_visible {
                continue;
            }
            let front = if kind(beside) == Kind::Opaque { cell } else { beside };
            let [across, up] = plane(side);
            let corners = CORNERS.map(|[u, v]| {
                let (a, b) = (front + across * (2 * u - 1), front + up * (2 * v - 1));
                let diagonal = a + b - front;
                let is_open = |cell| kind(cell) != Kind::Opaque;
                let mut lit = vec![front, a, b];
                lit.extend((is_open(a) || is_open(b)).then_some(diagonal));
                lit.retain(|&cell| is_open(cell));
                let mean = |channel: usize| {
                    lit.iter().map(|&cell| light(cell)[channel]).sum::<f32>() / lit.len() as f32
                };

                let shades = |at| {
                    kind(cell) != Kind::Water && matches!(kind(at), Kind::Opaque | Kind::Leaves)
                };
                let occlusion = if shades(a) && shades(b) {
                    3
                } else {
                    [a, b, diagonal].into_iter().filter(|&at| shades(at)).count()
                };
                let corner =
                    [(mean(0) * 2.0).round() as u8, (mean(1) * 2.0).round() as u8, occlusion as u8];
                (lattice_point(cell, side, [u, v]).into(), corner)
            });
            faces.insert(
                (cell.into(), side),
                Face { tint: palette.traits[&block(cell)].1, corners: corners.into() },
            );
        }
    }
    faces
}

/// Cuts a mesh's axis-aligned quads back into faces, each shaded as the rasteriser would.
pub fn faces_of(mesh: &Mesh, chunk: ChunkPos) -> Faces {
    let origin = IVec3::from(chunk.min_block());
    let mut faces = Faces::new();
    for quad in [Stage::Solid, Stage::Cutout, Stage::Translucent]
        .into_iter()
        .flat_map(|stage| mesh.quads(stage))
    {
        let Some(side) = Direction::ALL
            .into_iter()
            .find(|side| side.normal().map(|n| n as f32) == quad[0].normal)
        else {
            continue;
        };
        let [a, b, c, d] = quad.map(|vertex| Vec3::from(vertex.position));
        assert!(
            (c - a).cross(d - b).dot(quad[0].normal.into()) > 0.0,
            "{quad:?} is wound clockwise"
        );
        // A fluid's surface lies a little below the lattice.
        let lattice = [a, b, c, d].map(|position| position.ceil().as_ivec3() + origin);
        let (min, max) = (lattice[0].min(lattice[2]), lattice[0].max(lattice[2]));
        let [across, up] = plane(side);
        let shade_at = |point: IVec3| -> Corner {
            let weighted = quad.iter().zip(lattice).map(|(vertex, corner)| {
                let nearness = |axis: IVec3| {
                    1.0 - (point - corner).dot(axis).abs() as f32 / (max - min).dot(axis) as f32
                };
                Vec3::new(vertex.sky_light * 2.0, vertex.block_light * 2.0, vertex.occlusion.into())
                    * nearness(across)
                    * nearness(up)
            });
            let shade: Vec3 = weighted.sum();
            assert!(
                shade.abs_diff_eq(shade.round(), 1e-3),
                "merging changed the shading of {quad:?}"
            );
            shade.round().as_u8vec3().into()
        };
        let inward = IVec3::from(side.normal()).max(IVec3::ZERO);
        for cell in points((min - inward).into(), (max - inward - across - up).into()) {
            let corners = CORNERS
                .map(|corner| lattice_point(cell.into(), side, corner))
                .map(|point| (point.into(), shade_at(point)));
            let former =
                faces.insert((cell, side), Face { tint: quad[0].tint, corners: corners.into() });
            assert!(former.is_none(), "{cell:?} is covered twice on its {side:?} side");
        }
    }
    faces
}
