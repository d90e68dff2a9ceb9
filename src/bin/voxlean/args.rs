//! The command line.

use std::{path::PathBuf, str::FromStr};

use bytesize::ByteSize;
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use voxlean::{Geometry, Limit, Quality};

use crate::{crop::Crop, packs::PackArg, picture::Background};

/// In degrees.
pub const USUAL_FOV: f32 = 70.0;
/// Of a picture, in pixels.
pub const LARGEST_SIDE: u32 = 32_768;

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

#[derive(Args, Clone)]
pub struct WorldArgs {
    /// Of a world folder: overworld, nether, end or namespace:name
    #[arg(long, value_name = "NAME", requires = "input")]
    pub dimension: Option<String>,
    /// A resource pack: a folder, a zip, the game's client jar, a mod or a folder of mods. Of several, the later wins. `auto` is the game's own files for the world, and `none` declines them [default: auto in the viewer]
    #[arg(long = "pack", value_name = "PATH")]
    pub packs: Vec<PackArg>,
    /// A table that adds or changes blocks; the columns name and color (#rrggbb) are enough
    #[arg(long, value_name = "FILE.csv")]
    pub blocks: Vec<PathBuf>,
    /// Only the blocks in this box, corners included. An empty number leaves that side open, as in ,,:,100,
    #[arg(long, value_name = "X,Y,Z:X,Y,Z", allow_hyphen_values = true)]
    pub crop: Option<Crop>,
    /// Threads that load and mesh [default: by the number of cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(0..=256))]
    pub workers: Option<u16>,
}

impl WorldArgs {
    /// For commands that only wait for the workers, and so can give them every core.
    pub fn workers_or_all_cores(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(256));
        self.workers.map_or_else(cores, usize::from)
    }
}

#[derive(Args, Clone, Default)]
pub struct ModelArgs {
    /// A Bedrock model, as Blockbench and GeckoLib write them, a glTF character or a MagicaVoxel .vox
    #[arg(long = "model", value_name = "FILE")]
    pub path: Option<PathBuf>,
    /// A PNG or TGA skin for the model; repeatable [default: those that lie with it]
    #[arg(long = "texture", value_name = "FILE")]
    pub textures: Vec<PathBuf>,
    /// Clips for the model; repeatable [default: those that lie with it]
    #[arg(long = "animation", value_name = "FILE.animation.json")]
    pub animations: Vec<PathBuf>,
}

#[derive(Args, Clone)]
pub struct SceneArgs {
    /// A Minecraft Java world's folder, a region folder, a .mca, .schem, .litematic, .nbt or .vox file, or a Bedrock or glTF model [default: a generated world]
    pub input: Option<PathBuf>,
    #[command(flatten)]
    pub world: WorldArgs,
    #[command(flatten)]
    pub model: ModelArgs,
    /// Of the generated world
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    pub seed: i64,
    /// How terrain is stored on the GPU [default: packed where the device can]
    #[arg(long, value_enum)]
    pub geometry: Option<GeometryArg>,
    /// The view radius [default: 4096 in the viewer, and otherwise 256]
    #[arg(long, value_name = "BLOCKS", value_parser = value_parser!(u32).range(1..=65_536))]
    pub distance: Option<u32>,
    /// The radius of full detail; cells double in width each time the distance does [default: 512, and everything with --all]
    #[arg(long, value_name = "BLOCKS", value_parser = value_parser!(u32).range(1..=8192))]
    pub detail: Option<u32>,
    /// Where distant terrain is kept between runs, or none [default: in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    pub cache: Option<PathBuf>,
    /// How rich shadows, sky and water are [default: high, and low for profile]
    #[arg(long, value_enum)]
    pub quality: Option<QualityArg>,
    /// Mesh and hold the whole of a finite input
    #[arg(long, conflicts_with = "distance")]
    pub all: bool,
    /// A hard cap on video memory, as 64MiB
    #[arg(long, value_name = "SIZE")]
    pub vram_budget: Option<ByteSize>,
    /// Stand this many entities on the terrain in view [default: herds roam the generated world]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=1_000_000))]
    pub entities: Option<u32>,
    /// Where the camera is
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub eye: Option<[f64; 3]>,
    /// What the camera faces
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub look_at: Option<[f64; 3]>,
    /// The side to look from, in degrees: yaw 0 is the south and 90 the east, and pitch 90 is above
    #[arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = angle, conflicts_with = "eye")]
    pub angle: Option<[f32; 2]>,
    /// Without perspective, and by default isometric
    #[arg(long)]
    pub ortho: bool,
    /// The vertical field of view [default: 70, and 40 for a fitted picture]
    #[arg(long, value_name = "DEGREES", value_parser = fov)]
    pub fov: Option<f32>,
    /// Of the picture or window, in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// A flat colour or `transparent`, with no sky and no fog
    #[arg(long, value_name = "RRGGBB")]
    pub background: Option<Background>,
    /// The animation clock
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = seconds)]
    pub time: f64,
    /// The time of day, from 0 to 24, as 6.5 or 6:30
    #[arg(long, value_name = "H", default_value = "12", value_parser = hour)]
    pub hour: f32,
    /// Draw every resident quad
    #[arg(long)]
    pub no_cull: bool,
}

