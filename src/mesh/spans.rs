//! Divides a mesh's quads into [`Span`]s.

use super::{
    material::Materials,
    output::{ANY_DIRECTION, Mesh, Span},
    quad::Quad,
    rooms::{RoomFinder, RoomSet},
};
use crate::Stage;

impl Mesh {
    /// Puts each group's quads in the order of their rooms, and lists the spans that this makes.
    /// Translucent quads keep their order, as one span.
    pub(super) fn divide(&mut self, room_finder: &RoomFinder, by_room: &mut [Vec<Quad>; 8]) {
        for (stage, groups) in Stage::ALL.into_iter().zip(&mut self.groups) {
            let spans = &mut self.spans[stage as usize];
            for (group, quads) in (0..).zip(groups).filter(|(_, quads)| !quads.is_empty()) {
                let room = |quad: &Quad| room_of(quad, &self.materials, room_finder);
                if stage == Stage::Translucent {
                    let rooms =
                        RoomSet(quads.iter().fold(0, |rooms, quad| rooms | 1 << room(quad)));
                    spans.push(Span {
                        quads: quads.len() as u32,
                        group: ANY_DIRECTION as u8,
                        rooms,
                        is_skirt: false,
                    });
                    continue;
                }
                quads.drain(..).for_each(|quad| by_room[usize::from(room(&quad))].push(quad));
                for (room, members) in
                    by_room.iter_mut().enumerate().filter(|(_, members)| !members.is_empty())
                {
                    spans.push(Span {
                        quads: members.len() as u32,
                        group,
                        rooms: RoomSet(1 << room),
                        is_skirt: false,
                    });
                    quads.append(members);
                }
            }
        }
    }

    /// Makes a span of each group, for a chunk that has no rooms.
    pub(super) fn divide_by_direction(&mut self) {
        for (spans, groups) in self.spans.iter_mut().zip(&self.groups) {
            let groups = (0..).zip(groups).filter(|(_, quads)| !quads.is_empty());
            spans.extend(groups.map(|(group, quads)| Span {
                quads: quads.len() as u32,
                group,
                rooms: RoomSet::ALL,
                is_skirt: false,
            }));
        }
    }

    /// The spans of the next `count` quads of `stage` from `first` on.
    pub(crate) fn spans(&self, stage: Stage, first: u32, count: u32) -> impl Iterator<Item = Span> {
        let mut end = 0;
        self.spans[stage as usize].iter().filter_map(move |span| {
            let start = end;
            end += span.quads;
            let quads = end.min(first + count).saturating_sub(start.max(first));
            (quads > 0).then_some(Span { quads, ..*span })
        })
    }

    /// Whether no sky light falls on any quad, as deep in the ground.
    pub(crate) fn is_dark(&self) -> bool {
        !self.groups.as_flattened().iter().flatten().any(|quad| quad.shading.has_sky_light())
    }
}

/// That of the cell that a tile faces, or else of the quad's own cell.
#[inline]
fn room_of(quad: &Quad, materials: &Materials, room_finder: &RoomFinder) -> u8 {
    let (material, cell) = (&materials[quad.patch.material()], quad.patch.cell());
    let ahead = || room_finder.room_at(cell + material.template.as_tile()?.0.step());
    let room = ahead().or_else(|| room_finder.room_at(cell)).filter(|_| !material.overhangs);
    room.unwrap_or(RoomSet::ROOMLESS.0.ilog2() as u8)
}
