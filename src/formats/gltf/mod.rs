//! Writes a world's terrain as binary glTF. `docs/export.md` says what the file holds. `import` reads characters.

mod caves;
mod container;
mod document;
mod import;
mod materials;
mod names;
mod primitive;
mod textures;

use std::{collections::BTreeMap, io::Write, path::PathBuf, sync::Arc};

use glam::IVec3;
use gltf_json::{Index, Material};
use rustc_hash::FxHashMap;

pub use self::import::GltfModel;
use self::{caves::Caves, document::Document, materials::Materials, primitive::Primitive};
use crate::{
    ChunkPos, Column, ColumnPos, IndexedMesh, MeshOptions, Mesher, Result, Stage, Vertex, World,
    world::{Area, CHUNK_SIZE},
};

/// The side in blocks of the cube that becomes one mesh. Within it an `f32` still resolves the
/// offsets of 0.002 of a texel that models rely on, and its corner is exact anywhere in a world.
const PIECE_SIZE: i32 = 128;

/// How [`World::write_glb`] works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GlbOptions {
    /// Where geometry waits, in a nameless file as large as the output. By default the system's
    /// temporary folder; name another where that is small or held in RAM.
    pub spool_folder: Option<PathBuf>,
    /// Leaves out what lies under 8 or more opaque blocks in a row and cannot be seen from outside.
    /// Houses keep their rooms. The world is then read twice, and takes up to 2 KiB of RAM a section.
    pub fill_caves: bool,
}

impl World {
    /// Writes all terrain as binary glTF, with its textures, on this thread. Columns that are not in
    /// memory are read a few at a time and not kept. `progress` gets the columns that are done, and
    /// their total.
    ///
    /// ```
    /// # use voxlean::*;
    /// let mut world = World::empty(Blocks::vanilla());
    /// let bricks = world.blocks().state("bricks")?;
    /// world.edit(|edit| edit.fill([0, 0, 0], [7, 3, 0], bricks))?;
    ///
    /// let mut file = Vec::new();
    /// world.write_glb(&mut file, &GlbOptions::default(), |_, _| {})?;
    /// assert!(file.starts_with(b"glTF"));
    /// # Result::<()>::Ok(())
    /// ```
    ///
    /// # Errors
    /// If the world is endless or not supplied yet, the file would pass the format's 4 GiB, or
    /// writing fails. Only the last leaves anything in `output`.
    pub fn write_glb(
        &self,
        output: impl Write,
        options: &GlbOptions,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<()> {
        let square = |column: &ColumnPos| piece_of(column.section(0).min_block()).to_array();
        let mut columns: Vec<ColumnPos> = self.columns()?.collect();
        columns.sort_unstable_by_key(|column| (square(column), column.stack().0.to_array()));

        let (mut done, total) = (0, columns.len() as u64 * (1 + u64::from(options.fill_caves)));
        let mut advance = |columns: usize| {
            done += columns as u64;
            progress(done, total);
        };
        advance(0);
        let caves = options.fill_caves.then(|| Caves::find(self, &columns, || advance(1)));
        let mut export = Export {
            world: self,
            caves: caves.transpose()?.unwrap_or_default(),
            document: Document::new(options.spool_folder.clone())?,
            materials: Materials::default(),
            mesher: Mesher::new(MeshOptions { light: false, ..MeshOptions::default() }),
            indexed: IndexedMesh::default(),
        };
        for columns in columns.chunk_by(|a, b| square(a) == square(b)) {
            export.add_square(columns)?;
            advance(columns.len());
        }
        export.document.write(output)
    }
}

/// The lowest corner of the piece that holds `block`.
fn piece_of(block: [i32; 3]) -> IVec3 {
    IVec3::from(block).div_euclid(IVec3::splat(PIECE_SIZE)) * PIECE_SIZE
}

struct Export<'a> {
    world: &'a World,
    caves: Caves,
    document: Document,
    materials: Materials,
    mesher: Mesher,
    indexed: IndexedMesh,
}

impl Export<'_> {
    /// Adds the pieces above one another on `columns`, which are in the order of their stacks.
    fn add_square(&mut self, columns: &[ColumnPos]) -> Result<()> {
        let mut read: FxHashMap<ColumnPos, Arc<Column>> = FxHashMap::default();
        let mut column_at = |position| {
            if let Some(column) = read.get(&position) {
                return Ok(column.clone());
            }
            let column = self.caves.fill(position, self.world.terrain.peek(position)?);
            read.insert(position, column.clone());
            Ok(column)
        };
        let stacks = columns.chunk_by(|a, b| a.stack() == b.stack());
        let areas = stacks.map(|stack| Area::gather(stack[0].stack(), &mut column_at));
        let areas = areas.collect::<Result<Vec<_>>>()?;

        let mut pieces: BTreeMap<[i32; 3], Vec<(&Area, ChunkPos)>> = BTreeMap::new();
        for area in &areas {
            for chunk in area.chunks() {
                pieces.entry(piece_of(chunk.min_block()).into()).or_default().push((area, chunk));
            }
        }
        pieces.iter().try_for_each(|(&corner, chunks)| self.add_piece(corner.into(), chunks))
    }

    /// Adds one mesh, with a primitive for each material and more where one is full.
    fn add_piece(&mut self, corner: IVec3, chunks: &[(&Area, ChunkPos)]) -> Result<()> {
        let Self { world, document, materials, mesher, indexed, .. } = self;
        let mut open: BTreeMap<Index<Material>, Primitive> = BTreeMap::new();
        let mut written = Vec::new();
        for &(area, chunk) in chunks {
            let mesh = mesher.mesh_area(area, chunk, world.blocks(), IVec3::splat(CHUNK_SIZE));
            indexed.encode(mesh);
            let vertices: Vec<Vertex> = indexed.vertices().collect();
            let indices = Vec::from_iter(Stage::ALL.into_iter().flat_map(|at| indexed.indices(at)));
            let offset = (IVec3::from(chunk.min_block()) - corner).as_vec3();
            for triangle in indices.as_chunks::<3>().0 {
                let triangle = triangle.map(|index| &vertices[index as usize]);
                let (material, tint) = materials.of(triangle[0], &mesh.bakery, document)?;
                let primitive = open.entry(material).or_default();
                if primitive.is_full() {
                    written.push(std::mem::take(primitive).write(material, document)?);
                }
                triangle.into_iter().for_each(|vertex| primitive.push(vertex, offset, tint));
            }
        }
        for (material, primitive) in open {
            written.push(primitive.write(material, document)?);
        }
        document.add_mesh(corner, written);
        Ok(())
    }
}
