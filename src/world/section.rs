//! A cube of 16³ blocks, with its biomes and light.

use std::sync::{Arc, LazyLock};

use super::{
    Light,
    block_grid::{BlockGrid, Plane, planes_of_indices},
    cell::{cell_at, row_of},
    ram::ARC_HEADER_BYTES,
    rows_of,
};
use crate::{
    Error, Result,
    block::{BiomeId, BlockId},
};

/// A cube of 16³ blocks, compressed as it is made. Clones share their memory.
///
/// In every array of cells X runs fastest, then Z, then Y.
///
/// ```
/// # use voxlean::*;
/// let stone = Blocks::vanilla().state("stone")?;
/// let is_floor = |cell: usize| cell < 16 * 16;
/// let indices = std::array::from_fn(|cell| u16::from(is_floor(cell)));
/// let section = Section::paletted(&[BlockId::AIR, stone], &indices)?;
/// assert_eq!([section.block([5, 0, 9]), section.block([5, 1, 9])], [stone, BlockId::AIR]);
///
/// let cells = std::array::from_fn(|cell| if is_floor(cell) { stone } else { BlockId::AIR });
/// assert_eq!(Section::dense(&cells).block([15, 0, 15]), stone);
/// # Result::<()>::Ok(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    pub(crate) blocks: Arc<BlockGrid>,
    pub(crate) biomes: Biomes,
    pub(crate) light: Option<Light>,
    /// Whether `light` is ours to replace when the blocks around it change.
    pub(crate) is_light_computed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Biomes {
    Uniform(BiomeId),
    Cells(Arc<[BiomeId; 64]>),
}

impl Section {
    /// One block throughout.
    pub fn uniform(block: BlockId) -> Self {
        match block {
            BlockId::AIR => Self::empty().clone(),
            _ => Self::of(BlockGrid::uniform(block)),
        }
    }

    /// From a block for each cell.
    pub fn dense(cells: &[BlockId; 4096]) -> Self {
        Self::of(BlockGrid::dense(cells))
    }

    /// From the block that `block` gives for each `[x, y, z]`.
    pub fn from_fn(mut block: impl FnMut([u8; 3]) -> BlockId) -> Self {
        Self::dense(&std::array::from_fn(|index| block(cell_at(index))))
    }

    /// From an index into `palette` for each cell.
    ///
    /// # Errors
    /// If an index is past the end of the palette.
    pub fn paletted(palette: &[BlockId], indices: &[u16; 4096]) -> Result<Self> {
        Self::of_planes(palette, &planes_of_indices(indices))
    }

    /// As [`paletted`](Self::paletted), from a plane for each bit of the indices.
    pub(crate) fn of_planes(palette: &[BlockId], planes: &[Plane]) -> Result<Self> {
        BlockGrid::from_planes(palette, planes).map(Self::of).ok_or_else(|| {
            Error::invalid(format!(
                "a block index is past the end of a palette of {}",
                palette.len()
            ))
        })
    }

    /// Gives it light that was worked out elsewhere. A world keeps that until an edit comes near.
    #[must_use]
    pub fn with_light(self, light: Light) -> Self {
        Self { light: Some(light), is_light_computed: false, ..self }
    }

    /// Takes its light away, so that a world works it out afresh.
    #[must_use]
    pub fn without_light(self) -> Self {
        Self { light: None, is_light_computed: false, ..self }
    }

    /// Gives it one biome throughout.
    #[must_use]
    pub fn with_biome(self, biome: BiomeId) -> Self {
        Self { biomes: Biomes::Uniform(biome), ..self }
    }

    /// Gives it a biome for each cube of 4³ blocks.
    #[must_use]
    pub fn with_biomes(self, biomes: &[BiomeId; 64]) -> Self {
        match *biomes == [biomes[0]; 64] {
            true => self.with_biome(biomes[0]),
            false => Self { biomes: Biomes::Cells(Arc::new(*biomes)), ..self },
        }
    }

    /// The block at `[x, y, z]`, each taken modulo 16.
    #[inline]
    pub fn block(&self, [x, y, z]: [u8; 3]) -> BlockId {
        self.blocks.get(u16::from(row_of(y, z)) << 4 | u16::from(x & 15))
    }

