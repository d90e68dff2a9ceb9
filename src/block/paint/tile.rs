//! The size and layout of a painted texture.

pub(in crate::block) const TILE_SIZE: usize = 16;

pub(super) const SIZE: i32 = TILE_SIZE as i32;

/// sRGB with straight alpha, in rows from the top.
pub(in crate::block) type Tile = [[u8; 4]; TILE_SIZE * TILE_SIZE];

/// Every `[x, y]` of a tile, in rows from the top.
pub(super) fn texels() -> impl Iterator<Item = [i32; 2]> {
    (0..SIZE).flat_map(|y| (0..SIZE).map(move |x| [x, y]))
}
