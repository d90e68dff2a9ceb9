//! What the controls change.

use bytesize::ByteSize;
use voxlean::{Geometry, Options, Overlay, Quality, Reach};

use crate::{
    args::{GeometryArg, QualityArg, SceneArgs},
    input,
    population::Headcount,
};

/// The view radius in blocks, unless the user gives one.
pub const DISTANCE: u32 = 4096;

#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    pub load: Load,
    pub hour: f32,
    pub day_passes: bool,
    /// Whether water, clouds and creatures move.
    pub is_animated: bool,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    pub is_orthographic: bool,
    /// The highest layer that is shown.
    pub cut: Option<i32>,
    /// How many times as wide as the window a large screenshot is.
    pub screenshot_scale: u32,
    pub has_msaa: bool,
    pub has_vsync: bool,
    pub overlay: Overlay,
    pub is_culling_frozen: bool,
    /// Whether clicks break and place blocks.
    pub is_editable: bool,
    pub shows_interface: bool,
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
            day_passes: false,
            is_animated: true,
            fov: args.fov(),
            is_orthographic: args.ortho,
            cut: None,
            screenshot_scale: 3,
            has_msaa: quality > Quality::Low,
            has_vsync: true,
            overlay: Overlay::None,
            is_culling_frozen: false,
            is_editable: true,
            shows_interface: true,
        }
    }

    /// Has `args` say what these do, as far as options can. The cut and the creatures are left out.
    pub fn write_to(&self, args: &mut SceneArgs) {
        let Load { reach, detail, quality, budget, geometry, .. } = self.load;
        (args.hour, args.fov, args.ortho) = (self.hour, Some(self.fov), self.is_orthographic);
        args.distance = if let Reach::Distance(blocks) = reach { Some(blocks) } else { None };
        (args.all, args.detail, args.vram_budget) =
            (reach == Reach::Whole, detail, budget.map(ByteSize));
        args.quality = QualityArg::ALL.into_iter().find(|&own| quality == own.into());
        args.geometry = GeometryArg::ALL.into_iter().find(|&own| geometry == Some(own.into()));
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
