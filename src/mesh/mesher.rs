//! The steps from a chunk's sections to its quads, and the memory that they reuse.

use std::fmt;

use fearless_simd::{Level, Simd, dispatch};
use glam::IVec3;

use super::{
    catalog::Catalog,
    class::Class,
    face_set::FaceSet,
    fluid,
    light_grid::LightGrid,
    masks::Masks,
    merge::Merger,
    models,
    neighbourhood::Neighbourhood,
    output::Mesh,
    quad::Quad,
    rooms::{RoomFinder, Rooms},
    shading::Shader,
    skirts,
    tiles::Tiles,
};
use crate::{
    Result,
    block::Blocks,
    world::{Area, CHUNK_SIZE, ChunkPos, World},
};

/// The sky light on a skirt: about that on the side of a step.
const SKIRT_LIGHT: u8 = 13;

/// What a [`Mesher`] computes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MeshOptions {
    /// Joins neighbouring faces wherever that leaves their shading unchanged. On by default; turn it
    /// off for an engine that cannot repeat a sprite within an atlas.
    pub merge: bool,
    /// Takes smooth light from the world. On by default; turn it off for an engine with its own
    /// lighting, and more faces merge. Ambient occlusion stays.
    pub light: bool,
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self { merge: true, light: true }
    }
}

/// Turns chunks into quads. It keeps its scratch memory, so make one for each thread and reuse it.
///
/// ```
/// # use voxlean::*;
/// let mut world = World::empty(Blocks::vanilla());
/// let stone = world.blocks().state("stone")?;
/// world.edit(|edit| edit.fill([0, 0, 0], [3, 0, 3], stone))?;
///
/// let mut mesher = Mesher::new(MeshOptions::default());
/// let mesh = mesher.mesh(&world, ChunkPos::containing([0, 0, 0]))?;
/// assert_eq!(mesh.face_count(), 48);
/// assert!(mesh.quad_count() < 48);
/// # Result::<()>::Ok(())
/// ```
pub struct Mesher {
    options: MeshOptions,
    catalog: Option<Catalog>,
    masks: Masks,
    light: LightGrid,
    tiles: Tiles,
    faces: FaceSet,
    merger: Merger,
    room_finder: RoomFinder,
    by_room: [Vec<Quad>; 8],
    mesh: Mesh,
}

impl Mesher {
    /// A mesher with these options.
    pub fn new(options: MeshOptions) -> Self {
        Self {
            options,
            catalog: None,
            masks: Masks::default(),
            light: LightGrid::default(),
            tiles: Tiles::default(),
            faces: FaceSet::default(),
            merger: Merger::new(options.merge),
            room_finder: RoomFinder::default(),
            by_room: Default::default(),
            mesh: Mesh::default(),
        }
    }

    /// Meshes one chunk, loading on this thread what it needs. Translucent quads are ordered for an
    /// eye above the chunk.
    ///
    /// # Errors
    /// [`Error::NotLoaded`](crate::Error::NotLoaded) if the source cannot supply the chunk or a
    /// neighbour yet.
    pub fn mesh(&mut self, world: &World, chunk: ChunkPos) -> Result<&Mesh> {
        let area = world.terrain.area(chunk.stack())?;
        Ok(self.mesh_area(&area, chunk, world.blocks(), IVec3::splat(CHUNK_SIZE)))
    }

    /// With the rooms and spans that culling needs. Translucent quads are ordered for the block `eye`.
    pub(crate) fn mesh_for_renderer(
        &mut self,
        area: &Area,
        chunk: ChunkPos,
        blocks: &Blocks,
        eye: IVec3,
    ) -> &Mesh {
        self.mesh_area(area, chunk, blocks, chunk.local(eye));
        self.mesh.mark_cut_faces(|cell| area.is_empty_at(cell));
        let _span = tracing::debug_span!("rooms").entered();
        dispatch!(Level::new(), simd => self.room_finder.find(simd, &self.masks[Class::Open]));
        self.mesh.divide(&self.room_finder, &mut self.by_room);
        &self.mesh
    }

    /// Those of the chunk that it has just meshed for a renderer.
    pub(crate) fn rooms(&self) -> Rooms {
        self.room_finder.rooms(&self.masks[Class::Open])
    }

    /// Adds skirts to the `chunk` that it has just meshed for a renderer.
    pub(crate) fn add_skirts(&mut self, area: &Area, chunk: ChunkPos, has_sky: bool) -> &Mesh {
        if let Some(catalog) =
            self.catalog.as_ref().filter(|_| !has_sky || area.is_near_daylight(chunk))
        {
            let around =
                Neighbourhood::new(area.sections_around(chunk), chunk.min_block().into(), catalog);
            skirts::mesh(
                &around,
                &self.masks[Class::Open],
                SKIRT_LIGHT * u8::from(has_sky),
                &mut self.mesh,
            );
        }
        &self.mesh
    }