impl SceneArgs {
    /// In degrees.
    pub fn fov(&self) -> f32 {
        self.fov.unwrap_or(USUAL_FOV)
    }

    /// Of the frustum's top plane: the tangent of half the field of view.
    pub fn slope(&self) -> f64 {
        (f64::from(self.fov()).to_radians() / 2.0).tan()
    }

    /// Whether the user says where the camera is or looks.
    pub fn is_placed(&self) -> bool {
        self.eye.is_some() || self.look_at.is_some()
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum QualityArg {
    /// Baked light and fog
    Low,
    /// Sun and moon with shadows, clouds, water that mirrors the sky, and smooth edges
    Medium,
    /// Sharper shadows, and water that mirrors the shore
    High,
}

impl From<QualityArg> for Quality {
    fn from(argument: QualityArg) -> Self {
        match argument {
            QualityArg::Low => Self::Low,
            QualityArg::Medium => Self::Medium,
            QualityArg::High => Self::High,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum GeometryArg {
    Packed,
    Indexed,
}

impl From<GeometryArg> for Geometry {
    fn from(argument: GeometryArg) -> Self {
        match argument {
            GeometryArg::Packed => Self::Packed,
            GeometryArg::Indexed => Self::Indexed,
        }
    }
}

fn numbers<T: FromStr, const COUNT: usize>(text: &str, separators: &[char]) -> Option<[T; COUNT]> {
    let parsed: Option<Vec<T>> =
        text.split(separators).map(|number| number.trim().parse().ok()).collect();
    parsed?.try_into().ok()
}

fn triple<T: FromStr>(text: &str) -> Result<[T; 3], &'static str> {
    numbers(text, &[',']).ok_or("expected three coordinates, as in -330,72,625")
}

pub fn point(text: &str) -> Result<[f64; 3], &'static str> {
    let point = triple::<f64>(text)?;
    point
        .iter()
        .all(|coordinate| coordinate.abs() <= 1e9)
        .then_some(point)
        .ok_or("coordinates go up to a billion")
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let size = numbers(text, &['x', 'X', '×'])
        .filter(|size| size.iter().all(|side| (1..=LARGEST_SIDE).contains(side)));
    size.ok_or("expected a width and a height from 1 to 32768, as in 1280x720")
}

fn angle(text: &str) -> Result<[f32; 2], &'static str> {
    let is_valid = |[yaw, pitch]: &[f32; 2]| yaw.is_finite() && pitch.abs() <= 90.0;
    let angle = numbers(text, &[',']).filter(is_valid);
    angle.ok_or("expected a yaw, and a pitch from -90 to 90, in degrees, as in 45,30")
}

fn fov(text: &str) -> Result<f32, &'static str> {
    let degrees = text.parse().ok().filter(|degrees| (1.0..=170.0).contains(degrees));
    degrees.ok_or("expected degrees from 1 to 170")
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

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite())
        .ok_or("expected a number of seconds")
}

pub fn hour(text: &str) -> Result<f32, &'static str> {
    let on_the_clock = numbers::<u8, 2>(text, &[':']).filter(|[_, minutes]| *minutes < 60);
    on_the_clock
        .map(|[hours, minutes]| f32::from(hours) + f32::from(minutes) / 60.0)
        .or_else(|| text.parse().ok())
        .filter(|hour| (0.0..=24.0).contains(hour))
        .ok_or("expected an hour from 0 to 24, as in 6.5 or 6:30")
}
