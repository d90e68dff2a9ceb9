//! Which rooms of which chunks a view can see.
//!
//! A straight line never turns back along an axis. So each quadrant around the camera is swept
//! outwards once, and a room is in sight if one of its portals meets an opening that is in sight in
//! the chunk before it. That keeps whatever can be seen, and drops most of what rock hides.

use std::hint::black_box;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::{
    culling::Culler,
    scene::{Scene, StackMeshes},
};
use crate::{
    ChunkPos, Direction,
    mesh::{Portal, RoomSet},
    stream::ChunkMesh,
    world::StackPos,
};

/// In chunks from the camera's. What lies beyond is culled by the frustum alone.
const SWEEP: IVec3 = IVec3::new(128, 32, 128);

pub(super) struct Sighting<'a> {
    /// From the camera's chunk.
    pub offset: IVec3,
    pub mesh: &'a ChunkMesh,
    pub rooms: RoomSet,
}

/// What can be seen of one side of a chunk.
#[derive(Clone, Copy, Default)]
struct Opening {
    portal: Portal,
    /// It is seen from terrain that is not built, whose rock hides nothing.
    is_from_void: bool,
    /// It is seen from inside the rock, where no face stops the eye any more.
    is_through_rock: bool,
}

impl Opening {
    const WHOLE: Self = Self { portal: Portal::MAX, is_from_void: false, is_through_rock: false };
    const VOID: Self = Self { is_from_void: true, ..Self::WHOLE };
}

/// Every chunk that `culler` sees, each once. With `is_occluded`, only its rooms that are in sight.
pub(super) fn look<'a>(
    scene: &'a Scene,
    home: ChunkPos,
    culler: &Culler,
    is_occluded: bool,
) -> Vec<Sighting<'a>> {
    let (mut sightings, mut in_frustum) = (Vec::with_capacity(scene.stacks.len()), Vec::new());
    let mut bounds: Option<[IVec3; 2]> = None;
    for (position, stack) in &scene.stacks {
        let Some(heights) = stack.heights else { continue };
        let [low, high] = heights.map(|y| position.chunk(y).0 - home.0);
        bounds = Some(bounds.map_or([low, high], |[min, max]| [min.min(low), max.max(high)]));
        if !culler.sees_between(low, high) {
            continue;
        }
        in_frustum.push(&stack.chunks[..]);
        let is_swept = |offset: IVec3| is_occluded && offset.abs().cmple(SWEEP).all();
        if is_swept(low) && is_swept(high) && !stack.has_roomless_quads {
            continue;
        }
        for (y, mesh) in &stack.chunks {
            let offset = low.with_y(y - home.0.y);
            let rooms = if is_swept(offset) { RoomSet::ROOMLESS } else { RoomSet::ALL };
            if culler.sees(offset) && (rooms == RoomSet::ALL || mesh.has_roomless_quads) {
                sightings.push(Sighting { offset, mesh, rooms });
            }
        }
    }
    if let Some([min, max]) = bounds.filter(|_| is_occluded) {
        warm(&in_frustum);
        let mut sweep = Sweep {
            scene,
            home,
            culler,
            min: min.max(-SWEEP),
            max: max.min(SWEEP),
            sightings: &mut sightings,
        };
        [[-1, -1], [1, -1], [-1, 1], [1, 1]]
            .into_iter()
            .for_each(|signs| sweep.quadrant(signs.into()));
    }
    sightings.sort_unstable_by_key(|sighting| order(sighting.offset));
    sightings.dedup_by(|later, kept| {
        let is_same = later.offset == kept.offset;
        kept.rooms.0 |= if is_same { later.rooms.0 } else { 0 };
        is_same
    });
    sightings
}

/// Reads the rooms that the sweep will, in loops whose cache misses overlap as the sweep's cannot.
fn warm(stacks: &[&[(i32, ChunkMesh)]]) {
    let rooms = stacks.iter().copied().flatten().map(|(_, mesh)| &mesh.rooms.portals);
    black_box(rooms.clone().map(|rooms| rooms.len()).sum::<usize>());
    black_box(rooms.filter_map(|rooms| rooms.first()).fold(0, |all, portals| all | portals[0]));
}

/// From near to far: a line of sight never comes back to a chunk that is fewer steps away.
#[inline]
fn order(offset: IVec3) -> u64 {
    let [x, y, z] = offset.to_array().map(|steps| u64::from(steps as u16));
    (offset.abs().element_sum() as u64) << 47 | (y & 0x7fff) << 32 | z << 16 | x
}

struct Sweep<'a, 'b> {
    scene: &'a Scene,
    home: ChunkPos,
    culler: &'b Culler,
    min: IVec3,
    max: IVec3,
    sightings: &'b mut Vec<Sighting<'a>>,
}

