//! What keeps a scene's edits and its place on the desktop: its file, a journal and a bookmark.

use voxlean::Blocks;

use super::{
    bookmark::{self, Bookmark},
    origin::Origin,
    recovery::{Journal, Leftover},
    saver::{Saver, Written},
};
use crate::{
    Result,
    args::SceneArgs,
    console,
    input::Input,
    viewer::{
        camera_controller::Place,
        command::Dialog,
        editor::{Change, State},
    },
};

pub struct Document {
    /// The world that was opened, or that it has since been saved as.
    pub origin: Origin,
    pub saver: Saver,
    pub journal: Journal,
    /// The edits that earlier viewers left unsaved in this world, until the user decides on them.
    pub leftovers: Vec<Leftover>,
    bookmark: Bookmark,
    /// Of a published world, until it is saved under another.
    title: Option<String>,
}

impl Document {
    pub fn open(args: &SceneArgs, input: &Input) -> Result<Self> {
        let origin = Origin::of_scene(args);
        Ok(Self {
            saver: Saver::new(input.file.clone()),
            journal: Journal::new(origin.clone())?,
            leftovers: Vec::new(),
            bookmark: Bookmark::new(origin.clone()),
            origin,
            title: input.title.clone(),
        })
    }

    /// The one that was left last, unless that is the overworld.
    pub fn last_dimension(args: &SceneArgs) -> Option<String> {
        bookmark::last_dimension(&Origin::of_scene(args))
    }

    /// Offers the edits that were left unsaved in this world, and tells of those in others. A former
    /// scene must have let go of its journals.
    pub fn welcome(&mut self) -> Option<Dialog> {
        let (own, others): (_, Vec<_>) =
            Leftover::all().into_iter().partition(|leftover| leftover.origin == self.origin);
        console::warn(others.iter().map(Leftover::reminder));
        self.leftovers = own;
        let count = self.leftovers.iter().map(|leftover| leftover.entries.len()).sum();
        (count > 0).then_some(Dialog::Recovery(count))
    }

    pub fn name(&self) -> String {
        self.title.clone().unwrap_or_else(|| self.origin.name())
    }

    /// Where the world was left.
    pub fn place(&self) -> Option<Place> {
        bookmark::place_in(&self.origin)
    }

    /// Call it in each frame.
    pub fn follow(&mut self, place: Place) {
        self.bookmark.follow(place);
    }

    /// Returns once the place is stored.
    pub fn flush(&mut self) {
        self.bookmark.flush();
    }

    pub fn check_editable(&self) -> Result<()> {
        match self.saver.is_exporting() {
            true => Err("the world is being exported; edit it when that is done".into()),
            false => Ok(()),
        }
    }

    /// `changes` have led to `state`.
    pub fn record(&mut self, changes: &[Change], state: State, blocks: &Blocks) {
        // A save that is under way will leave the file in another state than `saved`.
        if changes.is_empty() || state != self.saved() || self.saving_percent().is_some() {
            changes
                .iter()
                .for_each(|&(cell, block)| self.journal.add((cell, blocks.describe(block))));
        } else {
            self.journal.clear();
        }
    }

    /// As of the last save, or of opening.
    pub fn saved(&self) -> State {
        self.saver.saved
    }

    pub fn saving_percent(&self) -> Option<u64> {
        self.saver.percent()
    }

    /// What a save that has just ended did, and to which file. The world is now in `state`.
    pub fn poll_save(&mut self, state: State) -> Option<Result<(&'static str, String)>> {
        Some(self.saver.poll()?.map(|written| match written {
            Written::Export(path) => ("exported", path.display().to_string()),
            Written::World(file, saved) => {
                if state == saved {
                    self.journal.clear();
                }
                (self.origin, self.title) = (Origin::of_file(file.path()), None);
                self.journal.move_to(self.origin.clone());
                self.bookmark.add(self.origin.clone());
                ("saved", file.path().display().to_string())
            }
        }))
    }

    /// Drops the unsaved edits for good, unless the user has tried in vain to save them.
    pub fn give_up_edits(&self) {
        if !self.saver.has_failed {
            self.journal.clear();
        }
    }
}
