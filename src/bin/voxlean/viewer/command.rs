//! What the user can ask for, and the keys that ask.

use std::path::PathBuf;

use winit::keyboard::{Key, ModifiersState, NamedKey};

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
    Screenshot,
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
        }
    }
}

pub const KEYS: [[&str; 2]; 17] = [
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
    ["F1, H", "these keys"],
    ["Ctrl+plus, Ctrl+minus", "scale the interface"],
    ["Ctrl+Q", "quit"],
];

/// Whether Ctrl, or a Mac's Command key, is held.
pub fn is_shortcut(modifiers: ModifiersState) -> bool {
    modifiers.control_key() || modifiers.super_key()
}

impl Command {
    /// By the letter on the key, whatever the layout.
    pub fn of_key(key: &Key, modifiers: ModifiersState) -> Option<Self> {
        let open = |dialog| Self::Toggle(Pane::Dialog(dialog));
        let letter = match key {
            Key::Named(NamedKey::Escape) => return Some(Self::Cancel),
            Key::Named(NamedKey::F1) => return Some(open(Dialog::Keys)),
            Key::Named(NamedKey::F2) => return Some(Self::Screenshot),
            Key::Character(letter) => letter.to_lowercase(),
            _ => return None,
        };
        Some(match (is_shortcut(modifiers), &*letter) {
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
