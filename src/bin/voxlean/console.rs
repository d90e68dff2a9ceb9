//! Results go to standard output, and everything else to the platform's log.

use std::{
    fmt::Display,
    io::{self, Write},
};

#[cfg(feature = "cli")]
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use parking_lot::Mutex;
use voxlean::{World, printable};

use crate::{Result, files_read, platform};

/// More warnings than this would scroll the result away. The JSON has them all.
const MAX_WARNINGS_SHOWN: usize = 50;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());
static NOTES: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub fn tell(kind: &str, message: &impl Display) {
    platform::log(&format!("{kind}: {}", printable(message)));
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

/// JSON escapes only some of what a terminal obeys. The rest can stand only in its strings too.
pub fn print_json(json: impl Display) -> Result<()> {
    let mut escaped = String::new();
    for character in json.to_string().chars() {
        match character > '~' && printable(&character).starts_with('\\') {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    print(escaped)
}

/// Prints the world's new warnings.
pub fn report_warnings(world: &World) {
    warn(world.take_warnings());
}

/// Prints warnings in an order that does not depend on the workers, and keeps them.
pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    let mut warnings: Vec<String> =
        warnings.into_iter().map(|warning| warning.to_string()).collect();
    warnings.sort();
    warnings.iter().take(MAX_WARNINGS_SHOWN).for_each(|warning| tell("warning", warning));
    if warnings.len() > MAX_WARNINGS_SHOWN {
        tell("warning", &format_args!("and {} more", warnings.len() - MAX_WARNINGS_SHOWN));
    }
    WARNINGS.lock().append(&mut warnings);
}

/// Prints news that is no fault, and keeps it for a window to show.
pub fn note(note: String) {
    tell("note", &note);
    NOTES.lock().push(note);
}

/// The notes since the last call.
pub fn take_notes() -> Vec<String> {
    std::mem::take(&mut NOTES.lock())
}

/// Every warning so far.
pub fn warnings() -> Vec<String> {
    WARNINGS.lock().clone()
}

/// The same for a report. Those get shared, so the folders around the inputs are cut out.
pub fn shareable_warnings() -> Vec<String> {
    let folders = files_read::folders_around();
    let shorten = |warning: &String| {
        // The innermost first, and only where a path starts.
        let cut = |text: String, folder: &String| text.replace(&format!(" {folder}"), " ");
        folders.iter().rev().fold(format!(" {warning}"), cut).split_off(1)
    };
    WARNINGS.lock().iter().map(shorten).collect()
}

/// The warnings after the first `seen`.
pub fn warnings_from(seen: usize) -> Vec<String> {
    WARNINGS.lock().iter().skip(seen).cloned().collect()
}

/// Shows only on a terminal, and leaves nothing behind.
#[cfg(feature = "cli")]
pub fn progress_bar(activity: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>4}")
        .expect("the template is valid");
    ProgressBar::no_length()
        .with_style(style)
        .with_message(activity)
        .with_finish(ProgressFinish::AndClear)
}

/// Moves `bar` by what the library reports: the work that is done, and its total.
#[cfg(feature = "cli")]
pub fn progress_on(bar: &ProgressBar) -> impl Fn(u64, u64) {
    |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    }
}
