//! What a game asks of entities: their state, their bones, attachments, layers, pauses and flashes.

use glam::{DVec3, Quat};
use voxlean::{
    Attachment, Blocks, Bone, BoneId, BonePose, Channel, Clip, Cuboid, Entities, EntityId,
    Geometry, Model, Playback, Transform, World, WorldFile,
};

use crate::{
    saves::{open, save},
    stage::{BACKGROUND, Gpu, Stage, bare_mood, options},
    support::image,
};

const GREY: [u8; 4] = [100, 100, 100, 255];

/// A cube with an arm, and a small cube a block above that arm's pivot. `rise` lifts the whole by a
/// block a second, and `wave` turns the arm westwards by 90° a second.
fn robot() -> Model {
    Model::new("robot", [64; 2])
        .bone(Bone::new("body").cuboid(Cuboid::new([-4.0; 3], [8.0; 3])))
        .bone(Bone::new("arm").parent("body").pivot([16.0, 0.0, 0.0]))
        .bone(
            Bone::new("hand")
                .parent("arm")
                .pivot([16.0, 16.0, 0.0])
                .cuboid(Cuboid::new([15.0, 15.0, -1.0], [2.0; 3])),
        )
        .clip(
            Clip::new("rise", 4.0).curve("body", Channel::Position, |time| [0.0, time * 16.0, 0.0]),
        )
        .clip(
            Clip::new("wave", 4.0).curve("arm", Channel::Rotation, |time| [0.0, 0.0, time * 90.0]),
        )
        .skin(image(64, |_, _| GREY))
}

struct Scene {
    world: World,
    robot: EntityId,
    bones: [BoneId; 3],
    rise: Playback,
    wave: Playback,
}

fn scene() -> Scene {
    let mut world = World::empty(Blocks::new());
    let entities = world.entities_mut();
    let model = entities.add_model(&robot()).unwrap();
    let robot = entities.spawn(model, Transform::at([0.0; 3])).unwrap();
    let bones = ["body", "arm", "hand"].map(|name| entities.bone(model, name).unwrap());
    let [rise, wave] =
        ["rise", "wave"].map(|name| Playback::new(entities.clip(model, name).unwrap()));
    Scene { world, robot, bones, rise, wave }
}

fn another(entities: &mut Entities, like: EntityId) -> EntityId {
    entities.spawn(entities.model(like).unwrap(), Transform::at([50.0; 3])).unwrap()
}

#[track_caller]
fn assert_at(found: voxlean::Result<Transform>, expected: [f64; 3]) {
    let found = DVec3::from(found.unwrap().position);
    assert!(found.distance(expected.into()) < 0.01, "{found}, not {expected:?}");
}

#[test]
fn whatever_is_set_reads_back() {
    let Scene { mut world, robot, bones: [body, arm, hand], rise, wave } = scene();
    let entities = world.entities_mut();
    let skin = entities.add_skin(entities.model(robot).unwrap(), image(8, |_, _| [9; 4])).unwrap();
    let pose = BonePose::turned(Quat::from_rotation_x(1.0).into());
    let outcomes = [
        entities.set_skin(robot, skin),
        entities.fade_to(robot, rise.with_speed(2.0), 1.0),
        entities.play_layer(robot, arm, Some(wave)),
        entities.set_tint(robot, [1, 2, 3]),
        entities.flash(robot, [4, 5, 6], 1.0),
        entities.pose_bone(robot, hand, pose),
        entities.set_bone_hidden(robot, arm, true),
    ];
    outcomes.into_iter().for_each(Result::unwrap);
    assert_eq!(
        (entities.skin(robot).unwrap(), entities.playback(robot).unwrap()),
        (skin, Some(rise.with_speed(2.0)))
    );
    assert_eq!([arm, hand].map(|bone| entities.layer(robot, bone).unwrap()), [Some(wave), None]);
    assert_eq!(
        [body, hand].map(|bone| entities.bone_pose(robot, bone).unwrap()),
        [BonePose::default(), pose]
    );
    assert_eq!(
        [arm, hand].map(|bone| entities.is_bone_hidden(robot, bone).unwrap()),
        [true, false]
    );
    assert_eq!(entities.tint(robot).unwrap(), [1, 2, 3]);
    for (clock, is_passing) in [(7.0, true), (7.9, true), (8.0, false)] {
        entities.set_clock(clock);
        assert_eq!(
            (entities.is_fading(robot).unwrap(), entities.flash_color(robot).unwrap()),
            (is_passing, is_passing.then_some([4, 5, 6]))
        );
    }
}

