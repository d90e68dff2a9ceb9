//! MagicaVoxel scenes.

mod chunks;
mod colors;
mod graph;
mod model;
mod palette;
mod placement;
mod quantize;
mod writing;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use glam::I64Vec3;

use super::{
    file,
    volume::{Draft, Volume},
};
use crate::{
    ChunkRequest, ChunkSource, ChunkWriter, ColumnPos, Files, Model, Provenance, Result,
    SourceError, Supply,
};
use chunks::Chunks;
use graph::Instance;
use palette::Palette;

const MAX_FILE_MEBIBYTES: u64 = 512;

/// What a MagicaVoxel file (`.vox`) shows in its first frame, held in memory.
///
/// A voxel is a block, Y is up, the front faces +Z, and the low corner lies at the origin. Its
/// blocks are [states such as `vox:ff8800`](crate::Blocks::state), which every table knows.
///
/// ```no_run
/// # use voxlean::*;
/// let mut world = World::new(Blocks::new(), VoxScene::open("castle.vox")?);
/// let knight = world.entities_mut().add_model(&VoxScene::open("knight.vox")?.to_model()?)?;
/// # Result::<()>::Ok(())
/// ```
pub struct VoxScene {
    path: PathBuf,
    volume: Volume,
    palette: Palette,
    provenance: Provenance,
}

impl VoxScene {
    /// Reads a file.
    ///
    /// # Errors
    /// If the file is unreadable, damaged, of another format, or shows over 100 million voxels.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_in(&Files::disk(), path)
    }

    /// As [`open`](Self::open), among `files`.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_in(files: &Files, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse(path, &file::read(files, path, MAX_FILE_MEBIBYTES, "export a smaller part")?)
    }

    /// Reads a file that is in memory. `name` appears in messages.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        Self::parse(name.as_ref(), bytes)
    }

    /// The lowest and highest corner of its voxels; `None` if it shows none.
    pub fn bounds(&self) -> Option<[[i32; 3]; 2]> {
        self.volume.bounds()
    }

    /// The scene as an entity's model, of one bone named `root`. A voxel is a sixteenth of a block.
    /// It stands centred on the origin and faces −Z, as all models do. It keeps its colours and
    /// glass, and gives off no light.
    ///
    /// # Errors
    /// If it shows no voxel, over 4 million of them, or over a million faces.
    pub fn to_model(&self) -> Result<Model> {
        model::build(&crate::text::file_name(&self.path), &self.volume, &self.palette)
            .map_err(|problem| file::fault(&self.path, problem))
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let read = || -> Result<Self, SourceError> {
            let chunks = Chunks::split(bytes)?;
            let (instances, mut palette) =
                (graph::visible_instances(&chunks)?, Palette::read(&chunks)?);
            let (volume, offset) = flatten(&instances, &mut palette)?;
            let corners = instances
                .iter()
                .filter(|own| !own.shape.voxels.is_empty())
                .flat_map(Instance::corners)
                .map(|corner| corner - offset);
            let provenance = Provenance {
                bounds: [I64Vec3::min, I64Vec3::max].map(|pick| {
                    let corner = corners.clone().fold(I64Vec3::ZERO, pick);
                    corner.try_into().unwrap_or_default()
                }),
                offset: offset.try_into().unwrap_or_default(),
                palette: Some(palette.slots().into()),
                ..Provenance::default()
            };
            Ok(Self { path: path.into(), volume, palette, provenance })
        };
        read().map_err(|problem| file::fault(path, problem))
    }
}

impl ChunkSource for VoxScene {
    fn load(
        &self,
        request: &ChunkRequest,
        writer: &mut ChunkWriter,
    ) -> Result<Supply, SourceError> {
        let resolve = |index| request.blocks().state(&self.palette.get(index).to_string());
        let sections = self.volume.sections(request.column(), resolve)?;
        let supply = if sections.is_empty() { Supply::Empty } else { Supply::Data };
        sections.into_iter().for_each(|(y, section)| writer.insert(y, section));
        Ok(supply)
    }

    fn columns(&self) -> Option<Box<dyn Iterator<Item = ColumnPos> + '_>> {
        Some(Box::new(self.volume.columns()))
    }

    fn provenance(&self) -> Provenance {
        self.provenance.clone()
    }
}

impl fmt::Debug for VoxScene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("VoxScene").field("path", &self.path).finish_non_exhaustive()
    }
}

/// Where instances overlap, the later shows. It comes with the place of its low corner in the scene.
fn flatten(
    instances: &[Instance],
    palette: &mut Palette,
) -> Result<(Volume, I64Vec3), SourceError> {
    Draft::check_count(instances.iter().map(|instance| instance.shape.voxels.len() as u64).sum())?;
    let voxels = || instances.iter().flat_map(Instance::voxels);
    let boxes = voxels().map(|(cell, _)| [cell, cell + 1]);
    let bounds = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let [low, end] = bounds.unwrap_or([I64Vec3::ZERO; 2]);
    let mut draft = Draft::new(end - low)?;
    for (cell, color) in voxels() {
        palette.count_voxel(color);
        draft.set((cell - low).as_uvec3(), color)?;
    }
    Ok((draft.finish(), low))
}
