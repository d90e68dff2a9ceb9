//! Which cells cannot be seen from the open air.
//!
//! A cell is *buried* if it is natural ground or has any above it. The *open air* is what is clear and
//! not buried, and the tall gaps under overhangs and floating islands. Sight goes on from there as far
//! as daylight does.

use super::volume::{Volume, WHOLE_ROW, WIDTH};

/// In steps between clear cells. With the wall at its end, it stays within the margin.
const SIGHT: usize = 14;
/// In blocks. A gap must also be as tall as what lies over it.
const TALL_GAP: usize = 16;
/// Without a sky, the caverns are the surface.
const TALL_GAP_WITHOUT_SKY: usize = 6;

pub(super) struct Scene {
    pub clear: Volume,
    /// With the ores.
    pub ground: Volume,
    pub ore: Volume,
    pub has_sky: bool,
}

impl Scene {
    pub fn hidden(&self) -> Volume {
        let buried = self.ground.clone().shadow();
        let outdoors = self.clear.clone() - &buried;
        let mut gaps = self.tall_gaps(&buried);
        if self.has_sky {
            gaps = unsealed(&gaps, &outdoors);
        }
        let open = outdoors | &gaps;
        let ores_in_the_open = open.dilated() & &self.ore;
        let air = open.flooded(&self.clear, SIGHT);
        let walls = air.dilated() - &self.clear - &self.ore;
        buried - &air - &walls - &ores_in_the_open
    }

    /// Goes down all pillars at once, and stops only where a gap or the ground begins or ends.
    fn tall_gaps(&self, buried: &Volume) -> Volume {
        let gaps = self.clear.clone() & buried;
        let mut tall = Volume::empty(gaps.0.len());
        for z in 0..WIDTH {
            // For each pillar: where its ground would begin without the gaps so far, and its gap does.
            let (mut surfaces, mut ceilings) = ([0; WIDTH], [0; WIDTH]);
            let mut mark = |x: usize, heights: std::ops::Range<usize>| {
                tall.0[heights].iter_mut().for_each(|layer| layer[z] |= 1 << x);
            };
            for top in (1..gaps.0.len()).rev() {
                let ([above, below], [gap_above, gap_below]) =
                    ([top, top - 1].map(|y| buried.0[y][z]), [top, top - 1].map(|y| gaps.0[y][z]));
                bits(below & !above).for_each(|x| surfaces[x] = top);
                bits(gap_below & !gap_above).for_each(|x| ceilings[x] = top);
                for x in bits(gap_above & !gap_below) {
                    let (height, cover) = (ceilings[x] - top, surfaces[x] - ceilings[x]);
                    if height
                        >= if self.has_sky { TALL_GAP.max(cover) } else { TALL_GAP_WITHOUT_SKY }
                    {
                        mark(x, top..ceilings[x]);
                    }
                    surfaces[x] -= height;
                }
            }
            // These go on down into the void.
            bits(gaps.0[0][z]).for_each(|x| mark(x, 0..ceilings[x]));
        }
        tall
    }
}

/// Those of `gaps` that lead `outdoors`, or out of the volume and so may.
fn unsealed(gaps: &Volume, outdoors: &Volume) -> Volume {
    let mut ways_out = outdoors.dilated();
    for layer in &mut ways_out.0 {
        layer.iter_mut().for_each(|row| *row |= 1 | 1 << (WIDTH - 1));
        (layer[0], layer[WIDTH - 1]) = (WHOLE_ROW, WHOLE_ROW);
    }
    ways_out.0[0] = [WHOLE_ROW; WIDTH];
    (ways_out & gaps).flooded(gaps, usize::MAX)
}

fn bits(mut row: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (row != 0).then(|| row.trailing_zeros() as usize)?;
        row &= row - 1;
        Some(lowest)
    })
}
