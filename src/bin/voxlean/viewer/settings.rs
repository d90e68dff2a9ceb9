//! What the controls change.

use voxlean::{Geometry, Options, Overlay, Quality, Reach};

use crate::{args::SceneArgs, input, population::Headcount};

/// The view radius in blocks, unless the user gives one.
pub const DISTANCE: u32 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    pub load: Load,
    pub hour: f32,
    pub day_passes: bool,
    pub has_msaa: bool,
    pub has_vsync: bool,
    pub overlay: Overlay,
    pub is_culling_frozen: bool,
}

/// The settings that can turn out, frames later, to ask too much.
#[derive(Clone, Copy, PartialEq)]
pub struct Load {
    pub reach: Reach,
    pub detail: Option<u32>,
    pub quality: Quality,
    pub budget: Option<u64>,
    /// `None` is the best that the device has.
    pub geometry: Option<Geometry>,
    pub headcount: Headcount,
}

impl Settings {
    pub fn of(args: &SceneArgs) -> Self {
        let Options { detail, budget, geometry, .. } = input::options(args);
        let reach = if args.all {
            Reach::Whole
        } else {
            Reach::Distance(args.distance.unwrap_or(DISTANCE))
        };
        let quality = args.quality.map_or(Quality::High, Into::into);
        Self {
            load: Load { reach, detail, quality, budget, geometry, headcount: Headcount::of(args) },
            hour: args.hour,
            day_passes: true,
            has_msaa: quality > Quality::Low,
            has_vsync: true,
            overlay: Overlay::None,
            is_culling_frozen: false,
        }
    }
}

impl Load {
    pub fn options(self, args: &SceneArgs) -> Options {
        let mut options = input::options(args);
        (options.reach, options.detail, options.budget, options.geometry) =
            (self.reach, self.detail, self.budget, self.geometry);
        options.quality = self.quality;
        options
    }
}
