//! `voxlean convert`: any world as one file, which appears whole or not at all.

use std::path::{Path, PathBuf};

use voxlean::{AtomicFile, GlbOptions, Omissions, WorldFile};

use crate::{Result, args::ConvertArgs, console, input::Input, output};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Voxlean,
    Glb,
}

impl Format {
    fn of(output: &Path) -> Result<Self> {
        match output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("voxlean") => Ok(Self::Voxlean),
            Some("glb") => Ok(Self::Glb),
            _ => Err(refusal(
                output,
                "its ending names no format to write; end it in .voxlean or .glb",
            )),
        }
    }
}

pub fn run(args: &ConvertArgs) -> Result<()> {
    AtomicFile::check(&args.output, std::slice::from_ref(&args.input))?;
    let format = Format::of(&args.output)?;
    let input = Input::open(&args.input, &args.world)?;
    if input.world.seed().is_none() {
        check_not_empty(&input, &args.input)?;
    }

    let bar = console::progress_bar("converting");
    let progress = |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    match format {
        Format::Voxlean => {
            AtomicFile::check(&args.output, &output::inputs())?;
            let save = WorldFile::new(&args.output).save(&input.world);
            save.with_threads(args.world.workers_or_all_cores()).write(progress)?;
        }
        Format::Glb if input.world.seed().is_some() => {
            return Err(refusal(
                &args.input,
                "a generated world has no end to write a mesh of; convert a finite one",
            ));
        }
        Format::Glb => {
            let draft = AtomicFile::create(&args.output, &output::inputs())?;
            let mut options = GlbOptions::default();
            // The system's temporary folder is often in RAM.
            options.spool_folder = draft.draft_path().parent().map(PathBuf::from);
            input.world.write_glb(draft.file(), &options, progress)?;
            draft.commit()?;
        }
    }
    bar.finish_and_clear();
    console::report_warnings(&input.world);
    tell_what_is_missing(&input, args, input.file.is_some() && format == Format::Voxlean);
    Ok(())
}

/// A world that gives nothing of what it holds must not take a good output's place.
fn check_not_empty(input: &Input, path: &Path) -> Result<()> {
    for position in input.world.columns()? {
        if input.world.read_source(position)?.is_some() {
            return Ok(());
        }
    }
    let Omissions { damaged, unfinished, .. } = input.world.omissions();
    if damaged + unfinished == 0 {
        return Ok(());
    }
    console::report_warnings(&input.world);
    let remedy = if damaged > 0 {
        "restore it from a copy"
    } else {
        "give a part of the world that was visited"
    };
    let problem = format!("{unfinished} chunks are unfinished and {damaged} damaged");
    Err(refusal(path, &format!("there is nothing to convert, as {problem}; {remedy}")))
}

fn tell_what_is_missing(input: &Input, args: &ConvertArgs, is_damage_carried_over: bool) {
    let Omissions { damaged, unfinished, .. } = input.world.omissions();
    let fate = if is_damage_carried_over { "copied as they are" } else { "left out" };
    console::warn((damaged > 0).then(|| {
        format!(
            "{damaged} damaged chunks are {fate}; `voxlean inspect --json` lists all the damage"
        )
    }));
    if args.world.dimension.is_none() && !input.other_dimensions.is_empty() {
        console::warn([format!(
            "the output holds one dimension, and leaves out {}; convert each with --dimension",
            input.other_dimensions.join(", ")
        )]);
    }
    if unfinished > 0 {
        let note =
            format!("{unfinished} unfinished chunks, which no player has seen, are left out");
        console::note(note);
    }
}

fn refusal(path: &Path, problem: &str) -> Box<dyn std::error::Error + Send + Sync> {
    format!("{}: {problem}", path.display()).into()
}
