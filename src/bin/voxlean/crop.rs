//! The box that `--crop` names.

use std::{fmt, str::FromStr};

use glam::IVec3;

/// From the origin, of a side that is not open.
pub const FARTHEST: i32 = 1_000_000_000;

/// Both corners are inside. An open side lies at `i32::MIN` or `i32::MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crop {
    pub min: IVec3,
    pub max: IVec3,
}

impl Crop {
    pub const OPEN: Self = Self { min: IVec3::MIN, max: IVec3::MAX };

    pub fn contains(self, block: IVec3) -> bool {
        block.cmpge(self.min).all() && block.cmple(self.max).all()
    }

    pub fn bounds(self) -> [[i32; 3]; 2] {
        [self.min.into(), self.max.into()]
    }
}

/// The corners may be any two that are opposite, as they are when read from the game's screen.
impl FromStr for Crop {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let corner = |text: &str, open: IVec3| {
            let number = |(axis, text): (usize, &str)| match text.trim() {
                "" => open.to_array().get(axis).copied(),
                digits => digits.parse().ok().filter(|own| (-FARTHEST..=FARTHEST).contains(own)),
            };
            let numbers: Option<Vec<i32>> = text.split(',').enumerate().map(number).collect();
            <[i32; 3]>::try_from(numbers?).ok().map(IVec3::from)
        };
        let corners = text.split_once(':').and_then(|(first, second)| {
            corner(first, Self::OPEN.min).zip(corner(second, Self::OPEN.max))
        });
        corners.map(|(a, b)| Self { min: a.min(b), max: a.max(b) }).ok_or(
            "expected two corners of whole numbers up to a billion, as in 0,60,0:63,90,63; \
             leave a number out for an open side, as in ,,:,100,",
        )
    }
}

impl fmt::Display for Crop {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |own: i32| match own {
            i32::MIN | i32::MAX => String::new(),
            _ => own.to_string(),
        };
        formatter.write_str(&self.bounds().map(|corner| corner.map(number).join(",")).join(":"))
    }
}
