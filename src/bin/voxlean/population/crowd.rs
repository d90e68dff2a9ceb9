//! `--entities N`: entities that stay in place, each playing a clip.

use std::f64::consts::TAU;

use glam::{DVec3, IVec3};
use voxlean::{ClipId, Entities, EntityId, Model, ModelId, Playback, SkinId, Transform, World};

use super::{
    random::Random,
    spawn_points::{self, ViewParams},
};
use crate::Result;

/// A member's place and looks depend only on its number, so a new count leaves the others alone.
pub struct Crowd {
    kinds: Vec<Kind>,
    cells: Vec<IVec3>,
    members: Vec<EntityId>,
}

struct Kind {
    model: ModelId,
    skins: Vec<SkinId>,
    clips: Vec<ClipId>,
}

impl Crowd {
    /// Adds `models`, of which there must be one. No one is there yet.
    pub fn new(entities: &mut Entities, models: &[Model]) -> Result<Self> {
        let kinds = models.iter().map(|model| {
            let model = entities.add_model(model)?;
            let clips = entities.clips(model)?.map(|(_, clip)| clip).collect();
            Ok(Kind { model, skins: entities.skins(model)?.to_vec(), clips })
        });
        let kinds = kinds.collect::<Result<_>>()?;
        Ok(Self { kinds, cells: Vec::new(), members: Vec::new() })
    }

    /// Spawns or removes the difference. The first to come find the ground in view.
    pub fn set_count(
        &mut self,
        world: &mut World,
        count: usize,
        view_params: &ViewParams,
    ) -> Result<()> {
        if self.members.is_empty() && count > 0 {
            self.cells = spawn_points::in_view(world, view_params)?;
        }
        let entities = world.entities_mut();
        let surplus = self.members.drain(count.min(self.members.len())..);
        surplus.rev().try_for_each(|member| entities.remove(member))?;
        for number in self.members.len()..count {
            self.members.push(self.spawn(entities, number)?);
        }
        Ok(())
    }

    /// Deals out models in turn, then each model's clips, then its skins.
    fn spawn(&self, entities: &mut Entities, number: usize) -> Result<EntityId> {
        let Kind { model, skins, clips } = &self.kinds[number % self.kinds.len()];
        let (turn, clip_count) = (number / self.kinds.len(), clips.len().max(1));
        let mut random = Random::at(number as u64, [0; 2]);
        let in_cell = DVec3::new(random.within(0.25..0.75), 0.0, random.within(0.25..0.75));
        let position = self.cells[number % self.cells.len()].as_dvec3() + in_cell;
        let transform = Transform::at(position.into()).with_yaw(random.within(0.0..TAU) as f32);

        let entity = entities.spawn(*model, transform)?;
        entities.set_skin(entity, skins[turn / clip_count % skins.len()])?;
        let playback = clips.get(turn % clip_count).map(|&clip| Playback::new(clip));
        entities.play(
            entity,
            playback.map(|playback| playback.starting_at(-random.within(0.0..8.0))),
        )?;
        Ok(entity)
    }
}
