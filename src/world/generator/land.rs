//! The lie of the land: height and biome at each place.

use glam::IVec2;

use super::noise::{Noise, Random, ramp};

/// The height of the topmost water.
pub(super) const SEA_LEVEL: i32 = 62;
pub(super) const TREE_LINE: i32 = 118;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Biome {
    Ocean,
    Beach,
    Plains,
    Forest,
    Taiga,
    Snowfield,
    Desert,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    /// Of the topmost ground.
    pub height: i32,
    pub biome: Biome,
    pub is_frozen: bool,
    /// Whether caves may break through the surface, which rules out trees.
    pub is_cavernous: bool,
}

impl Site {
    pub fn is_lush_lowland(self) -> bool {
        matches!(self.biome, Biome::Plains | Biome::Forest) && self.height < SEA_LEVEL + 12
    }
}

pub(super) struct Land {
    continents: Noise,
    hills: Noise,
    ranges: Noise,
    ridges: Noise,
    rivers: Noise,
    warmth: Noise,
    rain: Noise,
    karst: Noise,
}

impl Land {
    pub fn new(random: Random) -> Self {
        let noise = |name, wavelength, octaves| Noise::new(random.named(name), wavelength, octaves);
        Self {
            continents: noise("continents", 1100.0, 4),
            hills: noise("hills", 130.0, 4),
            ranges: noise("ranges", 700.0, 2),
            ridges: noise("ridges", 260.0, 5),
            rivers: noise("rivers", 620.0, 3),
            warmth: noise("warmth", 1300.0, 4),
            rain: noise("rain", 380.0, 3),
            karst: noise("karst", 90.0, 1),
        }
    }

    /// Of the topmost ground.
    pub fn height(&self, at: IVec2) -> i32 {
        SEA_LEVEL + self.altitude(at).round() as i32
    }

    fn altitude(&self, at: IVec2) -> f32 {
        let inland = self.continents.flat(at) + 0.25;
        let mountains = ramp(0.05, 0.6, self.ranges.flat(at)) * ramp(0.0, 0.3, inland);
        let ridge = if mountains > 0.0 { 1.0 - self.ridges.flat(at).abs() } else { 0.0 };
        let hills = self.hills.flat(at);
        let upland = (inland * 50.0).clamp(-22.0, 9.0)
            + hills * (4.0 + 9.0 * ramp(0.0, 0.5, inland))
            + mountains * (14.0 + 84.0 * ridge * ridge);
        // Rivers follow the zero line of their noise, and peter out as the land rises.
        let valley = (1.0 - ramp(0.01, 0.16, self.rivers.flat(at).abs()))
            * (1.0 - ramp(0.0, 0.5, mountains));
        upland + (upland.min(-4.0) - upland) * valley
    }

    pub fn site(&self, at: IVec2) -> Site {
        let altitude = self.altitude(at);
        let height = SEA_LEVEL + altitude.round() as i32;
        let warmth = self.warmth.flat(at) + 0.1 - altitude.max(0.0) / 170.0;
        let is_frozen = warmth < -0.5;
        let biome = match () {
            () if height < SEA_LEVEL => Biome::Ocean,
            () if height <= SEA_LEVEL + 1 => Biome::Beach,
            () if is_frozen => Biome::Snowfield,
            () if warmth < -0.2 => Biome::Taiga,
            () if warmth > 0.5 => Biome::Desert,
            () if self.rain.flat(at) > 0.0 => Biome::Forest,
            () => Biome::Plains,
        };
        Site {
            height,
            biome,
            is_frozen,
            is_cavernous: height > SEA_LEVEL + 6 && self.karst.flat(at) > 0.6,
        }
    }

    /// The sites of the column whose low corner is `origin`.
    pub fn sites(&self, origin: IVec2) -> Sites {
        Sites(std::array::from_fn(|z| {
            std::array::from_fn(|x| self.site(origin + IVec2::new(x as i32, z as i32) - 1))
        }))
    }
}

/// A column's sites and the ring around them.
pub(super) struct Sites([[Site; 18]; 18]);

impl Sites {
    /// The column's own places.
    pub fn places() -> impl Iterator<Item = IVec2> {
        (0..256).map(|index| IVec2::new(index & 15, index >> 4))
    }

    pub fn at(&self, place: IVec2) -> Site {
        self.0[(place.y + 1) as usize][(place.x + 1) as usize]
    }

    /// The height of the lowest of the four sites next to `place`.
    pub fn lowest_beside(&self, place: IVec2) -> i32 {
        let beside = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        beside.map(|step| self.at(place + step).height).into_iter().fold(i32::MAX, i32::min)
    }

    pub fn highest(&self) -> i32 {
        self.0.as_flattened().iter().fold(i32::MIN, |highest, site| highest.max(site.height))
    }
}
