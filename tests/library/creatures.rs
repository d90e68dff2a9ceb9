//! The built-in creatures.

use voxlean::{Blocks, Geometry, Model, Playback, Transform, World};

use crate::stage::{Gpu, Stage, options};

#[test]
fn each_creature_stands_on_its_origin() {
    for model in Model::creatures() {
        assert!(model.bounds().unwrap()[0][1].abs() < 1e-4, "{}", model.name());
    }
}

#[test]
fn every_clip_moves_its_creature_and_every_skin_differs() {
    let (mut world, mut stage) =
        (World::empty(Blocks::new()), Stage::new(&Gpu::new(), options(Geometry::Packed)));
    stage.look([1.8, 1.6, -1.8], [0.0, 0.9, 0.0]);
    let mut clip_names = Vec::new();
    for creature in Model::creatures() {
        let entities = world.entities_mut();
        let model = entities.add_model(&creature).unwrap();
        entities.bone(model, "head").unwrap();
        let entity = entities.spawn(model, Transform::at([0.0; 3])).unwrap();
        let skins = entities.skins(model).unwrap().to_vec();
        let (names, clips): (Vec<_>, Vec<_>) = entities.clips(model).unwrap().unzip();
        clip_names.push(names.join(" "));

        let mut pictures = Vec::new();
        for skin in skins {
            world.entities_mut().set_skin(entity, skin).unwrap();
            pictures.push(stage.shoot(&mut world));
        }
        for (clip, start) in clips.into_iter().flat_map(|clip| [(clip, -0.1), (clip, -0.45)]) {
            world
                .entities_mut()
                .play(entity, Some(Playback::new(clip).starting_at(start)))
                .unwrap();
            pictures.push(stage.shoot(&mut world));
        }
        for (index, picture) in pictures.iter().enumerate() {
            assert!(picture.background_share() < 0.99, "{} {index}", creature.name());
            assert!(!pictures[..index].contains(picture), "{} {index}", creature.name());
        }
        world.entities_mut().remove(entity).unwrap();
    }
    assert_eq!(clip_names, ["idle walk", "idle walk", "idle walk fly"]);
}
