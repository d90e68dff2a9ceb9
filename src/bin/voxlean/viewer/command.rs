//! What the user can ask for, and the keys that ask.

use std::path::PathBuf;

use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey};

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Break,
    Place,
    Pick,
    /// Holds the block of this name.
    Choose(String),
    Undo,
    Redo,
    GoTo([f64; 3]),
    Orbit,
    Open(PathBuf),
    /// To where it was saved before, or else to a file that it asks for.
    Save,
    SaveAs(PathBuf),
    /// Goes on with what had to wait because of unsaved edits.
    Discard,
    /// Makes the edits again that an earlier viewer left unsaved.
    Recover,
    /// Deletes those.
    Forget,
    Screenshot,
    /// Loses the device, as a driver's crash does.
    ResetDevice,
    Toggle(Pane),
    TakeMouse,
    /// Lets go of the mouse, and closes the dialog.
    Cancel,
    Quit,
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
    Open,
    SaveAs,
    Unsaved,
    Recovery,
}

impl Dialog {
    pub fn title(self) -> &'static str {
        match self {
            Self::Keys => "Keys",
            Self::Blocks => "Blocks",
            Self::GoTo => "Go to",
            Self::Open => "Open a world, model or pack",
            Self::SaveAs => "Save the world as",
            Self::Unsaved => "Unsaved edits",
            Self::Recovery => "Recover edits",
        }
    }
}

pub const KEYS: [[&str; 2]; 18] = [
    ["W A S D, arrows", "fly"],
    ["Space, Shift", "rise, sink"],
    ["F, wheel", "hurry; set the speed, or the orbit's distance"],
    ["click, Esc", "take and release the mouse"],
    ["left, right, middle button", "break, place and pick a block"],
    ["E", "choose a block"],
    ["Ctrl+Z, Ctrl+Y", "undo, redo"],
    ["G", "go to coordinates"],
    ["O", "orbit the block under the cursor; drag to turn"],
    ["C", "controls"],
    ["P", "profiler"],
    ["Ctrl+O, or drop a file", "open a world, model or pack"],
    ["Ctrl+S, Ctrl+Shift+S", "save the world; save it as"],
    ["F2", "save a screenshot"],
    ["F9", "restart the graphics device"],
    ["F1, H", "these keys"],
    ["Ctrl+plus, Ctrl+minus", "scale the interface"],
    ["Ctrl+Q", "quit"],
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
            Key::Named(NamedKey::F2) => return Some(Self::Screenshot),
            Key::Named(NamedKey::F9) => return Some(Self::ResetDevice),
            Key::Character(letter) => letter.to_lowercase(),
            _ => return None,
        };
        // A shortcut that a Latin layout has elsewhere must not quit or undo by surprise.
        let has_other_meaning = is_shortcut(modifiers) && letter.is_ascii();
        let by_place = || {
            let us_letter = format!("{place:?}").strip_prefix("Key")?.to_lowercase();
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
            (true, "o") => open(Dialog::Open),
            (true, "s") if modifiers.shift_key() => open(Dialog::SaveAs),
            (true, "s") => Self::Save,
            (true, "q") => Self::Quit,
            (false, "e") => open(Dialog::Blocks),
            (false, "g") => open(Dialog::GoTo),
            (false, "h" | "?") => open(Dialog::Keys),
            (false, "o") => Self::Orbit,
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
            ("ы", KeyCode::KeyS, ctrl, Some(Command::Save)),
            // Dvorak has E and O where D and S steer.
            (".", KeyCode::KeyE, none, Some(blocks)),
            ("r", KeyCode::KeyO, none, Some(Command::Orbit)),
            ("z", KeyCode::Slash, ctrl, Some(Command::Undo)),
            ("'", KeyCode::KeyQ, ctrl, None),
            // German swaps Y and Z.
            ("z", KeyCode::KeyY, ctrl, Some(Command::Undo)),
        ] {
            assert_eq!(Command::of_key(&Key::Character(letter.into()), place, modifiers), command);
        }
    }
}
