//! What a renderer is made with.

use crate::{Error, Geometry, Reach, Result, stream::MAX_DETAIL};

pub(super) const MAX_WORKERS: usize = 256;
const DEFAULT_DETAIL: u32 = 512;

/// How rich the built-in look is. A view with a [`Shader`](super::Shader) of its own ignores it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Quality {
    /// Baked light and fog.
    #[default]
    Low,
    /// Sun and moon with shadows, a sky with clouds, and water that mirrors it.
    Medium,
    /// Sharper shadows, and water that also mirrors the shore.
    High,
}

/// The settings of a [`Renderer`](super::Renderer).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The encoding of terrain. The default, `None`, is packed wherever the device can run it.
    pub geometry: Option<Geometry>,
    /// How much of the world is kept meshed. The default is a distance of 256 blocks.
    pub reach: Reach,
    /// The radius of full detail, from 1 to 8,192 blocks. Beyond it, cells double in width each time
    /// the distance does. The default, `None`, is 512 blocks, or with [`Reach::Whole`] everything.
    ///
    /// It is meant for a field of view of 70°. What a narrower or an orthographic camera sees is
    /// made finer, down to cells of 3 pixels.
    pub detail: Option<u32>,
    /// The look. The default is the lowest. Shadow maps shrink and go before a budget cuts any terrain.
    pub quality: Quality,
    /// A hard cap in bytes on all that the renderer reserves. The default is none. Under it, chunks
    /// that are hidden in the ground go first. If the reach is beyond the `detail`, that
    /// shrinks next. Last the farthest terrain goes, and the fog closes in.
    /// An atlas that passes a sixth of it loses the top mip levels of its largest sprites.
    pub budget: Option<u64>,
    /// The threads that load and mesh; at most 256. One more plans their work and uploads it. The
    /// default leaves one core to the host. With none, `prepare` does a few milliseconds of all that
    /// work itself.
    pub workers: usize,
    /// Leaves out what a view cannot see. On by default; turn it off only to check it.
    pub cull: bool,
    /// Has `prepare` do a fixed amount of the loading itself, in place of any workers, so that the
    /// same calls always take the same memory. It is for tests and measurements, as frames are slow.
    pub reproducible: bool,
}

impl Options {
    /// The radius of full detail that they ask for; `None` if all terrain in reach has it.
    pub fn detail_radius(&self) -> Option<u32> {
        match self.reach {
            Reach::Distance(blocks) => {
                Some(self.detail.unwrap_or(DEFAULT_DETAIL)).filter(|&detail| detail < blocks)
            }
            Reach::Whole => self.detail,
        }
    }
}

pub(super) fn check_detail(detail: Option<u32>) -> Result<()> {
    match detail {
        None | Some(1..=MAX_DETAIL) => Ok(()),
        _ => Err(Error::invalid("the detail must be from 1 to 8,192 blocks")),
    }
}

impl Default for Options {
    fn default() -> Self {
        let workers = std::thread::available_parallelism()
            .map_or(0, |cores| (cores.get() - 1).clamp(1, MAX_WORKERS));
        Self {
            geometry: None,
            reach: Reach::Distance(256),
            detail: None,
            quality: Quality::Low,
            budget: None,
            workers,
            cull: true,
            reproducible: false,
        }
    }
}
