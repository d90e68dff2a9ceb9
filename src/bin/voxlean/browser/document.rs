//! What keeps a scene's edits and its place in a page: a schematic to download, and the address.

use std::{path::Path, time::Duration};

use glam::IVec3;
use voxlean::{Blocks, Error, World};
use web_time::Instant;

use super::{address::Address, js};
use crate::{
    Result,
    args::{SceneArgs, USUAL_FOV},
    crop::Crop,
    input::Input,
    viewer::{
        camera_controller::Place,
        command::Dialog,
        editor::{Change, State},
    },
};

/// Safari allows 100 changes of the address in 30 seconds.
const ADDRESS_INTERVAL: Duration = Duration::from_millis(400);
/// In blocks. Edits that are further apart go into different schematics.
const GROUP_GAP: u32 = 32;

pub struct Document {
    name: String,
    /// As it was last written or read. `None` for a dropped file, which no link could bring back.
    address: Option<Address>,
    last_flush: Instant,
    place: Option<Place>,
    pub fov: f32,
    /// Each is downloaded as a schematic: all of a build, or else a box around each group of edits.
    boxes: Vec<Crop>,
    /// Those that are still to be written, with the state that they are of.
    download: Option<(Vec<World>, State)>,
    saved: State,
}

impl Document {
    pub fn open(args: &SceneArgs, input: &Input) -> Result<Self> {
        let name = match (args.input.as_deref().and_then(Path::file_name), &input.title) {
            (Some(name), _) => name.display().to_string(),
            (None, Some(title)) => title.clone(),
            (None, None) => format!("seed {}", args.seed),
        };
        Ok(Self {
            name,
            address: args.input.is_none().then(Address::present),
            last_flush: Instant::now(),
            place: None,
            fov: USUAL_FOV,
            boxes: Vec::from_iter(input.build.map(|_| Crop::OPEN)),
            download: None,
            saved: State::default(),
        })
    }

    /// A page keeps nothing of a dropped world.
    pub fn last_dimension(_: &SceneArgs) -> Option<String> {
        None
    }

    pub fn welcome(&mut self) -> Option<Dialog> {
        js::set_title(&format!("{} - voxlean", voxlean::printable(&self.name)));
        None
    }

    pub fn name(&self) -> String {
        self.name.clone()
    }

    pub fn has_link(&self) -> bool {
        self.address.is_some()
    }

    /// That of the link.
    pub fn place(&self) -> Option<Place> {
        self.address.as_ref()?.place()
    }

    /// The address, if the user has just gone to another.
    pub fn take_new_address(&mut self) -> Option<Address> {
        let (known, present) = (self.address.as_mut()?, Address::present());
        (std::mem::replace(known, present.clone()) != present).then_some(present)
    }

    /// Call it in each frame.
    pub fn follow(&mut self, place: Place) {
        self.place = Some(place);
        if self.last_flush.elapsed() >= ADDRESS_INTERVAL {
            self.flush();
        }
    }

    /// Puts the latest place in the address.
    pub fn flush(&mut self) {
        self.last_flush = Instant::now();
        let (Some(address), Some(place)) = (&mut self.address, self.place) else { return };
        let new = address.clone().at(place, self.fov);
        if new != *address {
            js::set_address(&new.to_string());
            *address = Address::present();
        }
    }

    pub fn check_editable(&self) -> Result<()> {
        match self.download {
            Some(_) => Err("the schematic is being made; edit when that is done".into()),
            None => Ok(()),
        }
    }

    /// `changes` have led to `state`.
    pub fn record(&mut self, changes: &[Change], state: State, _: &Blocks) {
        for cell in changes.iter().map(|&(cell, _)| IVec3::from(cell)) {
            // With its neighbours, as a schematic of air alone is refused.
            let own = Crop { min: cell - 1, max: cell + 1 };
            let is_near = |Crop { min, max }: &mut Crop| {
                cell.clamp(*min, *max).chebyshev_distance(cell) <= GROUP_GAP
            };
            let join = |a: Crop, b: Crop| Crop { min: a.min.min(b.min), max: a.max.max(b.max) };
            let joined = self.boxes.extract_if(.., is_near).fold(own, join);
            self.boxes.push(joined);
        }
        js::set_unsaved(state != self.saved);
    }

    pub fn start_download(&mut self, world: &World, state: State) -> Result<()> {
        self.boxes.first().ok_or("there are no edits to download yet")?;
        self.download =
            Some((self.boxes.iter().map(|own| world.cropped(own.bounds())).collect(), state));
        Ok(())
    }

    /// As of the last download, or of opening.
    pub fn saved(&self) -> State {
        self.saved
    }

    pub fn saving_percent(&self) -> Option<u64> {
        let (left, _) = self.download.as_ref()?;
        Some(100 - 100 * left.len() as u64 / self.boxes.len() as u64)
    }

    /// Writes the next schematic, if its terrain has come. Returns what a download that has just
    /// ended did, and its last file's name. The world is now in `state`.
    pub fn poll_save(&mut self, state: State) -> Option<Result<(&'static str, String)>> {
        let ((left, saved), mut bytes) = (self.download.as_mut()?, Vec::new());
        match left.last()?.write_schem(&mut bytes, |_, _| {}) {
            Err(Error::NotLoaded) => return None,
            Err(error) => return self.download.take().map(|_| Err(error.into())),
            Ok(()) => {}
        }
        let number = if self.boxes.len() > 1 { format!("-{}", left.len()) } else { String::new() };
        let name =
            format!("{}-edited{number}.schem", Path::new(&self.name).with_extension("").display());
        js::download(&name, &bytes);
        left.pop();
        left.is_empty().then_some(())?;
        (self.saved, self.download) = (*saved, None);
        js::set_unsaved(state != self.saved);
        Some(Ok(("downloaded", name)))
    }

    pub fn give_up_edits(&self) {
        js::set_unsaved(false);
    }
}
