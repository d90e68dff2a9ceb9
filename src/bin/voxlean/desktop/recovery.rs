//! Keeps the edits that are not saved in a file of their own, so that a crash costs none of them.
//!
//! A journal lies in the user's state folder. Its first line names the world, and each further line
//! is `[[x, y, z], "state"]`. Lines are only added, and one that a power cut has torn is passed over.
//! A viewer holds a lock on its journal, so one without a lock was left behind.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, JoinHandle},
};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::origin::{Origin, state_folder};
use crate::{Result, console, viewer::editor::Entry};

const FORMAT: &str = "voxlean unsaved edits 1";
const ENDING: &str = "edits";

/// A journal's first line.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    #[serde(flatten)]
    origin: Origin,
}

/// A journal that no running viewer has.
pub struct Leftover {
    pub origin: Origin,
    pub entries: Vec<Entry>,
    path: PathBuf,
    /// Locked, so that no other viewer offers it too.
    _file: File,
}

impl Leftover {
    /// All that hold any edit, the oldest first.
    pub fn all() -> Vec<Self> {
        let listing = folder().and_then(fs::read_dir).into_iter().flatten().flatten();
        let is_journal = |file: &fs::DirEntry| file.path().extension() == Some(ENDING.as_ref());
        let mut files = Vec::from_iter(
            listing
                .filter(is_journal)
                .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path()))),
        );
        files.sort();
        files.into_iter().filter_map(|(_, path)| Self::read(path)).collect()
    }

    /// Says how to get at it, for a viewer that shows another world.
    pub fn reminder(&self) -> String {
        let Origin { path, seed, dimension, crop } = &self.origin;
        let options = [("dimension", dimension), ("crop", crop)].into_iter();
        let options =
            options.filter_map(|(name, own)| Some(format!(" --{name} {}", own.as_ref()?)));
        let options = String::from_iter(options);
        let remedy = match path {
            None => format!("view --seed {}{options}", seed.unwrap_or_default()),
            Some(path) if !Path::new(path).exists() => {
                format!("put it back at \"{path}\". To drop them, delete {}", self.path.display())
            }
            Some(path) => format!("view \"{path}\"{options}"),
        };
        format!("another world has edits that were never saved; to recover them, {remedy}")
    }

    pub fn discard(self) -> io::Result<()> {
        fs::remove_file(&self.path)
    }

    fn read(path: PathBuf) -> Option<Self> {
        let file = File::open(&path).ok().filter(|file| file.try_lock().is_ok())?;
        let mut lines = BufReader::new(&file).split(b'\n').map_while(Result::ok);
        let Header { format, origin } = serde_json::from_slice(&lines.next()?).ok()?;
        let entries = Vec::from_iter(lines.filter_map(|line| serde_json::from_slice(&line).ok()));
        (format == FORMAT && !entries.is_empty()).then_some(Self {
            origin: origin.normalized(),
            entries,
            path,
            _file: file,
        })
    }
}

enum Request {
    Add(Entry),
    /// Its entries have been added, so it can go once they are on the disk.
    Replace(Leftover),
    /// The world has been saved under another name, and edited since.
    Move(Origin),
    Clear,
}

/// Writes on a thread of its own. Dropping it waits for that, and leaves the file.
pub struct Journal {
    requests: Option<Sender<Request>>,
    thread: Option<JoinHandle<()>>,
}

impl Journal {
    /// No file is made before the first entry.
    pub fn new(origin: Origin) -> Result<Self> {
        let (requests, received) = mpsc::channel();
        let writer = Writer { origin, entries: Vec::new(), file: None };
        let thread =
            thread::Builder::new().name("journal".into()).spawn(|| writer.run(received))?;
        Ok(Self { requests: Some(requests), thread: Some(thread) })
    }

    pub fn add(&self, entry: Entry) {
        self.send(Request::Add(entry));
    }

    pub fn take_place_of(&self, leftover: Leftover) {
        self.send(Request::Replace(leftover));
    }

    pub fn move_to(&self, origin: Origin) {
        self.send(Request::Move(origin));
    }

    /// For when the edits are saved, undone or given up.
    pub fn clear(&self) {
        self.send(Request::Clear);
    }

    fn send(&self, request: Request) {
        // The thread ends only when this is dropped.
        let _ = self.requests.as_ref().and_then(|requests| requests.send(request).ok());
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        self.requests = None;
        drop(self.thread.take().map(JoinHandle::join));
    }
}

struct Writer {
    origin: Origin,
    entries: Vec<Entry>,
    /// With its path, and how many of the entries it has.
    file: Option<(File, PathBuf, usize)>,
}

impl Writer {
    fn run(mut self, requests: Receiver<Request>) {
        let (mut outdated, mut has_failed) = (Vec::new(), false);
        while let Ok(first) = requests.recv() {
            for request in [first].into_iter().chain(requests.try_iter()) {
                match request {
                    Request::Add(entry) => self.entries.push(entry),
                    Request::Replace(Leftover { path, _file, .. }) => outdated.push((_file, path)),
                    Request::Move(origin) if origin == self.origin => {}
                    Request::Move(origin) => {
                        self.origin = origin;
                        outdated.extend(self.file.take().map(|(file, path, _)| (file, path)));
                    }
                    Request::Clear => {
                        self.entries.clear();
                        outdated.extend(self.file.take().map(|(file, path, _)| (file, path)));
                    }
                }
            }
            let outcome = self
                .write()
                .and_then(|()| outdated.drain(..).try_for_each(|(_, path)| fs::remove_file(path)));
            if let (Err(error), false) = (&outcome, has_failed) {
                console::warn([format!(
                    "unsaved edits cannot be kept for recovery ({error}); save the world often"
                )]);
            }
            has_failed = outcome.is_err();
        }
    }

    fn write(&mut self) -> io::Result<()> {
        let (file, _, written) = match &mut self.file {
            Some(open) => open,
            None if self.entries.is_empty() => return Ok(()),
            None => self.file.insert(create(&self.origin)?),
        };
        // Each starts its line, so that one which was torn does not take the next with it.
        let lines = self.entries[*written..].iter().map(|entry| format!("\n{}", json!(entry)));
        file.write_all(String::from_iter(lines).as_bytes())?;
        file.sync_data()?;
        *written = self.entries.len();
        Ok(())
    }
}

fn create(origin: &Origin) -> io::Result<(File, PathBuf, usize)> {
    let folder = folder()?;
    fs::create_dir_all(&folder)?;
    let mut builder = tempfile::Builder::new();
    let mut file = builder.prefix("").suffix(&format!(".{ENDING}")).tempfile_in(&folder)?;
    file.as_file().lock()?;
    write!(file, "{}", json!(Header { format: FORMAT.into(), origin: origin.clone() }))?;
    // Windows cannot sync a folder, and needs no such thing.
    let _ = File::open(&folder).and_then(|folder| folder.sync_all());
    let (file, path) = file.keep()?;
    Ok((file, path, 0))
}

fn folder() -> io::Result<PathBuf> {
    Ok(state_folder()?.join("recovery"))
}
