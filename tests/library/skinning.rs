//! Skeletons posed on the GPU, against the same arithmetic in matrices on the CPU.

use glam::{EulerRot, Mat4, Quat, Vec3};
use voxlean::{
    Blocks, Bone, BonePose, Channel, Clip, Cuboid, Direction, Easing, Geometry, Keyframe, Model,
    Playback, Transform, World,
};

use crate::{
    stage::{BACKGROUND, Gpu, Picture, Stage, Tolerance, bare_mood, options},
    support::image,
};

/// Each is the child of the one before: its name, its pivot and its rotation at rest.
const LIMBS: [(&str, [f32; 3], [f32; 3]); 3] = [
    ("trunk", [1.0, 2.0, 0.0], [10.0, 25.0, 0.0]),
    ("arm", [4.0, 14.0, 1.0], [0.0, 15.0, -50.0]),
    ("hand", [6.0, 26.0, -2.0], [70.0, 0.0, 20.0]),
];

fn swing(limb: usize, channel: Channel, time: f32) -> [f32; 3] {
    let wave = (time * std::f32::consts::PI + limb as f32).sin();
    match channel {
        Channel::Rotation => [40.0 * wave, -200.0 * time * limb as f32, 15.0 * wave],
        Channel::Position => [2.0 * wave, limb as f32, -3.0 * wave],
        _ => [1.0 + 0.3 * wave * limb as f32, 1.0, 1.0 - 0.2 * wave * limb as f32],
    }
}

/// A square over each limb's pivot, in the limb's own stripe of the skin.
fn face(limb: usize, place: impl Fn(Vec3) -> Vec3) -> ([[f32; 3]; 4], [[f32; 2]; 4]) {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
    let at = |[x, y]: [f32; 2]| {
        place(Vec3::from(LIMBS[limb].1) + Vec3::new(x * 10.0 - 5.0, y * 12.0, 0.0)).into()
    };
    (corners.map(at), corners.map(|[u, v]| [(limb as f32 + u) * 16.0, v * 64.0]))
}

fn skinned(name: &str) -> Model {
    Model::new(name, [64, 64])
        .skin(image(64, |x, y| [(x / 16 * 90) as u8, 120 + (y / 32 * 100) as u8, 40, 255]))
}

fn puppet() -> Model {
    let (mut model, mut clip) = (skinned("puppet"), Clip::new("swing", 2.0));
    // Children first, as a file may list them.
    for (limb, (name, pivot, rotation)) in LIMBS.into_iter().enumerate().rev() {
        let (corners, uvs) = face(limb, |corner| corner);
        let bone = Bone::new(name).pivot(pivot).rotation(rotation).quad(corners, uvs);
        model = model.bone(if limb == 0 { bone } else { bone.parent(LIMBS[limb - 1].0) });
        for channel in [Channel::Rotation, Channel::Position, Channel::Scale] {
            clip = clip.curve(name, channel, move |time| swing(limb, channel, time));
        }
    }
    model.clip(clip)
}

/// The puppet as one rigid bone, `weight` of the way from rest to the clip at `time`.
fn statue(time: f32, weight: f32, arm: BonePose, whole: Mat4) -> Model {
    let (mut matrix, mut bone) = (whole, Bone::new("all"));
    for (limb, (_, pivot, rest)) in LIMBS.into_iter().enumerate() {
        let turn = |Vec3 { x, y, z }| {
            Quat::from_euler(EulerRot::ZYX, z.to_radians(), y.to_radians(), x.to_radians())
        };
        let [degrees, shift, scale] = [Channel::Rotation, Channel::Position, Channel::Scale]
            .map(|channel| Vec3::from(swing(limb, channel, time)));
        let (pivot, rest, own) = (
            Vec3::from(pivot),
            Vec3::from(rest),
            if limb == 1 { arm } else { BonePose::default() },
        );
        matrix *= Mat4::from_translation(pivot + shift * weight + Vec3::from(own.offset))
            * Mat4::from_quat(
                Quat::from_array(own.rotation) * turn(rest).lerp(turn(rest + degrees), weight),
            )
            * Mat4::from_scale(Vec3::ONE.lerp(scale, weight) * own.scale)
            * Mat4::from_translation(-pivot);
        let (corners, uvs) = face(limb, |corner| matrix.transform_point3(corner));
        bone = bone.quad(corners, uvs);
    }
    skinned("statue").bone(bone)
}

fn shoot(stage: &mut Stage, world: &mut World, [x, y, z]: [f64; 3], clock: f64) -> Picture {
    let mut mood = bare_mood();
    mood.clock = clock;
    stage.renderer.set_mood(mood);
    stage.look([x + 1.0, y + 1.5, z + 2.25], [x + 0.25, y + 1.125, z]).shoot(world)
}

