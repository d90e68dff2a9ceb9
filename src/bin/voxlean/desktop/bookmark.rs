//! Where each world was left, kept in one file in the user's state folder.

use std::{
    fs, io,
    path::PathBuf,
    sync::Once,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use voxlean::AtomicFile;

use super::origin::{Origin, state_folder};
use crate::{Result, console, viewer::camera_controller::Place};

const MOST_WORLDS: usize = 256;
/// A place is written once the camera has rested this long, so that a kill does not lose it.
const REST: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct Record {
    world: Origin,
    place: Place,
}

/// Follows one world's place. Dropping it writes the last.
pub struct Bookmark {
    /// The one that was opened, and the file that it was last saved as.
    worlds: Vec<Origin>,
    /// With when it was reached.
    latest: Option<(Place, Instant)>,
    written: Option<Place>,
    writer: Option<JoinHandle<()>>,
}

impl Bookmark {
    pub fn new(world: Origin) -> Self {
        Self { worlds: vec![world], latest: None, written: None, writer: None }
    }

    /// Has the file that the world was saved as open in the same place.
    pub fn add(&mut self, copy: Origin) {
        self.worlds.splice(1.., [copy]);
        self.worlds.dedup();
        self.written = None;
    }

    /// Call it in each frame. It does not wait for the disk.
    pub fn follow(&mut self, place: Place) {
        self.latest.take_if(|(latest, _)| *latest != place);
        let (_, since) = self.latest.get_or_insert_with(|| (place, Instant::now()));
        if since.elapsed() >= REST && self.writer.as_ref().is_none_or(JoinHandle::is_finished) {
            self.start_writing();
        }
    }

    /// Returns once the file has the latest place.
    pub fn flush(&mut self) {
        drop(self.writer.take().map(JoinHandle::join));
        self.start_writing();
        drop(self.writer.take().map(JoinHandle::join));
    }

    fn start_writing(&mut self) {
        static WARNING: Once = Once::new();
        let Some((place, _)) = self.latest.filter(|(place, _)| self.written != Some(*place)) else {
            return;
        };
        self.written = Some(place);
        let worlds = self.worlds.clone();
        let write = move || {
            if let Err(error) = write(worlds, place) {
                let warning = format!("worlds will not reopen where they were left: {error}");
                WARNING.call_once(|| console::warn([warning]));
            }
        };
        self.writer = thread::Builder::new().name("bookmark".into()).spawn(write).ok();
    }
}

impl Drop for Bookmark {
    fn drop(&mut self) {
        self.flush();
    }
}

pub fn place_in(world: &Origin) -> Option<Place> {
    let Record { place, .. } = read().into_iter().find(|record| record.world == *world)?;
    Some(Place { pose: place.pose.in_range(), ..place })
}

/// The dimension of `world` that was left last, unless that is the overworld.
pub fn last_dimension(world: &Origin) -> Option<String> {
    let mut worlds = read().into_iter().map(|record| record.world);
    worlds.find(|own| own.path == world.path && own.crop == world.crop)?.dimension
}

/// The latest first. A file that is missing or damaged has none.
fn read() -> Vec<Record> {
    let bytes = path().and_then(fs::read).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

fn write(worlds: Vec<Origin>, place: Place) -> Result<()> {
    let mut records = read();
    records.retain(|record| !worlds.contains(&record.world));
    records.splice(..0, worlds.into_iter().map(|world| Record { world, place }));
    records.truncate(MOST_WORLDS);
    fs::create_dir_all(state_folder()?)?;
    Ok(AtomicFile::write(path()?, &[], &serde_json::to_vec(&records)?)?)
}

fn path() -> io::Result<PathBuf> {
    Ok(state_folder()?.join("places.json"))
}
