//! What frames ask of a world. None of it waits for a worker.

use std::sync::Arc;

use glam::{DVec3, IVec3};

use super::{
    column::Column,
    handle::World,
    position::{CHUNK_SIZE, ColumnPos},
};
use crate::{
    BlockId,
    block::{Appearance, Fluid},
};

/// Looks at blocks near a camera. It remembers their columns, for when a worker is storing another.
#[derive(Default)]
pub(crate) struct Probe {
    /// By their quarter of a stack, so that neighbours do not displace one another.
    columns: [Option<(ColumnPos, Option<Arc<Column>>)>; 4],
}

impl Probe {
    /// Whether a block that is in memory is drawn as an opaque cube. `None` if that cannot be told now.
    pub fn is_opaque(&mut self, world: &World, block: IVec3) -> Option<bool> {
        self.ask(world, block, |appearance| appearance.is_none_or(Appearance::is_opaque))
    }

    /// Likewise, whether water stands at `point`.
    pub fn is_in_water(&mut self, world: &World, point: DVec3) -> Option<bool> {
        let block = point.floor().as_ivec3();
        let [own, above] = [block, block + IVec3::Y].map(|block| {
            self.ask(world, block, |own| {
                own.and_then(|own| own.fluid).filter(|own| own.kind == Fluid::Water)
            })
        });
        let (own, above) = (own?, above?);
        Some(own.is_some_and(|own| {
            above.is_some() || point.y.rem_euclid(1.0) * 9.0 < own.ninths.into()
        }))
    }

    /// Likewise, the level of sky light in a cell. Terrain that is not in memory is open to the sky.
    pub fn sky_light(&mut self, world: &World, block: IVec3) -> Option<u8> {
        let light = |column: &Column| column.light(block.into(), world.has_sky())[0];
        Some(self.column(world, block)?.map_or(15, light))
    }

    /// `None` within, if it is not in memory.
    fn column(&mut self, world: &World, block: IVec3) -> Option<Option<&Column>> {
        let position = ColumnPos::containing(block.into());
        let remembered = &mut self.columns[position.quarter()];
        if let Some(store) = world.terrain.store.try_read_recursive() {
            *remembered = Some((position, store.column(position).cloned()));
        }
        remembered.as_ref().filter(|(own, _)| *own == position).map(|(_, column)| column.as_deref())
    }

    /// `question` is given `None` for a block that is not baked yet. Air gets the default answer.
    fn ask<T: Default>(
        &mut self,
        world: &World,
        block: IVec3,
        question: impl FnOnce(Option<&Appearance>) -> T,
    ) -> Option<T> {
        match self.column(world, block)?.map_or(BlockId::AIR, |column| column.block(block.into())) {
            BlockId::AIR => Some(T::default()),
            id => Some(question(world.blocks().bakery().try_appearance(id)?.as_deref())),
        }
    }
}

impl World {
    /// Gives entities the light that is in memory now. False if some of that has to wait for the
    /// next call.
    pub(crate) fn light_entities(&mut self) -> bool {
        let terrain = self.terrain.clone();
        let relit = terrain.store.try_write().map(|mut store| std::mem::take(&mut store.relit));
        for stack in relit.iter().flatten() {
            self.entities_mut().outdate_light(
                IVec3::new(stack.0.x, 0, stack.0.y).saturating_mul(IVec3::splat(CHUNK_SIZE)),
            );
        }
        let (Some(store), air) = (terrain.store.try_read_recursive(), Arc::default()) else {
            return false;
        };
        // The brighter of two cells, so that one whose feet are in the ground is not black.
        self.entities_mut().light(|feet| {
            let column = store.column(ColumnPos::containing(feet.into())).unwrap_or(&air);
            let [low, high] =
                [feet, feet + IVec3::Y].map(|cell| column.light(cell.into(), terrain.has_sky));
            [low[0].max(high[0]), low[1].max(high[1])]
        });
        relit.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Blocks, Camera, Options, Renderer, Target, testing::device};

    #[test]
    fn a_frame_waits_for_no_lock_of_the_world() {
        let ((device, queue), mut world) = (device(), World::empty(Blocks::vanilla()));
        let model = world.entities_mut().add_model(&crate::Model::creatures()[0]).unwrap();
        world.entities_mut().spawn(model, crate::Transform::at([0.0; 3])).unwrap();
        let mut renderer =
            Renderer::new(&device, Options { workers: 2, ..Options::default() }).unwrap();
        let target = Target::new([8; 2], wgpu::TextureFormat::Rgba8Unorm);
        renderer.add_view(target, Camera::looking_at([1.0; 3], [0.0; 3])).unwrap();

        let terrain = world.terrain.clone();
        let _held_by_a_worker = terrain.store.write();
        for _ in 0..20 {
            queue.submit(renderer.prepare(&mut world).unwrap());
            assert!(!renderer.progress().is_finished());
        }
    }
}
