//! Names from files, made safe to show.

use std::fmt::Display;

/// `text` with its control and direction characters spelt out. A name from a file can hold either,
/// and so give a terminal commands or reorder the line around it.
///
/// ```
/// assert_eq!(voxlean::printable(&"pierre taillée\u{202e}\n"), r"pierre taillée\u{202e}\n");
/// ```
pub fn printable(text: &impl Display) -> String {
    let mut printable = String::new();
    for character in text.to_string().chars() {
        match character.is_control() || steers_layout(character) {
            true => printable.extend(character.escape_default()),
            false => printable.push(character),
        }
    }
    printable
}

/// Unicode's `Bidi_Control`, and its separators of lines and paragraphs.
fn steers_layout(character: char) -> bool {
    matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    )
}

/// The last part of `path`. It stands for a file in whatever may be shared, as the rest tells of
/// the user's computer.
pub(crate) fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
