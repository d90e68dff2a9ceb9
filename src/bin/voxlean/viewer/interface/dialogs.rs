//! The list of keys, the block chooser, the prompts for a place and a file, and the questions
//! about unsaved edits.

use std::path::PathBuf;

use egui::{Align2, Key, ScrollArea, TextEdit, Ui, Window};

use super::colors::RED;
use crate::{
    args,
    viewer::{
        command::{Command, Dialog, KEYS},
        scene::Scene,
    },
};

pub struct OpenDialog {
    pub kind: Dialog,
    text: String,
    /// What is wrong with the text that was last entered.
    problem: Option<&'static str>,
    /// The blocks to choose from, once they have been asked for.
    names: Option<Vec<String>>,
    /// The file that the user has been warned of.
    to_replace: Option<PathBuf>,
}

impl OpenDialog {
    pub fn new(kind: Dialog) -> Self {
        Self { kind, text: String::new(), problem: None, names: None, to_replace: None }
    }

    pub fn takes_text(&self) -> bool {
        self.kind != Dialog::Keys
    }

    /// Returns whether it stays open.
    pub fn show(&mut self, ui: &Ui, scene: &Scene, commands: &mut Vec<Command>) -> bool {
        let (kind, mut is_open, mut command) = (self.kind, true, None);
        let window = Window::new(kind.title())
            .collapsible(false)
            .resizable(false)
            .anchor(Align2::CENTER_CENTER, [0.0; 2]);
        window.open(&mut is_open).show(ui.ctx(), |ui| match kind {
            Dialog::Keys => list_keys(ui),
            Dialog::Blocks => command = self.choose_block(ui, scene).map(Command::Choose),
            Dialog::GoTo if self.prompt(ui, "X, Y, Z") => {
                match args::point(&with_commas(&self.text)) {
                    Ok(position) => command = Some(Command::GoTo(position)),
                    Err(problem) => self.problem = Some(problem),
                }
            }
            Dialog::Open => command = self.ask_for_path(ui).map(Command::Open),
            Dialog::SaveAs => command = self.ask_where_to_save(ui).map(Command::SaveAs),
            Dialog::Unsaved => command = ask_about_edits(ui),
            Dialog::Recovery => command = offer_recovery(ui, scene),
            Dialog::GoTo => {}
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
        ui.add(TextEdit::singleline(&mut self.text).id(id).hint_text(hint).return_key(None));
        self.problem.map(|problem| ui.colored_label(RED, problem));
        ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn ask_for_path(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        // File managers copy a path with quotes around it.
        let path =
            self.prompt(ui, "its path").then(|| self.text.trim().trim_matches(['"', '\'']))?;
        (!path.is_empty()).then(|| path.into())
    }

    /// Always with our own ending, so that no other kind of file can be replaced.
    fn ask_where_to_save(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let mut path = self.ask_for_path(ui)?;
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("voxlean")) {
            path.add_extension("voxlean");
        }
        self.problem = Some("that file exists; press Enter again to replace it");
        let is_confirmed = self.to_replace.replace(path.clone()).as_ref() == Some(&path);
        (is_confirmed || !path.exists()).then_some(path)
    }

    /// Enter takes a state as it is typed, or else the best match.
    fn choose_block(&mut self, ui: &mut Ui, scene: &Scene) -> Option<String> {
        let is_entered = self.prompt(ui, "a name, or a state such as oak_log[axis=x]");
        let wanted = self.text.trim().to_lowercase().replace(' ', "_");
        let names = self.names.get_or_insert_with(|| scene.input.world.blocks().names());
        let short = names.iter().map(|name| name.trim_start_matches("minecraft:"));
        let mut matches: Vec<&str> =
            short.filter(|name| name.contains(wanted.trim_start_matches("minecraft:"))).collect();
        matches.sort_by_key(|name| (*name != wanted, !name.starts_with(&wanted)));

        let mut chosen =
            if wanted.contains('[') { Some(self.text.trim()) } else { matches.first().copied() }
                .filter(|_| is_entered);
        let height = ui.spacing().interact_size.y;
        ScrollArea::vertical().max_height(240.0).auto_shrink(false).show_rows(
            ui,
            height,
            matches.len(),
            |ui, rows| {
                for &name in &matches[rows] {
                    if ui.selectable_label(false, name).clicked() {
                        chosen = Some(name);
                    }
                }
            },
        );
        chosen.map(str::to_owned)
    }
}

fn ask_about_edits(ui: &mut Ui) -> Option<Command> {
    ui.label("The world has edits that are not saved.");
    choose(
        ui,
        [
            ("Save (Enter)", Key::Enter, Command::Save),
            ("Discard (Delete)", Key::Delete, Command::Discard),
            ("Cancel (Esc)", Key::Escape, Command::Cancel),
        ],
    )
}

fn offer_recovery(ui: &mut Ui, scene: &Scene) -> Option<Command> {
    let count: usize = scene.leftovers.iter().map(|leftover| leftover.entries.len()).sum();
    ui.label(format!("Some earlier edits to this world were never saved: {count} in all."));
    ui.label(
        "Recovering sets those blocks again, even any that have changed since. It can be undone.",
    );
    choose(
        ui,
        [
            ("Recover (Enter)", Key::Enter, Command::Recover),
            ("Discard (Delete)", Key::Delete, Command::Forget),
            ("Ask next time (Esc)", Key::Escape, Command::Cancel),
        ],
    )
}

fn choose(ui: &mut Ui, answers: [(&str, Key, Command); 3]) -> Option<Command> {
    let chosen = ui.horizontal(|ui| {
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
        for [keys, action] in KEYS {
            ui.strong(keys);
            ui.label(action);
            ui.end_row();
        }
    });
}

/// Coordinates as the game shows them or takes them, with slashes or spaces, in the command line's form.
fn with_commas(text: &str) -> String {
    Vec::from_iter(text.split([',', '/', ' ']).filter(|number| !number.is_empty())).join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coordinates_are_read_as_people_copy_them() {
        for text in ["-330,72.5,6", " -330, 72.5, 6 ", "-330 72.5 6", "-330.0 / 72.500 / 6"] {
            assert_eq!(args::point(&with_commas(text)), Ok([-330.0, 72.5, 6.0]));
        }
        assert!(args::point(&with_commas("-330 72,5 6")).is_err());
    }
}
