//! Writes a world to a file in the format that its ending names, whole or not at all.

use std::path::{Path, PathBuf};

use voxlean::{AtomicFile, Error, GlbOptions, World, WorldFile};

use crate::{Result, export_format::ExportFormat, files_read};

#[derive(Clone, Debug, Default)]
pub struct Export {
    /// For a `.voxlean` file. With none, all is done on the calling thread.
    pub threads: usize,
    pub glb: GlbOptions,
}

impl Export {
    /// Any thread may call it, as with a [`World::cropped`] of a world that is in use elsewhere. It
    /// replaces no input, and leaves what the format cannot keep among the world's warnings.
    /// `progress` gets the work that is done and its total, which may be 0.
    pub fn write(
        mut self,
        world: &World,
        path: &Path,
        progress: impl FnMut(u64, u64),
    ) -> Result<()> {
        let written = match ExportFormat::of(path)? {
            ExportFormat::Voxlean => AtomicFile::check(path, &files_read::all()).and_then(|()| {
                let save = WorldFile::new(path).save(world);
                save.with_threads(self.threads).write(progress).map(drop)
            }),
            ExportFormat::Schem => drafted(path, |draft| world.write_schem(draft.file(), progress)),
            ExportFormat::Vox => drafted(path, |draft| world.write_vox(draft.file(), progress)),
            ExportFormat::Glb => drafted(path, |draft| {
                // The system's temporary folder is often in RAM.
                self.glb.spool_folder = draft.draft_path().parent().map(PathBuf::from);
                world.write_glb(draft.file(), &self.glb, progress)
            }),
        };
        written.map_err(advise_crop)
    }
}

fn drafted(
    path: &Path,
    write: impl FnOnce(&AtomicFile) -> voxlean::Result<()>,
) -> voxlean::Result<()> {
    let draft = AtomicFile::create(path, &files_read::all())?;
    write(&draft).and_then(|()| draft.commit())
}

/// Gives an endless world the remedy that fits a command which reads all of its input.
pub fn advise_crop(error: Error) -> crate::error::Error {
    match error {
        Error::EndlessWorld => {
            "a generated world has no end; choose a box of up to 32,000 blocks a \
             side with --crop, such as -128,,-128:127,,127"
                .into()
        }
        other => other.into(),
    }
}
