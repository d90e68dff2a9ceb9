//! What a block state is to things that move. Packs change it only for blocks that the table
//! lacks, so a server agrees with its clients.

use glam::Vec3;

use super::{Fluid, model::Solid, table::Resolved};

#[derive(Debug)]
pub(crate) struct Body {
    /// Within the cell, and none without volume.
    pub solids: Vec<Solid>,
    /// With its depth in blocks, unless more of it stands above.
    pub fluid: Option<(Fluid, f64)>,
}

impl Body {
    pub(super) fn of(Resolved { block, properties }: &Resolved) -> Self {
        let mut solids = block.model(properties, &block.skin(properties)).solids;
        solids
            .as_flattened_mut()
            .iter_mut()
            .for_each(|corner| *corner = corner.clamp(Vec3::ZERO, Vec3::ONE));
        solids.retain(|[min, max]| min.cmplt(*max).all());
        let fluid =
            block.fluid_of(properties).map(|(kind, ninths)| (kind, f64::from(ninths) / 9.0));
        Self { solids, fluid }
    }
}
