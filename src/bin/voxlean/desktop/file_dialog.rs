//! The system's own dialogs for choosing a file or a folder.

use std::{
    env,
    path::{Path, PathBuf},
    pin::Pin,
    task::{Context, Poll, Waker},
    time::{Duration, Instant},
};

use rfd::{AsyncFileDialog, FileHandle};
use winit::window::Window;

use super::origin::Origin;
use crate::{export_format::ExportFormat, viewer::command::Wanted};

/// rfd gives one answer for a dialog that was cancelled and for one that could not be shown. Nobody
/// cancels faster than this.
const QUICKEST_CANCEL: Duration = Duration::from_secs(1);
const OPENED: [&str; 14] = [
    "dat",
    "mca",
    "linear",
    "voxlean",
    "schem",
    "schematic",
    "litematic",
    "nbt",
    "vox",
    "json",
    "gltf",
    "glb",
    "zip",
    "jar",
];

pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
    NotShown,
}

/// A dialog that is open beside the frames.
pub struct FileDialog {
    pub wanted: Wanted,
    answer: Pin<Box<dyn Future<Output = Option<FileHandle>>>>,
    since: Instant,
}

impl FileDialog {
    /// It starts beside `world`. `None` if the system has no dialogs.
    pub fn open(wanted: Wanted, world: &Origin, parent: &Window) -> Option<Self> {
        if !system_has_dialogs() {
            return None;
        }
        let path = world.path.as_deref().map(Path::new);
        let folder = path.and_then(Path::parent).map(PathBuf::from);
        let mut dialog = AsyncFileDialog::new().set_title(wanted.title()).set_parent(parent);
        if let Some(folder) = folder.filter(|own| own.is_dir()).or_else(|| env::current_dir().ok())
        {
            dialog = dialog.set_directory(folder);
        }
        let with_filter = |dialog: AsyncFileDialog, name: &str, endings: &[&str]| {
            let dialog = dialog.add_filter(name, endings);
            // There, filters are merged into one, in which `*` is no wildcard.
            if cfg!(target_os = "macos") { dialog } else { dialog.add_filter("All files", &["*"]) }
        };
        let answer: Pin<Box<dyn Future<Output = _>>> = match wanted {
            Wanted::File => {
                Box::pin(with_filter(dialog, "Worlds, models and packs", &OPENED).pick_file())
            }
            Wanted::Pack => Box::pin(with_filter(dialog, "Packs", &["zip", "jar"]).pick_file()),
            Wanted::Folder | Wanted::PackFolder => Box::pin(dialog.pick_folder()),
            Wanted::Output => {
                let stem = path.and_then(Path::file_stem).unwrap_or("world".as_ref()).display();
                let part = if world.crop.is_some() { "-part" } else { "" };
                let dialog = dialog.set_file_name(format!("{stem}{part}.voxlean"));
                let add = |dialog: AsyncFileDialog, format: ExportFormat| {
                    dialog.add_filter(description(format), &[format.ending()])
                };
                Box::pin(ExportFormat::ALL.into_iter().fold(dialog, add).save_file())
            }
        };
        Some(Self { wanted, answer, since: Instant::now() })
    }

    /// Call it in each frame, until it gives the answer.
    pub fn poll(&mut self) -> Option<Answer> {
        match self.answer.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Pending => None,
            Poll::Ready(Some(file)) => Some(Answer::Chosen(file.path().into())),
            Poll::Ready(None) if self.since.elapsed() < QUICKEST_CANCEL => Some(Answer::NotShown),
            Poll::Ready(None) => Some(Answer::Cancelled),
        }
    }
}

fn description(format: ExportFormat) -> &'static str {
    match format {
        ExportFormat::Voxlean => "voxlean world (.voxlean)",
        ExportFormat::Schem => "Sponge schematic (.schem)",
        ExportFormat::Vox => "MagicaVoxel scene (.vox)",
        ExportFormat::Glb => "glTF mesh (.glb)",
    }
}

/// Apart from Windows and macOS, it takes a desktop portal on the session's bus, or zenity.
fn system_has_dialogs() -> bool {
    let has_bus = env::var_os("DBUS_SESSION_BUS_ADDRESS").is_some()
        || dirs::runtime_dir().is_some_and(|folder| folder.join("bus").exists());
    let programs = env::var_os("PATH").unwrap_or_default();
    cfg!(any(windows, target_os = "macos"))
        || has_bus
        || env::split_paths(&programs).any(|folder| folder.join("zenity").is_file())
}
