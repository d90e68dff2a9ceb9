//! Portal culling on the CPU: which rooms of which chunks a camera can see.
//!
//! A straight line never turns back along an axis. So each quadrant around the camera is swept
//! outwards once, and a room is visible if one of its portals meets an opening that is visible in
//! the chunk before it. That keeps whatever can be seen, and drops most of what rock hides.

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::{
    beam::Beam,
    frustum::{Frustum, Rays},
    meshes::{ChunkMesh, NodeMeshes},
    snapshot::{Bounds, Scene},
};
use crate::{
    ChunkPos, Direction,
    mesh::{GROUPS, Portal, RoomSet, Span},
    world::{Level, StackPos, points},
};

/// In chunks from the camera's. What lies beyond is culled by the frustum alone.
const SWEEP: IVec3 = IVec3::new(128, 32, 128);

/// What rock hides from a camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Occlusion {
    /// Nothing, as from a camera that is in it, or whose near plane cuts into it.
    None,
    /// It cannot be told in this frame, so nothing is taken to be hidden.
    Unknown,
    /// All that lies behind it.
    Exact,
    /// For parallel rays: nearly that. Caves that show only where the terrain is cut open are
    /// missed, so it can tell the budget what to keep, but not a frame what to draw.
    Rough,
    /// The chunks that no sky light reaches, as from the sun.
    Dark,
}

/// All that decides what a camera sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewpoint {
    /// The camera's chunk.
    pub home: ChunkPos,
    pub frustum: Frustum,
    pub occlusion: Occlusion,
}

pub(crate) struct VisibleChunk<'a> {
    /// From the camera's chunk to its lowest corner, in chunks of full detail.
    pub offset: IVec3,
    pub level: Level,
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

impl Viewpoint {
    /// `is_opaque` is asked of the blocks that the near plane touches.
    pub fn new(
        home: ChunkPos,
        frustum: Frustum,
        is_opaque: impl FnMut(IVec3) -> Option<bool>,
    ) -> Self {
        let occlusion = match frustum.rays {
            Rays::FromEye { near_reach: reach @ ..=1.0 } => {
                let corner = IVec3::from(home.min_block());
                let [min, max] =
                    [-reach, reach].map(|step| corner + (frustum.eye + step).floor().as_ivec3());
                match points(min, max).map(is_opaque).find(|answer| *answer != Some(false)) {
                    None => Occlusion::Exact,
                    Some(None) => Occlusion::Unknown,
                    Some(Some(_)) => Occlusion::None,
                }
            }
            Rays::Parallel { .. } => Occlusion::Rough,
            _ => Occlusion::None,
        };
        Self { home, frustum, occlusion }
    }

    /// What a frame culls by, which leaves out only what surely cannot show.
    pub fn for_drawing(self, is_culled: bool) -> Self {
        let is_sure = is_culled && matches!(self.occlusion, Occlusion::Exact | Occlusion::Dark);
        Self {
            frustum: if is_culled { self.frustum } else { self.frustum.endless() },
            occlusion: if is_sure { self.occlusion } else { Occlusion::None },
            ..self
        }
    }

    pub fn sees_any_of(&self, [low, high]: Bounds) -> bool {
        self.frustum.sees_between(low - self.home.0, high - self.home.0)
    }

    /// The part of a scene's `bounds` whose rooms are culled, from the camera's chunk.
    pub fn swept_box(&self, bounds: Bounds) -> Option<Bounds> {
        let [min, max] = bounds.map(|corner| corner - self.home.0);
        let (min, max) = (min.max(-SWEEP), max.min(SWEEP));
        (matches!(self.occlusion, Occlusion::Exact | Occlusion::Rough) && min.cmple(max).all())
            .then_some([min, max])
    }

    /// The chunk of `bounds` that distances are counted from, as an offset from the camera's.
    pub fn first_reached(&self, bounds: Bounds) -> IVec3 {
        self.frustum.first_reached(bounds.map(|corner| corner - self.home.0))
    }