impl<'a> Sweep<'a, '_> {
    fn quadrant(&mut self, signs: IVec2) {
        let [near, far] = [self.min, self.max].map(|corner| corner.xz() * signs);
        let (first, last) = (near.min(far).max(IVec2::ZERO), near.max(far));
        if first.cmpgt(last).any() || self.min.y > self.max.y {
            return;
        }
        let height = (self.max.y - self.min.y + 1) as usize;
        // From outside the terrain, all of its side is in sight.
        let [along_x, along_z] = first
            .to_array()
            .map(|steps| if steps > 0 { Opening::VOID } else { Opening::default() });
        let mut from_x = vec![along_x; height * (last.y - first.y + 1) as usize];
        let mut from_z = vec![along_z; height];
        for x in first.x..=last.x {
            from_z.fill(along_z);
            for (z, from_x) in (first.y..).zip(from_x.chunks_mut(height)) {
                self.stack(IVec2::new(x, z) * signs, signs, from_x, &mut from_z);
            }
        }
    }

    /// Replaces the openings into a stack, by height, with those out of it.
    fn stack(
        &mut self,
        offset: IVec2,
        signs: IVec2,
        from_x: &mut [Opening],
        from_z: &mut [Opening],
    ) {
        let (bottom, top) = (self.min.y, self.max.y);
        let start = 0.clamp(bottom, top);
        let at = |y| IVec3::new(offset.x, y, offset.y);
        let is_reached = offset == IVec2::ZERO
            || start != 0
            || from_x.iter().chain(&*from_z).any(|opening| opening.portal != 0);
        if !is_reached || !self.culler.sees_between(at(bottom), at(top)) {
            from_x.fill(Opening::default());
            return from_z.fill(Opening::default());
        }
        let stack = self.scene.stacks.get(&StackPos(self.home.0.xz() + offset));
        let onwards = [
            if signs.x > 0 { Direction::East } else { Direction::West },
            if signs.y > 0 { Direction::South } else { Direction::North },
        ];
        let mut visit = |y: i32, from_y: Opening| {
            let index = (y - bottom) as usize;
            let entered_by = if y > 0 { Direction::Down } else { Direction::Up };
            let entries = [
                (from_x[index], onwards[0].opposite()),
                (from_z[index], onwards[1].opposite()),
                (from_y, entered_by),
            ];
            let [x, z, down, up] = self.chunk(
                stack,
                at(y),
                entries,
                [onwards[0], onwards[1], Direction::Down, Direction::Up],
            );
            (from_x[index], from_z[index]) = (x, z);
            (down, up)
        };
        let (down, up) = visit(start, if start == 0 { Opening::default() } else { Opening::WHOLE });
        (bottom..start).rev().fold(down, |from_above, y| visit(y, from_above).0);
        (start + 1..=top).fold(up, |from_below, y| visit(y, from_below).1);
    }

    /// Notes the chunk's rooms that are in sight through `entries`, and returns its `exits`.
    #[inline]
    fn chunk(
        &mut self,
        stack: Option<&'a StackMeshes>,
        offset: IVec3,
        entries: [(Opening, Direction); 3],
        exits: [Direction; 4],
    ) -> [Opening; 4] {
        let is_home = offset == IVec3::ZERO;
        if !(is_home || entries.iter().any(|(opening, _)| opening.portal != 0))
            || !self.culler.sees(offset)
        {
            return Default::default();
        }
        let mesh = stack.and_then(|stack| stack.get(self.home.0.y + offset.y));
        let is_through_rock = entries.iter().any(|&(opening, side)| {
            opening.is_through_rock
                || (opening.is_from_void
                    && mesh.is_some_and(|mesh| mesh.rooms.is_buried[side as usize]))
        });
        let mut openings =
            [Opening { is_through_rock, is_from_void: stack.is_none(), ..Opening::WHOLE }; 4];
        let Some(mesh) = mesh else { return openings };
        let mut rooms = RoomSet::ALL;
        if !is_through_rock {
            (rooms, openings) = Default::default();
            for (room, portals) in mesh.rooms.portals.iter().enumerate() {
                if is_home
                    || entries
                        .iter()
                        .any(|&(opening, side)| opening.portal & portals[side as usize] != 0)
                {
                    rooms.0 |= 1 << room;
                    openings
                        .iter_mut()
                        .zip(exits)
                        .for_each(|(opening, side)| opening.portal |= portals[side as usize]);
                }
            }
        }
        if rooms != RoomSet::default() {
            self.sightings.push(Sighting { offset, mesh, rooms });
        }
        openings
    }
}
