//! What can go wrong: errors stop an operation, warnings accompany one that went on.

use std::{fmt, path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use rustc_hash::FxHashSet;

use crate::ColumnPos;

/// The result of a fallible voxlean call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each message is one sentence, fit to show to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An argument is malformed or past a limit.
    #[error("{0}")]
    InvalidArgument(String),
    /// A file or folder cannot be used.
    #[error("{}: {problem}", path.display())]
    #[non_exhaustive]
    File {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it, and the remedy.
        problem: String,
    },
    /// The writer that the host gave has failed.
    #[error("the output cannot be written ({0}); make room or choose another")]
    Output(std::io::Error),
    /// A message is damaged, out of order or of another version.
    #[error("{0}")]
    BadMessage(String),
    /// A query met terrain that is not in memory, or the world's source answered
    /// [`Supply::NotYet`](crate::Supply::NotYet).
    #[error("that terrain is not loaded yet; try again later")]
    NotLoaded,
    /// The world's source failed to read a column. It is asked again, so the call may yet succeed.
    #[error("{problem}")]
    #[non_exhaustive]
    Unreadable {
        /// The column.
        column: ColumnPos,
        /// What the source said.
        problem: String,
    },
    /// The world's source answered [`Supply::Damaged`](crate::Supply::Damaged).
    #[error(
        "column {},{} is damaged, so it cannot be changed; restore its file from a copy",
        column.x,
        column.z
    )]
    #[non_exhaustive]
    Damaged {
        /// The column.
        column: ColumnPos,
    },
    /// The whole of an endless world was asked for.
    #[error("this world is endless, so it cannot be loaded whole; give a distance instead")]
    EndlessWorld,
    /// The device lacks something that the options require.
    #[error("{0}")]
    Unsupported(String),
    /// Neither the budget nor the device had room for an allocation.
    #[error("there is no video memory left for {bytes} more bytes; raise the budget")]
    #[non_exhaustive]
    OutOfMemory {
        /// What was asked for.
        bytes: u64,
    },
    /// The budget, as set or as the device's failures have lowered it, holds not even the nearest terrain.
    #[error(
        "the video memory budget is too small for this scene; it needs at least {} MiB",
        minimum_bytes.div_ceil(1 << 20)
    )]
    #[non_exhaustive]
    BudgetTooSmall {
        /// The least that will do.
        minimum_bytes: u64,
    },
    /// The device is gone. A new renderer on a new device draws the same world.
    #[error("the GPU was lost; make a new device and a new renderer")]
    DeviceLost,
    /// The view was removed, or belongs to another renderer.
    #[error("that view does not exist in this renderer")]
    UnknownView,
    /// The entity, model or skin was removed.
    #[error("that {0} does not exist any more")]
    StaleId(&'static str),
    /// The host did not submit the command buffers that `prepare` returned.
    #[error("{0}; submit what `prepare` returns, in order, before calling it again")]
    UploadsNotSubmitted(&'static str),
    /// A [`Shader`](crate::Shader) does not compile.
    #[error("the shader does not compile{}: {problem}", line.map_or(String::new(), |line| format!(" at line {line}")))]
    #[non_exhaustive]
    Shader {
        /// In the host's source, from 1. `None` if the fault lies in no line of it, as when `shade` is missing.
        line: Option<u32>,
        /// What the compiler says.
        problem: String,
    },
    /// A worker could not start, or it panicked, as it does when a source panics.
    #[error("a terrain worker failed: {0}")]
    Worker(String),
}

impl Error {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::InvalidArgument(message.into())
    }
}

/// Something that was skipped or replaced while the rest loaded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Warning(Arc<str>);

impl Warning {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string().into())
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Collects warnings from any thread, each distinct one once.
#[derive(Default)]
pub(crate) struct Warnings(Mutex<WarningLog>);

#[derive(Default)]
struct WarningLog {
    seen: FxHashSet<Warning>,
    unread: Vec<Warning>,
}

impl Warnings {
    pub fn push(&self, message: impl fmt::Display) {
        let warning = Warning::new(message);
        let mut log = self.0.lock();
        if log.seen.insert(warning.clone()) {
            log.unread.push(warning);
        }
    }

    pub fn take(&self) -> Vec<Warning> {
        std::mem::take(&mut self.0.lock().unread)
    }
}
