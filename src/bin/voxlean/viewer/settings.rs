//! What the controls change.

use voxlean::{Geometry, Options, Overlay, Reach};

use crate::{args::SceneArgs, input, population::Headcount};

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
    pub budget: Option<u64>,
    /// `None` is the best that the device has.
    pub geometry: Option<Geometry>,
    pub headcount: Headcount,
}

impl Settings {
    pub fn of(args: &SceneArgs) -> Self {
        let Options { reach, budget, geometry, .. } = input::options(args);
        Self {
            load: Load { reach, budget, geometry, headcount: Headcount::of(args) },
            hour: args.hour,
            day_passes: true,
            has_msaa: false,
            has_vsync: true,
            overlay: Overlay::None,
            is_culling_frozen: false,
        }
    }
}

impl Load {
    pub fn options(self, args: &SceneArgs) -> Options {
        let mut options = input::options(args);
        (options.reach, options.budget, options.geometry) =
            (self.reach, self.budget, self.geometry);
        options
    }
}
