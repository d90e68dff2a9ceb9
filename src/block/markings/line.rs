//! A line of a sign's text as a marking's field: runs apart by `.`, each its UTF-8 in hexadecimal,
//! after `rrggbb:` if it has a colour of its own.

use crate::block::parse_color;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Letter {
    pub character: char,
    /// `None` for that of the sign's dye.
    pub color: Option<[u8; 3]>,
}

pub(crate) fn encode_line(letters: &[Letter]) -> String {
    let hex = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    let run = |run: &[Letter]| {
        let text = String::from_iter(run.iter().map(|letter| letter.character));
        run[0].color.map_or(String::new(), |color| hex(&color) + ":") + &hex(text.as_bytes())
    };
    Vec::from_iter(letters.chunk_by(|a, b| a.color == b.color).map(run)).join(".")
}

pub(crate) fn decode_line(field: &str) -> Vec<Letter> {
    let byte = |digits: &[u8; 2]| u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok();
    let run = |run: &str| {
        let (color, text) = run.split_once(':').unwrap_or(("", run));
        let (color, bytes) =
            (parse_color(color).ok(), text.as_bytes().as_chunks().0.iter().filter_map(byte));
        let text = String::from_utf8_lossy(&Vec::from_iter(bytes)).into_owned();
        Vec::from_iter(text.chars().map(|character| Letter { character, color }))
    };
    field.split('.').flat_map(run).collect()
}
