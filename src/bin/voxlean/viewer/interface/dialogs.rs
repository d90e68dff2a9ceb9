//! The list of keys, the block picker, the prompts for a place and a file, and the questions
//! about unsaved edits.

use std::path::PathBuf;

use egui::{Align2, Key, TextEdit, Ui, Window};

use super::{block_picker::BlockPicker, colors::RED};
use crate::{
    args, export_format, platform,
    viewer::{
        command::{Command, Destination, Dialog, KEYS, PlatformCommand, Wanted},
        scene::Scene,
    },
};

pub struct OpenDialog {
    pub kind: Dialog,
    text: String,
    /// What is wrong with the text that was last entered.
    problem: Option<&'static str>,
    /// Once it has been shown.
    picker: Option<BlockPicker>,
    /// The file that the user has been warned of.
    to_replace: Option<PathBuf>,
}

impl OpenDialog {
    pub fn new(kind: Dialog) -> Self {
        Self { kind, text: String::new(), problem: None, picker: None, to_replace: None }
    }

    pub fn takes_text(&self) -> bool {
        self.kind != Dialog::Keys
    }

    pub fn has_text(&self) -> bool {
        !self.text.is_empty()
    }

    /// For when the interface that has its textures is gone.
    pub fn forget_textures(&mut self) {
        self.picker = None;
    }

    /// Takes a path from the system's dialog, which has asked about replacing it.
    pub fn answer(&mut self, wanted: Wanted, path: PathBuf) -> Option<Command> {
        self.text = path.display().to_string();
        self.to_replace = Some(path.clone());
        self.command_for(wanted, path)
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, scene: &Scene, commands: &mut Vec<Command>) -> bool {
        let (kind, mut is_open, mut command) = (self.kind, true, None);
        let window = Window::new(kind.title())
            .collapsible(false)
            .resizable(false)
            .anchor(Align2::CENTER_CENTER, [0.0; 2]);
        window.open(&mut is_open).show(ui.ctx(), |ui| match kind {
            Dialog::Keys => _ = egui::ScrollArea::both().show(ui, list_keys),
            Dialog::Blocks => command = self.choose_block(ui, scene).map(Command::Choose),
            Dialog::GoTo => command = self.ask_for_place(ui).map(Command::GoTo),
            Dialog::Path(wanted) => command = self.ask_for_path(ui, wanted),
            Dialog::Unsaved => command = ask_about_edits(ui),
            Dialog::Recovery(count) => command = offer_recovery(ui, count),
        });
        is_open &= command.is_none();
        commands.extend(command);
        is_open
    }

