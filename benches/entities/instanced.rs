//! Our way, through the public API.

use glam::Vec3;
use voxlean::{Blocks, EntityId, Mood, Options, Playback, Renderer, Transform, ViewId, World};

use crate::{
    host::{Host, Result},
    subject::{self, Member},
};

pub struct Instanced<'a> {
    world: World,
    renderer: Renderer,
    view: ViewId,
    entities: Vec<(&'a Member, EntityId)>,
}

impl<'a> Instanced<'a> {
    /// With its model and its crowd on the GPU.
    pub fn new(host: &Host, crowd: &'a [Member]) -> Result<Self> {
        let mut world = World::empty(Blocks::new());
        let all = world.entities_mut();
        let model = all.add_model(&subject::model())?;
        let walk = Playback::new(all.clip(model, "walk")?);
        let entities = crowd.iter().map(|member| {
            let entity = all.spawn(model, transform(member, Vec3::ZERO))?;
            all.play(entity, Some(walk.starting_at(member.start.into())))?;
            Ok((member, entity))
        });
        let entities = entities.collect::<Result<_>>()?;
        let mut renderer = Renderer::new(&host.device, Options::default())?;
        let view = renderer.add_view(host.target, subject::camera())?;
        let mut instanced = Self { world, renderer, view, entities };
        loop {
            host.time(|| instanced.frame(host, 0.0))?;
            if instanced.renderer.progress().is_finished() {
                return Ok(instanced);
            }
        }
    }

    pub fn reserved_bytes(&self) -> u64 {
        self.renderer.memory().entities.reserved_bytes
    }

    /// Moves every entity to where a block a second has taken it.
    pub fn move_all(&mut self, clock: f32) -> Result<()> {
        let all = self.world.entities_mut();
        for &(member, entity) in &self.entities {
            all.set_transform(entity, transform(member, Vec3::X * clock))?;
        }
        Ok(())
    }

    pub fn frame(&mut self, host: &Host, clock: f32) -> Result<()> {
        let mut mood = Mood::default();
        (mood.clock, mood.sky, mood.fog) = (clock.into(), None, None);
        self.renderer.set_mood(mood);
        let uploads = self.renderer.prepare(&mut self.world)?;
        host.submit(uploads, |pass| self.renderer.render(self.view, pass));
        Ok(())
    }
}

fn transform(member: &Member, shift: Vec3) -> Transform {
    Transform::at((member.position + shift).as_dvec3().into()).with_yaw(member.yaw)
}
