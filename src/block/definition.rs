//! One kind of block, as a table row or a host describes it.

use std::{collections::BTreeMap, str::FromStr, sync::Arc};

use super::{
    Direction, Part, Shape, paint,
    rule::Rule,
    state::{Properties, namespaced},
    textures::{Skin, Slot, SlotTexture, Texture},
};
use crate::{Error, Flipbook, Result};

/// The colour that a block's tinted textures are multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tint {
    /// The biome's grass colour.
    Grass,
    /// The biome's foliage colour.
    Foliage,
    /// The biome's colour for fallen leaves.
    DryFoliage,
    /// The biome's water colour.
    Water,
    /// One sRGB colour everywhere.
    Fixed([u8; 3]),
}

impl Tint {
    pub(crate) const NONE: Self = Self::Fixed([255; 3]);
}

impl FromStr for Tint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text {
            "grass" => Self::Grass,
            "foliage" => Self::Foliage,
            "dry_foliage" => Self::DryFoliage,
            "water" => Self::Water,
            _ => Self::Fixed(parse_color(text).map_err(|_| {
                Error::invalid(format!(
                    "`{text}` is not grass, foliage, dry_foliage, water or #rrggbb"
                ))
            })?),
        })
    }
}

pub(crate) fn parse_color(text: &str) -> Result<[u8; 3]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, r, g, b]) if digits.len() == 6 && !digits.starts_with('+') => Ok([r, g, b]),
        _ => Err(Error::invalid(format!("`{text}` is not a colour like #rrggbb"))),
    }
}

/// An amount of light, from 0 to 15.
#[derive(Clone, Copy, Debug, Hash)]
pub(crate) struct Level(pub u8);

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let level = text.parse().ok().filter(|level| *level <= 15);
        level
            .map(Self)
            .ok_or_else(|| Error::invalid(format!("`{text}` is not a level from 0 to 15")))
    }
}

/// What fills a cell besides its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fluid {
    /// Of [`Shape::Water`], and in blocks that are `waterlogged`.
    Water,
    /// Of [`Shape::Lava`].
    Lava,
}

/// A kind of block, to be given to [`Blocks::define`](super::Blocks::define).
///
/// ```
/// # use voxlean::{Block, Blocks};
/// let blocks = Blocks::new();
/// let lamp = blocks.define(Block::new("game:lamp").color([255, 220, 140]).emits(14));
/// assert_eq!(blocks.state("game:lamp")?, lamp);
/// # voxlean::Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug)]
pub struct Block {
    pub(crate) name: String,
    pub(crate) shape: Rule<Shape>,
    pub(super) parts: Rule<Part>,
    pub(crate) color: [u8; 3],
    /// Whether [`color`](Self::color) has been called.
    pub(super) is_colored: bool,
    pub(crate) textures: Rule<SlotTexture>,
    pub(crate) opacity: Rule<Level>,
    pub(crate) emission: Rule<Level>,
    pub(crate) tint: Rule<Tint>,
    /// Stands in water whatever its properties say.
    pub(crate) submerged: bool,
    pub(crate) defaults: Properties,
    /// The properties that a host has declared, each with its values.
    pub(super) declared: BTreeMap<String, Vec<String>>,
    /// Each property and value that [`when`](Self::when) was given.
    pub(super) conditions: Vec<(String, String)>,
    pub(crate) former_names: Vec<String>,
    /// Set once a host has given it a colour or an image, which no pack then replaces.
    pub(crate) has_own_look: bool,
    /// Whether it has just the properties that Minecraft gives it.
    pub(super) is_vanilla: bool,
}

impl Block {
    /// An opaque cube with a colour made from its name. A name without a namespace is Minecraft's.
    pub fn new(name: &str) -> Self {
        let name = namespaced(name);
        Self {
            color: paint::name_color(&name),
            name,
            shape: Rule::default(),
            parts: Rule::default(),
            textures: Rule::default(),
            opacity: Rule::default(),
            emission: Rule::default(),
            tint: Rule::default(),
            submerged: false,
            defaults: Properties::default(),
            declared: BTreeMap::new(),
            conditions: Vec::new(),
            former_names: Vec::new(),
            has_own_look: false,
            is_colored: false,
            is_vanilla: false,
        }
    }

    /// Sets the shape.
    #[must_use]
    pub fn shape(mut self, shape: Shape) -> Self {
        self.shape.push(shape);
        self
    }

    /// Adds a box or a quad to its shape or, if it is given none, in place of the cube.
    #[must_use]
    pub fn part(mut self, part: Part) -> Self {
        self.parts.push(part);
        self.has_own_look = true;
        self
    }

    /// Gives it a property that takes one of `values`, and by default the first. Names and values
    /// are words of letters, digits, `_`, `-` and `.`; defining a block with others gives a warning.
    #[must_use]
    pub fn property(mut self, name: &str, values: impl IntoIterator<Item = impl ToString>) -> Self {
        let values = Vec::from_iter(values.into_iter().map(|value| value.to_string()));
        self.defaults =
            Properties::new(values.first().map(|first| (name, &**first))).or(&self.defaults);
        self.declared.insert(name.into(), values);
        self
    }

