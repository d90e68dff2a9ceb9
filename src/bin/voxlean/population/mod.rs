//! Which entities a scene has.

mod crowd;
mod dice;
mod footing;
mod herds;
mod standing_room;

use voxlean::{Model, World};

use crate::{Result, args::SceneArgs, model};
use crowd::Crowd;
pub use herds::Herds;
pub use standing_room::Outlook;

/// Spawns the crowd that was asked for. Otherwise a generated world gets herds, for the caller to move.
pub fn populate(scene: &SceneArgs, world: &mut World, outlook: &Outlook) -> Result<Option<Herds>> {
    let (models, count) = match (model::chosen(scene), scene.entities) {
        _ if model::shown_alone(scene).is_some() => return Ok(None),
        (None, None) if scene.input.is_none() => {
            return Herds::new(world, scene.seed.cast_unsigned(), outlook.reach).map(Some);
        }
        (None, None) | (_, Some(0)) => return Ok(None),
        (None, Some(count)) => (Model::creatures(), count),
        (Some(path), count) => {
            (vec![scene.model.load(path)?.model.repeating()], count.unwrap_or(1))
        }
    };
    let mut crowd = Crowd::new(world, &models, outlook)?;
    crowd.set_count(world.entities_mut(), count as usize).map(|()| None)
}