    /// `eye` is in the chunk's coordinates.
    pub(crate) fn mesh_area(
        &mut self,
        area: &Area,
        chunk: ChunkPos,
        blocks: &Blocks,
        eye: IVec3,
    ) -> &Mesh {
        let _span = tracing::debug_span!("mesh").entered();
        dispatch!(Level::new(), simd => self.mesh_on(simd, area, chunk, blocks));
        self.mesh.sort_translucent(eye);
        &self.mesh
    }

    fn mesh_on(&mut self, simd: impl Simd, area: &Area, chunk: ChunkPos, blocks: &Blocks) {
        let sections = area.sections_around(chunk);
        let catalog = Catalog::refreshed(&mut self.catalog, blocks);
        sections.iter().for_each(|section| catalog.learn(section.blocks.palette()));
        self.mesh.reset(&catalog.bakery);

        let around = Neighbourhood::new(sections, chunk.min_block().into(), catalog);
        self.masks.build(simd, &around);
        match self.options.light {
            true => self.light.fill(simd, &around, &self.masks),
            false => self.light.uniform = Some(LightGrid::OPEN_SKY),
        }
        let shader = Shader::new(simd, &self.masks, &self.light);
        self.tiles.mesh(shader, &around, &mut self.faces, &mut self.merger, &mut self.mesh);
        fluid::mesh(shader, &around, &mut self.faces, &mut self.merger, &mut self.mesh);
        models::mesh(shader, &around, &mut self.mesh);
    }
}

impl Default for Mesher {
    fn default() -> Self {
        Self::new(MeshOptions::default())
    }
}

impl fmt::Debug for Mesher {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Mesher").field("options", &self.options).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Generator, IndexedMesh, PackedMesh, testing::simd_levels};

    /// A stack with caves, trees and plants, and with glass, slabs and flowing water set among them.
    fn sample() -> (World, Vec<ChunkPos>) {
        let blocks = Blocks::vanilla();
        let mut world = World::new(blocks.clone(), Generator::new(&blocks, 2));
        let added =
            ["red_stained_glass", "water", "water[level=3]", "oak_slab", "glowstone", "air"];
        let added = added.map(|name| blocks.state(name).unwrap());
        let cell = |number: i32| [number % 23, 50 + number / 23 % 9, number / 207];
        let block = |number: i32| added[(number * number / 7) as usize % added.len()];
        world.edit(|edit| (0..3000).for_each(|at| edit.set(cell(at), block(at)))).unwrap();
        (world, Vec::from_iter((-1..4).map(|y| ChunkPos::containing([0, y * 32, 0]))))
    }

    #[test]
    fn every_instruction_set_gives_the_same_quads_and_words() {
        let ((world, chunks), mut quads) = (sample(), 0);
        let (mut mesher, mut packed) = (Mesher::default(), PackedMesh::default());
        for chunk in chunks {
            let area = world.terrain.area(chunk.stack()).unwrap();
            let results = Vec::from_iter(simd_levels().into_iter().map(|level| {
                dispatch!(level, simd => {
                    mesher.mesh_on(simd, &area, chunk, world.blocks());
                    packed.encode_on(simd, &mesher.mesh);
                });
                let words = Vec::from_iter(packed.parts().map(|(.., words)| words.to_vec()));
                (mesher.mesh.groups.clone(), words)
            }));
            assert!(results.iter().all(|result| *result == results[0]), "{chunk:?}");
            quads += mesher.mesh.quad_count();
        }
        assert!(quads > 10_000, "{quads}");
    }

    #[test]
    fn a_warm_mesher_and_its_encoders_allocate_nothing() {
        let ((world, chunks), mut mesher) = (sample(), Mesher::default());
        let (mut packed, mut indexed) = (PackedMesh::default(), IndexedMesh::default());
        let mut allocations = || {
            let counted = allocation_counter::measure(|| {
                for &chunk in &chunks {
                    packed.encode(mesher.mesh(&world, chunk).unwrap());
                    let area = world.terrain.area(chunk.stack()).unwrap();
                    mesher.mesh_for_renderer(&area, chunk, world.blocks(), IVec3::new(5, 54, 5));
                    indexed.encode(mesher.add_skirts(&area, chunk, true));
                }
            });
            counted.count_total
        };
        assert!(allocations() > 0);
        assert_eq!(allocations(), 0);
    }
}
