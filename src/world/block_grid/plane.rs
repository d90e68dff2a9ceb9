//! A bit plane of one section.

/// One bit for each cell, at `y * 256 + z * 16 + x`.
pub(crate) type Plane = [u64; 64];

/// A plane as bit `x` of row `y * 16 + z`.
#[inline]
pub(crate) fn rows_of(plane: &Plane) -> &[u16; 256] {
    const { assert!(cfg!(target_endian = "little"), "rows are read straight from words") };
    bytemuck::cast_ref(plane)
}
