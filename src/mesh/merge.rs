//! Joins the faces of one side into rectangles, wherever that leaves the shading as it was.

use glam::IVec3;

use super::{
    look::LookId,
    masks::set_bits,
    output::Mesh,
    quad::{MAX_QUAD_SIDE, Quad},
    shading::Shading,
};
use crate::block::Direction;

/// A face's place among those of its side: `| 14..10: layer | 9..5: row | 4..0: column |`.
type Place = u16;

/// Which cells have a face on one side, with a bit for each [`Place`].
pub(super) struct FaceSet(Box<[u32; 1024]>);

impl Default for FaceSet {
    fn default() -> Self {
        Self(Box::new([0; 1024]))
    }
}

impl FaceSet {
    /// Adds the faces of the row along X from `start`.
    #[inline(always)]
    pub fn add_row(&mut self, side: Direction, start: IVec3, faces: u32) {
        let (y, z) = (start.y as usize & 31, start.z as usize & 31);
        match side.axis() {
            0 => set_bits(faces.into()).for_each(|x| self.0[(x as usize & 31) << 5 | y] |= 1 << z),
            1 => self.0[y << 5 | z] = faces,
            _ => self.0[z << 5 | y] = faces,
        }
    }
}

#[inline(always)]
fn cell_at(side: Direction, place: Place) -> IVec3 {
    let [column, row, layer] = [0, 5, 10].map(|shift| i32::from(place >> shift & 31));
    match side.axis() {
        0 => IVec3::new(layer, row, column),
        1 => IVec3::new(column, layer, row),
        _ => IVec3::new(column, row, layer),
    }
}

/// The quad that last grew at one column.
#[derive(Clone, Copy, Default)]
struct Growing {
    /// Where a run has to start to continue it; zero if none can.
    next: Place,
    stage: u8,
    index: u32,
}

#[derive(Default)]
pub(super) struct Merger {
    pub faces: FaceSet,
    /// Leaves every face a quad of its own.
    pub is_off: bool,
    places: Vec<Place>,
    singles: Vec<Quad>,
}

impl Merger {
    /// Empties `faces` into `mesh`, asking `describe` about each.
    ///
    /// Describing and merging are separate loops, so that the first has no branch that depends on the
    /// terrain and the processor can work on several faces at once.
    #[inline(always)]
    pub fn drain(
        &mut self,
        side: Direction,
        mesh: &mut Mesh,
        mut describe: impl FnMut(&mut Mesh, IVec3) -> (LookId, Shading),
    ) {
        self.list_places();
        self.singles.clear();
        self.singles.extend(self.places.iter().map(|&place| {
            let cell = cell_at(side, place);
            let (look, shading) = describe(mesh, cell);
            Quad::single(cell, look, shading)
        }));
        mesh.faces += self.singles.len() as u32;
        self.join(side, mesh);
    }

    fn list_places(&mut self) {
        self.places.clear();
        for (first, pair) in (0..).step_by(64).zip(self.faces.0.as_chunks_mut::<2>().0) {
            let [low, high] = std::mem::take(pair).map(u64::from);
            self.places.extend(set_bits(high << 32 | low).map(|bit| first + bit as Place));
        }
    }

    /// Joins equal faces into runs along each row, and each run to an equal one in the row before.
    fn join(&self, side: Direction, mesh: &mut Mesh) {
        let mut growing = [Growing::default(); 32];
        let mut index = 0;
        while let (Some(&place), Some(&(mut run))) =
            (self.places.get(index), self.singles.get(index))
        {
            let column = usize::from(place & 31);
            let mut width = 1;
            let continues = |width: usize| {
                let (Some(&next_place), Some(next)) =
                    (self.places.get(index + width), self.singles.get(index + width))
                else {
                    return false;
                };
                (next_place == place + width as Place)
                    & (column + width < 32)
                    & (width < MAX_QUAD_SIDE.into())
                    & (next.look == run.look)
                    & (next.shading == run.shading)
                    & run.look.stretches_across()
                    & run.shading.is_even_across()
                    & !self.is_off
            };
            while continues(width) {
                width += 1;
            }
            index += width;
            run.size[0] = width as u8;

            let before = growing[column];
            let quads = mesh.group_mut(run.look.stage(), side as usize);
            let has_row_before = place >> 5 & 31 != 0;
            let may_stack = run.look.stretches_up() & run.shading.is_even_upwards() & !self.is_off;
            if may_stack
                & has_row_before
                & (before.next == place)
                & (usize::from(before.stage) == run.look.stage())
            {
                let quad = &mut quads[before.index as usize];
                if (quad.look, quad.shading, quad.size[0]) == (run.look, run.shading, run.size[0])
                    && quad.size[1] < MAX_QUAD_SIDE
                {
                    quad.size[1] += 1;
                    growing[column].next += 32;
                    continue;
                }
            }
            growing[column] = Growing {
                next: place + 32,
                stage: run.look.stage() as u8,
                index: quads.len() as u32,
            };
            quads.push(run);
        }
    }
}
