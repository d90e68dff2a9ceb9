//! Entities: what they cost, and how they are handled.

use voxlean::{
    Blocks, Bone, BonePose, Channel, Clip, Cuboid, EntityId, Error, Geometry, Model, ModelId,
    Playback, Reach, Transform, World,
};

use crate::{
    stage::{BACKGROUND, Gpu, Stage, bare_mood, options},
    support::{Random, built, image, seeded, state},
};

const RED: [u8; 4] = [200, 0, 0, 255];
const GREEN: [u8; 4] = [0, 200, 0, 255];

/// A cube of one block that bobs, in one flat colour.
fn cube(color: [u8; 4]) -> Model {
    Model::new("cube", [64, 32])
        .bone(Bone::new("body").cuboid(Cuboid::new([-8.0, 0.0, -8.0], [16.0; 3])))
        .skin(image(64, |_, _| color))
        .clip(Clip::new("bob", 1.0).curve("body", Channel::Position, |time| [0.0, time * 8.0, 0.0]))
}

fn stage() -> Stage {
    Stage::new(&Gpu::new(), options(Geometry::Packed))
}

fn crowd(world: &mut World, models: &[ModelId], count: usize) -> Vec<EntityId> {
    let (entities, mut random) = (world.entities_mut(), Random::new(7));
    let spawn = |number: usize| {
        let (model, [x, _, z]) = (models[number % models.len()], random.point(-200, 200));
        let entity = entities.spawn(model, Transform::at([x.into(), 0.0, z.into()])).unwrap();
        let playback =
            Playback::new(entities.clip(model, "bob").unwrap()).starting_at(number as f64 / 7.0);
        entities.play(entity, Some(playback)).map(|()| entity).unwrap()
    };
    (0..count).map(spawn).collect()
}

#[test]
fn an_animated_entity_takes_32_bytes_and_a_model_one_draw() {
    let [fewer, more] = [10_000, 100_000].map(|count| {
        let (mut world, mut stage) = (World::empty(Blocks::new()), stage());
        let models =
            [RED, GREEN, RED].map(|color| world.entities_mut().add_model(&cube(color)).unwrap());
        crowd(&mut world, &models, count);
        let picture = stage.look([0.0, 300.0, 0.0], [0.0; 3]).shoot(&mut world);
        assert!(
            picture.share(|pixel| pixel == RED) > 0.01
                && picture.share(|pixel| pixel == GREEN) > 0.005
        );
        let memory = stage.renderer.memory();
        assert_eq!(memory.entity_stats.instance_bytes, 32 * count as u64);
        assert_eq!(stage.renderer.frame_stats(stage.view).unwrap().entity_draws, 3);
        memory.entities.reserved_bytes
    });
    assert!(fewer < 550_000 && more < 10 * fewer, "{fewer} and {more}");
}

#[test]
fn only_what_changed_is_uploaded_and_nothing_is_created() {
    let (mut world, mut stage) = (World::empty(Blocks::new()), stage());
    let model = world.entities_mut().add_model(&cube(RED)).unwrap();
    let all = crowd(&mut world, &[model], 10_000);
    stage.look([0.0, 300.0, 0.0], [0.0; 3]).settle(&mut world);
    let reserved = stage.renderer.memory().entities.reserved_bytes;
    let mut uploaded_at = |clock: f64, world: &mut World| {
        let mut mood = bare_mood();
        mood.clock = clock;
        stage.renderer.set_mood(mood);
        let uploads: Vec<_> = stage.renderer.prepare(world).unwrap().collect();
        let memory = stage.renderer.memory();
        stage.gpu.queue.submit(uploads);
        stage.gpu.wait();
        assert_eq!(memory.entities.reserved_bytes, reserved);
        memory.staging.used_bytes
    };
    let idle = uploaded_at(0.0, &mut world);
    assert!(uploaded_at(0.5, &mut world) - idle < 512, "playing uploads only the view's constants");
    let moved = world.entities().transform(all[77]).unwrap().with_yaw(1.0);
    world.entities_mut().set_transform(all[77], moved).unwrap();
    assert_eq!(uploaded_at(0.5, &mut world) - idle, 256);
    world.entities_mut().remove(all[5]).unwrap();
    crowd(&mut world, &[model], 3);
    assert!(uploaded_at(0.5, &mut world) - idle < 12_000);
}

