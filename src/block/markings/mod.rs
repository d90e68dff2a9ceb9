//! What one block has that its state does not say: a sign's text, a banner's patterns, a pot's sherds.
//!
//! They travel as properties that no query shows, so sections, saves and messages carry them as they
//! carry any state. A value is a list of fields apart by `/`, and a field holds only letters, digits
//! and `_:.-`.

mod banner;
mod dye;
#[cfg(feature = "minecraft")]
mod line;
#[cfg(feature = "minecraft")]
mod text;

use glam::Vec3;

use super::{
    Block, BlockId, Blocks, Direction, Shape,
    model::{Face, Model},
    state::{Properties, State},
};
pub(super) use banner::built_in_pattern;
#[cfg(feature = "packs")]
pub(crate) use banner::cloth;
#[cfg(feature = "minecraft")]
pub(crate) use dye::DYES;
#[cfg(feature = "schematics")]
pub(crate) use line::decode_line;
#[cfg(feature = "minecraft")]
pub(crate) use line::{Letter, encode_line};

/// A sign's sides: the dye, `glowing` or `matt`, and then each line.
pub(crate) const TEXTS: [&str; 2] = ["@front", "@back"];
/// Each layer's dye and then its pattern, from the bottom up.
pub(crate) const PATTERNS: &str = "@patterns";
/// At the back, left, right and front.
pub(crate) const SHERDS: &str = "@sherds";

pub(super) fn is_marking(property: &str) -> bool {
    property.starts_with('@')
}

/// Whether a block of this name may have markings.
pub(crate) fn is_markable(name: &str) -> bool {
    ["sign", "banner", "decorated_pot"].iter().any(|ending| name.ends_with(ending))
}

pub(crate) fn fields<'a>(
    properties: &'a Properties,
    marking: &str,
) -> impl Iterator<Item = &'a str> + use<'a> {
    properties.get(marking).split_terminator('/')
}

impl State {
    pub fn unmarked(&self) -> Self {
        let properties =
            Properties::new(self.properties.iter().filter(|(name, _)| !is_marking(name)));
        Self { name: self.name.clone(), properties }
    }
}

impl Blocks {
    /// `id` with `markings`, if it is a block that has such.
    pub(crate) fn marked(&self, id: BlockId, markings: &Properties) -> BlockId {
        let state = self.state_of(id);
        match is_markable(&state.name) {
            true => self.intern(State {
                name: state.name.clone(),
                properties: markings.or(&state.properties),
            }),
            false => id,
        }
    }
}

/// Puts a state's text or patterns on the broadest faces of its model, whoever made that.
pub(super) fn apply(model: &mut Model, block: &Block, properties: &Properties) {
    if !properties.iter().any(|(name, _)| is_marking(name)) {
        return;
    }
    let front = Direction::named(properties.get("facing")).map_or_else(
        || {
            let steps: u8 = properties.get("rotation").parse().unwrap_or(0);
            Vec3::Z.rotate_y(-f32::from(steps) * std::f32::consts::FRAC_PI_8)
        },
        |side| side.step().as_vec3(),
    );
    let sides = if block.shape_of(properties) == Shape::WallSign { 1 } else { 2 };
    for (side, normal) in [front, -front].into_iter().enumerate().take(sides) {
        let area = |Face { corners: [a, b, c, d], .. }: &Face| (c - a).cross(d - b).length();
        let facing_it = model.iter_mut().filter(|face| face.normal().dot(normal) > 0.99);
        let Some(board) = facing_it.max_by(|a, b| area(a).total_cmp(&area(b))) else { continue };
        banner::paint(board, side == 1, &block.name, properties);
        #[cfg(feature = "minecraft")]
        {
            let glyphs =
                text::glyphs(board, block.shape_of(properties), fields(properties, TEXTS[side]));
            model.extend(glyphs);
        }
    }
}
