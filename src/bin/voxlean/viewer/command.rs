//! What the user can ask for, and the keys that ask.

use std::path::PathBuf;

use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey};

use crate::packs::PackArg;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Break,
    Place,
    Pick,
    /// Holds the block of this name.
    Choose(String),
    Undo,
    Redo,
    GoTo(Destination),
    Orbit,
    /// Cuts off what lies above the block under the cursor, or ends the cut.
    ToggleCut,
    /// By this many layers.
    MoveCut(i32),
    ToggleAnimation,
    Open(PathBuf),
    /// Opens another of the same world.
    Dimension(String),
    /// Puts it on top of the others.
    AddPack(PathBuf),
    /// From the bottom up.
    SetPacks(Vec<PackArg>),
    /// Goes on with what had to wait because of unsaved edits.
    Discard,
    Screenshot {
        is_large: bool,
    },
    Platform(PlatformCommand),
    Toggle(Pane),
    TakeMouse,
    /// Lets go of the mouse, and closes the dialog.
    Cancel,
    Quit,
}

/// What the desktop and the page each do in their own way.
#[derive(Clone, Debug, PartialEq)]
pub enum PlatformCommand {
    /// To where it was saved before, or else to a file that it asks for. A page downloads it.
    Save,
    SaveAs(PathBuf),
    /// Makes the edits again that an earlier viewer left unsaved.
    Recover,
    /// Deletes those.
    Forget,
    /// Copies the `render` command for it, or in a page its link.
    CopyView,
    /// Loses the device, as a driver's crash does.
    ResetDevice,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Point([f64; 3]),
    /// At this X and Z.
    Surface([f64; 2]),
    /// The view that the world has when it is first opened.
    Start,
}

/// A part of the interface that comes and goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pane {
    Controls,
    Profiler,
    Dialog(Dialog),
}

/// One is open at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialog {
    Keys,
    Blocks,
    GoTo,
    Path(Wanted),
    Unsaved,
    /// Of so many edits.
    Recovery(usize),
}

impl Dialog {
    pub fn title(self) -> &'static str {
        match self {
            Self::Keys => "Keys",
            Self::Blocks => "Blocks",
            Self::GoTo => "Go to",
            Self::Path(wanted) => wanted.title(),
            Self::Unsaved => "Unsaved edits",
            Self::Recovery(_) => "Recover edits",
        }
    }
}

/// What a path is asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wanted {
    File,
    Folder,
    Pack,
    PackFolder,
    Output,
}

impl Wanted {
    pub fn title(self) -> &'static str {
        match self {
            Self::File => "Open a world, model or pack",
            Self::Folder => "Open a world's folder",
            Self::Pack => "Add a pack",
            Self::PackFolder => "Add a pack's folder",
            Self::Output => "Save the world as",
        }
    }
}

/// Each platform has a few more.
pub const KEYS: [[&str; 2]; 15] = [
    ["W A S D, arrows", "fly"],
    ["Space, Shift", "rise, sink"],
    ["F, wheel", "hurry; set the speed, or zoom"],
    ["click, Esc", "take and release the mouse"],
    ["left, right, middle button", "break, place and pick a block"],
    ["E", "choose a block"],
    ["Ctrl+Z, Ctrl+Y", "undo, redo"],
    ["G, Home", "go to coordinates; go to the start"],
    ["O", "orbit the block under the cursor; drag to turn or pan"],
    ["X, [, ]", "cut above that block; lower, raise the cut"],
    ["T", "pause the animation"],
    ["C, P", "settings, profiler"],
    ["Ctrl+O, or drop a file", "open a world, model or pack"],
    ["Ctrl+Shift+O", "open a folder"],
    ["F1, H", "these keys"],
];

/// Whether Ctrl, or a Mac's Command key, is held.
pub fn is_shortcut(modifiers: ModifiersState) -> bool {
    modifiers.control_key() || modifiers.super_key()
}

