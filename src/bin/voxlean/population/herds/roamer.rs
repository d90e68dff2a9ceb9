//! One creature on its route.

use glam::Quat;
use voxlean::{ClipId, Entities, EntityId, Model, ModelId, Playback, Transform};

use super::route::{Phase, Route, WALKING_SPEED};
use crate::{Result, population::random::Random};

const FADE_SECONDS: f32 = 0.3;
/// How far a flier leans into a turn of one radian a second.
const BANK: f32 = 0.6;

#[derive(Clone, Copy)]
pub struct Species {
    pub model: ModelId,
    idle: ClipId,
    walk: ClipId,
    fly: Option<ClipId>,
}

impl Species {
    pub fn add(entities: &mut Entities, model: &Model) -> Result<Self> {
        let model = entities.add_model(model)?;
        let clip = |name| entities.clip(model, name);
        Ok(Self { model, idle: clip("idle")?, walk: clip("walk")?, fly: clip("fly").ok() })
    }

    pub fn flies(&self) -> bool {
        self.fly.is_some()
    }
}

pub struct Roamer {
    entity: EntityId,
    species: Species,
    scale: f32,
    route: Route,
    /// How far its timetable is ahead of the clock.
    head_start: f64,
    /// The one whose clip it plays.
    phase: Option<Phase>,
}

impl Roamer {
    /// It is not in its place until it first follows its route.
    pub fn spawn(
        entities: &mut Entities,
        species: &Species,
        route: Route,
        random: &mut Random,
    ) -> Result<Self> {
        let entity = entities.spawn(species.model, Transform::at(route.at(0.0).position.into()))?;
        let skins = entities.skins(species.model)?;
        entities.set_skin(entity, skins[random.below(skins.len())])?;
        let (scale, head_start) = (random.within(0.85..1.25) as f32, random.within(0.0..600.0));
        Ok(Self { entity, species: *species, scale, route, head_start, phase: None })
    }

    pub fn remove(self, entities: &mut Entities) -> Result<()> {
        Ok(entities.remove(self.entity)?)
    }

    pub fn follow_route(&mut self, entities: &mut Entities, clock: f64) -> Result<()> {
        let moment = self.route.at(clock + self.head_start);
        let roll = if self.species.flies() { moment.turning * BANK } else { 0.0 };
        let mut transform = Transform::at(moment.position.into()).with_scale(self.scale);
        transform.rotation =
            (Quat::from_rotation_y(moment.yaw) * Quat::from_rotation_z(roll)).into();
        entities.set_transform(self.entity, transform)?;
        if self.phase.replace(moment.phase) != Some(moment.phase) {
            entities.play(self.entity, Some(self.playback(moment.former_phase)))?;
            entities.fade_to(self.entity, self.playback(moment.phase), FADE_SECONDS)?;
        }
        Ok(())
    }

    fn playback(&self, phase: Phase) -> Playback {
        let playback = match self.species.fly {
            Some(fly) => Playback::new(fly),
            None if phase.is_rest => Playback::new(self.species.idle),
            None => Playback::new(self.species.walk).with_speed(WALKING_SPEED as f32 / self.scale),
        };
        playback.starting_at(phase.start - self.head_start)
    }
}
