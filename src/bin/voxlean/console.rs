//! Results go to standard output, and everything else to standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use voxlean::{Warning, World};

use crate::Result;

/// More warnings than this would scroll the result away. The JSON has them all.
const MAX_WARNINGS_SHOWN: usize = 50;

/// `text` with its control characters spelt out, as names from a file could hold terminal commands.
pub fn printable(text: &impl Display) -> String {
    let spell = |character: char| match character.is_control() {
        true => character.escape_default().collect(),
        false => String::from(character),
    };
    text.to_string().chars().map(spell).collect()
}

pub fn tell(kind: &str, message: &impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{kind}: {}", printable(message));
}

/// A reader that has had enough, as `head` does, is no failure.
pub fn print(result: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{result}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the result: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Prints the world's new warnings, as [`report`] does.
pub fn report_warnings(world: &World) -> Vec<String> {
    report(&world.take_warnings())
}

/// Prints warnings, and returns them in an order that does not depend on the workers.
pub fn report<'a>(warnings: impl IntoIterator<Item = &'a Warning>) -> Vec<String> {
    let mut warnings: Vec<String> = warnings.into_iter().map(ToString::to_string).collect();
    warnings.sort();
    warnings.iter().take(MAX_WARNINGS_SHOWN).for_each(|warning| tell("warning", warning));
    if warnings.len() > MAX_WARNINGS_SHOWN {
        tell("warning", &format_args!("and {} more", warnings.len() - MAX_WARNINGS_SHOWN));
    }
    warnings
}

/// Shows only on a terminal, and leaves nothing behind.
pub fn progress_bar(activity: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4}")
        .expect("the template is valid");
    ProgressBar::no_length()
        .with_style(style)
        .with_message(activity)
        .with_finish(ProgressFinish::AndClear)
}
