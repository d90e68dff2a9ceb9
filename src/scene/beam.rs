//! Where parallel rays that enter a chunk through one portal's cells can leave it.

use glam::Vec3;

use crate::mesh::Portal;

/// A portal's cells along each edge.
const SIDE: f32 = 8.0;
/// For the sides of each axis, the axes along a portal's rows and across them.
const PORTAL_AXES: [[usize; 2]; 3] = [[2, 1], [0, 2], [0, 1]];
/// Where rays are traced within a cell, along each edge.
const SAMPLES: [f32; 3] = [0.01, 0.5, 0.99];

/// By the axis of the entry and by its cell: the cells of the exit along each axis.
pub(super) struct Beam([[[Portal; 3]; Portal::BITS as usize]; 3]);

impl Beam {
    pub fn new(direction: Vec3) -> Self {
        let exit_corner =
            Vec3::select(direction.signum().cmpgt(Vec3::ZERO), Vec3::splat(SIDE), Vec3::ZERO);
        let trace = |entry_axis: usize, cell: usize| {
            let (mut exits, [along, across]) = ([0; 3], PORTAL_AXES[entry_axis]);
            for (a, b) in SAMPLES.into_iter().flat_map(|a| SAMPLES.map(|b| (a, b))) {
                let mut start = SIDE - exit_corner;
                (start[along], start[across]) = ((cell % 8) as f32 + a, (cell / 8) as f32 + b);
                let times = (exit_corner - start) / direction;
                let end = (start + direction * times.min_element())
                    .clamp(Vec3::ZERO, Vec3::splat(SIDE - 1.0));
                let [column, row] = PORTAL_AXES[times.min_position()].map(|axis| end[axis] as u32);
                exits[times.min_position()] |= 1 << (row * 8 + column);
            }
            exits
        };
        Self(std::array::from_fn(|axis| std::array::from_fn(|cell| trace(axis, cell))))
    }

    /// Both by axis.
    pub fn exits(&self, entries: [Portal; 3]) -> [Portal; 3] {
        if entries == [Portal::MAX; 3] {
            return entries;
        }
        let cells = self.0.iter().zip(entries).flat_map(|(by_cell, portal)| {
            crate::bits::set_bits(portal).map(move |cell| by_cell[cell as usize])
        });
        cells.fold([0; 3], |all, own| [0, 1, 2].map(|axis| all[axis] | own[axis]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rays_keep_their_cell_straight_down_and_cross_to_a_side_at_a_slant() {
        let from_above = [0, 1 << (8 * 2 + 5), 0];
        assert_eq!(Beam::new(Vec3::NEG_Y).exits(from_above), from_above);
        // From x 5 and z 2, it has sunk by 2 to 3 of 8 cells when it reaches the eastern side.
        assert_eq!(
            Beam::new(Vec3::new(1.0, -1.0, 0.0)).exits(from_above),
            [1 << (8 * 5 + 2), 0, 0]
        );
    }
}
