//! Which entities a scene has.

use voxlean::{Model, World};

use crate::{Result, args::SceneArgs, crowd::Crowd, herds::Herds, standing_room::Outlook};

/// Spawns the crowd that was asked for. Otherwise a generated world gets herds, for the caller to move.
pub fn populate(scene: &SceneArgs, world: &mut World, outlook: &Outlook) -> Result<Option<Herds>> {
    match scene.entities {
        None if scene.input.is_none() => {
            Herds::new(world, scene.seed.cast_unsigned(), outlook.reach).map(Some)
        }
        None | Some(0) => Ok(None),
        Some(count) => {
            let mut crowd = Crowd::new(world, &Model::creatures(), outlook)?;
            crowd.set_count(world.entities_mut(), count as usize).map(|()| None)
        }
    }
}
