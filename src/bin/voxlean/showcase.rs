//! One model in an empty world, playing its clips in turn.

use glam::{DVec3, Vec3};
use voxlean::{ClipId, Entities, EntityId, Playback, Transform};

use crate::{Result, model::Loaded};

/// A shorter clip repeats, or stays at its end, until it has had this long.
const LEAST_TURN_SECONDS: f32 = 4.0;
const FADE_SECONDS: f32 = 0.3;
/// The room that is left for moving limbs, as a share of the model's longest side.
const MARGIN: f64 = 0.1;

pub struct Showcase {
    /// The lowest and highest corner of what a camera should show.
    pub space: [DVec3; 2],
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
}

impl Showcase {
    /// Puts the model's low corner at the origin, and starts the first of its clips that moves.
    pub fn stage(loaded: &Loaded, entities: &mut Entities) -> Result<Self> {
        let [min, max] = loaded.model.bounds()?.map(|corner| Vec3::from(corner).as_dvec3());
        let model = entities.add_model(&loaded.model)?;
        let entity = entities.spawn(model, Transform::at((-min).into()))?;

        let mut turns: Vec<Turn> = (entities.clips(model)?.zip(&loaded.clip_seconds))
            .map(|((name, clip), &seconds)| Turn { name: name.into(), clip, seconds })
            .collect();
        let first_moving = turns.iter().position(|turn| turn.seconds > 0.0);
        turns.rotate_left(first_moving.unwrap_or(0));
        entities.play(entity, turns.first().map(|turn| Playback::new(turn.clip)))?;

        let size = max - min;
        let margin = DVec3::splat(size.max_element().max(1.0) * MARGIN);
        let space = [-margin, size + margin];
        Ok(Self { space, centre: size / 2.0, entity, turns, turn_start: None })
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
