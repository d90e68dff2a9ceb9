//! The classes of block that the mesher keeps a mask for.

use crate::{
    bits::set_bits,
    block::{Appearance, Fluid, Footprint},
};

/// A plain opaque cube, which most cells hold, is in no class.
#[derive(Clone, Copy)]
pub(super) enum Class {
    /// Not opaque.
    Open,
    /// Open, yet casts shade on its neighbours' corners.
    Shady,
    /// Open, with at least one whole side to draw.
    Tiled,
    /// Tiled, but each side must be checked against its neighbour.
    Picky,
    /// Open, yet seals at least one whole side.
    Sealing,
    /// Has quads other than whole sides.
    Modelled,
    Water,
    Lava,
    /// Holds a fluid that is less deep than a source.
    Shallow,
}

pub(super) const CLASS_COUNT: usize = 9;

impl From<Fluid> for Class {
    fn from(fluid: Fluid) -> Self {
        match fluid {
            Fluid::Water => Self::Water,
            Fluid::Lava => Self::Lava,
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Classes(pub u16);

impl Classes {
    pub fn of(block: &Appearance) -> Self {
        let open = !block.is_opaque();
        let tiles = block.tiles.iter().flatten().count();
        let fluid = block.fluid.map(|fluid| fluid.kind);
        let memberships = [
            (Class::Open, open),
            (Class::Shady, open && block.casts_shade),
            (Class::Tiled, open && tiles > 0),
            (Class::Picky, open && tiles > 0 && (tiles < 6 || block.kin.is_some())),
            (Class::Sealing, open && block.covers.contains(&Footprint::FULL)),
            (Class::Modelled, block.has_quads()),
            (Class::Water, fluid == Some(Fluid::Water)),
            (Class::Lava, fluid == Some(Fluid::Lava)),
            (Class::Shallow, block.fluid.is_some_and(|fluid| fluid.ninths < 8)),
        ];
        Self(
            memberships
                .iter()
                .fold(0, |bits, &(class, is_in)| bits | u16::from(is_in) << class as u8),
        )
    }

    #[inline(always)]
    pub fn indices(self) -> impl Iterator<Item = usize> {
        set_bits(self.0.into()).map(|index| index as usize)
    }
}
