//! `voxlean publish`: a world as static files, beside the viewer's.

use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use clap::Args;
use voxlean::{Publication, PublishOptions, PublishedWorld, printable};

use crate::{
    Result,
    args::{SceneArgs, WorldArgs},
    console,
    crop::Crop,
    error::refusal,
    export::advise_crop,
    framing,
    input::Input,
    paths,
    published::{FOLDER, Facts},
};

/// In characters.
const LONGEST_TITLE: usize = 200;

#[derive(Args)]
pub struct PublishArgs {
    /// The world or the build to read
    input: PathBuf,
    /// The site's folder. The world goes into its folder `world`, and `scripts/web DIR` adds the viewer
    #[arg(value_name = "DIR")]
    site: PathBuf,
    /// Also publish ores, caves and all else that is buried
    #[arg(long)]
    underground: bool,
    /// What the page calls it [default: the input's name]
    #[arg(long, value_name = "TEXT", value_parser = title)]
    title: Option<String>,
    #[command(flatten)]
    world: WorldArgs,
}

/// Where the published world at `path` has its index: there, or beside the viewer.
pub fn folder_at(path: &Path) -> Option<PathBuf> {
    let has_index = |folder: &PathBuf| folder.join(PublishedWorld::INDEX).is_file();
    let folder = [path.join(FOLDER), path.into()].into_iter().find(has_index)?;
    (!is_minecraft_world(path) && !is_minecraft_world(&folder)).then_some(folder)
}

pub fn run(args: &PublishArgs) -> Result<()> {
    let folder = args.site.join(FOLDER);
    let refuse = |path: &Path, problem| Err(refusal(path, problem));
    if folder_at(&args.input).is_some() {
        return refuse(
            &args.input,
            "it is published already; give the world that it was made from",
        );
    }
    let is_input = |own: PathBuf| args.input.canonicalize().is_ok_and(|input| input == own);
    if is_minecraft_world(&folder) || folder.canonicalize().is_ok_and(is_input) {
        return refuse(&folder, "it is a world's own folder; publish to another place");
    }
    let scene = SceneArgs {
        input: Some(args.input.clone()),
        world: args.world.clone(),
        ..SceneArgs::default()
    };
    let input = Input::of(&scene)?;
    if input.showcase.is_some() {
        return refuse(&args.input, "it is a model, which has no blocks; give a world or a build");
    }
    let title = args.title.clone().or_else(|| paths::stem(&args.input)).unwrap_or_default();

    let mut options = PublishOptions::default();
    options.underground = args.underground || input.build.is_some();
    options.crop = args.world.crop.map(Crop::bounds);
    options.packs.clone_from(&input.packs);
    options.tables.clone_from(&args.world.blocks);
    options.host_data =
        serde_json::to_vec(&Facts::new(title, &input, framing::at_start(&scene, &input)))?;
    options.threads = args.world.workers_or_all_cores();
    let bar = console::progress_bar("publishing");
    let publication = input.world.publish(&folder, &options, console::progress_on(&bar));
    bar.finish_and_clear();
    console::report_warnings(&input.world);
    let publication = publication.map_err(advise_crop)?;

    tell_what_is_missing(&input, args, &options);
    console::print(printable(&format_args!("{}: {}", folder.display(), summary(&publication))))?;
    publication.packs.iter().try_for_each(|(pack, files)| {
        console::print(printable(&format_args!(
            "of the pack {pack}, only the {files} files that are used are published; check that its licence allows that"
        )))
    })
}

fn is_minecraft_world(folder: &Path) -> bool {
    folder.join("level.dat").exists() || folder.join("region").is_dir()
}

fn summary(publication: &Publication) -> String {
    let Publication { files, written_files, deleted_files, .. } = publication;
    let [whole, written] = [publication.bytes, publication.written_bytes].map(ByteSize);
    format!("{files} files, {whole}; wrote {written_files} ({written}) and deleted {deleted_files}")
}

fn tell_what_is_missing(input: &Input, args: &PublishArgs, options: &PublishOptions) {
    if args.world.dimension.is_none() && !input.other_dimensions.is_empty() {
        console::note(format!(
            "a site holds one dimension, and this leaves out {}; choose another with --dimension",
            input.other_dimensions.join(", ")
        ));
    }
    if !options.underground {
        console::note("what is buried is left out; --underground publishes it too".into());
    }
    if !args.site.join("index.html").exists() {
        let site = args.site.display();
        console::note(format!("{site} has no viewer yet; `scripts/web {site}` adds it"));
    }
}

fn title(text: &str) -> Result<String, String> {
    let title = (text.chars().count() <= LONGEST_TITLE).then(|| text.into());
    title.ok_or_else(|| format!("expected at most {LONGEST_TITLE} characters"))
}
