//! A published world as an input, whether it lies in a folder or is fetched by the page.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use voxlean::{Backdrop, Blocks, Camera, ColumnPos, PublishedWorld, World};

use crate::{
    Result,
    args::WorldArgs,
    framing::Build,
    input::{self, BUILD_MARK, END_MARK, Input},
    launcher::GameFiles,
    packs,
};

/// The folder beside the viewer's files that holds the world's.
pub const FOLDER: &str = "world";

/// What a viewer would otherwise have to read terrain for. It is a published world's host data, as
/// JSON, and part of its format: keys may only be added.
#[derive(Serialize, Deserialize)]
pub struct Facts {
    pub title: String,
    /// The viewer's first, in a window of the usual shape.
    pub camera: Pose,
    start: [f64; 3],
    kind: Kind,
    /// Whether the camera was placed under a roof.
    has_roof: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pose {
    position: [f64; 3],
    rotation: [f32; 4],
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Overworld,
    Nether,
    End,
    Build { space: [[f64; 3]; 2], towards_eye: [f64; 3] },
}

impl From<Pose> for Camera {
    fn from(Pose { position, rotation }: Pose) -> Self {
        Self::new(position, rotation)
    }
}

impl Facts {
    /// `None` if another program has published it.
    pub fn of(source: &PublishedWorld) -> Option<Self> {
        serde_json_lenient::from_slice(source.host_data()).ok()
    }

    #[cfg(feature = "cli")]
    pub fn new(title: String, input: &Input, Camera { position, rotation, .. }: Camera) -> Self {
        let kind = match (input.build, input.backdrop) {
            (Some(Build { space, towards_eye }), _) => {
                Kind::Build { space: space.map(Into::into), towards_eye: towards_eye.into() }
            }
            (None, Backdrop::Nether) => Kind::Nether,
            (None, Backdrop::End) => Kind::End,
            (None, _) => Kind::Overworld,
        };
        let (start, has_roof) = (input.start.into(), input.under_roof.is_some());
        Self { title, camera: Pose { position, rotation }, start, kind, has_roof }
    }
}

impl Input {
    /// It needs no terrain, but [`PublishedWorld::packs`] must have come. The packs and tables of
    /// `args` go over the published ones.
    pub fn published(source: PublishedWorld, args: &WorldArgs) -> Result<Self> {
        let (facts, own_packs) = (Facts::of(&source), source.packs()?);
        let mut world = World::new(Blocks::vanilla(), source);
        let packs = packs::open(&args.files, &args.packs, &GameFiles::default())?;
        input::dress(world.blocks(), [&own_packs[..], &packs].concat(), args)?;
        let Some(Facts { title, camera, start, kind, has_roof }) = facts else {
            let first = || world.columns().ok()?.next();
            let column = world.spawn().map(ColumnPos::containing).or_else(first);
            return Ok(Self {
                own_packs,
                packs,
                ..Self::starting_near(world, column.unwrap_or_default())
            });
        };
        let (backdrop, build, mark) = match kind {
            Kind::Overworld => (Backdrop::Overworld, None, &[][..]),
            Kind::Nether => (Backdrop::Nether, None, &[][..]),
            Kind::End => (Backdrop::End, None, END_MARK),
            Kind::Build { space, towards_eye } => {
                let build =
                    Build { space: space.map(DVec3::from), towards_eye: towards_eye.into() };
                (Backdrop::Overworld, Some(build), BUILD_MARK)
            }
        };
        world.set_host_data(mark);
        let under_roof = has_roof.then(|| camera.into());
        let (title, first_view) = (Some(title), Some(camera.into()));
        Ok(Self {
            title,
            first_view,
            own_packs,
            packs,
            backdrop,
            build,
            under_roof,
            ..Self::new(world, start.into())
        })
    }
}