#[test]
fn the_gpu_poses_nested_bones_as_the_cpu_does_anywhere_and_at_any_time() {
    let mut raised = BonePose::turned(Quat::from_rotation_z(0.7).into());
    (raised.offset, raised.scale) = ([1.0, -2.0, 3.0], 1.25);
    let far = [30_000_000.0, 0.0, -29_999_999.5];
    // Where, the clip's start and speed, the seconds of its fade, the arm's pose, and the time in the clip.
    let cases = [
        ([0.0; 3], 0.0, 1.0, 0.0, BonePose::default(), 0.3),
        (far, 900_000.0, 1.0, 0.0, BonePose::default(), 1.77),
        ([63.5, -9.0, 0.0], 5.0, 0.5, 0.0, raised, 0.1),
        ([0.0; 3], 2.0, 1.0, 1.0, raised, 0.25),
    ];
    for (gpu, geometry) in [(Gpu::new(), Geometry::Packed), (Gpu::weakest(), Geometry::Indexed)] {
        let mut stage = Stage::new(&gpu, options(geometry));
        for (position, start, speed, fade, arm, time) in cases {
            let mut world = World::empty(Blocks::new());
            let entities = world.entities_mut();
            let model = entities.add_model(&puppet()).unwrap();
            let entity = entities
                .spawn(model, Transform::at(position).with_yaw(0.4).with_scale(1.5))
                .unwrap();
            let playback = Playback::new(entities.clip(model, "swing").unwrap())
                .starting_at(start)
                .with_speed(speed);
            entities.fade_to(entity, playback, fade).unwrap();
            entities.pose_bone(entity, entities.bone(model, "arm").unwrap(), arm).unwrap();
            let laps = if fade == 0.0 { 3.0 } else { 0.0 };
            let posed = shoot(
                &mut stage,
                &mut world,
                position,
                start + f64::from((time + 2.0 * laps) / speed),
            );

            let mut world = World::empty(Blocks::new());
            let whole = Mat4::from_rotation_y(0.4) * Mat4::from_scale(Vec3::splat(1.5));
            let model = world
                .entities_mut()
                .add_model(&statue(time, (time / fade).min(1.0), arm, whole))
                .unwrap();
            world.entities_mut().spawn(model, Transform::at([0.0; 3])).unwrap();
            posed.assert_like(&shoot(&mut stage, &mut world, [0.0; 3], 0.0), Tolerance::BAKED_POSE);
        }
    }
}

#[test]
fn a_step_never_shows_halfway_and_a_single_play_stays_at_its_end() {
    let keys = [(0.0, 0.0), (0.51, 32.0)]
        .map(|(time, x)| Keyframe::new(time, [x, 0.0, 0.0]).eased(Easing::Step));
    let model = Model::new("tile", [16, 16])
        .bone(Bone::new("all").cuboid(Cuboid::new([-8.0, 0.0, -8.0], [16.0, 0.0, 16.0])))
        .clip(Clip::new("hop", 1.0).keyframes("all", Channel::Position, keys).once());
    let (mut world, mut stage) =
        (World::empty(Blocks::new()), Stage::new(&Gpu::new(), options(Geometry::Packed)));
    let entities = world.entities_mut();
    let model = entities.add_model(&model).unwrap();
    let entity = entities.spawn(model, Transform::at([0.0; 3])).unwrap();
    entities.play(entity, Some(Playback::new(entities.clip(model, "hop").unwrap()))).unwrap();
    let [early, before, amid, after, later] = [-3.3, 0.0, 0.507, 0.52, 7.2]
        .map(|clock| shoot(&mut stage, &mut world, [0.0, -0.5, 0.0], clock));
    assert!(early == before && amid == before && after != before && later == after);
}

#[test]
fn a_skin_wraps_a_box_as_minecraft_s_do() {
    // For each side, the skin's texel at the top left of the picture, as `Cuboid::face` lays it.
    let plain = [[16, 8], [0, 8], [23, 0], [15, 7], [8, 8], [24, 8]];
    let mirrored = [[7, 8], [23, 8], [16, 0], [8, 7], [15, 8], [31, 8]];

    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    let cuboid = Cuboid::new([-4.0; 3], [8.0; 3]);
    for (cuboid, corners) in [(cuboid, plain), (cuboid.mirrored(), mirrored)] {
        for (side, corner) in Direction::ALL.into_iter().zip(corners) {
            let marked = image(32, |x, y| if [x, y] == corner { [0, 255, 0, 255] } else { [0; 4] });
            let mut world = World::empty(Blocks::new());
            let model =
                Model::new("die", [32, 32]).bone(Bone::new("all").cuboid(cuboid)).skin(marked);
            let model = world.entities_mut().add_model(&model).unwrap();
            world.entities_mut().spawn(model, Transform::at([0.0; 3])).unwrap();
            let picture = stage
                .look(side.normal().map(|step| f64::from(step) * 0.607), [0.0; 3])
                .shoot(&mut world);
            assert_ne!(picture.at(0.24, 0.06), BACKGROUND, "{side:?}");
        }
    }
}
