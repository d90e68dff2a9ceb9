//! What a scene is asked to be, by the command line or by a page's address.

use std::{path::PathBuf, str::FromStr};

use bytesize::ByteSize;
#[cfg(feature = "cli")]
use clap::{Args, ValueEnum, value_parser};
use voxlean::{Files, Geometry, Quality};

use crate::{background::Background, crop::Crop, packs::PackArg};

pub const OVERWORLD: &str = "overworld";
/// In degrees.
pub const USUAL_FOV: f32 = 70.0;
/// Of a picture, in pixels.
pub const LARGEST_SIDE: u32 = 32_768;
/// In blocks.
pub const MAX_DISTANCE: u32 = 65_536;
pub const MAX_DETAIL: u32 = 8192;
pub const MAX_ENTITIES: u32 = 1_000_000;
const USUAL_SIZE: [u32; 2] = [1280, 720];
const NOON: f32 = 12.0;

#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(Args))]
pub struct WorldArgs {
    /// Of a world folder: overworld, nether, end or namespace:name
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", requires = "input"))]
    pub dimension: Option<String>,
    /// A resource pack: a folder, a zip, the game's client jar, a mod or a folder of mods. Of several, the later wins. `auto` is the game's own files for the world, and `none` declines them [default: auto in the viewer]
    #[cfg_attr(feature = "cli", arg(long = "pack", value_name = "PATH"))]
    pub packs: Vec<PackArg>,
    /// A table that adds or changes blocks; the columns name and color (#rrggbb) are enough
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE.csv"))]
    pub blocks: Vec<PathBuf>,
    /// Only the blocks in this box, corners included. An empty number leaves that side open, as in ,,:,100,
    #[cfg_attr(feature = "cli", arg(long, value_name = "X,Y,Z:X,Y,Z", allow_hyphen_values = true))]
    pub crop: Option<Crop>,
    /// Threads that load and mesh [default: by the number of cores]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = value_parser!(u16).range(0..=256)))]
    pub workers: Option<u16>,
    /// Where all paths lead.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub files: Files,
}

impl WorldArgs {
    /// For commands that only wait for the workers, and so can give them every core.
    pub fn workers_or_all_cores(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, |cores| cores.get().min(256));
        self.workers.map_or_else(cores, usize::from)
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "cli", derive(Args))]
pub struct ModelArgs {
    /// A Bedrock model, as Blockbench and GeckoLib write them, a glTF character or a MagicaVoxel .vox
    #[cfg_attr(feature = "cli", arg(long = "model", value_name = "FILE"))]
    pub path: Option<PathBuf>,
    /// A PNG or TGA skin for the model; repeatable [default: those that lie with it]
    #[cfg_attr(feature = "cli", arg(long = "texture", value_name = "FILE"))]
    pub textures: Vec<PathBuf>,
    /// Clips for the model; repeatable [default: those that lie with it]
    #[cfg_attr(feature = "cli", arg(long = "animation", value_name = "FILE.animation.json"))]
    pub animations: Vec<PathBuf>,
}

