//! What light has to pass through, as bit masks over an area.

use std::collections::BTreeMap;

use crate::{
    block::{Direction, Optics},
    world::{Area, Plane, rows_of},
};

/// The rows of a layer, and the bits of a row.
pub(super) const WIDTH: usize = 64;

/// One bit for each cell: `[y][z]`, bit `x`.
pub(super) type Volume = Vec<[u64; WIDTH]>;

/// For each level, the cells that have at least that much light from no neighbour.
pub(super) type Sources = [Option<Volume>; 16];

pub(super) struct Medium {
    /// Where light loses only the one level that a step costs.
    pub open: Volume,
    /// Where sky light falls straight down without loss.
    clear: Volume,
    /// Where it loses more, by how much.
    pub murky: BTreeMap<u8, Volume>,
    /// For each axis, the cells that are closed off from their next neighbour along it.
    pub walls: Option<[Volume; 3]>,
    lamps: Sources,
}

impl Medium {
    /// The area's sections at `heights`, one directly above the other.
    pub fn new(area: &Area, heights: &[i32], optics: &[Optics]) -> Self {
        let empty = || vec![[0; WIDTH]; heights.len() * 16];
        let mut medium = Self {
            open: empty(),
            clear: empty(),
            murky: BTreeMap::default(),
            walls: None,
            lamps: Sources::default(),
        };
        let mut sealed: [Option<Volume>; 6] = Default::default();

        for (layer, &y) in heights.iter().enumerate() {
            for (index, column) in area.columns.iter().enumerate() {
                let blocks = &column.section_or_empty(y).blocks;
                for (entry, block) in blocks.palette().iter().enumerate() {
                    let optics = optics.get(block.0 as usize).copied().unwrap_or_default();
                    if optics.opacity >= Optics::OPAQUE && optics.emission == 0 {
                        continue;
                    }
                    let cells = blocks.cells_of(entry);
                    let add = |volume: &mut Volume| {
                        add_section(volume, &cells, [index & 3, layer, index >> 2])
                    };
                    match optics.opacity {
                        0 => [&mut medium.clear, &mut medium.open].into_iter().for_each(add),
                        1 => add(&mut medium.open),
                        Optics::OPAQUE.. => {}
                        loss => add(medium.murky.entry(loss).or_insert_with(empty)),
                    }
                    if optics.emission > 0 {
                        add(medium.lamps[usize::from(optics.emission)].get_or_insert_with(empty));
                    }
                    for side in Direction::ALL.into_iter().filter(|&side| optics.seals(side)) {
                        add(sealed[side as usize].get_or_insert_with(empty));
                    }
                }
            }
        }
        if sealed.iter().any(Option::is_some) {
            medium.walls = Some(walls_between(sealed.map(|side| side.unwrap_or_else(empty))));
        }
        medium
    }

    pub fn lamps(&self) -> Sources {
        self.lamps.clone()
    }

    /// The cells under the open sky.
    pub fn daylight(&self) -> Sources {
        let mut shafts = self.clear.clone();
        let mut above = [u64::MAX; WIDTH];
        for (y, layer) in shafts.iter_mut().enumerate().rev() {
            let lids = self.walls.as_ref().map_or(&[0; WIDTH], |walls| &walls[1][y]);
            (0..WIDTH).for_each(|z| layer[z] &= above[z] & !lids[z]);
            above = *layer;
        }
        let mut sources = Sources::default();
        sources[15] = Some(shafts);
        sources
    }
}

fn add_section(volume: &mut Volume, cells: &Plane, [x, y, z]: [usize; 3]) {
    for (layer, rows) in volume[y * 16..].iter_mut().zip(rows_of(cells).as_chunks::<16>().0) {
        for (word, &row) in layer[z * 16..][..16].iter_mut().zip(rows) {
            *word |= u64::from(row) << (x * 16);
        }
    }
}

/// A boundary is closed if the block on either side of it seals it.
fn walls_between([west, mut east, down, mut up, north, mut south]: [Volume; 6]) -> [Volume; 3] {
    for y in 0..east.len() {
        for z in 0..WIDTH {
            east[y][z] |= west[y][z] >> 1;
            up[y][z] |= down.get(y + 1).map_or(0, |layer| layer[z]);
            south[y][z] |= north[y].get(z + 1).unwrap_or(&0);
        }
    }
    [east, up, south]
}
