//! Quad geometry without a texture or a place, stored once however many blocks use it.
//!
//! A [`TemplateId`] either is a whole side of a cell (a *tile*), which needs no storage and can be
//! stretched over many cells, or points into the table of [`Template`]s:
//!
//! ```text
//! tile      | 15: 1 | 14..3: four orientations, of which each cell picks one | 2..0: direction |
//! template  | 15: 0 | 14..0: index                                                             |
//!
//! corner    x, y, z as f32, then | 26..24: shade | 23..12: v | 11..0: u |    (uv in 1/2048)
//! ```

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::Direction;

const TILE_FLAG: u16 = 1 << 15;
const UV_STEPS: f32 = 2048.0;
/// The `shade` of a template that is equally bright whichever way it faces.
const UNSHADED: u32 = 6;

/// One of the eight ways to lay a texture on a square: bit 2 swaps the axes, and then bits 0 and 1
/// reverse U and V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Orientation(u8);

impl Orientation {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(Self)
    }

    pub fn apply(self, uv: Vec2) -> Vec2 {
        let Vec2 { x: u, y: v } = if self.0 & 4 == 0 { uv } else { Vec2::new(uv.y, uv.x) };
        let reverse = |value: f32, bit: u8| if self.0 & bit == 0 { value } else { 1.0 - value };
        Vec2::new(reverse(u, 1), reverse(v, 2))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct TemplateId(pub u16);

impl TemplateId {
    pub fn tile(side: Direction, choices: [Orientation; 4]) -> Self {
        let choices = choices.iter().rfold(0, |bits, choice| bits << 3 | u16::from(choice.0));
        Self(TILE_FLAG | choices << 3 | side as u16)
    }

    /// Whether it points into the table, and so means something only in one bakery.
    #[cfg(feature = "workers")]
    pub fn is_stored(self) -> bool {
        self.0 & TILE_FLAG == 0
    }

    /// The side and first orientation of a tile; `None` for a stored template.
    pub fn as_tile(self) -> Option<(Direction, Orientation)> {
        (self.0 & TILE_FLAG != 0).then(|| {
            (Direction::ALL[usize::from(self.0 & 7)], Orientation((self.0 >> 3 & 7) as u8))
        })
    }
}

/// Four corners as the shader reads them, a texel each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Template([[u32; 4]; 4]);

impl Template {
    /// `shade` is the side whose brightness the quad takes. Texture coordinates are clamped to the sprite.
    pub fn new(corners: [Vec3; 4], uvs: [Vec2; 4], shade: Option<Direction>) -> Self {
        let shade = shade.map_or(UNSHADED, |side| side as u32);
        Self(std::array::from_fn(|corner| {
            // Adding zero makes −0 equal to 0 bit for bit.
            let [x, y, z] = (corners[corner] + 0.0).to_array().map(f32::to_bits);
            let uv = (uvs[corner].clamp(Vec2::ZERO, Vec2::ONE) * UV_STEPS).round().as_uvec2();
            [x, y, z, shade << 24 | uv.y << 12 | uv.x]
        }))
    }

    pub fn position(&self, corner: usize) -> Vec3 {
        Vec3::from_array(std::array::from_fn(|axis| f32::from_bits(self.0[corner][axis])))
    }

    pub fn corners(&self) -> [Vec3; 4] {
        [0, 1, 2, 3].map(|corner| self.position(corner))
    }

    pub fn uv(&self, corner: usize) -> Vec2 {
        let word = self.0[corner][3];
        Vec2::new((word & 0xfff) as f32, (word >> 12 & 0xfff) as f32) / UV_STEPS
    }

    pub fn normal(&self) -> Vec3 {
        let [a, b, c, d] = self.corners();
        (c - a).cross(d - b).normalize_or_zero()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Templates {
    list: Vec<Template>,
    ids: FxHashMap<Template, TemplateId>,
}

impl Templates {
    /// `None` once all 32,768 ids are taken.
    pub fn insert(&mut self, template: Template) -> Option<TemplateId> {
        if let Some(&id) = self.ids.get(&template) {
            return Some(id);
        }
        let id = TemplateId(u16::try_from(self.list.len()).ok().filter(|&id| id < TILE_FLAG)?);
        self.list.push(template);
        self.ids.insert(template, id);
        Some(id)
    }

    /// The templates in the order of their ids.
    pub fn as_slice(&self) -> &[Template] {
        &self.list
    }
}