#[test]
fn a_bone_is_where_it_is_drawn_through_layers_pauses_and_fades() {
    for (gpu, geometry) in [(Gpu::new(), Geometry::Packed), (Gpu::weakest(), Geometry::Indexed)] {
        let Scene { mut world, robot, bones: [_, arm, hand], rise, wave } = scene();
        let mut stage = Stage::new(&gpu, options(geometry));
        let mut check = |world: &mut World, clock, [x, y]: [f64; 2]| {
            let mut mood = bare_mood();
            mood.clock = clock;
            stage.renderer.set_mood(mood);
            let picture = stage.look([x, y, 2.0], [x, y, 0.0]).shoot(world);
            assert!(
                picture.at(0.5, 0.5) != BACKGROUND && picture.at(0.5, 0.45) == BACKGROUND,
                "at {clock} s"
            );
            assert_at(world.entities().bone_transform(robot, hand), [x, y, 0.0]);
            let hit =
                world.entities().cast_ray([x, y, 2.0], [0.0, 0.0, -1.0], 9.0, |_| true).unwrap();
            assert!(hit.bone == hand && (hit.distance - 31.0 / 16.0).abs() < 0.01, "{hit:?}");
        };
        world.entities_mut().play(robot, Some(rise)).unwrap();
        check(&mut world, 1.0, [1.0, 2.0]);
        world.entities_mut().play_layer(robot, arm, Some(wave)).unwrap();
        check(&mut world, 2.0, [1.0, 1.0]);
        world.entities_mut().play(robot, Some(rise.paused())).unwrap();
        check(&mut world, 3.0, [2.0, 2.0]);
        world.entities_mut().play_layer(robot, arm, Some(wave.paused())).unwrap();
        check(&mut world, 1000.3, [2.0, 2.0]);
        world.entities_mut().play(robot, Some(rise)).unwrap();
        check(&mut world, 1001.3, [2.0, 3.0]);
        world
            .entities_mut()
            .pose_bone(
                robot,
                arm,
                BonePose::turned(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2).into()),
            )
            .unwrap();
        world.entities_mut().fade_to(robot, wave.starting_at(1001.3), 1.0).unwrap();
        check(&mut world, 1001.8, [1.0, 2.75]);
    }
}

#[test]
fn a_flash_covers_the_skin_and_fades_away() {
    let Scene { mut world, robot, .. } = scene();
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    world.entities_mut().flash(robot, [255, 0, 0], 2.0).unwrap();
    let [first, middle, last] = [5.0, 6.0, 7.0].map(|clock| {
        let mut mood = bare_mood();
        mood.clock = clock;
        stage.renderer.set_mood(mood);
        stage.look([0.0, 2.0, 0.0], [0.0; 3]).shoot(&mut world).at(0.5, 0.5)
    });
    assert!(
        first == [255, 0, 0, 255]
            && matches!(middle, [190..210, 60..80, ..])
            && last[0].abs_diff(100) < 2,
        "{first:?} {middle:?} {last:?}"
    );
    assert_eq!(stage.renderer.memory().entity_stats.instance_bytes, 32);
}