    /// Returns whether Enter was pressed.
    fn prompt(&mut self, ui: &mut Ui, hint: &str) -> bool {
        let id = ui.scope_id().with("prompt");
        if !ui.memory(|memory| memory.has_focus(id)) {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        ui.add(
            TextEdit::singleline(&mut self.text)
                .id(id)
                .hint_text(hint)
                .return_key(None)
                .desired_width(f32::INFINITY),
        );
        self.problem.map(|problem| ui.colored_label(RED, problem));
        ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn ask_for_place(&mut self, ui: &mut Ui) -> Option<Destination> {
        let is_entered = self.prompt(ui, "X Z for the surface, or X Y Z");
        if ui.button("Back to the start").clicked() {
            return Some(Destination::Start);
        }
        let destination = is_entered.then(|| destination(&self.text))?;
        destination.inspect_err(|problem| self.problem = Some(problem)).ok()
    }

    /// It stands behind the system's dialog, or in for it where there is none.
    fn ask_for_path(&mut self, ui: &mut Ui, wanted: Wanted) -> Option<Command> {
        let is_entered = self.prompt(ui, "its path");
        if wanted == Wanted::Output {
            ui.label("End it in .voxlean to keep all of it, or in .schem, .vox or .glb to export.");
        }
        // File managers copy a path with quotes around it.
        let path = self.text.trim().trim_matches(['"', '\'']);
        let path = (is_entered && !path.is_empty()).then(|| path.into())?;
        self.command_for(wanted, path)
    }

    fn command_for(&mut self, wanted: Wanted, path: PathBuf) -> Option<Command> {
        match wanted {
            Wanted::File | Wanted::Folder => Some(Command::Open(path)),
            Wanted::Pack | Wanted::PackFolder => Some(Command::AddPack(path)),
            Wanted::Output => {
                let path = export_format::with_known_ending(path);
                self.problem = Some("that file exists; press Enter again to replace it");
                let is_confirmed = self.to_replace.replace(path.clone()).as_ref() == Some(&path);
                (is_confirmed || !path.exists())
                    .then_some(Command::Platform(PlatformCommand::SaveAs(path)))
            }
        }
    }

    fn choose_block(&mut self, ui: &mut Ui, scene: &Scene) -> Option<String> {
        let is_entered = self.prompt(ui, "a name, or a state such as oak_log[axis=x]");
        let blocks = scene.input.world.blocks();
        let picker = self.picker.get_or_insert_with(|| BlockPicker::new(blocks));
        picker.show(ui, blocks, &self.text, is_entered)
    }
}

fn ask_about_edits(ui: &mut Ui) -> Option<Command> {
    ui.label("The world has edits that are not saved.");
    ui.label(platform::WHAT_SAVING_DOES);
    choose(
        ui,
        [
            ("Save (Enter)", Key::Enter, Command::Platform(PlatformCommand::Save)),
            ("Discard (Delete)", Key::Delete, Command::Discard),
            ("Cancel (Esc)", Key::Escape, Command::Cancel),
        ],
    )
}

fn offer_recovery(ui: &mut Ui, count: usize) -> Option<Command> {
    ui.label(format!("Some earlier edits to this world were never saved: {count} in all."));
    ui.label(
        "Recovering sets those blocks again, even any that have changed since. It can be undone.",
    );
    choose(
        ui,
        [
            ("Recover (Enter)", Key::Enter, Command::Platform(PlatformCommand::Recover)),
            ("Discard (Delete)", Key::Delete, Command::Platform(PlatformCommand::Forget)),
            ("Ask next time (Esc)", Key::Escape, Command::Cancel),
        ],
    )
}

fn choose(ui: &mut Ui, answers: [(&str, Key, Command); 3]) -> Option<Command> {
    let chosen = ui.horizontal_wrapped(|ui| {
        let chosen = answers.map(|(label, key, command)| {
            (ui.button(label).clicked() || ui.input(|input| input.key_pressed(key)))
                .then_some(command)
        });
        chosen.into_iter().flatten().next()
    });
    chosen.inner
}

fn list_keys(ui: &mut Ui) {
    egui::Grid::new("keys").striped(true).show(ui, |ui| {
        for [keys, action] in KEYS.into_iter().chain(platform::KEYS) {
            ui.strong(keys);
            ui.label(action);
            ui.end_row();
        }
    });
}

/// From coordinates as the game shows them or takes them, with commas, slashes or spaces.
fn destination(text: &str) -> Result<Destination, &'static str> {
    const EXPECTED: &str = "expected X Z or X Y Z, each up to a billion, as in -330 625";
    match Vec::from_iter(text.split([',', '/', ' ']).filter(|number| !number.is_empty()))[..] {
        [x, z] => args::point(&[x, "0", z].join(",")).map(|[x, _, z]| Destination::Surface([x, z])),
        ref numbers => args::point(&numbers.join(",")).map(Destination::Point),
    }
    .or(Err(EXPECTED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_are_read_as_people_copy_them() {
        for text in ["-330,72.5,6", " -330, 72.5, 6 ", "-330 72.5 6", "-330.0 / 72.500 / 6"] {
            assert_eq!(destination(text), Ok(Destination::Point([-330.0, 72.5, 6.0])));
        }
        assert_eq!(destination("-330, 6"), Ok(Destination::Surface([-330.0, 6.0])));
        for text in ["-330 72,5 6", "7", "", "nan 1", "1 2e9"] {
            assert!(destination(text).is_err(), "{text}");
        }
    }
}
