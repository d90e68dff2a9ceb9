//! The `voxlean` command. It uses only the library's public API.

mod args;
mod atlas;
mod census;
mod console;
mod device;
mod fly;
mod framing;
mod input;
mod inspect;
mod model;
mod offscreen;
mod picture;
mod population;
mod profile;
mod render;
mod showcase;
mod viewer;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::Parser;

/// Every failure is one sentence for the user.
type Result<T, E = Box<dyn std::error::Error + Send + Sync>> = std::result::Result<T, E>;

fn main() -> ExitCode {
    let Cli { command, view } = Cli::parse();
    let outcome = match command.unwrap_or(Command::View(view)) {
        Command::View(scene) => viewer::run(&scene),
        Command::Render { scene, output } => render::run(&scene, &output),
        Command::Profile(args) => profile::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Atlas(args) => atlas::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::tell("error", &error);
            ExitCode::FAILURE
        }
    }
}
