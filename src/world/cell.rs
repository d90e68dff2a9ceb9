//! How a section's cells and rows are numbered: X runs fastest, then Z, then Y.

/// The `[x, y, z]` of the cell at `index` in a dense array.
pub(super) fn cell_at(index: usize) -> [u8; 3] {
    [index & 15, index >> 8, index >> 4 & 15].map(|coordinate| coordinate as u8)
}

#[inline]
pub(super) fn row_of(y: u8, z: u8) -> u8 {
    y << 4 | z & 15
}