#[test]
fn poses_fades_and_tints_cost_only_while_in_use() {
    let (mut world, mut stage) = (World::empty(Blocks::new()), stage());
    let model = world.entities_mut().add_model(&cube([200, 200, 200, 255])).unwrap();
    let entity = world.entities_mut().spawn(model, Transform::at([0.0; 3])).unwrap();
    let (body, bob) = (
        world.entities().bone(model, "body").unwrap(),
        world.entities().clip(model, "bob").unwrap(),
    );
    stage.look([0.0, 4.0, 0.0], [0.0; 3]);
    let mut after = |clock: f64, change: &dyn Fn(&mut voxlean::Entities) -> voxlean::Result<()>| {
        change(world.entities_mut()).unwrap();
        let mut mood = bare_mood();
        mood.clock = clock;
        stage.renderer.set_mood(mood);
        let centre = stage.shoot(&mut world).at(0.5, 0.5);
        (stage.renderer.memory().entity_stats.instance_bytes, centre)
    };
    let (grey, turned) = ([200, 200, 200, 255], BonePose::turned([0.0, 0.6, 0.0, 0.8]));
    assert_eq!(after(0.0, &|all| all.set_tint(entity, [255, 0, 0])), (48, RED));
    assert_eq!(after(0.0, &|all| all.pose_bone(entity, body, turned)), (64, RED));
    assert_eq!(after(0.0, &|all| all.set_bone_hidden(entity, body, true)), (64, BACKGROUND));
    assert_eq!(
        after(0.0, &|all| all.pose_bone(entity, body, BonePose::default())),
        (64, BACKGROUND)
    );
    assert_eq!(after(0.0, &|all| all.set_bone_hidden(entity, body, false)), (48, RED));
    assert_eq!(after(0.1, &|all| all.fade_to(entity, Playback::new(bob), 0.5)), (64, RED));
    assert_eq!(after(0.6, &|all| all.set_tint(entity, [255; 3])), (32, grey));
}

#[test]
fn skins_share_a_draw_and_are_stored_once_until_released() {
    let (mut world, mut stage) = (World::empty(Blocks::new()), stage());
    stage.look([0.0, 4.0, 0.0], [0.0; 3]);
    let entities = world.entities_mut();
    let model = entities.add_model(&cube(RED)).unwrap();
    let [left, right] =
        [-1.0, 1.0].map(|x| entities.spawn(model, Transform::at([x, 0.0, 0.0])).unwrap());
    stage.settle(&mut world);
    let alone = stage.renderer.memory().entities;

    let skins = [GREEN, GREEN]
        .map(|color| world.entities_mut().add_skin(model, image(64, |_, _| color)).unwrap());
    world.entities_mut().set_skin(right, skins[1]).unwrap();
    let picture = stage.shoot(&mut world);
    assert_eq!([picture.at(0.36, 0.5), picture.at(0.64, 0.5)], [RED, GREEN]);
    assert_eq!(stage.renderer.frame_stats(stage.view).unwrap().entity_draws, 1);
    let added = stage.renderer.memory().entities.used_bytes - alone.used_bytes;
    assert!((21_000..23_000).contains(&added), "one skin with its mip levels, not {added} bytes");

    let ghost = world.entities_mut().add_skin(model, image(64, |_, _| [0, 0, 0, 128])).unwrap();
    world.entities_mut().set_skin(left, ghost).unwrap();
    let [r, g, b, _] = stage.shoot(&mut world).at(0.36, 0.5);
    assert!((100..200).contains(&r) && g == 0 && b == r, "the background shows through");
    assert_eq!(stage.renderer.frame_stats(stage.view).unwrap().entity_draws, 2);

    let entities = world.entities_mut();
    assert!(entities.release_skin(ghost).is_err() && entities.release_model(model).is_err());
    [left, right].into_iter().for_each(|entity| entities.remove(entity).unwrap());
    [ghost, skins[0], skins[1]].into_iter().for_each(|skin| entities.release_skin(skin).unwrap());
    assert_eq!(stage.shoot(&mut world).background_share(), 1.0);
    assert_eq!(stage.renderer.memory().entities.reserved_bytes, alone.reserved_bytes);
    world.entities_mut().release_model(model).unwrap();
    stage.settle(&mut world);
    assert_eq!(stage.renderer.memory().entities.reserved_bytes, 0);
}

