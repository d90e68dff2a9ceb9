//! The blocks of one section: a palette, and each cell's index into it as bit planes.
//!
//! Plane *n* holds bit *n* of all 4,096 indices, a row along X to each `u16`. That takes no more room
//! than packing the indices side by side, and "which cells hold this block?" becomes a few ANDs over
//! whole planes, so the mesher gets its masks without ever unpacking a section.

use crate::block::BlockId;

/// One bit for each cell: bit `x` of row `y * 16 + z`.
pub(crate) type Plane = [u16; 256];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct BlockGrid {
    /// Distinct, and each used by some cell.
    palette: Box<[BlockId]>,
    /// None at all if the palette has one entry.
    planes: Box<[Plane]>,
}

impl BlockGrid {
    pub fn uniform(block: BlockId) -> Self {
        Self { palette: Box::new([block]), planes: Box::new([]) }
    }

    pub fn dense(cells: &[BlockId; 4096]) -> Self {
        let mut palette = vec![cells[0]];
        let mut last = 0;
        let indices = cells.map(|block| {
            if palette[last] != block {
                last = position_or_push(&mut palette, block);
            }
            last as u16
        });
        Self::from_parts(palette, &indices)
    }

    /// `None` if an index is past the end of `palette`.
    pub fn paletted(palette: &[BlockId], indices: &[u16; 4096]) -> Option<Self> {
        let mut used = vec![false; palette.len()];
        for &index in indices {
            *used.get_mut(usize::from(index))? = true;
        }
        let mut distinct = Vec::new();
        let renumber =
            |(&block, used)| if used { position_or_push(&mut distinct, block) as u16 } else { 0 };
        let renumbered: Vec<u16> = palette.iter().zip(used).map(renumber).collect();
        Some(Self::from_parts(distinct, &indices.map(|index| renumbered[usize::from(index)])))
    }

    fn from_parts(palette: Vec<BlockId>, indices: &[u16; 4096]) -> Self {
        let bits = palette.len().next_power_of_two().ilog2();
        let rows = indices.as_chunks::<16>().0;
        let plane = |bit| std::array::from_fn(|row| gather_bit(&rows[row], bit));
        Self { palette: palette.into(), planes: (0..bits).map(plane).collect() }
    }

    pub fn palette(&self) -> &[BlockId] {
        &self.palette
    }

    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// The palette index at bit `x` of `row`.
    #[inline]
    fn index(&self, row: u8, x: u32) -> usize {
        let bit = |plane: &Plane| usize::from(plane[usize::from(row)] >> (x & 15) & 1);
        self.planes.iter().rfold(0, |index, plane| index << 1 | bit(plane))
    }

    #[inline]
    pub fn get(&self, row: u8, x: u32) -> BlockId {
        self.palette[self.index(row, x)]
    }

    /// Sets `matches` to the cells that hold palette entry `index`, for as many rows as it has room
    /// for, from `first_row` on.
    #[inline]
    pub fn find(&self, index: usize, first_row: usize, matches: &mut [u16]) {
        matches.fill(u16::MAX);
        for (bit, plane) in self.planes.iter().enumerate() {
            let invert = ((index >> bit & 1) as u16).wrapping_sub(1);
            for (matched, row) in matches.iter_mut().zip(&plane[first_row..]) {
                *matched &= row ^ invert;
            }
        }
    }

    pub fn to_dense(&self) -> [BlockId; 4096] {
        std::array::from_fn(|cell| self.get((cell >> 4) as u8, cell as u32))
    }

    pub fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.palette) + size_of_val(&*self.planes)
    }
}

fn position_or_push(palette: &mut Vec<BlockId>, block: BlockId) -> usize {
    palette.iter().position(|&entry| entry == block).unwrap_or_else(|| {
        palette.push(block);
        palette.len() - 1
    })
}

/// Bit `bit` of each of 16 indices, the first in the lowest place.
fn gather_bit(indices: &[u16; 16], bit: u32) -> u16 {
    indices.as_chunks::<4>().0.iter().rfold(0, |row, four| {
        let lanes = four.iter().rfold(0, |lanes, &index| lanes << 16 | u64::from(index));
        // The product moves the low bit of each lane into the top nibble, and nothing else there.
        let nibble =
            (lanes >> bit & 0x0001_0001_0001_0001).wrapping_mul(0x1000_2000_4000_8000) >> 60;
        row << 4 | nibble as u16
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_palette_size_reads_back_in_the_fewest_planes() {
        for (kinds, planes) in [(1, 0), (2, 1), (3, 2), (16, 4), (17, 5), (257, 9), (4096, 12)] {
            let cells = std::array::from_fn(|cell| BlockId(cell as u32 * 2731 % 4096 % kinds));
            let grid = BlockGrid::dense(&cells);
            assert_eq!(grid.to_dense(), cells);
            assert_eq!(grid.planes.len(), planes);
        }
    }

    #[test]
    fn unused_and_repeated_palette_entries_are_dropped() {
        let indices = std::array::from_fn(|cell| 1 + cell as u16 % 2);
        let grid = BlockGrid::paletted(&[BlockId(3), BlockId(7), BlockId(7)], &indices);
        assert_eq!(grid, Some(BlockGrid::uniform(BlockId(7))));
        assert_eq!(BlockGrid::paletted(&[BlockId(3), BlockId(7)], &indices), None);
    }
}
