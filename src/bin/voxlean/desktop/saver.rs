//! Saves the viewer's world on a thread of its own.

use std::{
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
};

use parking_lot::Mutex;
use voxlean::{Save, World, WorldFile};

use crate::{Result, crop::Crop, export::Export, viewer::editor::State};

#[derive(Default)]
pub struct Saver {
    /// Where the world was last saved, or opened from.
    pub file: Option<WorldFile>,
    /// As of the last save, or of opening.
    pub saved: State,
    /// Whether the last save did.
    pub has_failed: bool,
    running: Option<Running>,
}

struct Running {
    thread: JoinHandle<Result<()>>,
    written: Written,
    percent: Arc<Mutex<u64>>,
}

pub enum Written {
    /// It holds all of the world, as it was in that state.
    World(WorldFile, State),
    /// In a format that may lose something, so it does not count as a save.
    Export(PathBuf),
}

impl Saver {
    pub fn new(file: Option<WorldFile>) -> Self {
        Self { file, saved: State::default(), has_failed: false, running: None }
    }

    /// `save` is of `file`, and of the world in `state`.
    pub fn save(&mut self, file: WorldFile, save: Save, state: State) -> Result<()> {
        self.start(Written::World(file, state), |progress| Ok(save.write(progress).map(drop)?))
    }

    /// It reads `world` as it goes, which must not be edited while it [`is_exporting`](Self::is_exporting).
    pub fn export(&mut self, path: PathBuf, world: &World) -> Result<()> {
        let world = world.cropped(Crop::OPEN.bounds());
        self.start(Written::Export(path.clone()), move |progress| {
            Export::default().write(&world, &path, progress)
        })
    }

    pub fn is_exporting(&self) -> bool {
        matches!(self.running, Some(Running { written: Written::Export(_), .. }))
    }

    /// How far the save is, if one is under way.
    pub fn percent(&self) -> Option<u64> {
        self.running.as_ref().map(|running| *running.percent.lock())
    }

    /// The outcome of a save that has just ended.
    pub fn poll(&mut self) -> Option<Result<Written>> {
        let Running { thread, written, .. } =
            self.running.take_if(|running| running.thread.is_finished())?;
        let outcome = thread.join().unwrap_or_else(|_| Err("saving has failed".into()));
        self.has_failed = outcome.is_err();
        if let (Ok(()), Written::World(file, state)) = (&outcome, &written) {
            (self.file, self.saved) = (Some(file.clone()), *state);
        }
        Some(outcome.map(|()| written))
    }

    fn start(
        &mut self,
        written: Written,
        write: impl FnOnce(&mut dyn FnMut(u64, u64)) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        if self.running.is_some() {
            return Err("the last save is still being written; try again when it is done".into());
        }
        let percent = Arc::new(Mutex::new(0));
        let shown = percent.clone();
        let write = move || write(&mut |done, total| *shown.lock() = done * 100 / total.max(1));
        let thread = thread::Builder::new().name("saver".into()).spawn(write)?;
        self.running = Some(Running { thread, written, percent });
        Ok(())
    }
}

/// A window that is destroyed does not cut the save off.
impl Drop for Saver {
    fn drop(&mut self) {
        drop(self.running.take().map(|running| running.thread.join()));
    }
}
