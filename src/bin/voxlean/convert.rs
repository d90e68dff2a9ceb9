//! `voxlean convert`: any world as one file, which appears whole or not at all.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;
use voxlean::{GlbOptions, WorldFile};

use crate::{Result, args::ConvertArgs, console, input::Input};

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
    // Behind any link, so that the file is replaced and not the link.
    let output = args.output.canonicalize().or_else(|_| std::path::absolute(&args.output))?;
    if args.input.canonicalize().is_ok_and(|input| input == output) {
        return Err(refusal(&args.output, "it is the input; give the output another name"));
    }
    if output.exists() && !output.is_file() {
        return Err(refusal(&args.output, "it is not a plain file; choose another output"));
    }
    let format = Format::of(&args.output)?;
    let input = Input::open(&args.input, &args.world)?;

    let unwritable = |error: io::Error| {
        let problem = format!("cannot be written ({}); choose another output", error.kind());
        refusal(&args.output, &problem)
    };

    let bar = console::progress_bar("converting");
    let progress = |done, total| {
        bar.set_length(total);
        bar.set_position(done);
    };
    match format {
        Format::Voxlean => {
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
            let draft = draft_beside(&output).map_err(unwritable)?;
            let mut options = GlbOptions::default();
            // The system's temporary folder is often in RAM.
            options.spool_folder = output.parent().map(PathBuf::from);
            input.world.write_glb(draft.as_file(), &options, progress)?;
            replace(&output, draft).map_err(unwritable)?;
        }
    }
    bar.finish_and_clear();
    console::report_warnings(&input.world);
    Ok(())
}

/// In the same folder, since a rename is atomic only within one file system. Dropping it removes it.
fn draft_beside(output: &Path) -> io::Result<NamedTempFile> {
    // With the permissions of any new file, where a temporary one would be its owner's alone.
    let create = |path: &Path| fs::File::create_new(path);
    let folder = output.parent().ok_or(io::ErrorKind::IsADirectory)?;
    tempfile::Builder::new().prefix(".voxlean-").suffix(".part").make_in(folder, create)
}

fn replace(output: &Path, draft: NamedTempFile) -> io::Result<()> {
    // Or a power cut could leave the new name on data that never reached the disk.
    draft.as_file().sync_all()?;
    if let Ok(former) = output.metadata() {
        draft.as_file().set_permissions(former.permissions())?;
    }
    draft.persist(output)?;
    Ok(())
}

fn refusal(path: &Path, problem: &str) -> Box<dyn std::error::Error + Send + Sync> {
    format!("{}: {problem}", path.display()).into()
}
