//! The light and the sky at each time of day.

use std::f32::consts::TAU;

use glam::Vec3;

use super::{Backdrop, Mood, Sky};

/// The colours for one height of the sun.
#[derive(Clone, Copy)]
struct Palette {
    /// The sine of the sun's angle above the horizon.
    height: f32,
    sky_light: [f32; 3],
    horizon: [f32; 3],
    zenith: [f32; 3],
    sun: [f32; 3],
}

const NIGHT: Palette = Palette {
    height: -0.3,
    sky_light: [0.1, 0.14, 0.3],
    horizon: [0.016, 0.028, 0.07],
    zenith: [0.002, 0.004, 0.018],
    sun: [0.0; 3],
};
const TWILIGHT: Palette = Palette {
    height: -0.11,
    sky_light: [0.2, 0.18, 0.33],
    horizon: [0.24, 0.13, 0.22],
    zenith: [0.015, 0.028, 0.13],
    sun: [1.6, 0.35, 0.08],
};
const SUNSET: Palette = Palette {
    height: 0.0,
    sky_light: [0.66, 0.4, 0.34],
    horizon: [0.85, 0.38, 0.22],
    zenith: [0.06, 0.11, 0.36],
    sun: [3.0, 1.2, 0.25],
};
const GOLDEN_HOUR: Palette = Palette {
    height: 0.13,
    sky_light: [1.0, 0.76, 0.54],
    horizon: [0.88, 0.64, 0.46],
    zenith: [0.11, 0.24, 0.62],
    sun: [2.0, 1.3, 0.5],
};
/// From this height on, it is the default day.
const DAY_HEIGHT: f32 = 0.4;

impl Mood {
    /// A clear sky at `hour`, which wraps at 24. The sun rises in the east at 6 and sets at 18, and
    /// noon is the default mood. An hour that is not finite is noon.
    ///
    /// ```
    /// # use voxlean::Mood;
    /// let mut dusk = Mood::at_hour(18.0);
    /// dusk.clock = 2.5;
    /// assert!(dusk.sky_light[0] > dusk.sky_light[2]);
    /// ```
    pub fn at_hour(hour: f32) -> Self {
        let (noon, sky) = (Self::default(), Sky::default());
        let turns = if hour.is_finite() { hour.rem_euclid(24.0) / 24.0 - 0.5 } else { 0.0 };
        let highest = Vec3::from(sky.to_sun);
        let west = highest.cross(Vec3::Y).normalize();
        let (sine, cosine) = (turns * TAU).sin_cos();
        let to_sun = highest * cosine + west * sine;

        let day = Palette {
            height: DAY_HEIGHT,
            sky_light: noon.sky_light,
            horizon: noon.horizon,
            zenith: sky.zenith,
            sun: sky.sun,
        };
        let Palette { sky_light, horizon, zenith, sun, .. } = [TWILIGHT, SUNSET, GOLDEN_HOUR, day]
            .into_iter()
            .fold(NIGHT, |lower, higher| lower.towards(higher, to_sun.y));
        Self {
            sky_light,
            horizon,
            sky: Some(Sky { zenith, to_sun: to_sun.into(), sun, ..sky }),
            ..noon
        }
    }

    /// The Nether's red gloom, which has no daylight.
    pub fn nether() -> Self {
        Self::sunless(
            Backdrop::Nether,
            [0.3, 0.26, 0.24],
            [0.05, 0.012, 0.012],
            [0.022, 0.004, 0.004],
        )
    }

    /// The End's violet dark, which has no daylight.
    pub fn end() -> Self {
        Self::sunless(
            Backdrop::End,
            [0.36, 0.35, 0.42],
            [0.016, 0.009, 0.03],
            [0.003, 0.002, 0.008],
        )
    }

    /// Sky light that a world has stored all the same changes nothing.
    fn sunless(backdrop: Backdrop, light: [f32; 3], horizon: [f32; 3], zenith: [f32; 3]) -> Self {
        let sky = Sky { zenith, to_sun: Vec3::Y.into(), sun: [0.0; 3], clouds: 0.0, backdrop };
        Self { sky_light: light, ambient_light: light, horizon, sky: Some(sky), ..Self::default() }
    }
}

impl Palette {
    /// The blend at `height`, or the nearer of the two where that is not between them.
    fn towards(self, higher: Self, height: f32) -> Self {
        if height >= higher.height {
            return higher;
        }
        if height <= self.height {
            return self;
        }
        let share = (height - self.height) / (higher.height - self.height);
        let mix = |from: [f32; 3], to: [f32; 3]| Vec3::from(from).lerp(to.into(), share).into();
        Self {
            height,
            sky_light: mix(self.sky_light, higher.sky_light),
            horizon: mix(self.horizon, higher.horizon),
            zenith: mix(self.zenith, higher.zenith),
            sun: mix(self.sun, higher.sun),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noon_is_the_default_on_any_day() {
        for hour in [12.0, 36.0, -12.0, f32::NAN] {
            assert_eq!(Mood::at_hour(hour), Mood::default());
        }
    }

    #[test]
    fn nothing_jumps_from_one_minute_to_the_next() {
        let vectors = |minute: i16| {
            let mood = Mood::at_hour(f32::from(minute) / 60.0);
            let sky = mood.sky.unwrap();
            [mood.sky_light, mood.horizon, sky.zenith, sky.sun, sky.to_sun].map(Vec3::from)
        };
        for minute in -1..=24 * 60 {
            for (before, after) in vectors(minute).into_iter().zip(vectors(minute + 1)) {
                assert!(before.distance(after) < 0.06, "at minute {minute}");
            }
        }
    }

    #[test]
    fn the_sun_rises_in_the_east() {
        let [x, y, _] = Mood::at_hour(6.0).sky.unwrap().to_sun;
        assert!(x > 0.8 && y.abs() < 1e-6);
    }
}
