//! What a block counts as from afar.

use super::Shape;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Bulk {
    #[default]
    Nothing,
    /// It only colours what it stands on, as grass, a carpet or a fence does.
    Cover,
    Water,
    Opaque,
    Foliage,
    /// Solid, and what is under it shows through.
    Clear,
}

impl Bulk {
    pub(super) fn of_shape(shape: Shape, has_fluid: bool) -> Self {
        use Shape::*;
        match shape {
            Cube | Column | Facing | Pointing | Slab | Stairs | Cactus | Lava => Self::Opaque,
            Box { width: 12.., height: 8.. } => Self::Opaque,
            Leaves => Self::Foliage,
            Glass => Self::Clear,
            _ if has_fluid => Self::Water,
            Air | Barrier => Self::Nothing,
            _ => Self::Cover,
        }
    }

    /// With parts of one's own, which fill `volume` of the cell.
    pub(super) fn with_parts(self, volume: f32) -> Self {
        match self {
            _ if volume >= 0.25 && !self.is_solid() => Self::Opaque,
            Self::Nothing => Self::Cover,
            _ => self,
        }
    }

    pub fn is_solid(self) -> bool {
        matches!(self, Self::Opaque | Self::Foliage | Self::Clear)
    }
}
