//! One model in an empty world, playing its clips in turn.

use glam::{DVec3, Vec3};
use voxlean::{ClipId, Entities, EntityId, Playback, Transform};

use crate::{Result, model::Loaded};

/// A shorter clip repeats, or stays at its end, until it has had this long.
const LEAST_TURN_SECONDS: f32 = 4.0;
const FADE_SECONDS: f32 = 0.3;
/// The room that is left around it, also for fades, as a share of the model's longest side.
const MARGIN: f64 = 0.05;
/// In blocks. A clip that scales the model beyond this is not followed.
const FARTHEST_MOTION: f32 = 4096.0;

pub struct Showcase {
    /// Of the model at rest.
    pub centre: DVec3,
    entity: EntityId,
    /// The first is playing.
    turns: Vec<Turn>,
    /// On the animation clock. `None` until the first frame.
    turn_start: Option<f64>,
}

struct Turn {
    name: String,
    clip: ClipId,
    seconds: f32,
    /// The lowest and highest corner of its motion.
    space: Option<[DVec3; 2]>,
}

impl Showcase {
    /// Puts the model's low corner at the origin, and starts the first of its clips that moves.
    pub fn stage(loaded: &Loaded, entities: &mut Entities) -> Result<Self> {
        let [min, max] = loaded.model.bounds()?.map(|corner| Vec3::from(corner).as_dvec3());
        let model = entities.add_model(&loaded.model)?;
        let entity = entities.spawn(model, Transform::at((-min).into()))?;

        let place = |corner| {
            Vec3::from(corner).map(|at| at.clamp(-FARTHEST_MOTION, FARTHEST_MOTION)).as_dvec3()
                - min
        };
        let mut turns = Vec::new();
        for ((name, clip), &seconds) in entities.clips(model)?.zip(&loaded.clip_seconds) {
            let space = entities.clip_bounds(clip)?.map(|corners| corners.map(place));
            turns.push(Turn { name: name.into(), clip, seconds, space });
        }
        let first_moving = turns.iter().position(|turn| turn.seconds > 0.0);
        turns.rotate_left(first_moving.unwrap_or(0));
        entities.play(entity, turns.first().map(|turn| Playback::new(turn.clip)))?;

        Ok(Self { centre: (max - min) / 2.0, entity, turns, turn_start: None })
    }

    /// The lowest and highest corner of the model at rest and in each turn.
    pub fn motion(&self) -> [DVec3; 2] {
        let spaces = self.turns.iter().filter_map(|turn| turn.space);
        spaces.fold([DVec3::ZERO, self.centre * 2.0], |[low, high], [min, max]| {
            [low.min(min), high.max(max)]
        })
    }

    /// The same with room around it.
    pub fn space(&self) -> [DVec3; 2] {
        let ([min, max], size) = (self.motion(), self.centre * 2.0);
        let margin = size.max_element().max(1.0) * MARGIN;
        [min - margin, max + margin]
    }

    /// Drops the other turns, so that no room is left for clips that will not play.
    pub fn keep_to_present_clip(&mut self) {
        self.turns.truncate(1);
    }

    /// Fades to the next clip once this one has had its turn.
    pub fn advance(&mut self, entities: &mut Entities, clock: f64) -> Result<()> {
        let elapsed = clock - *self.turn_start.get_or_insert(clock);
        let is_over = |turn: &Turn| elapsed >= turn.seconds.max(LEAST_TURN_SECONDS).into();
        if self.turns.first().is_some_and(is_over) {
            self.turns.rotate_left(1);
            self.turn_start = Some(clock);
            let playback = Playback::new(self.turns[0].clip).starting_at(clock);
            entities.fade_to(self.entity, playback, FADE_SECONDS)?;
        }
        Ok(())
    }

    pub fn clip_name(&self) -> Option<&str> {
        self.turns.first().map(|turn| &*turn.name)
    }
}