#[derive(Clone)]
#[cfg_attr(feature = "cli", derive(Args))]
pub struct SceneArgs {
    /// A Minecraft Java world's folder, a region folder, a .mca, .schem, .litematic, .nbt or .vox file, or a Bedrock or glTF model [default: a generated world]
    pub input: Option<PathBuf>,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub world: WorldArgs,
    #[cfg_attr(feature = "cli", command(flatten))]
    pub model: ModelArgs,
    /// Of the generated world
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)
    )]
    pub seed: i64,
    /// How terrain is stored on the GPU [default: packed where the device can]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub geometry: Option<GeometryArg>,
    /// The view radius [default: 4096 in the viewer, and otherwise 256]
    #[cfg_attr(feature = "cli", arg(long, value_name = "BLOCKS", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DISTANCE))))]
    pub distance: Option<u32>,
    /// The radius of full detail; cells double in width each time the distance does [default: 512, and everything with --all]
    #[cfg_attr(feature = "cli", arg(long, value_name = "BLOCKS", value_parser = value_parser!(u32).range(1..=i64::from(MAX_DETAIL))))]
    pub detail: Option<u32>,
    /// Where distant terrain is kept between runs, or none [default: in the user's cache folder]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DIR"))]
    pub cache: Option<PathBuf>,
    /// How rich shadows, sky and water are [default: high, and low for profile]
    #[cfg_attr(feature = "cli", arg(long, value_enum))]
    pub quality: Option<QualityArg>,
    /// Mesh and hold the whole of a finite input
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "distance"))]
    pub all: bool,
    /// A hard cap on video memory, as 64MiB
    #[cfg_attr(feature = "cli", arg(long, value_name = "SIZE"))]
    pub vram_budget: Option<ByteSize>,
    /// Stand this many entities on the terrain in view [default: herds roam the generated world]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = value_parser!(u32).range(0..=i64::from(MAX_ENTITIES))))]
    pub entities: Option<u32>,
    /// Where the camera is
    #[cfg_attr(feature = "cli", arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point))]
    pub eye: Option<[f64; 3]>,
    /// What the camera faces
    #[cfg_attr(feature = "cli", arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point))]
    pub look_at: Option<[f64; 3]>,
    /// The side to look from, in degrees: yaw 0 is the south and 90 the east, and pitch 90 is above
    #[cfg_attr(feature = "cli", arg(long, value_name = "YAW,PITCH", allow_hyphen_values = true, value_parser = angle, conflicts_with = "eye"))]
    pub angle: Option<[f32; 2]>,
    /// Without perspective, and by default isometric
    #[cfg_attr(feature = "cli", arg(long))]
    pub ortho: bool,
    /// The vertical field of view [default: 70, and 40 for a fitted picture]
    #[cfg_attr(feature = "cli", arg(long, value_name = "DEGREES", value_parser = fov))]
    pub fov: Option<f32>,
    /// Of the picture or window, in pixels
    #[cfg_attr(feature = "cli", arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size))]
    pub size: [u32; 2],
    /// A flat colour or `transparent`, with no sky and no fog
    #[cfg_attr(feature = "cli", arg(long, value_name = "RRGGBB"))]
    pub background: Option<Background>,
    /// The animation clock
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS", default_value_t = 0.0, allow_negative_numbers = true, value_parser = seconds))]
    pub time: f64,
    /// The time of day, from 0 to 24, as 6.5 or 6:30
    #[cfg_attr(feature = "cli", arg(long, value_name = "H", default_value_t = NOON, value_parser = hour))]
    pub hour: f32,
    /// Draw every resident quad
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_cull: bool,
}

/// What an empty command line gives.
impl Default for SceneArgs {
    fn default() -> Self {
        Self {
            input: None,
            world: WorldArgs::default(),
            model: ModelArgs::default(),
            seed: 0,
            geometry: None,
            distance: None,
            detail: None,
            cache: None,
            quality: None,
            all: false,
            vram_budget: None,
            entities: None,
            eye: None,
            look_at: None,
            angle: None,
            ortho: false,
            fov: None,
            size: USUAL_SIZE,
            background: None,
            time: 0.0,
            hour: NOON,
            no_cull: false,
        }
    }
}

impl SceneArgs {
    /// In degrees.
    pub fn fov(&self) -> f32 {
        self.fov.unwrap_or(USUAL_FOV)
    }

    /// Whether the user says where the camera is or looks.
    pub fn is_placed(&self) -> bool {
        self.eye.is_some() || self.look_at.is_some()
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(feature = "cli", derive(ValueEnum))]
pub enum QualityArg {
    /// Baked light and fog
    Low,
    /// Sun and moon with shadows, clouds, water that mirrors the sky, and smooth edges
    Medium,
    /// Sharper shadows, and water that mirrors the shore
    High,
}

impl QualityArg {
    pub const ALL: [Self; 3] = [Self::Low, Self::Medium, Self::High];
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

#[derive(Clone, Copy)]
#[cfg_attr(feature = "cli", derive(ValueEnum))]
pub enum GeometryArg {
    Packed,
    Indexed,
}

impl GeometryArg {
    pub const ALL: [Self; 2] = [Self::Packed, Self::Indexed];
}

impl From<GeometryArg> for Geometry {
    fn from(argument: GeometryArg) -> Self {
        match argument {
            GeometryArg::Packed => Self::Packed,
            GeometryArg::Indexed => Self::Indexed,
        }
    }
}

/// Of the frustum's top plane: the tangent of half a field of view, which is in degrees.
pub fn slope(fov: f32) -> f64 {
    (f64::from(fov).to_radians() / 2.0).tan()
}

/// The shortest spelling of a dimension that `--dimension` takes.
pub fn short_name(dimension: &str) -> String {
    let name = dimension.to_lowercase();
    match name.trim_start_matches("minecraft:") {
        "the_nether" => "nether",
        "the_end" => "end",
        short => short,
    }
    .to_owned()
}

pub fn numbers<T: FromStr, const COUNT: usize>(
    text: &str,
    separators: &[char],
) -> Option<[T; COUNT]> {
    let parsed: Option<Vec<T>> =
        text.split(separators).map(|number| number.trim().parse().ok()).collect();
    parsed?.try_into().ok()
}

pub fn triple<T: FromStr>(text: &str) -> Result<[T; 3], &'static str> {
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

pub fn fov(text: &str) -> Result<f32, &'static str> {
    let degrees = text.parse().ok().filter(|degrees| (1.0..=170.0).contains(degrees));
    degrees.ok_or("expected degrees from 1 to 170")
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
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
