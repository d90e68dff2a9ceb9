//! From a scene's options to the renderer's, and to its mood.

use voxlean::{Backdrop, Mood, Options, Projection, Reach};

use super::Input;
use crate::args::{SceneArgs, USUAL_FOV};

/// In a long view, haze takes half of a colour at this share of the distance, so the horizon shows.
const HAZE_SHARE: f32 = 0.75;

impl Input {
    pub fn mood(&self, scene: &SceneArgs, projection: Projection, reach: Reach) -> Mood {
        let mut mood = match self.backdrop {
            Backdrop::Nether => Mood::nether(),
            Backdrop::End => Mood::end(),
            _ => Mood::at_hour(scene.hour),
        };
        mood.clock = scene.time;
        if let (Some(fog), Reach::Distance(blocks)) = (&mut mood.fog, reach) {
            fog.half_distance = fog.half_distance.max(blocks as f32 * HAZE_SHARE);
        }
        match (projection, &mut mood.fog) {
            // A long lens stands far off, and must not lose its subject in haze.
            (Projection::Perspective { fov_y, .. }, Some(fog)) => {
                let zoom = (USUAL_FOV.to_radians() / 2.0).tan() / (fov_y / 2.0).tan();
                fog.half_distance *= zoom.max(1.0);
            }
            _ => mood.fog = None,
        }
        if scene.background.is_some() {
            mood.fog = None;
            mood.sky.take_if(|sky| {
                std::mem::replace(&mut sky.backdrop, Backdrop::Clear) != Backdrop::Overworld
            });
        }
        mood
    }
}

pub fn options(scene: &SceneArgs) -> Options {
    let mut options = Options::default();
    options.geometry = scene.geometry.map(Into::into);
    options.detail = scene.detail;
    options.quality = scene.quality.map_or(options.quality, Into::into);
    options.cull = !scene.no_cull;
    options.budget = scene.vram_budget.map(|size| size.as_u64());
    options.workers = scene.world.workers.map_or(options.workers, usize::from);
    options.reach = if scene.all {
        Reach::Whole
    } else {
        scene.distance.map_or(options.reach, Reach::Distance)
    };
    options
}

/// The part of the reach that is at full detail, where entities can stand.
pub fn detailed_reach(options: &Options) -> Reach {
    options.detail_radius().map_or(options.reach, Reach::Distance)
}
