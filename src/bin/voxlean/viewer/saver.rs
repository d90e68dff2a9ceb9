//! Saves the viewer's world on a thread of its own.

use std::{
    sync::Arc,
    thread::{self, JoinHandle},
};

use parking_lot::Mutex;
use voxlean::{Save, WorldFile};

use super::editor::State;
use crate::Result;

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
    thread: JoinHandle<voxlean::Result<u64>>,
    file: WorldFile,
    state: State,
    percent: Arc<Mutex<u64>>,
}

impl Saver {
    pub fn new(file: Option<WorldFile>) -> Self {
        Self { file, saved: State::default(), has_failed: false, running: None }
    }

    /// `save` is of `file`, and of the world in `state`.
    pub fn start(&mut self, file: WorldFile, save: Save, state: State) -> Result<()> {
        if self.running.is_some() {
            return Err("the last save is still being written; try again when it is done".into());
        }
        let percent = Arc::new(Mutex::new(0));
        let shown = percent.clone();
        let write = move || save.write(|done, total| *shown.lock() = done * 100 / total);
        let thread = thread::Builder::new().name("saver".into()).spawn(write)?;
        self.running = Some(Running { thread, file, state, percent });
        Ok(())
    }

    /// How far the save is, if one is under way.
    pub fn percent(&self) -> Option<u64> {
        self.running.as_ref().map(|running| *running.percent.lock())
    }

    /// The outcome of a save that has just ended.
    pub fn poll(&mut self) -> Option<Result<WorldFile>> {
        let Running { thread, file, state, .. } =
            self.running.take_if(|running| running.thread.is_finished())?;
        let outcome = thread.join().map_err(|_| "saving has failed".into());
        self.has_failed = !matches!(outcome, Ok(Ok(_)));
        Some(outcome.and_then(|written| Ok(written?)).map(|_| {
            (self.file, self.saved) = (Some(file.clone()), state);
            file
        }))
    }
}

/// A window that is destroyed does not cut the save off.
impl Drop for Saver {
    fn drop(&mut self) {
        drop(self.running.take().map(|running| running.thread.join()));
    }
}