impl Command {
    /// By the letter on the key, or failing that by the one that a US keyboard has in its `place`. So
    /// every command has a key in layouts that have no Latin letters, or put them under W A S D.
    pub fn of_key(key: &Key, place: KeyCode, modifiers: ModifiersState) -> Option<Self> {
        let letter = match key {
            Key::Named(NamedKey::Escape) => return Some(Self::Cancel),
            Key::Named(NamedKey::F1) => return Some(Self::Toggle(Pane::Dialog(Dialog::Keys))),
            Key::Named(NamedKey::F2) => return Some(Self::Screenshot { is_large: false }),
            Key::Named(NamedKey::F3) => return Some(Self::Screenshot { is_large: true }),
            Key::Named(NamedKey::F4) if !modifiers.alt_key() => {
                return Some(Self::Platform(PlatformCommand::CopyView));
            }
            Key::Named(NamedKey::Home) => return Some(Self::GoTo(Destination::Start)),
            Key::Named(NamedKey::F9) => return Some(Self::Platform(PlatformCommand::ResetDevice)),
            Key::Character(letter) => letter.to_lowercase(),
            Key::Dead(_) => String::new(),
            _ => return None,
        };
        // A shortcut that a Latin layout has elsewhere must not quit or undo by surprise.
        let has_other_meaning = is_shortcut(modifiers) && letter.is_ascii();
        let by_place = || {
            let us_letter = match place {
                KeyCode::BracketLeft => "[".into(),
                KeyCode::BracketRight => "]".into(),
                _ => format!("{place:?}").strip_prefix("Key")?.to_lowercase(),
            };
            Self::of_letter(&us_letter, modifiers).filter(|_| !has_other_meaning)
        };
        Self::of_letter(&letter, modifiers).or_else(by_place)
    }

    fn of_letter(letter: &str, modifiers: ModifiersState) -> Option<Self> {
        let open = |dialog| Self::Toggle(Pane::Dialog(dialog));
        Some(match (is_shortcut(modifiers), letter) {
            (true, "z") if modifiers.shift_key() => Self::Redo,
            (true, "z") => Self::Undo,
            (true, "y") => Self::Redo,
            (true, "o") if modifiers.shift_key() => open(Dialog::Path(Wanted::Folder)),
            (true, "o") => open(Dialog::Path(Wanted::File)),
            (true, "s") if modifiers.shift_key() => open(Dialog::Path(Wanted::Output)),
            (true, "s") => Self::Platform(PlatformCommand::Save),
            (true, "q") => Self::Quit,
            (false, "e") => open(Dialog::Blocks),
            (false, "g") => open(Dialog::GoTo),
            (false, "h" | "?") => open(Dialog::Keys),
            (false, "o") => Self::Orbit,
            (false, "x") => Self::ToggleCut,
            (false, "[") => Self::MoveCut(-1),
            (false, "]") => Self::MoveCut(1),
            (false, "t") => Self::ToggleAnimation,
            (false, "c") => Self::Toggle(Pane::Controls),
            (false, "p") => Self::Toggle(Pane::Profiler),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_layout_reaches_the_commands() {
        let (none, ctrl) = (ModifiersState::empty(), ModifiersState::CONTROL);
        let blocks = Command::Toggle(Pane::Dialog(Dialog::Blocks));
        for (letter, place, modifiers, command) in [
            ("у", KeyCode::KeyE, none, Some(blocks.clone())),
            ("ы", KeyCode::KeyS, ctrl, Some(Command::Platform(PlatformCommand::Save))),
            // Dvorak has E and O where D and S steer.
            (".", KeyCode::KeyE, none, Some(blocks)),
            ("r", KeyCode::KeyO, none, Some(Command::Orbit)),
            ("z", KeyCode::Slash, ctrl, Some(Command::Undo)),
            ("'", KeyCode::KeyQ, ctrl, None),
            // German swaps Y and Z.
            ("z", KeyCode::KeyY, ctrl, Some(Command::Undo)),
            ("ü", KeyCode::BracketLeft, none, Some(Command::MoveCut(-1))),
        ] {
            assert_eq!(Command::of_key(&Key::Character(letter.into()), place, modifiers), command);
        }
    }
}
