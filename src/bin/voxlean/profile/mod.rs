//! `voxlean profile`: where the memory of a scene, a pack or a saved report goes.

mod charts;
mod findings;
mod fly;
mod pack;
mod page;
mod scene;
mod table;

use std::{path::Path, process::ExitCode};

use voxlean::{Limit, MemoryReport};

use crate::{Result, cli::ProfileArgs, console, files_read, output::OutputFile};
use page::Pictures;

const OVER_THE_LIMIT: u8 = 3;

pub fn run(args: &ProfileArgs) -> Result<ExitCode> {
    if matches!(args.fail_over, Some(Limit::Growth(_))) && args.baseline.is_none() {
        return Err("--fail-over with a share needs something to grow from; give a saved report with --baseline".into());
    }
    let html =
        args.html.as_deref().map(|path| OutputFile::at(path, &["html", "htm"])).transpose()?;
    files_read::note(args.baseline.iter().chain(&args.scene.input));
    let baseline = args.baseline.as_ref().map(MemoryReport::open).transpose()?;
    let (mut report, pictures) = match &args.scene.input {
        Some(path) if MemoryReport::is_saved_at(path) => (saved(path, args)?, Pictures::default()),
        Some(path) if let Some(profiled) = pack::profile(path, args)? => profiled,
        _ => scene::profile(args)?,
    };
    report.growth = baseline.as_ref().map(|baseline| report.growth_since(baseline));
    report.verdict = report.judge(baseline.as_ref(), args.fail_over)?;

    if let Some(html) = html {
        let name =
            args.scene.input.as_deref().map(|path| path.file_name().unwrap_or(path.as_os_str()));
        let title = name.map_or("The generated world".into(), |name| name.to_string_lossy());
        html.write(page::of(&title, &report, &pictures)?.as_bytes())?;
    }
    if args.json {
        console::print_json(report.to_json())?;
    } else {
        console::print(findings::text(&report))?;
    }

    let Some(verdict) = &report.verdict else { return Ok(ExitCode::SUCCESS) };
    console::warn(
        verdict.other_scene.iter().map(|why| format!("the baseline is of another scene: {why}")),
    );
    if verdict.is_over != Some(true) {
        return Ok(ExitCode::SUCCESS);
    }
    console::tell("error", &verdict.text);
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