#[test]
fn an_attached_entity_follows_until_it_or_its_parent_is_gone() {
    let Scene { mut world, robot, bones: [body, _, hand], wave, .. } = scene();
    let entities = world.entities_mut();
    let [sword, gem] = [(); 2].map(|()| another(entities, robot));
    entities
        .attach(gem, Some(Attachment::new(sword, body).with_offset(Transform::at([0.0, 2.0, 0.0]))))
        .unwrap();
    let grip = Attachment::new(robot, hand).with_offset(Transform::at([0.0; 3]).with_scale(0.5));
    entities.attach(sword, Some(grip)).unwrap();
    assert_at(entities.transform(gem), [1.0, 2.0, 0.0]);
    entities.play(robot, Some(wave)).unwrap();
    entities.set_clock(1.0);
    assert_at(entities.transform(gem), [-1.0, 0.0, 0.0]);
    entities
        .set_transform(
            robot,
            Transform::at([100.0, 0.0, 0.0]).with_yaw(std::f32::consts::PI).with_scale(2.0),
        )
        .unwrap();
    assert_at(entities.transform(gem), [102.0, 0.0, 0.0]);
    assert_eq!(entities.attachment(sword).unwrap(), Some(grip));

    assert!(
        [robot, gem]
            .iter()
            .all(|&parent| entities.attach(robot, Some(Attachment::new(parent, body))).is_err())
    );
    assert!(entities.set_transform(sword, Transform::at([0.0; 3])).is_err());
    entities.remove(robot).unwrap();
    entities.set_clock(2.0);
    assert_at(entities.transform(gem), [102.0, 0.0, 0.0]);
    assert_eq!(entities.attachment(sword).unwrap(), None);
    entities.attach(gem, None).unwrap();
    entities.set_transform(sword, Transform::at([0.0; 3])).unwrap();
    assert_at(entities.transform(gem), [102.0, 0.0, 0.0]);
}

#[test]
fn a_ray_meets_the_nearest_entity_that_is_wanted_and_shown() {
    let Scene { mut world, robot, bones: [body, ..], .. } = scene();
    let entities = world.entities_mut();
    let behind = another(entities, robot);
    entities.set_transform(behind, Transform::at([0.0, 0.0, -100.0])).unwrap();
    let first = |entities: &Entities, reach, skipped| {
        entities
            .cast_ray([0.0, 0.0, 5.0], [0.0, 0.0, -1.0], reach, |own| Some(own) != skipped)
            .map(|hit| hit.entity)
    };
    assert_eq!(
        [(200.0, None), (200.0, Some(robot)), (4.7, None)]
            .map(|(reach, skipped)| first(entities, reach, skipped)),
        [Some(robot), Some(behind), None]
    );
    entities.set_bone_hidden(robot, body, true).unwrap();
    assert_eq!(first(entities, 200.0, None), Some(behind));
}

#[test]
fn a_save_keeps_layers_pauses_and_attachments() {
    let Scene { mut world, robot, bones: [_, arm, hand], rise, wave } = scene();
    let entities = world.entities_mut();
    let model = entities.add_model(&Model::new("hat", [1; 2])).unwrap();
    let hat = entities.spawn(model, Transform::at([0.0; 3])).unwrap();
    entities.attach(hat, Some(Attachment::new(robot, hand))).unwrap();
    entities.set_user_data(robot, 40).unwrap();
    entities.play(robot, Some(rise)).and(entities.play_layer(robot, arm, Some(wave))).unwrap();
    entities.set_clock(2.0);
    entities.play(robot, Some(rise.paused())).unwrap();

    let folder = tempfile::tempdir().unwrap();
    save(&world, &WorldFile::new(folder.path().join("a.voxlean")));
    let (mut world, _) = open(&folder.path().join("a.voxlean"));
    let entities = world.entities_mut();
    entities.set_clock(3.0);
    let (hat, _) =
        entities.iter().find(|&(own, _)| entities.attachment(own).unwrap().is_some()).unwrap();
    assert_at(entities.transform(hat), [2.0, 2.0, 0.0]);
    let robot = entities.attachment(hat).unwrap().unwrap().parent;
    assert_eq!(
        (entities.user_data(robot).unwrap(), entities.clip_time(robot).unwrap()),
        (40, Some(2.0))
    );
    let wave = entities.clip(entities.model_named("robot").unwrap(), "wave").unwrap();
    entities.play(robot, Some(Playback::new(wave).paused_at(0.5))).unwrap();
    assert_eq!(entities.clip_time(robot).unwrap(), Some(0.5));
}
