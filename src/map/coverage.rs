//! The columns that a map has to read, at a bit each.

use std::{collections::BTreeMap, ops::RangeInclusive};

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::sampling::read;
use crate::{ColumnPos, Error, Result, bits::set_bits, threads::Pool, world::Terrain};

/// How many columns of the rim are read before it is asked whether more are needed.
const BATCH: usize = 32;

/// Squares of 32×32 columns by their Z and X, each with bit X of row Z.
pub(super) struct Coverage(BTreeMap<[i32; 2], [u32; 32]>);

impl Coverage {
    /// Between two corners in blocks. `None` if the world has no end.
    pub fn of(terrain: &Terrain, [min, max]: [IVec2; 2]) -> Option<Self> {
        let mut squares = BTreeMap::<_, [u32; 32]>::new();
        for ColumnPos { x, z } in terrain.columns_with_repeats()? {
            if IVec2::new(x, z).max(min >> 4).min(max >> 4) == IVec2::new(x, z) {
                squares.entry([z >> 5, x >> 5]).or_default()[z as usize & 31] |= 1 << (x & 31);
            }
        }
        Some(Self(squares))
    }

    /// Those whose Z is within `rows`.
    pub fn within(&self, rows: RangeInclusive<i32>) -> impl Iterator<Item = ColumnPos> {
        let squares = self.0.range([rows.start() >> 5, i32::MIN]..=[rows.end() >> 5, i32::MAX]);
        let columns = squares.flat_map(|(&square, _)| self.columns_of(square));
        columns.filter(move |column| rows.contains(&column.z))
    }

    /// Moves each open side of `bounds` to the last block on that side. It reads from the rim
    /// inwards, and forgets the columns that turn out empty, so that none is read in vain twice.
    pub fn close(
        &mut self,
        mut bounds: [IVec2; 2],
        terrain: &Terrain,
        pool: &Pool,
    ) -> Result<[IVec2; 2]> {
        let nothing = || Error::invalid("there is no block to map; choose a part that has some");
        for (end, open) in [i32::MIN, i32::MAX].into_iter().enumerate() {
            for axis in [0, 1] {
                if bounds[end][axis] == open {
                    let side = Side { end, axis };
                    bounds[end][axis] =
                        self.last_block(side, terrain, pool)?.ok_or_else(nothing)?;
                }
            }
        }
        if self.0.is_empty() { Err(nothing()) } else { Ok(bounds) }
    }

    fn last_block(&mut self, side: Side, terrain: &Terrain, pool: &Pool) -> Result<Option<i32>> {
        let square_depth = |&[z, x]: &[i32; 2]| side.depth(IVec2::new(x, z));
        let column_depth = |column: &ColumnPos| side.depth(IVec2::new(column.x, column.z));
        let depth_of_blocks = |&at: &ColumnPos| {
            let bounds = read(terrain, at)?.bounds(at, &terrain.blocks);
            Ok::<_, Error>(bounds.map(|corners| side.depth(IVec3::from(corners[side.end]).xz())))
        };
        let mut squares = Vec::from_iter(self.0.keys().copied());
        squares.sort_by_key(square_depth);
        for rim in squares.chunk_by(|a, b| square_depth(a) == square_depth(b)) {
            let mut columns =
                Vec::from_iter(rim.iter().flat_map(|&square| self.columns_of(square)));
            columns.sort_by_key(column_depth);
            let mut least = None;
            for batch in columns.chunks(BATCH) {
                if least.is_some_and(|least| least <= column_depth(&batch[0]) * 16) {
                    break;
                }
                for (&column, depth) in batch.iter().zip(pool.map(batch, depth_of_blocks)?) {
                    match depth {
                        Some(depth) => least = Some(depth.min(least.unwrap_or(depth))),
                        None => self.remove(column),
                    }
                }
            }
            if let Some(least) = least {
                return Ok(Some(side.depth(IVec2::splat(least))));
            }
        }
        Ok(None)
    }

    fn columns_of(&self, square @ [z, x]: [i32; 2]) -> impl Iterator<Item = ColumnPos> {
        (z * 32..).zip(self.0[&square]).flat_map(move |(z, row)| {
            set_bits(row.into()).map(move |bit| ColumnPos::new(x * 32 + bit as i32, z))
        })
    }

    fn remove(&mut self, ColumnPos { x, z }: ColumnPos) {
        self.0.entry([z >> 5, x >> 5]).or_default()[z as usize & 31] &= !(1 << (x & 31));
    }
}

#[derive(Clone, Copy)]
struct Side {
    /// 0 for the low end of its axis, and 1 for the high one.
    end: usize,
    axis: usize,
}

impl Side {
    /// Rises inwards. It is its own inverse, and keeps blocks in their columns.
    fn depth(self, place: IVec2) -> i32 {
        if self.end == 0 { place[self.axis] } else { !place[self.axis] }
    }
}
