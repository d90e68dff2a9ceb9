//! Closes the sides of a chunk where they cut through solid ground.
//!
//! No face is meshed between two opaque blocks. But a coarse neighbour may be lower than the blocks
//! that it stands for, and then one could see into the ground over it.

use glam::IVec3;

use super::{
    masks::Mask,
    material::Material,
    neighbourhood::Neighbourhood,
    output::{ANY_DIRECTION, Mesh, Span},
    quad::{MAX_QUAD_SIDE, Patch, Place, Quad},
    rooms::RoomSet,
    shading::Shading,
};
use crate::{Direction, Stage, world::CHUNK_SIZE};

/// Adds a span for each side, after all other solid quads. `sky` is the light that they take.
pub(super) fn mesh(around: &Neighbourhood, open: &Mask, sky: u8, mesh: &mut Mesh) {
    for side in Direction::AROUND {
        let cell_at = |across: u32, y: usize| {
            let mut cell = IVec3::splat(across as i32).with_y(y as i32);
            cell[side.axis()] = i32::from(side.is_positive()) * (CHUNK_SIZE - 1);
            cell
        };
        let is_cut = |cell| !open.has(cell) && !open.has(cell + side.step());
        let mut rows: [u32; 32] = std::array::from_fn(|y| {
            (0..32).fold(0, |row, across| row | u32::from(is_cut(cell_at(across, y))) << across)
        });
        let mut quads = 0;
        while let Some(y) = rows.iter().position(|&row| row != 0) {
            let (first, most) = (rows[y].trailing_zeros(), usize::from(MAX_QUAD_SIDE));
            let width = (rows[y] >> first).trailing_ones().min(MAX_QUAD_SIDE.into());
            let cells = ((1 << width) - 1) << first;
            let height =
                rows[y..].iter().take(most).take_while(|&row| row & cells == cells).count();
            rows[y..y + height].iter_mut().for_each(|row| *row &= !cells);

            let shown = cell_at(first, y + height - 1);
            let Some(tile) = around.appearance(shown).tiles[side as usize] else { continue };
            let material =
                mesh.materials.intern(Material::new(tile, around.color(tile.tint, shown)));
            let patch = Patch::new(material, Place::of(cell_at(first, y)));
            let patch = patch.with_width(width as u8).with_height(height as u8);
            mesh.group_mut(Stage::Solid as usize, ANY_DIRECTION)
                .push(Quad { shading: Shading::flat(sky), patch });
            quads += 1;
        }
        // Whoever looks at such a side from outside sees every room.
        let span =
            Span { quads, group: side as u8, rooms: RoomSet(!RoomSet::ROOMLESS.0), is_skirt: true };
        mesh.spans[Stage::Solid as usize].extend((quads > 0).then_some(span));
    }
}
