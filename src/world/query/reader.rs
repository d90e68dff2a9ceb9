//! Reads many neighbouring cells for one query, without a lock for each.

use std::sync::Arc;

use glam::IVec3;

use crate::{
    BlockId, Column, ColumnPos, Error, Result, World,
    block::{Bakery, Body},
    world::Terrain,
};

pub(super) struct Reader<'a> {
    pub terrain: &'a Terrain,
    pub bakery: Arc<Bakery>,
    /// By their quarter of a stack, so that neighbours do not displace one another.
    columns: [Option<(ColumnPos, Option<Arc<Column>>)>; 4],
    last_body: Option<(BlockId, Arc<Body>)>,
}

impl<'a> Reader<'a> {
    pub fn new(world: &'a World) -> Self {
        let terrain = &*world.terrain;
        Self {
            terrain,
            bakery: terrain.blocks.bakery(),
            columns: Default::default(),
            last_body: None,
        }
    }

    /// Fails with [`Error::NotLoaded`] where [`World::block`] gives `None`.
    pub fn block(&mut self, cell: IVec3) -> Result<BlockId> {
        let position = ColumnPos::containing(cell.into());
        let slot = &mut self.columns[position.quarter()];
        slot.take_if(|(own, _)| *own != position);
        match slot.get_or_insert_with(|| (position, self.terrain.known(position))) {
            (_, Some(column)) => Ok(column.block(cell.into())),
            // A section may have been pushed ahead of its column.
            (_, None) => self.terrain.block(cell.into()).ok_or(Error::NotLoaded),
        }
    }

    pub fn body(&mut self, block: BlockId) -> &Body {
        self.last_body.take_if(|(own, _)| *own != block);
        &self
            .last_body
            .get_or_insert_with(|| (block, self.bakery.body(block, &self.terrain.blocks)))
            .1
    }
}
