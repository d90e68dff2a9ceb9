//! The viewer as a web page. `scripts/web` builds it, and the scripts in `web/` start it.

// These modules are the command's too, and that uses all of them.
#![allow(dead_code)]

mod args;
mod background;
#[warn(dead_code)]
mod browser;
mod canvas;
mod console;
mod crop;
mod device;
mod error;
mod export_format;
mod files_read;
mod format;
mod framing;
mod input;
mod launcher;
mod model;
mod packs;
mod paths;
mod population;
mod published;
mod remark;
mod showcase;
mod viewer;

use browser as platform;
use error::Result;

/// It runs in the page and in each worker, before their scripts call [`browser::view`] or
/// [`browser::serve`].
fn main() {
    std::panic::set_hook(Box::new(|panic| browser::js::crash(&panic.to_string())));
}
