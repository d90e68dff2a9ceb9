//! A baked block state: all that the mesher needs to know about it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Direction, Fluid, TemplateId, Tint};
use crate::atlas::{Alpha, SpriteId};

/// How a quad is blended, and so when it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    any(feature = "reports", feature = "workers"),
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[non_exhaustive]
pub enum Stage {
    /// Every texel is opaque.
    #[default]
    Solid,
    /// Each texel is opaque or absent.
    Cutout,
    /// Blended over what lies behind it.
    Translucent,
}

impl Stage {
    pub(crate) const ALL: [Self; 3] = [Self::Solid, Self::Cutout, Self::Translucent];
}

impl From<Alpha> for Stage {
    fn from(alpha: Alpha) -> Self {
        match alpha {
            Alpha::Solid | Alpha::TintMask => Self::Solid,
            Alpha::Cutout => Self::Cutout,
            Alpha::Translucent => Self::Translucent,
        }
    }
}

/// A textured quad, wherever it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Surface {
    pub template: TemplateId,
    pub sprite: SpriteId,
    pub stage: Stage,
    pub tint: Tint,
}

/// A part of one side of a cell, as an 8×8 grid of bits.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Footprint(u64);

impl Footprint {
    pub const FULL: Self = Self(u64::MAX);

    /// The squares that lie wholly within `corners`, a rectangle.
    pub fn inside(corners: [Vec2; 4]) -> Self {
        let [min, max] = bounds(corners);
        Self::spanning((min - 1e-3).ceil(), (max + 1e-3).floor())
    }

    /// The squares that `corners` reach into; at least one.
    pub fn around(corners: [Vec2; 4]) -> Self {
        let [min, max] = bounds(corners);
        let first = (min + 1e-3).floor().min(Vec2::splat(7.0));
        Self::spanning(first, (max - 1e-3).ceil().max(first + 1.0))
    }

    fn spanning(min: Vec2, max: Vec2) -> Self {
        let [min, max] = [min, max].map(|corner| corner.as_uvec2());
        let row = (min.x..max.x).fold(0, |row, x| row | 1 << x);
        Self((min.y..max.y).fold(0, |bits, y| bits | row << (8 * y)))
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn intersect(&mut self, other: Self) {
        self.0 &= other.0;
    }

    pub fn hides(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

/// In eighths of the cell, and within it.
fn bounds(corners: [Vec2; 4]) -> [Vec2; 2] {
    [Vec2::min, Vec2::max]
        .map(|pick| corners.into_iter().fold(corners[0], pick).clamp(Vec2::ZERO, Vec2::ONE) * 8.0)
}

/// `point` in the width and height of `side`.
pub(super) fn in_plane(point: Vec3, side: Direction) -> Vec2 {
    [point.zy(), point.xz(), point.xy()][side.axis()]
}

/// A quad that is not a whole side of its cell.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ModelQuad {
    pub surface: Surface,
    /// Set if it lies inside the cell and faces exactly this way.
    pub facing: Option<Direction>,
    /// The neighbour that hides it, by covering this much.
    pub cull: Option<(Direction, Footprint)>,
    pub overhangs: bool,
    /// The side whose light it takes.
    pub lit_side: Direction,
    /// Whether that light is the neighbour's rather than the cell's own.
    pub is_lit_from_beside: bool,
    /// Where each corner lies across `lit_side`, in sixteenths; `None` for flat light.
    pub light_points: Option<[[u8; 2]; 4]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FluidAppearance {
    pub kind: Fluid,
    /// How deep it stands, in ninths of a block: 8 for a source.
    pub ninths: u8,
    /// The templates of both are left for the mesher to choose.
    pub still: Surface,
    pub flowing: Surface,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Appearance {
    /// The whole sides, by direction. These merge with their neighbours.
    pub tiles: [Option<Surface>; 6],
    pub quads: Vec<ModelQuad>,
    /// What solid quads seal of each side.
    pub covers: [Footprint; 6],
    /// Darkens its neighbours' corners although it is not opaque.
    pub casts_shade: bool,
    /// Blocks of one kin, such as glass, show no faces to each other.
    pub kin: Option<u32>,
    pub fluid: Option<FluidAppearance>,
    /// Empty unless blocks differ by position. Each has the sum of the weights up to it.
    pub variants: Vec<(u32, Self)>,
}

impl Appearance {
    pub fn is_opaque(&self) -> bool {
        self.tiles.iter().all(|tile| tile.is_some_and(|tile| tile.stage == Stage::Solid))
    }

    pub fn has_quads(&self) -> bool {
        !self.quads.is_empty() || self.variants.iter().any(|(_, variant)| variant.has_quads())
    }

    /// Whether `neighbour`, which lies towards `side`, hides `footprint` of that side.
    pub fn is_hidden_by(&self, neighbour: &Self, side: Direction, footprint: Footprint) -> bool {
        neighbour.covers[side.opposite() as usize].hides(footprint)
            || (self.kin.is_some() && self.kin == neighbour.kin)
    }
}
