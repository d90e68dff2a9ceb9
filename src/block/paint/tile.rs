//! The size of a painted texture.

pub(super) const SIZE: i32 = 16;

/// Every `[x, y]` of a tile, in rows from the top.
pub(super) fn texels() -> impl Iterator<Item = [i32; 2]> {
    (0..SIZE).flat_map(|y| (0..SIZE).map(move |x| [x, y]))
}
