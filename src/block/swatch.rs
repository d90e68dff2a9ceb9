//! Blocks whose state spells out their look, so that every table knows them without being told.

use std::fmt;

use glam::UVec2;

use super::{Block, Shape, Tint, definition::parse_color, state::State};
use crate::{Error, Image, Result};

/// A cube of one colour: `vox:ff8800`, or `vox:ff8800[glass=60,light=12]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Swatch {
    /// In sRGB.
    pub color: [u8; 3],
    /// How much of what lies behind it shows, in percent.
    pub glass: u8,
    /// The level that it gives off.
    pub light: u8,
}

impl Swatch {
    /// `None` if `state` is not of that form, or a value is out of range.
    pub fn of(state: &State) -> Option<Self> {
        let digits = state.name.strip_prefix("vox:").filter(|digits| digits.len() == 6)?;
        let amount = |property, most: u8| match state.properties.get(property) {
            "" => Some(0),
            text => text.parse().ok().filter(|amount| *amount <= most),
        };
        Some(Self {
            color: parse_color(digits).ok()?,
            glass: amount("glass", 100)?,
            light: amount("light", 15)?,
        })
    }

    /// Fails if `state` names a colour, with a property or a value that those do not have.
    pub(super) fn check(state: &State) -> Result<()> {
        let is_swatch =
            Self::of(&State { properties: Default::default(), ..state.clone() }).is_some();
        let is_known = state.properties.iter().all(|(name, _)| matches!(name, "glass" | "light"));
        match is_swatch && !(is_known && Self::of(state).is_some()) {
            true => Err(Error::invalid(format!(
                "`{state}` is no colour's state; give only `glass`, from 0 to 100, and `light`, from 0 to 15"
            ))),
            false => Ok(()),
        }
    }

    pub fn alpha(self) -> u8 {
        (u32::from(100 - self.glass) * 255 / 100) as u8
    }

    /// The colour is a tint on one white texel, so any number of colours share a sprite.
    pub(super) fn block(self, name: &str) -> Block {
        Block::new(name)
            .shape(if self.glass > 0 { Shape::Glass } else { Shape::Cube })
            .image(Image::from_fn(UVec2::ONE, |_| [255, 255, 255, self.alpha()]))
            .tint(Tint::Fixed(self.color))
            .emits(self.light)
    }
}

impl fmt::Display for Swatch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b] = self.color;
        write!(formatter, "vox:{r:02x}{g:02x}{b:02x}")?;
        match (self.glass, self.light) {
            (0, 0) => Ok(()),
            (glass, 0) => write!(formatter, "[glass={glass}]"),
            (0, light) => write!(formatter, "[light={light}]"),
            (glass, light) => write!(formatter, "[glass={glass},light={light}]"),
        }
    }
}