    /// Tells which spans of a chunk that it sees may show.
    #[inline]
    pub fn shows<'a>(
        &self,
        chunk: &'a VisibleChunk,
        scene: &'a Scene,
    ) -> impl Fn(&Span) -> bool + 'a {
        let faces_camera: [bool; GROUPS] = self.frustum.facing_groups(chunk.offset, chunk.level);
        let stack = StackPos((self.home.0 + chunk.offset).xz());
        move |span| {
            faces_camera[usize::from(span.group)]
                && span.rooms.meets(chunk.rooms)
                && !scene.hides(stack, span)
        }
    }

    /// Every chunk that it sees, each once, from near to far. The coarse ones come last.
    pub fn visible_chunks<'a>(&self, scene: &'a Scene) -> Vec<VisibleChunk<'a>> {
        let (Some(all), detailed) = (scene.bounds(), scene.detail_bounds()) else {
            return Vec::new();
        };
        let swept = detailed.and_then(|bounds| self.swept_box(bounds));
        let mut visible = self.beyond_sweep(scene, swept);
        visible.retain(|chunk| self.occlusion != Occlusion::Dark || !chunk.mesh.is_dark);
        if let Some([min, max]) = swept {
            let Self { home, ref frustum, .. } = *self;
            Sweep { scene, home, frustum, beam: None, min, max, visible: &mut visible }.run();
        }
        let nearest = self.first_reached(detailed.unwrap_or(all));
        visible.sort_unstable_by_key(|chunk| order(chunk, nearest));
        visible.dedup_by(|later, kept| {
            let is_same = later.offset == kept.offset;
            kept.rooms.0 |= if is_same { later.rooms.0 } else { 0 };
            is_same
        });
        visible
    }

    /// What only the frustum culls: chunks that are not `swept`, and quads that lie in no room.
    fn beyond_sweep<'a>(&self, scene: &'a Scene, swept: Option<Bounds>) -> Vec<VisibleChunk<'a>> {
        let (home, mut visible) = (self.home, Vec::new());
        let sees = |bounds| self.sees_any_of(bounds);
        let is_swept = |chunk: IVec3| {
            swept.is_some_and(|[min, max]| (chunk - home.0).clamp(min, max) == chunk - home.0)
        };
        for (node, meshes) in scene.nodes_where(sees) {
            let Some(ends) = meshes.bounds(node) else { continue };
            let is_swept = |chunk| !node.is_coarse() && is_swept(chunk);
            if (ends.into_iter().all(is_swept) && !meshes.has_roomless_quads) || !sees(ends) {
                continue;
            }
            for mesh in &meshes.chunks {
                let (chunk, level) = (node.chunk(mesh.y).first().0, node.level);
                let rooms = if is_swept(chunk) { RoomSet::ROOMLESS } else { RoomSet::ALL };
                if self.frustum.sees_at(chunk - home.0, level)
                    && (rooms == RoomSet::ALL || mesh.has_roomless_quads())
                {
                    visible.push(VisibleChunk { offset: chunk - home.0, level, mesh, rooms });
                }
            }
        }
        visible
    }
}

/// From near to far: a line of sight never comes back to a chunk that is fewer steps away.
#[inline]
fn order(
    &VisibleChunk { offset, level, .. }: &VisibleChunk,
    nearest: IVec3,
) -> (bool, u32, [i32; 3]) {
    let steps = (offset + level.scale() / 2 - nearest).abs().element_sum();
    (level != Level::FULL_DETAIL, steps as u32, offset.to_array())
}

struct Sweep<'a, 'b> {
    scene: &'a Scene,
    home: ChunkPos,
    frustum: &'b Frustum,
    /// Only for parallel rays. It narrows what they would see by the portals alone.
    beam: Option<Beam>,
    min: IVec3,
    max: IVec3,
    visible: &'b mut Vec<VisibleChunk<'a>>,
}