    /// Has what `change` sets hold only in the states where `property` is `value`, or any of several
    /// as in `1|2`. It wins over what was set before, and its parts are added. Calls can be nested.
    ///
    /// ```
    /// # use voxlean::*;
    /// let blocks = Blocks::new();
    /// let lamp = Block::new("game:lamp").property("lit", [false, true]).color([90; 3]);
    /// let off = blocks.define(lamp.when("lit", true, |lit| lit.color([255, 220, 140]).emits(14)));
    /// let on = blocks.with_property(off, "lit", true)?;
    /// assert_eq!([off, on].map(|lamp| blocks.emission(lamp)), [0, 14]);
    /// # Result::<()>::Ok(())
    /// ```
    #[must_use]
    pub fn when(
        mut self,
        property: &str,
        value: impl ToString,
        change: impl FnOnce(Self) -> Self,
    ) -> Self {
        let condition = Properties::new([(property, &*value.to_string())]);
        let changed = change(Self::new(&self.name));
        if changed.is_colored {
            let (mut recolored, texture) = (Rule::default(), Some(Texture::Plain(changed.color)));
            recolored.push(SlotTexture { slot: Slot::Rest, texture, tinted: true });
            self.textures.append_where(&condition, recolored);
        }
        self.shape.append_where(&condition, changed.shape);
        self.parts.append_where(&condition, changed.parts);
        self.textures.append_where(&condition, changed.textures);
        self.opacity.append_where(&condition, changed.opacity);
        self.emission.append_where(&condition, changed.emission);
        self.tint.append_where(&condition, changed.tint);
        self.conditions
            .extend(value.to_string().split('|').map(|value| (property.into(), value.into())));
        self.conditions.extend(changed.conditions);
        self.has_own_look |= changed.has_own_look;
        self
    }

    /// Sets the sRGB colour of the sides that have no image.
    #[must_use]
    pub fn color(mut self, color: [u8; 3]) -> Self {
        (self.color, self.is_colored, self.has_own_look) = (color, true, true);
        self
    }

    /// Sets the [`Image`](crate::Image) or [`Flipbook`] of every side that has none of its own. Its
    /// alpha decides whether it is solid, cut out or translucent.
    #[must_use]
    pub fn image(self, image: impl Into<Flipbook>) -> Self {
        self.with_image(Slot::Rest, image.into())
    }

    /// Sets the image of one side, as it lies before the block's properties turn it.
    #[must_use]
    pub fn side_image(self, side: Direction, image: impl Into<Flipbook>) -> Self {
        self.with_image(Slot::of(side), image.into())
    }

    /// Sets the colour that the images are multiplied by.
    #[must_use]
    pub fn tint(mut self, tint: Tint) -> Self {
        self.tint.push(tint);
        self
    }

    /// Sets how many levels light loses in passing, up to 15. By default that follows from the shape.
    #[must_use]
    pub fn opacity(mut self, levels: u8) -> Self {
        self.opacity.push(Level(levels.min(15)));
        self
    }

    /// Sets the level of light that it gives off, up to 15.
    #[must_use]
    pub fn emits(mut self, level: u8) -> Self {
        self.emission.push(Level(level.min(15)));
        self
    }

    fn with_image(mut self, slot: Slot, image: Flipbook) -> Self {
        let texture =
            Some(Texture::Image(Arc::new(image), format!("an image of {}", self.name).into()));
        self.textures.push(SlotTexture { slot, texture, tinted: true });
        self.has_own_look = true;
        self
    }

    /// Sets what a table's `column` holds, in the syntax of `assets/README.md`.
    pub(crate) fn set(&mut self, column: &str, cell: &str) -> Result<()> {
        match column {
            "shape" => (self.shape, self.is_vanilla) = (cell.parse()?, false),
            "color" => self.color = parse_color(cell)?,
            "textures" => self.textures = cell.parse()?,
            "opacity" => self.opacity = cell.parse()?,
            "light" => self.emission = cell.parse()?,
            "tint" => self.tint = cell.parse()?,
            "fluid" if matches!(cell, "" | "water") => self.submerged = cell == "water",
            "fluid" => return Err(Error::invalid(format!("`{cell}` is neither water nor empty"))),
            "default_state" => self.defaults = cell.parse()?,
            "former_names" => self.former_names = cell.split_whitespace().map(namespaced).collect(),
            _ => return Err(Error::invalid(format!("there is no column `{column}`"))),
        }
        Ok(())
    }

    pub(super) fn skin(&self, properties: &Properties) -> Skin {
        Skin::new(self.textures.matches(properties).collect(), self.color)
    }

    pub(crate) fn shape_of(&self, properties: &Properties) -> Shape {
        self.shape.resolve(properties).unwrap_or(
            if self.parts.matches(properties).next().is_none() { Shape::Cube } else { Shape::Air },
        )
    }

    /// The fluid in the block's cell, and its depth in ninths. Its `level` is 0 for a source, up to
    /// 7 as it runs out, and from 8 falling.
    pub(crate) fn fluid_of(&self, properties: &Properties) -> Option<(Fluid, u8)> {
        let level: u8 = properties.get("level").parse().unwrap_or(0);
        let ninths = if level < 8 { 8 - level } else { 8 };
        match self.shape_of(properties) {
            Shape::Water => Some((Fluid::Water, ninths)),
            Shape::Lava => Some((Fluid::Lava, ninths)),
            _ => (self.submerged || properties.is("waterlogged")).then_some((Fluid::Water, 8)),
        }
    }
}
