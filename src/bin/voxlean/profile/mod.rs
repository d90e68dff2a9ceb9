//! `voxlean profile`: where the memory of a scene, or of a saved report, goes.

mod charts;
mod findings;
mod fly;
mod page;
mod scene;
mod table;

use std::{path::Path, process::ExitCode};

use bytesize::ByteSize;
use voxlean::MemoryReport;

use crate::{
    Result,
    args::ProfileArgs,
    console,
    output::{self, OutputFile},
};
use page::Pictures;

const OVER_THE_LIMIT: u8 = 3;

pub fn run(args: &ProfileArgs) -> Result<ExitCode> {
    let html =
        args.html.as_deref().map(|path| OutputFile::at(path, &["html", "htm"])).transpose()?;
    output::note_inputs(args.baseline.iter().chain(&args.scene.input));
    let baseline = args.baseline.as_ref().map(MemoryReport::open).transpose()?;
    let (mut report, pictures) = match &args.scene.input {
        Some(path) if MemoryReport::is_saved_at(path) => (saved(path, args)?, Pictures::default()),
        _ => scene::profile(args)?,
    };
    report.growth = baseline.map(|baseline| report.growth_since(&baseline));

    if let Some(html) = html {
        let name =
            args.scene.input.as_deref().map(|path| path.file_name().unwrap_or(path.as_os_str()));
        let title = name.map_or("The generated world".into(), |name| name.to_string_lossy());
        html.write(page::of(&title, &report, &pictures)?.as_bytes())?;
    }
    if args.json {
        console::print_json(report.to_json())?;
    } else {
        let tables = findings::all(&report).map(|table| format!("\n\n{table}"));
        console::print(format_args!("{report}{}", String::from_iter(tables)))?;
    }

    let peak = ByteSize(report.peak_reserved_bytes.saturating_add(report.host().reserved_bytes));
    let Some(limit) = args.fail_over.filter(|&limit| peak > limit) else {
        return Ok(ExitCode::SUCCESS);
    };
    let excess = ByteSize(peak.0 - limit.0);
    console::tell(
        "error",
        &format_args!("the peak of {peak} is {excess} over the limit of {limit}"),
    );
    Ok(OVER_THE_LIMIT.into())
}

fn saved(path: &Path, args: &ProfileArgs) -> Result<MemoryReport> {
    let report = MemoryReport::open(path)?;
    let needs_scene = [
        ("--fly", args.fly.is_some()),
        ("--compare", args.compare && report.comparisons.is_empty()),
    ];
    match needs_scene.into_iter().find(|(_, is_asked)| *is_asked) {
        Some((option, _)) => Err(format!(
            "{}: a saved report has no scene for {option} to measure; profile the scene itself",
            path.display()
        )
        .into()),
        None => Ok(report),
    }
}
