//! The clock, the light and the air.

/// How a scene looks apart from its blocks. Changing it remeshes nothing. Colours are linear RGB.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mood {
    /// The time in seconds that animations show.
    pub clock: f64,
    /// The colour of full sky light.
    pub sky_light: [f32; 3],
    /// The colour of full block light.
    pub block_light: [f32; 3],
    /// The light where neither reaches. Raise it for a world without a sky.
    pub ambient_light: [f32; 3],
    /// The colour of the fog, and of the sky at the horizon.
    pub horizon: [f32; 3],
    /// `None` leaves the background as the host cleared it.
    pub sky: Option<Sky>,
    /// `None` shows terrain at full contrast up to where it ends.
    pub fog: Option<Fog>,
}

/// A gradient with a sun. Once that has set, there are stars, and a moon opposite it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sky {
    /// The colour overhead.
    pub zenith: [f32; 3],
    /// The direction towards the sun.
    pub to_sun: [f32; 3],
    /// The sun's colour; black for none.
    pub sun: [f32; 3],
    /// The share of it that clouds cover, from 0 to 1, above [`Quality::Low`](super::Quality::Low).
    pub clouds: f32,
    /// What is drawn behind the terrain.
    pub backdrop: Backdrop,
}

/// What a [`Sky`] shows besides its gradient.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backdrop {
    /// A sun, a moon, stars and clouds.
    #[default]
    Overworld,
    /// Glowing murk.
    Nether,
    /// Murk and stars.
    End,
    /// Nothing, not even the gradient, so the background stays as the host cleared it. The sun still shines.
    Clear,
}

impl Backdrop {
    /// That of the dimension which Minecraft has the biome `name` in.
    pub fn of_biome(name: &str) -> Self {
        match name.trim_start_matches("minecraft:") {
            "nether_wastes" | "soul_sand_valley" | "crimson_forest" | "warped_forest"
            | "basalt_deltas" => Self::Nether,
            "the_end" | "small_end_islands" | "end_midlands" | "end_highlands" | "end_barrens" => {
                Self::End
            }
            _ => Self::Overworld,
        }
    }
}

/// Haze at every distance, and a fade that hides the end of the view distance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// The distance in blocks at which haze has taken half of a colour. The default is 2,500.
    pub half_distance: f32,
    /// Where the fade begins, as a share of the view distance. The default is 0.7.
    pub fade_from: f32,
}

impl Fog {
    /// The share of a colour that it takes away, as a rate for each block of distance.
    pub(super) fn haze(self) -> f32 {
        std::f32::consts::LN_2 / self.half_distance.max(1e-3)
    }

    pub(super) fn fade_start(self, fade_end: f32) -> f32 {
        fade_end * self.fade_from.clamp(0.0, 0.999)
    }
}

impl Default for Mood {
    /// A clear day.
    fn default() -> Self {
        Self {
            clock: 0.0,
            sky_light: [1.0; 3],
            block_light: [1.0, 0.82, 0.58],
            ambient_light: [0.02, 0.02, 0.024],
            horizon: [0.56, 0.71, 0.92],
            sky: Some(Sky::default()),
            fog: Some(Fog::default()),
        }
    }
}

impl Default for Sky {
    fn default() -> Self {
        Self {
            zenith: [0.14, 0.33, 0.85],
            to_sun: [0.35, 0.75, 0.56],
            sun: [1.0, 0.93, 0.78],
            clouds: 0.45,
            backdrop: Backdrop::Overworld,
        }
    }
}

impl Default for Fog {
    fn default() -> Self {
        Self { half_distance: 2500.0, fade_from: 0.7 }
    }
}