impl<'a> Sweep<'a, '_> {
    fn run(&mut self) {
        if let Rays::Parallel { direction, .. } = self.frustum.rays {
            self.beam = Some(Beam::new(direction));
            let signs = direction.signum().as_ivec3();
            let behind = self.frustum.first_reached([self.min, self.max]) - signs;
            return self.quadrant(behind, signs.xz());
        }
        for signs in [[-1, -1], [1, -1], [-1, 1], [1, 1]] {
            self.quadrant(IVec3::ZERO, signs.into());
        }
    }

    /// Sweeps away from the chunk at `origin`.
    fn quadrant(&mut self, origin: IVec3, signs: IVec2) {
        let [near, far] = [self.min, self.max].map(|corner| (corner - origin).xz() * signs);
        let (first, last) = (near.min(far).max(IVec2::ZERO), near.max(far));
        if first.cmpgt(last).any() {
            return;
        }
        let height = (self.max.y - self.min.y + 1) as usize;
        // From outside the terrain, all of its side is visible.
        let [along_x, along_z] = first
            .to_array()
            .map(|steps| if steps > 0 { Opening::VOID } else { Opening::default() });
        let mut from_x = vec![along_x; height * (last.y - first.y + 1) as usize];
        let mut from_z = vec![along_z; height];
        for x in first.x..=last.x {
            from_z.fill(along_z);
            for (z, from_x) in (first.y..).zip(from_x.chunks_mut(height)) {
                let offset = origin.xz() + IVec2::new(x, z) * signs;
                self.stack(offset, origin.y, signs, from_x, &mut from_z);
            }
        }
    }

    /// Replaces the openings into a stack, by height, with those out of it.
    fn stack(
        &mut self,
        offset: IVec2,
        origin_y: i32,
        signs: IVec2,
        from_x: &mut [Opening],
        from_z: &mut [Opening],
    ) {
        let (bottom, top) = (self.min.y, self.max.y);
        let start = origin_y.clamp(bottom, top);
        let at = |y| IVec3::new(offset.x, y, offset.y);
        let is_reached = offset == IVec2::ZERO
            || start != origin_y
            || from_x.iter().chain(&*from_z).any(|opening| opening.portal != 0);
        if !is_reached || !self.frustum.sees_between(at(bottom), at(top)) {
            from_x.fill(Opening::default());
            return from_z.fill(Opening::default());
        }
        let stack = self.scene.stack(StackPos(self.home.0.xz() + offset));
        let onwards = [
            if signs.x > 0 { Direction::East } else { Direction::West },
            if signs.y > 0 { Direction::South } else { Direction::North },
        ];
        let mut visit = |y: i32, from_y: Opening| {
            let index = (y - bottom) as usize;
            let entered_by = if y > origin_y { Direction::Down } else { Direction::Up };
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
        let (down, up) =
            visit(start, if start == origin_y { Opening::default() } else { Opening::WHOLE });
        (bottom..start).rev().fold(down, |from_above, y| visit(y, from_above).0);
        (start + 1..=top).fold(up, |from_below, y| visit(y, from_below).1);
    }

    /// Notes the chunk's rooms that are visible through `entries`, and returns its `exits`.
    #[inline]
    fn chunk(
        &mut self,
        stack: Option<&'a NodeMeshes>,
        offset: IVec3,
        entries: [(Opening, Direction); 3],
        exits: [Direction; 4],
    ) -> [Opening; 4] {
        let is_source = self.frustum.starts_in(offset);
        if !(is_source || entries.iter().any(|(opening, _)| opening.portal != 0))
            || !self.frustum.sees(offset)
        {
            return Default::default();
        }
        let mesh = stack.and_then(|stack| stack.get(self.home.0.y + offset.y));
        let is_through_rock = entries.iter().any(|&(opening, side)| {
            opening.is_through_rock
                || (opening.is_from_void
                    && self.beam.is_none()
                    && mesh.is_some_and(|mesh| mesh.rooms.is_buried[side as usize]))
        });
        let mut openings =
            [Opening { is_through_rock, is_from_void: stack.is_none(), ..Opening::WHOLE }; 4];
        let mut rooms = RoomSet::ALL;
        if let Some(mesh) = mesh.filter(|_| !is_through_rock) {
            (rooms, openings) = (RoomSet::default(), [Opening::default(); 4]);
            for (room, portals) in mesh.rooms.portals.iter().enumerate() {
                if is_source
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
        if let Some(beam) = self.beam.as_ref().filter(|_| !is_source) {
            let [x, z, y] = entries.map(|(opening, _)| opening.portal);
            let [x, y, z] = beam.exits([x, y, z]);
            openings
                .iter_mut()
                .zip([x, z, y, y])
                .for_each(|(opening, exit)| opening.portal &= exit);
        }
        if let Some(mesh) = mesh.filter(|_| rooms != RoomSet::default()) {
            self.visible.push(VisibleChunk { offset, level: Level::FULL_DETAIL, mesh, rooms });
        }
        openings
    }
}
