//! The rules. They need no window and no GPU.

use std::path::Path;

use glam::{DQuat, DVec2, DVec3, EulerRot};
use voxlean::{
    Attachment, BlockId, Blocks, Camera, ColumnLoader, Entities, EntityId, Hit, Model, ModelId,
    Playback, Result, Transform, World, WorldFile,
};

use super::{
    body::Body,
    content::{self, Hills},
};

const REACH: f64 = 5.0;

#[derive(Clone, Copy, Default)]
pub struct Input {
    /// To the right, and ahead.
    pub walk: DVec2,
    pub jumps: bool,
    /// In radians: to the left, and up.
    pub turn: DVec2,
    pub strikes: bool,
    pub places: bool,
    pub picks: Option<usize>,
}

pub struct Game {
    pub world: World,
    pub player: Body,
    /// Yaw and pitch.
    pub gaze: DVec2,
    pub slot: usize,
    pub clock: f64,
    pub creature: (EntityId, Body),
    pub held: EntityId,
    pub loader: ColumnLoader,
    arm: EntityId,
    items: [BlockId; 3],
    file: WorldFile,
}

impl Game {
    /// Resumes the game at `path`, or starts one there.
    pub fn open(path: &Path) -> Result<Self> {
        let blocks = Blocks::new();
        let items = content::define_blocks(&blocks)?;
        let (mut world, file) = WorldFile::open_over(path, blocks, Hills)?;
        let start = [0.5, Hills::height(0, 0).into(), 0.5, 0.0, 0.0, 0.0, 0.0];
        let [x, y, z, yaw, pitch, slot, clock] =
            bytemuck::try_pod_read_unaligned(world.host_data()).unwrap_or(start);

        let entities = world.entities_mut();
        let saved = entities.iter().next();
        let (creature, _) =
            saved.map_or_else(|| hatch(entities, [x + 1.0, y + 2.0, z - 4.0]), Ok)?;
        let creature = (creature, Body::at(entities.transform(creature)?.position.into()));
        let model = entities.add_model(&content::arm())?;
        let arm = entities.spawn(model, Transform::at([x, y, z]))?;

        let (slot, loader) = (slot as usize % items.len(), ColumnLoader::new(&world, 1)?);
        let held = hand_over(&mut world, arm, items[slot])?;
        let (player, gaze) = (Body::at(DVec3::new(x, y, z)), DVec2::new(yaw, pitch));
        Ok(Self { world, player, gaze, slot, clock, creature, held, loader, arm, items, file })
    }

    pub fn save(&mut self) -> Result<()> {
        let (DVec3 { x, y, z }, DVec2 { x: yaw, y: pitch }) = (self.player.feet, self.gaze);
        let state = [x, y, z, yaw, pitch, self.slot as f64, self.clock];
        self.world.set_host_data(bytemuck::bytes_of(&state));
        let kept = self.world.entities().model(self.creature.0)?;
        self.file.save(&self.world).with_models(|model| model == kept).write(|_, _| {}).map(drop)
    }

    pub fn camera(&self) -> Camera {
        let rotation = DQuat::from_euler(EulerRot::YXZ, self.gaze.x, self.gaze.y, 0.0);
        Camera::new((self.player.feet + DVec3::Y * 1.6).into(), rotation.as_quat().into())
    }

    pub fn aim(&self) -> Option<Hit> {
        self.world.cast_ray(self.camera().position, self.camera().forward(), REACH)
    }

    pub fn tick(&mut self, input: Input, seconds: f64) -> Result<()> {
        self.clock += seconds;
        self.world.entities_mut().set_clock(self.clock);
        self.loader.keep([(self.player.feet.into(), 48)])?;
        self.gaze =
            (self.gaze + input.turn).with_y((self.gaze.y + input.turn.y).clamp(-1.55, 1.55));
        let wish = DVec3::new(input.walk.x, 0.0, -input.walk.y).normalize_or_zero();
        self.player.advance(&self.world, wish.rotate_y(self.gaze.x) * 4.5, input.jumps, seconds)?;

        let Camera { position, rotation, .. } = self.camera();
        let entities = self.world.entities_mut();
        entities.set_transform(self.arm, Transform::at(position).with_rotation(rotation))?;
        if let Some(slot) = input.picks.filter(|&slot| slot < self.items.len()) {
            let model = entities.model(self.held)?;
            entities.remove(self.held).and_then(|()| entities.release_model(model))?;
            (self.slot, self.held) =
                (slot, hand_over(&mut self.world, self.arm, self.items[slot])?);
        }
        if input.strikes || input.places {
            self.swing(input.strikes)?;
        }
        self.follow(seconds)
    }

    fn swing(&mut self, strikes: bool) -> Result<()> {
        let (camera, hit, creature) = (self.camera(), self.aim(), self.creature.0);
        let entities = self.world.entities_mut();
        let clip = entities.clip(entities.model(self.arm)?, "swing")?;
        entities.play(self.arm, Some(Playback::new(clip).starting_at(self.clock)))?;
        let reach = hit.map_or(REACH, |hit| hit.distance);
        let struck =
            entities.cast_ray(camera.position, camera.forward(), reach, |it| it == creature);
        if strikes && struck.is_some() {
            return entities.flash(creature, [255, 40, 40], 0.4);
        }
        let Some(hit) = hit else { return Ok(()) };
        if strikes {
            return self.world.edit(|edit| edit.set(hit.position, BlockId::AIR));
        }
        let former = self.world.block(hit.beside()).unwrap_or_default();
        self.world.edit(|edit| edit.set(hit.beside(), self.items[self.slot]))?;
        match self.world.colliders(self.player.bounds()).is_ok_and(|boxes| boxes.is_empty()) {
            true => Ok(()),
            false => self.world.edit(|edit| edit.set(hit.beside(), former)),
        }
    }

    fn follow(&mut self, seconds: f64) -> Result<()> {
        let (creature, body) = &mut self.creature;
        let way = (self.player.feet - body.feet).with_y(0.0);
        let (name, speed) = if way.length() > 3.0 { ("walk", 3.5) } else { ("idle", 0.0) };
        let jumps = body.is_blocked || body.is_swimming;
        body.advance(&self.world, way.normalize_or_zero() * speed, jumps, seconds)?;

        let entities = self.world.entities_mut();
        let clip = entities.clip(entities.model(*creature)?, name)?;
        entities.fade_to(*creature, Playback::new(clip).with_speed(speed.max(1.0) as f32), 0.2)?;
        let yaw = (-way.x).atan2(-way.z) as f32;
        entities.set_transform(*creature, Transform::at(body.feet.into()).with_yaw(yaw))
    }
}

fn hatch(entities: &mut Entities, position: [f64; 3]) -> Result<(EntityId, ModelId)> {
    let model = entities.add_model(&Model::creatures()[1])?;
    Ok((entities.spawn(model, Transform::at(position))?, model))
}

fn hand_over(world: &mut World, arm: EntityId, item: BlockId) -> Result<EntityId> {
    let model = Model::of_blocks(&world.blocks().name(item), world.blocks(), [([0; 3], item)])?;
    let entities = world.entities_mut();
    let (model, hand) = (entities.add_model(&model)?, entities.bone(entities.model(arm)?, "hand")?);
    let grip = Transform::at([0.0; 3]).with_yaw(0.5).with_scale(0.2);
    let held = entities.spawn(model, grip)?;
    entities.attach(held, Some(Attachment::new(arm, hand).with_offset(grip))).map(|()| held)
}
