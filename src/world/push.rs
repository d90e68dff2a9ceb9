//! What a host pushes into a column, section by section.

use super::{Column, Light, Section};

#[derive(Clone)]
pub(super) enum Push {
    /// Without light of its own, it keeps the light that was there.
    Section(Section),
    Light(Light),
    Removal,
}

impl Push {
    pub fn apply(&self, y: i32, column: &mut Column) {
        let former = column.section_or_empty(y).clone();
        match self.clone() {
            Self::Section(section) if section.has_own_light() => column.insert(y, section),
            Self::Section(Section { blocks, biomes, .. }) => {
                column.insert(y, Section { blocks, biomes, ..former });
            }
            Self::Light(light) => column.insert(y, former.with_light(light)),
            Self::Removal => column.remove(y),
        }
    }

    /// Whether it sets the blocks, and whether it sets the light.
    fn sets(&self) -> [bool; 2] {
        match self {
            Self::Section(section) => [true, section.has_own_light()],
            Self::Light(_) => [false, true],
            Self::Removal => [true, true],
        }
    }
}

/// The pushes that wait for their column, oldest first, without those that later ones overwrite.
#[derive(Clone, Default)]
pub(super) struct PendingPushes(Vec<(i32, Push)>);

impl PendingPushes {
    pub fn add(&mut self, y: i32, push: Push) {
        let outlasts = |earlier: &Push| {
            earlier.sets().into_iter().zip(push.sets()).any(|(before, now)| before && !now)
        };
        self.0.retain(|(height, earlier)| *height != y || outlasts(earlier));
        self.0.push((y, push));
    }

    #[cfg(feature = "saves")]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn set_blocks_at(&self, y: i32) -> bool {
        self.0.iter().any(|(height, push)| *height == y && push.sets()[0])
    }

    pub fn over(&self, mut column: Column) -> Column {
        self.0.iter().for_each(|(y, push)| push.apply(*y, &mut column));
        column
    }
}
