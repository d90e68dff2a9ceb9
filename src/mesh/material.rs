//! All that a quad shows apart from its place, size and shading, stored once.

use rustc_hash::FxHashMap;

use super::{catalog::Catalog, shading::Stretch};
use crate::{
    SpriteId,
    block::{BlockId, Stage, Surface, TemplateId, Tint},
};

/// The steps in which a fluid's corner is lowered from the top of its cell.
pub(super) const DROP_STEPS: f32 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Material {
    pub template: TemplateId,
    pub sprite: SpriteId,
    pub tint: [u8; 3],
    pub stage: Stage,
    /// Seen from behind as well, and set back a hair from its cell's sides, where waterlogged
    /// blocks have faces of their own.
    pub is_water: bool,
    /// Reaches out of its cell.
    pub overhangs: bool,
    /// How far each corner of a tile is lowered, below [`DROP_STEPS`].
    pub drops: [u8; 4],
}

/// All of a [`Material`], in a form that is quick to compare and to hash.
type Words = (u64, u64);

impl Material {
    #[inline]
    pub fn words(&self) -> Words {
        let rest = u64::from(u32::from_le_bytes(self.drops)) << 8
            | (self.stage as u64) << 1
            | u64::from(self.overhangs);
        (u64::from(self.ids_word()) << 32 | u64::from(self.tint_word()), rest)
    }

    #[cfg(feature = "workers")]
    pub fn from_words((first, rest): Words) -> Self {
        let [r, g, b, is_water] = (first as u32).to_le_bytes();
        Self {
            template: TemplateId((first >> 32) as u16),
            sprite: SpriteId((first >> 48) as u16),
            tint: [r, g, b],
            stage: Stage::ALL[(rest as usize >> 1 & 3).min(2)],
            is_water: is_water != 0,
            overhangs: rest & 1 != 0,
            drops: ((rest >> 8) as u32).to_le_bytes(),
        }
    }

    pub fn new(Surface { template, sprite, stage, .. }: Surface, tint: [u8; 3]) -> Self {
        Self { template, sprite, tint, stage, is_water: false, overhangs: false, drops: [0; 4] }
    }

    /// A tile's side, and otherwise zero. Both encodings keep it out of their tables.
    pub fn side_bits(&self) -> u8 {
        self.template.as_tile().map_or(0, |(side, _)| side as u8)
    }

    /// As both encodings store them.
    pub fn sideless_ids_word(&self) -> u32 {
        self.ids_word() ^ u32::from(self.side_bits())
    }

    /// The template in the low half and the sprite in the high half.
    fn ids_word(&self) -> u32 {
        u32::from(self.template.0) | u32::from(self.sprite.0) << 16
    }

    /// `| 24: is water | 23..0: tint, red lowest |`, as both encodings store them.
    pub fn tint_word(&self) -> u32 {
        let [r, g, b] = self.tint;
        u32::from_le_bytes([r, g, b, self.is_water.into()])
    }

    /// The ways in which tiles of this material may merge.
    fn stretch(&self) -> Stretch {
        let Some((side, _)) = self.template.as_tile() else { return Stretch::new(false, false) };
        let [a, b, c, d] = self.drops;
        // Translucent quads are ordered by layer, then row, then cell, so none may span two of the
        // units that it is ordered among.
        let [across, up] = match (self.stage, side.axis()) {
            (Stage::Translucent, 0) => [false, false],
            (Stage::Translucent, 2) => [true, false],
            _ => [true, true],
        };
        Stretch::new(across && a == b && c == d, up && a == d && b == c)
    }
}

/// A material's place in its mesh's [`Materials`], with what the merger asks of it in the low bits:
/// `| 31..4: index | 3..2: stage | 1..0: stretch |`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub(super) struct MaterialId(pub u32);

impl MaterialId {
    pub const STAGE_SHIFT: u8 = 2;
    pub const UNKNOWN: Self = Self(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize >> 4
    }

    /// The stage's discriminant.
    #[inline]
    pub fn stage(self) -> usize {
        self.0 as usize >> Self::STAGE_SHIFT & 3
    }
}

/// Kept from chunk to chunk, as most of the next one's materials are the last one's.
#[derive(Default)]
pub(super) struct Materials {
    list: Vec<Material>,
    ids: FxHashMap<Words, MaterialId>,
    /// By block id.
    sides: Vec<Option<[MaterialId; 6]>>,
}

impl Materials {
    pub fn clear(&mut self) {
        self.list.clear();
        self.ids.clear();
        self.sides.clear();
    }

    /// The materials of a block's whole sides. One that is missing or varies with its place is [`MaterialId::UNKNOWN`].
    #[inline]
    pub fn sides_of(&mut self, block: BlockId, catalog: &Catalog) -> [MaterialId; 6] {
        self.sides
            .get(block.0 as usize)
            .copied()
            .flatten()
            .unwrap_or_else(|| self.learn_sides(block, catalog))
    }

    #[cold]
    fn learn_sides(&mut self, block: BlockId, catalog: &Catalog) -> [MaterialId; 6] {
        let appearance = &catalog.get(block).appearance;
        let sides = appearance.tiles.map(|tile| match tile {
            Some(surface @ Surface { tint: Tint::Fixed(color), .. })
                if appearance.variants.is_empty() =>
            {
                self.intern(Material::new(surface, color))
            }
            _ => MaterialId::UNKNOWN,
        });
        self.sides.resize(self.sides.len().max(block.0 as usize + 1), None);
        *self.sides[block.0 as usize].insert(sides)
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    #[inline]
    pub fn intern(&mut self, material: Material) -> MaterialId {
        self.ids.get(&material.words()).copied().unwrap_or_else(|| self.add(material))
    }

    #[cold]
    fn add(&mut self, material: Material) -> MaterialId {
        let flags = (material.stage as u8) << MaterialId::STAGE_SHIFT | material.stretch().0;
        let id = MaterialId((self.list.len() as u32) << 4 | u32::from(flags));
        self.list.push(material);
        self.ids.insert(material.words(), id);
        id
    }
}

impl std::ops::Index<MaterialId> for Materials {
    type Output = Material;

    fn index(&self, id: MaterialId) -> &Material {
        &self.list[id.index()]
    }
}
