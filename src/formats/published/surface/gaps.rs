//! Finds the tall gaps under natural ground, and tells overhangs and floating islands from caves.

use std::{array::from_fn, collections::hash_map::Entry, ops::Range, sync::Arc};

use glam::IVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Scene,
    matter::{Matter, Matters},
};
use crate::{Column, ColumnPos, Result, bits::set_bits, world::rows_of};

/// In blocks. A gap must also be as tall as what lies over it.
const TALL: u32 = 16;
/// Without a sky, the caverns are the surface.
const TALL_WITHOUT_SKY: u32 = 6;
/// In blocks. Tall gaps that lead further than this are taken to lead outdoors.
const WIDEST_CAVE: u32 = 512;
/// The floor of a gap that has none.
pub(super) const VOID: i32 = i32::MIN;

/// Clear cells above one another, at an X and Z.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Gap(IVec2, Range<i32>);

/// What lies along each pillar of a column, at `z * 16 + x`.
struct Profile {
    column: Arc<Column>,
    /// Just above the highest natural ground.
    surfaces: [i32; 256],
    tall_gaps: [Vec<Range<i32>>; 256],
}

pub(super) struct Gaps<'a> {
    scene: &'a Scene<'a>,
    /// Where the lowest gaps end.
    floor: i32,
    matters: Matters<'a>,
    profiles: FxHashMap<ColumnPos, Profile>,
    is_open: FxHashMap<Gap, bool>,
}

impl<'a> Gaps<'a> {
    pub fn new(scene: &'a Scene, floor: i32) -> Self {
        let (profiles, is_open) = (FxHashMap::default(), FxHashMap::default());
        Self { scene, floor, matters: Matters::new(scene.blocks), profiles, is_open }
    }

    /// The heights of those at `place` that count as open air.
    pub fn open_at(&mut self, place: IVec2) -> Result<Vec<Range<i32>>> {
        let mut open = Vec::new();
        for heights in self.profile(place)?.tall_gaps[pillar(place)].clone() {
            let is_cave = self.scene.has_sky
                && heights.start != VOID
                && !self.leads_outdoors(Gap(place, heights.clone()))?;
            open.extend((!is_cave).then_some(heights));
        }
        Ok(open)
    }

    /// By way of tall gaps alone. Going depth first, it soon reaches the rim of an island.
    fn leads_outdoors(&mut self, start: Gap) -> Result<bool> {
        let (origin, mut reached) = (start.0, FxHashSet::from_iter([start.clone()]));
        let mut ahead = vec![start];
        let is_open = loop {
            let Some(gap) = ahead.pop() else { break false };
            if let Some(&known) = self.is_open.get(&gap) {
                break known;
            }
            let Gap(place, heights) = gap;
            let mut is_out =
                heights.start == VOID || place.chebyshev_distance(origin) > WIDEST_CAVE;
            for beside in [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|step| place + step) {
                is_out |= self.is_outdoors(beside, &heights)?;
                let touching = self.profile(beside)?.tall_gaps[pillar(beside)].iter();
                let touching =
                    touching.filter(|own| own.start < heights.end && heights.start < own.end);
                let touching = touching.map(|own| Gap(beside, own.clone()));
                ahead.extend(touching.filter(|own| reached.insert(own.clone())));
            }
            if is_out {
                break true;
            }
        };
        self.is_open.extend(reached.into_iter().map(|gap| (gap, is_open)));
        Ok(is_open)
    }

    /// Whether any cell at `heights` is clear and not buried.
    fn is_outdoors(&mut self, place: IVec2, heights: &Range<i32>) -> Result<bool> {
        let profile = self.profile(place)?;
        let (column, surface) = (profile.column.clone(), profile.surfaces[pillar(place)]);
        let is_clear = |y| self.matters.of(column.block([place.x, y, place.y])) == Matter::Clear;
        Ok(self.scene.is_known(place, &column)
            && (heights.start.max(surface)..heights.end).any(is_clear))
    }

    fn profile(&mut self, place: IVec2) -> Result<&Profile> {
        let position = ColumnPos::containing([place.x, 0, place.y]);
        Ok(match self.profiles.entry(position) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let column = (self.scene.read)(position)?;
                slot.insert(Profile::of(column, self.floor, self.scene.has_sky, &mut self.matters))
            }
        })
    }
}

fn pillar(place: IVec2) -> usize {
    ((place.y & 15) * 16 + (place.x & 15)) as usize
}

impl Profile {
    /// Goes down all pillars at once, and stops only where the ground or a gap begins or ends.
    fn of(column: Arc<Column>, floor: i32, has_sky: bool, matters: &mut Matters) -> Self {
        let (mut surfaces, mut tall_gaps) = ([VOID; 256], from_fn(|_| Vec::new()));
        // Of each pillar: the top of its present gap, and the heights of its earlier ones in all.
        let (mut ceilings, mut hollows) = ([0; 256], [0_u32; 256]);
        let (mut buried, mut in_gap) = ([0_u16; 16], [0_u16; 16]);
        let mut descend = |top: i32, clear: &[u16], ground: &[u16]| {
            for z in 0..16 {
                let pillars = |row: u16| set_bits(row.into()).map(move |x| z * 16 + x as usize);
                pillars(ground[z] & !buried[z]).for_each(|at| surfaces[at] = top);
                buried[z] |= ground[z];
                let gap = clear[z] & buried[z];
                pillars(gap & !in_gap[z]).for_each(|at| ceilings[at] = top);
                for at in pillars(in_gap[z] & !gap) {
                    let height = ceilings[at].abs_diff(top);
                    let cover = surfaces[at].abs_diff(ceilings[at]) - hollows[at];
                    if top == VOID
                        || height >= if has_sky { TALL.max(cover) } else { TALL_WITHOUT_SKY }
                    {
                        tall_gaps[at].push(top..ceilings[at]);
                    }
                    hollows[at] += height;
                }
                in_gap[z] = gap;
            }
        };
        let (all, none) = ([u16::MAX; 16], [0; 16]);
        for (y, section) in column.sections().rev().filter(|(_, own)| !own.is_all_air()) {
            let planes = matters.planes(section);
            let [clear, ground] = [&planes.clear, &planes.ground].map(rows_of);
            for layer in (0..16).rev() {
                let (top, rows) = (y * 16 + layer as i32 + 1, layer * 16..layer * 16 + 16);
                if top > floor {
                    descend(top, &clear[rows.clone()], &ground[rows]);
                }
            }
            if y * 16 > floor && column.section_or_empty(y - 1).is_all_air() {
                descend(y * 16, &all, &none);
            }
        }
        descend(floor, &none, &none);
        Self { column, surfaces, tall_gaps }
    }
}