#[test]
fn a_stale_handle_is_an_error_and_never_another_s() {
    let mut world = World::empty(Blocks::new());
    let (entities, here) = (world.entities_mut(), Transform::at([0.0; 3]));
    let model = entities.add_model(&cube(RED)).unwrap();
    let (gone, clip) = (entities.spawn(model, here).unwrap(), entities.clip(model, "bob").unwrap());
    entities.remove(gone).unwrap();
    entities.release_model(model).unwrap();
    let other = entities.add_model(&cube(RED)).unwrap();
    let heir = entities.spawn(other, here).unwrap();

    assert!(matches!(entities.set_transform(gone, here), Err(Error::StaleId("entity"))));
    assert!(matches!(entities.remove(gone), Err(Error::StaleId("entity"))));
    assert!(matches!(entities.spawn(model, here), Err(Error::StaleId("model"))));
    assert!(entities.play(heir, Some(Playback::new(clip))).is_err());
    for bad in [
        Transform::at([f64::NAN, 0.0, 0.0]),
        Transform::at([0.0, f64::INFINITY, 0.0]),
        here.with_yaw(f32::NAN),
        here.with_scale(-1.0),
    ] {
        assert!(entities.spawn(other, bad).is_err() && entities.set_transform(heir, bad).is_err());
    }
    assert_eq!((entities.len(), entities.transform(heir).unwrap()), (1, here));
}

#[test]
fn a_faulty_model_is_refused_by_its_name_and_its_bone_s() {
    let model = || Model::new("crab", [16, 16]).bone(Bone::new("shell"));
    let too_many = (0..255).fold(model(), |model, leg| model.bone(Bone::new(&format!("leg{leg}"))));
    let flung = Clip::new("fly", 1.0).curve("shell", Channel::Position, |time| [1.0 / time; 3]);
    let cases = [
        (model().bone(Bone::new("claw").parent("arm")), "`claw` has the parent `arm`"),
        (
            model().bone(Bone::new("a").parent("b")).bone(Bone::new("b").parent("a")),
            "is its own ancestor",
        ),
        (model().bone(Bone::new("shell")), "`shell` is defined twice"),
        (model().bone(Bone::new("eye").pivot([f32::NAN; 3])), "`eye` has a number"),
        (model().clip(flung), "`shell` goes over"),
        (too_many, "`leg254` is one more"),
    ];
    for (model, problem) in cases {
        let message =
            World::empty(Blocks::new()).entities_mut().add_model(&model).unwrap_err().to_string();
        assert!(message.starts_with("crab: the bone") && message.contains(problem), "{message}");
    }
}

