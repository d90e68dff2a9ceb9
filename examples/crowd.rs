//! Two thousand walking creatures, each a 32-byte record. It writes `crowd.png`:
//! `cargo run --example crowd`

mod support;

use support::{Result, Studio};
use voxlean::{Blocks, Camera, Model, Mood, Playback, Transform, World};

const COUNT: usize = 2000;
/// Points that are this far apart on a spiral cover a disc evenly.
const GOLDEN_ANGLE: f64 = 2.399_963;

fn main() -> Result<()> {
    let mut world = World::empty(Blocks::vanilla());
    let grass = world.blocks().state("grass_block")?;
    world.edit(|edit| edit.fill([-48, -1, -48], [47, -1, 47], grass))?;

    // Vertices, skins and clips are stored once for each model.
    let entities = world.entities_mut();
    let models = Model::creatures().into_iter().map(|model| entities.add_model(&model));
    let models = models.collect::<voxlean::Result<Vec<_>>>()?;
    for number in 0..COUNT {
        let model = models[number % models.len()];
        let (radius, angle) = ((number as f64).sqrt(), number as f64 * GOLDEN_ANGLE);
        let position = [radius * angle.cos(), 0.0, -radius * angle.sin()];
        let entity = entities.spawn(model, Transform::at(position).with_yaw(angle as f32))?;

        let skins = entities.skins(model)?;
        entities.set_skin(entity, skins[number / models.len() % skins.len()])?;
        let walk = Playback::new(entities.clip(model, "walk")?);
        entities.play(entity, Some(walk.starting_at(-angle)))?;
    }

    // Clips play by this clock, in the vertex shader: moving it uploads nothing for an entity.
    let mut mood = Mood::default();
    mood.clock = 1.5;
    let mut studio = Studio::new(Camera::looking_at([0.0, 7.0, 30.0], [0.0, 0.0, 14.0]))?;
    studio.renderer.set_mood(mood);
    studio.photograph(&mut world, "crowd.png")?;

    let stats = studio.renderer.memory().entity_stats;
    println!("{} entities in {} bytes", stats.count, stats.instance_bytes);
    Ok(())
}
