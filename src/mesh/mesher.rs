//! The steps from a chunk's sections to its quads, and the memory that they reuse.

use std::fmt;

use glam::IVec3;

use super::{
    catalog::Catalog, class::Class, face_set::FaceSet, fluid, light_grid::LightGrid, masks::Masks,
    merge::Merger, models, neighbourhood::Neighbourhood, output::Mesh, quad::Quad,
    rooms::RoomFinder, shading::Shader, skirts, tiles::Tiles,
};
use crate::{
    Result,
    block::Blocks,
    cpu::{Cpu, compiled_for, with_best_cpu},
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
        self.mesh.rooms = self.room_finder.find_rooms(&self.masks[Class::Open]);
        self.mesh.divide(&self.room_finder, &mut self.by_room);
        &self.mesh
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
        with_best_cpu!(|cpu| self.mesh_on(cpu, area, chunk, blocks));
        self.mesh.sort_translucent(eye);
        &self.mesh
    }

    fn mesh_on(&mut self, cpu: impl Cpu, area: &Area, chunk: ChunkPos, blocks: &Blocks) {
        let sections = area.sections_around(chunk);
        let catalog = Catalog::refreshed(&mut self.catalog, blocks);
        sections.iter().for_each(|section| catalog.learn(section.blocks.palette()));
        self.mesh.reset(&catalog.bakery);

        let around = Neighbourhood::new(sections, chunk.min_block().into(), catalog);
        compiled_for!(cpu, { self.masks.build(cpu, &around) });
        match self.options.light {
            true => self.light.fill(cpu, &around, &self.masks),
            false => self.light.uniform = Some(LightGrid::OPEN_SKY),
        }
        let shader = Shader::new(cpu, &self.masks, &self.light);
        self.tiles.mesh(&around, shader, &mut self.faces, &mut self.merger, &mut self.mesh);
        fluid::mesh(&around, shader, &mut self.faces, &mut self.merger, &mut self.mesh);
        models::mesh(&around, shader, &mut self.mesh);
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
    use crate::{Generator, cpu::Portable};

    #[test]
    fn every_instruction_set_gives_the_same_quads() {
        let blocks = Blocks::vanilla();
        let world = World::new(blocks.clone(), Generator::new(&blocks, 2));
        let (mut mesher, mut quads) = (Mesher::default(), 0);
        for step in -2..12 {
            let chunk = ChunkPos::containing([step / 4 * 320, step % 4 * 32, 0]);
            let area = world.terrain.area(chunk.stack()).unwrap();
            mesher.mesh_on(Portable, &area, chunk, &blocks);
            let portable = mesher.mesh.groups.clone();
            with_best_cpu!(|cpu| mesher.mesh_on(cpu, &area, chunk, &blocks));
            assert!(mesher.mesh.groups == portable, "{chunk:?}");
            quads += mesher.mesh.quad_count();
        }
        assert!(quads > 10_000, "{quads}");
    }
}
