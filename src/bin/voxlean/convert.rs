//! `voxlean convert`: any world as one file, which appears whole or not at all.

use std::path::Path;

use voxlean::{AtomicFile, Column, Omissions};

use crate::{
    Result, cli::ConvertArgs, console, crop::Crop, error::refusal, export::Export,
    export_format::ExportFormat, input::Input,
};

pub fn run(args: &ConvertArgs) -> Result<()> {
    // The one path that `--seed` leaves is the output.
    let source = args.output.is_some().then(|| args.input.clone());
    let output = args.output.as_ref().unwrap_or(&args.input);
    if source.is_none() && output.exists() {
        let problem =
            "--seed reads no input and replaces no file; give a new name, or leave out --seed";
        return Err(refusal(output, problem));
    }
    AtomicFile::check(output, source.as_slice())?;
    let format = ExportFormat::of(output)?;
    if args.no_caves && format != ExportFormat::Glb {
        let problem = "--no-caves leaves out faces, and this format holds blocks; write a .glb, or use --crop";
        return Err(refusal(output, problem));
    }
    let input = Input::open_or_generate(source.as_deref(), args.seed, &args.world)?;
    if let Some(path) = source.as_ref().filter(|_| input.world.columns().is_ok()) {
        check_not_empty(&input, path, args.world.crop)?;
    }

    let bar = console::progress_bar("converting");
    let mut export = Export { threads: args.world.workers_or_all_cores(), ..Export::default() };
    export.glb.fill_caves = args.no_caves;
    export.write(&input.world, output, console::progress_on(&bar))?;
    bar.finish_and_clear();
    console::report_warnings(&input.world);
    tell_what_is_missing(&input, args, input.file.is_some() && format == ExportFormat::Voxlean);
    Ok(())
}

/// A world that gives nothing of what it holds must not take a good output's place.
fn check_not_empty(input: &Input, path: &Path, crop: Option<Crop>) -> Result<()> {
    for position in input.world.columns()? {
        let has_block = |column: &Column| column.bounds(position, input.world.blocks()).is_some();
        if input.world.read_source(position)?.is_some_and(|own| crop.is_none() || has_block(&own)) {
            return Ok(());
        }
    }
    let Omissions { damaged, unfinished, .. } = input.world.omissions();
    if damaged + unfinished == 0 {
        return match crop {
            Some(crop) => Err(refusal(
                path,
                format!("there is nothing in --crop {crop}; choose a box within its bounds"),
            )),
            None => Ok(()),
        };
    }
    console::report_warnings(&input.world);
    let remedy = if damaged > 0 {
        "restore it from a copy"
    } else {
        "give a part of the world that was visited"
    };
    let problem = format!("{unfinished} chunks are unfinished and {damaged} damaged");
    Err(refusal(path, format!("there is nothing to convert, as {problem}; {remedy}")))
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
