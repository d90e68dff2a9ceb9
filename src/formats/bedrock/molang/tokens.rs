//! Splits Molang into words, numbers, strings and symbols.

const PAIRS: [&str; 7] = ["??", "&&", "||", "==", "!=", "<=", ">="];

/// The token that `text` starts with, and the rest. At the end both are empty.
pub(super) fn split_first(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let word_end = |from: usize| {
        let is_inside = |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter);
        text[from..].find(|letter| !is_inside(letter)).map_or(text.len(), |length| from + length)
    };
    let length = match text.chars().next() {
        None => 0,
        Some('\'') => text[1..].find('\'').map_or(1, |length| length + 2),
        Some('0'..='9' | '.') => match text.split_at(word_end(0)) {
            (digits, rest) if digits.ends_with('e') && rest.starts_with(['+', '-']) => {
                word_end(digits.len() + 1)
            }
            (digits, _) => digits.len(),
        },
        Some(_) if PAIRS.iter().any(|pair| text.starts_with(pair)) => 2,
        Some(first) => word_end(0).max(first.len_utf8()),
    };
    text.split_at(length)
}
