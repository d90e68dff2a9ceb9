//! Sky and block light for terrain that comes without any, and for what an edit has changed.
//!
//! Light travels at most 14 blocks sideways, so a stack's light is a pure function of the blocks in its
//! [`Area`](super::Area). It is always computed from those, never patched, so it cannot drift, and
//! no order of loading or editing can show.
//!
//! An area is 64 blocks wide: a row is one `u64`, and light spreads a whole row at a time.

mod flood;
mod medium;
mod outdate;

pub(super) use outdate::{LightBox, edit_box};

use super::{Area, Column, Light, Section};
use crate::block::Optics;
use medium::Medium;

/// The computed light of a stack's four columns, in rows along X.
pub(super) struct StackLight {
    /// In sections, rising. Elsewhere no block is near enough to show the light.
    heights: Vec<i32>,
    /// For each height, the four columns.
    lights: Vec<[Light; 4]>,
}

impl StackLight {
    /// `optics` is by block id. `None` if every column here brought its own light.
    pub fn compute(area: &Area, optics: &[Optics], has_sky: bool) -> Option<Self> {
        let is_own_wanted = area.own_columns().any(|column| !column.has_own_light());
        let has_blocks_to_light =
            area.columns.iter().any(|column| !column.is_empty() && !column.has_own_light());
        if !(is_own_wanted && has_blocks_to_light) {
            return None;
        }
        let _span = tracing::debug_span!("light").entered();
        let occupied = area
            .columns
            .iter()
            .flat_map(|column| column.sections())
            .filter(|(_, section)| !section.is_all_air());
        // Two sections of air part any blocks that are further apart, and no light crosses that.
        let mut heights: Vec<i32> = occupied.flat_map(|(y, _)| y - 1..=y + 1).collect();
        heights.sort_unstable();
        heights.dedup();

        let medium = Medium::new(area, &heights, optics);
        let sky =
            flood::spread(&medium, if has_sky { medium.daylight() } else { Default::default() });
        let glow = flood::spread(&medium, medium.lamps());
        let lights = (0..heights.len()).map(|layer| {
            [[1, 1], [2, 1], [1, 2], [2, 2]]
                .map(|[x, z]| Light::new(sky.section([x, layer, z]), glow.section([x, layer, z])))
        });
        Some(Self { lights: lights.collect(), heights })
    }

    /// `column`, which is the stack's `index`-th, with this light wherever it has none of its own.
    pub fn apply(light: Option<&Self>, index: usize, column: &Column) -> Option<Column> {
        if column.has_own_light() || (light.is_none() && column.sections().next().is_none()) {
            return None;
        }
        let mut lit = column.clone();
        lit.clear_computed_air();
        for (&y, lights) in light.iter().flat_map(|light| light.heights.iter().zip(&light.lights)) {
            let former = lit.section_or_empty(y);
            if former.has_own_light() {
                continue;
            }
            if former.is_plain_air() && lights[index] == Light::OPEN_SKY {
                lit.remove(y);
            } else {
                lit.insert(
                    y,
                    Section {
                        light: Some(lights[index].clone()),
                        is_light_computed: true,
                        ..former.clone()
                    },
                );
            }
        }
        Some(lit)
    }
}
