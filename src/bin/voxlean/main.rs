//! The `voxlean` command. It uses only the library's public API.

mod args;
mod atlas;
mod background;
mod canvas;
mod census;
mod cli;
mod console;
mod convert;
mod crop;
mod desktop;
mod device;
mod error;
mod export;
mod export_format;
mod files_read;
mod format;
mod framing;
mod input;
mod inspect;
mod launcher;
mod map;
mod model;
mod offscreen;
mod output;
mod packs;
mod paths;
mod picture;
mod population;
mod process;
mod profile;
mod publish;
mod published;
mod remark;
mod render;
mod search;
mod showcase;
mod viewer;

use std::process::ExitCode;

use clap::Parser;
use cli::{Cli, Command};
use desktop as platform;
use error::Result;

const LARGEST_WINDOW: u32 = 8192;

fn main() -> ExitCode {
    let Cli { command, view } = Cli::parse();
    run(command.unwrap_or(Command::View(view))).unwrap_or_else(|error| {
        console::tell("error", &error);
        ExitCode::FAILURE
    })
}

fn run(command: Command) -> Result<ExitCode> {
    if matches!(command, Command::Render(_) | Command::Profile(_)) {
        process::go_without_wayland();
    }
    process::clean_up_when_interrupted()?;
    match command {
        Command::View(scene) if scene.size.iter().any(|&side| side > LARGEST_WINDOW) => {
            return Err(
                format!("a window may have {LARGEST_WINDOW} pixels a side; lower --size").into()
            );
        }
        Command::View(scene) => desktop::run(scene)?,
        Command::Render(args) => render::run(&args)?,
        Command::Profile(args) => return profile::run(&args),
        Command::Inspect(args) => inspect::run(&args)?,
        Command::Map(args) => map::run(&args)?,
        Command::Atlas(args) => atlas::run(&args)?,
        Command::Convert(args) => convert::run(&args)?,
        Command::Publish(args) => publish::run(&args)?,
    }
    Ok(ExitCode::SUCCESS)
}
