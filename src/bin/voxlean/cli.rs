//! The command line. The options that describe a scene are in [`args`](crate::args).

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::{Args, Parser, Subcommand, value_parser};
use voxlean::Limit;

use crate::args::{SceneArgs, WorldArgs, numbers, triple};

/// Draws block worlds in very little video memory. Without a command, it opens the viewer.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub view: SceneArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Fly through a world in a window
    View(SceneArgs),
    /// Write a picture, a turntable or thumbnails of many inputs, without a window
    Render(RenderArgs),
    /// Report the video memory that a scene or a resource pack takes, and how to save some; or show a saved report
    Profile(ProfileArgs),
    /// Count the blocks of a world, or find some; needs no GPU
    Inspect(InspectArgs),
    /// Draw a world of any size from above; needs no GPU
    Map(MapArgs),
    /// Write the packed block sprites to a PNG; needs no GPU
    Atlas(AtlasArgs),
    /// Write a world in another format; needs no GPU
    Convert(ConvertArgs),
    /// Write a world as static files, for the web viewer; needs no GPU
    Publish(crate::publish::PublishArgs),
}

#[derive(Args)]
pub struct RenderArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// Further inputs, each of which gets a picture in the output folder
    #[arg(value_name = "MORE")]
    pub more: Vec<PathBuf>,
    /// The picture to write, as .png or .gif; or a folder, for pictures named after the inputs
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// An animated picture that goes once around in this many frames, at 25 a second
    #[arg(long, value_name = "FRAMES", value_parser = value_parser!(u32).range(2..=1500))]
    pub turntable: Option<u32>,
}

#[derive(Args)]
pub struct ProfileArgs {
    #[command(flatten)]
    pub scene: SceneArgs,
    /// Print JSON instead of a table
    #[arg(long)]
    pub json: bool,
    /// First fly straight ahead at 100 blocks a second, for this many frames of 1/60 s
    #[arg(long, value_name = "FRAMES", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub fly: Option<u32>,
    /// Also show what each technique saves on this scene
    #[arg(long)]
    pub compare: bool,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "OUT.html")]
    pub html: Option<PathBuf>,
    /// Also show what grew since this saved report
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Exit with 3 if the peak of reserved memory is above a size, as 64MiB, or if the memory in use has grown by more than a share of the baseline's, as 5%
    #[arg(long, value_name = "SIZE|N%", value_parser = limit)]
    pub fail_over: Option<Limit>,
}

#[derive(Args)]
pub struct AtlasArgs {
    /// Only the sprites of this world's blocks [default: every block sprite]
    pub input: Option<PathBuf>,
    /// The picture to write, with the pages one below the other
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// Print JSON instead of a sentence
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub world: WorldArgs,
}

#[derive(Args)]
pub struct MapArgs {
    /// The world to read
    #[arg(required_unless_present = "seed")]
    pub input: Option<PathBuf>,
    /// In place of an input, the generated world of this seed
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        conflicts_with = "input",
        requires = "crop"
    )]
    pub seed: Option<i64>,
    /// The picture to write
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// Pixels a block, from 1/2048 to 64, as 4, 0.25 or 1/16
    #[arg(long, value_name = "PIXELS", default_value = "1", allow_negative_numbers = true, value_parser = fraction)]
    pub scale: f64,
    /// Where distant terrain is kept between runs, for scales up to 1/2, or none [default: in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    #[command(flatten)]
    pub world: WorldArgs,
}

#[derive(Args)]
pub struct ConvertArgs {
    /// The world to read; with --seed, a new file to write
    pub input: PathBuf,
    /// The file to write or replace: .voxlean for a world, .schem for WorldEdit, .vox for MagicaVoxel, or .glb for a mesh with its textures
    #[arg(required_unless_present = "seed")]
    pub output: Option<PathBuf>,
    /// Write a box of the generated world of this seed, and read no input
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        conflicts_with = "output",
        requires = "crop"
    )]
    pub seed: Option<i64>,
    /// Leave out of a .glb what is underground and cannot be seen from outside
    #[arg(long)]
    pub no_caves: bool,
    #[command(flatten)]
    pub world: WorldArgs,
}

#[derive(Args)]
pub struct InspectArgs {
    /// A Minecraft Java world's folder, a region folder, or a .mca, .schem, .litematic, .nbt or .vox file
    pub input: PathBuf,
    /// Print JSON instead of a table
    #[arg(long)]
    pub json: bool,
    /// Also give the state of this block
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = triple::<i32>)]
    pub at: Option<[i32; 3]>,
    /// Say where this block is, as spawner or oak_log[axis=x]; nearest to --at first
    #[arg(long, value_name = "NAME")]
    pub find: Option<String>,
    /// List at most this many places [default: 20, and 100000 in JSON]
    #[arg(long, value_name = "N", requires = "find", value_parser = value_parser!(u32).range(0..=1_000_000))]
    pub limit: Option<u32>,
    #[command(flatten)]
    pub world: WorldArgs,
}

fn limit(text: &str) -> Result<Limit, &'static str> {
    let is_share = |percent: &f64| percent.is_finite() && *percent >= 0.0;
    match text.trim().strip_suffix('%') {
        Some(percent) => percent.trim().parse().ok().filter(is_share).map(Limit::Growth),
        None => text.parse().ok().map(|ByteSize(bytes)| Limit::Peak(bytes)),
    }
    .ok_or("expected a size, as in 64MiB, or a growth of at least 0%, as in 2.5%")
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let quotient = numbers::<f64, 2>(text, &['/']).map(|[over, under]| over / under);
    let number = quotient.or_else(|| text.parse().ok()).filter(|own| own.is_finite() && *own > 0.0);
    number.ok_or("expected a number above 0, as in 4, 0.25 or 1/16")
}
