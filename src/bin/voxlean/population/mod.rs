//! Which entities a scene has.

mod crowd;
mod footing;
mod herds;
mod random;
mod spawn_points;

use voxlean::{Model, Reach, World};

use crate::{Result, args::SceneArgs, model};
use crowd::Crowd;
pub use herds::Herds;
pub use spawn_points::ViewParams;

#[derive(Clone, Copy, PartialEq)]
pub struct Headcount {
    /// The entities that stay in place.
    pub crowd: u32,
    pub has_herds: bool,
}

impl Headcount {
    /// The crowd that was asked for. Otherwise herds, in a world that can have them.
    pub fn of(scene: &SceneArgs) -> Self {
        let has_model = model::chosen(scene).is_some();
        Self {
            crowd: scene
                .entities
                .unwrap_or((has_model && model::shown_alone(scene).is_none()).into()),
            has_herds: scene.entities.is_none() && !has_model,
        }
    }
}

/// A crowd and herds. Neither adds its models to the world before it is wanted.
pub struct Population {
    scene: SceneArgs,
    crowd: Option<Crowd>,
    pub herds: Option<Herds>,
}

impl Population {
    pub fn new(
        scene: &SceneArgs,
        world: &mut World,
        headcount: Headcount,
        view_params: &ViewParams,
    ) -> Result<Self> {
        let mut population = Self { scene: scene.clone(), crowd: None, herds: None };
        population.set_headcount(world, headcount, view_params).map(|()| population)
    }

    /// A crowd that was empty gathers on the ground that `view_params` shows.
    pub fn set_headcount(
        &mut self,
        world: &mut World,
        headcount: Headcount,
        view_params: &ViewParams,
    ) -> Result<()> {
        if headcount.crowd > 0 && self.crowd.is_none() {
            let models = match model::chosen(&self.scene) {
                Some(path) => {
                    vec![self.scene.model.load(&self.scene.world.files, path)?.model.repeating()]
                }
                None => Model::creatures(),
            };
            self.crowd = Some(Crowd::new(world.entities_mut(), &models)?);
        }
        if let Some(crowd) = &mut self.crowd {
            crowd.set_count(world, headcount.crowd as usize, view_params)?;
        }
        // Herds know only the generated world.
        if let Some(seed) = world.seed().filter(|_| headcount.has_herds && self.herds.is_none()) {
            self.herds = Some(Herds::new(world, seed, view_params.reach)?);
        }
        if let Some(herds) = &mut self.herds {
            herds.set_reach(if headcount.has_herds {
                view_params.reach
            } else {
                Reach::Distance(0)
            });
        }
        Ok(())
    }

    pub fn advance(&mut self, world: &mut World, eye: [f64; 3], clock: f64) -> Result<()> {
        self.herds.as_mut().map_or(Ok(()), |herds| herds.advance(world, eye, clock))
    }
}