#[test]
fn entities_take_the_world_s_light_as_it_changes() {
    let mut world = built(&[([-5, -1, -5], [5, 6, 5], "stone"), ([-4, 0, -4], [4, 5, 4], "air")]);
    let model = world.entities_mut().add_model(&cube(RED)).unwrap();
    world.entities_mut().spawn(model, Transform::at([0.5, 0.0, 0.5])).unwrap();
    let mut stage = stage();
    stage.look([0.5, 4.0, 0.5], [0.5, 0.0, 0.5]);
    let [dark, lamplit, sunlit] =
        [([3, 0, 3], "air"), ([2, 0, 0], "glowstone"), ([0, 6, 0], "air")].map(|(at, name)| {
            let block = state(&world, name);
            world.edit(|edit| edit.set(at, block)).unwrap();
            stage.shoot(&mut world).at(0.5, 0.5)[0]
        });
    assert!(
        dark < 40 && (130..190).contains(&lamplit) && sunlit == 200,
        "{dark}, {lamplit}, {sunlit}"
    );
}

#[test]
fn entities_beyond_the_reach_or_behind_the_camera_are_not_drawn() {
    let (mut world, mut stage) = (World::empty(Blocks::new()), stage());
    let model = world.entities_mut().add_model(&cube(RED)).unwrap();
    world.entities_mut().spawn(model, Transform::at([0.0, 0.0, -200.0])).unwrap();
    let draws = [(-1.0, 300), (1.0, 300), (-1.0, 100)].map(|(z, distance)| {
        stage.renderer.set_reach(Reach::Distance(distance)).unwrap();
        stage.look([0.0; 3], [0.0, 0.0, z]).settle(&mut world);
        stage.renderer.frame_stats(stage.view).unwrap().entity_draws
    });
    assert_eq!(draws, [1, 0, 0]);
}

proptest::proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn any_history_draws_as_a_fresh_world_does_without_culling(seed: u64) {
        let gpu = if seed.is_multiple_of(2) { Gpu::new() } else { Gpu::weakest() };
        let (mut world, mut stage) = (World::empty(Blocks::new()), Stage::new(&gpu, options(Geometry::Indexed)));
        let (model, mut random) = (world.entities_mut().add_model(&cube([255; 4])).unwrap(), Random::new(seed));
        let mut live: Vec<(EntityId, [u8; 3])> = Vec::new();
        stage.look([0.0, 25.0, 60.0], [30.0, 0.0, 0.0]);
        for step in 0..3000 {
            // Heights differ, so that no two faces tie for a pixel.
            let [x, _, z] = random.point(-90, 90).map(f64::from);
            let place = Transform::at([x, f64::from(step) / 512.0, z]).with_yaw(step as f32).with_scale(4.0);
            let (entities, chosen) = (world.entities_mut(), random.below(live.len().max(1)));
            match random.below(if (2000..2700).contains(&step) { 4 } else { 8 }) {
                0 | 1 if live.len() > 1 => entities.remove(live.swap_remove(chosen).0).unwrap(),
                2 if !live.is_empty() => entities.set_transform(live[chosen].0, place).unwrap(),
                3 if !live.is_empty() => {
                    live[chosen].1 = random.pick(&[[255; 3], [255, 0, 0], [0, 99, 0]]);
                    entities.set_tint(live[chosen].0, live[chosen].1).unwrap();
                }
                _ => live.push((entities.spawn(model, place).unwrap(), [255; 3])),
            }
            if random.below(100) == 0 {
                stage.tick(&mut world).unwrap();
            }
        }
        let mut fresh = World::empty(Blocks::new());
        let model = fresh.entities_mut().add_model(&cube([255; 4])).unwrap();
        for (entity, tint) in live {
            let twin = fresh.entities_mut().spawn(model, world.entities().transform(entity).unwrap()).unwrap();
            fresh.entities_mut().set_tint(twin, tint).unwrap();
        }
        let mut unculled = options(Geometry::Indexed);
        unculled.cull = false;
        let expected = Stage::new(&gpu, unculled).look([0.0, 25.0, 60.0], [30.0, 0.0, 0.0]).shoot(&mut fresh);
        stage.shoot(&mut world).assert_like(&expected, crate::stage::Tolerance::SAME_DEVICE);
    }
}