    /// The biome at the block `[x, y, z]`, each taken modulo 16.
    #[inline]
    pub fn biome(&self, [x, y, z]: [u8; 3]) -> BiomeId {
        match &self.biomes {
            Biomes::Uniform(biome) => *biome,
            Biomes::Cells(biomes) => biomes[usize::from((y & 12) << 2 | z & 12 | x >> 2 & 3)],
        }
    }

    /// Its light, if it has any.
    pub fn light(&self) -> Option<&Light> {
        self.light.as_ref()
    }

    /// Each block in it, with the number of cells that hold it.
    pub fn counts(&self) -> impl Iterator<Item = (BlockId, u32)> {
        self.blocks.palette().iter().enumerate().map(|(index, &block)| {
            (block, self.blocks.cells_of(index).iter().map(|word| word.count_ones()).sum())
        })
    }

    /// The lowest and highest `[x, y, z]` of the cells whose block `counts`; `None` if there are none.
    pub(super) fn bounds(&self, mut counts: impl FnMut(BlockId) -> bool) -> Option<[[u8; 3]; 2]> {
        let mut occupied = [0_u16; 3];
        for (index, _) in
            self.blocks.palette().iter().enumerate().filter(|(_, block)| counts(**block))
        {
            let cells = self.blocks.cells_of(index);
            for (row, bits) in rows_of(&cells).iter().enumerate().filter(|(_, bits)| **bits != 0) {
                let [x, y, z] = occupied;
                occupied = [x | bits, y | 1 << (row >> 4), z | 1 << (row & 15)];
            }
        }
        (occupied[0] != 0).then(|| {
            [
                occupied.map(|bits| bits.trailing_zeros() as u8),
                occupied.map(|bits| bits.ilog2() as u8),
            ]
        })
    }

    /// What stands in for a section that a column lacks.
    #[inline]
    pub(crate) fn empty() -> &'static Self {
        static EMPTY: LazyLock<Section> =
            LazyLock::new(|| Section::bare(BlockGrid::uniform(BlockId::AIR)));
        &EMPTY
    }

    /// One for the whole section, or one for each cube of 4³ blocks.
    pub(crate) fn biomes(&self) -> &[BiomeId] {
        match &self.biomes {
            Biomes::Uniform(biome) => std::slice::from_ref(biome),
            Biomes::Cells(biomes) => &**biomes,
        }
    }

    pub(crate) fn is_all_air(&self) -> bool {
        self.blocks.palette() == [BlockId::AIR]
    }

    /// Whether its blocks and biomes are those of a section that a column lacks.
    pub(crate) fn is_plain_air(&self) -> bool {
        self.is_all_air() && self.biomes == Self::empty().biomes
    }

    pub(crate) fn has_own_light(&self) -> bool {
        self.light.is_some() && !self.is_light_computed
    }

    /// The light that it is drawn with.
    #[inline]
    pub(crate) fn shown_light(&self) -> &Light {
        static OPEN_SKY: Light = Light::OPEN_SKY;
        self.light.as_ref().unwrap_or(&OPEN_SKY)
    }

    pub(super) fn block_heap_bytes(&self) -> usize {
        let biomes = match &self.biomes {
            Biomes::Uniform(_) => 0,
            Biomes::Cells(biomes) => ARC_HEADER_BYTES + size_of_val(&**biomes),
        };
        let is_shared = Arc::ptr_eq(&self.blocks, &Self::empty().blocks);
        biomes + if is_shared { 0 } else { ARC_HEADER_BYTES + self.blocks.bytes() }
    }

    pub(crate) fn of(blocks: BlockGrid) -> Self {
        match blocks.palette() {
            [BlockId::AIR] => Self::empty().clone(),
            _ => Self::bare(blocks),
        }
    }

    fn bare(blocks: BlockGrid) -> Self {
        let biomes = Biomes::Uniform(BiomeId::default());
        Self { blocks: Arc::new(blocks), biomes, light: None, is_light_computed: false }
    }
}
