//! Numbers at the ends of their ranges, and ids from elsewhere, are errors or harmless.

use voxlean::{
    Atlas, Blocks, Bone, BonePose, Camera, ChunkPos, Clip, ColumnPos, Cuboid, Generator, Geometry,
    GlbOptions, Image, Mesher, Model, Mood, Playback, Section, SectionPos, Sprites, Transform,
    World,
};

use crate::{
    stage::{Gpu, Stage, options},
    support::{built, generated},
};

const ENDS: [i32; 4] = [i32::MIN, -(1 << 30), (1 << 30) - 1, i32::MAX];
const ODD: [f32; 5] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e-45];

#[test]
fn blocks_can_be_set_up_to_the_limit_and_asked_for_anywhere() {
    for end in ENDS {
        let (mut world, at, is_inside) = (generated(), [end; 3], ENDS[1..3].contains(&end));
        let stone = world.blocks().state("stone").unwrap();
        assert_eq!(world.edit(|edit| edit.set(at, stone)).is_ok(), is_inside);
        assert_eq!(world.light(at).is_ok(), is_inside);
        let mut mesher = Mesher::default();
        let faces = mesher.mesh(&world, ChunkPos::containing(at)).unwrap().face_count();
        assert_eq!(faces, if is_inside { 6 } else { 0 });
        assert!(world.remove_section(SectionPos::new(end, end, end)).is_err());
        assert_eq!(world.column(ColumnPos::new(end, end)).unwrap().sections().count(), 0);
        assert!(Generator::new(world.blocks(), 1).surface([end; 2]).abs() < 1000);
    }
}

#[test]
fn a_renderer_outlives_odd_moods_cameras_and_far_columns() {
    let (gpu, mut world) = (Gpu::new(), built(&[([0; 3], [3; 3], "water")]));
    let mut stage = Stage::new(&gpu, options(Geometry::Packed));
    let before = stage.look([9.0; 3], [0.0; 3]).shoot(&mut world);
    for (odd, end) in ODD.into_iter().zip(ENDS.into_iter().cycle()) {
        world.column(ColumnPos::new(end, end)).unwrap();
        let mut mood = Mood::at_hour(odd);
        (mood.clock, mood.horizon) = (odd.into(), [odd; 3]);
        mood.fog.iter_mut().for_each(|fog| (fog.half_distance, fog.fade_from) = (odd, odd));
        stage.renderer.set_mood(mood);
        stage.settle(&mut world);
        assert!(
            stage.renderer.set_camera(stage.view, Camera::new([0.0; 3], [odd * 2.0; 4])).is_err()
        );
        assert!(stage.renderer.is_drawn([end; 3], [!end; 3]));
        assert_eq!(world.cast_ray([odd.into(); 3], [odd.into(); 3], odd.into()), None);
    }
    assert!(
        Stage::new(&gpu, options(Geometry::Packed)).look([9.0; 3], [0.0; 3]).shoot(&mut world)
            == before
    );
}

#[test]
fn a_block_or_biome_of_another_table_is_air_or_plains() {
    let (other, mut world) = (Blocks::vanilla(), World::empty(Blocks::new()));
    let grass = voxlean::Block::new("grass").tint(voxlean::Tint::Grass);
    let own = world.blocks().define(grass);
    let foreign = (0..9).map(|number| other.state(&format!("a:{number}")).unwrap()).max().unwrap();
    let section = Section::from_fn(|cell| if cell == [0; 3] { own } else { foreign });
    let section = section.with_biome(other.biome("a:heath"));
    world.insert_section(SectionPos::default(), section).unwrap();
    assert_eq!(
        Mesher::default().mesh(&world, ChunkPos::containing([0; 3])).unwrap().face_count(),
        6
    );
    world.write_glb(Vec::new(), &GlbOptions::default(), |_, _| {}).unwrap();
}

#[test]
fn a_clip_or_bone_of_another_world_is_an_error() {
    let [mut ours, mut theirs] = [(); 2].map(|()| World::empty(Blocks::new()));
    let (ours, theirs) = (ours.entities_mut(), theirs.entities_mut());
    let model = ours.add_model(&Model::new("empty", [1; 2])).unwrap();
    let entity = ours.spawn(model, Transform::at([0.0; 3])).unwrap();
    let twin = theirs.add_model(&Model::creatures()[0]).unwrap();
    let walk = Playback::new(theirs.clip(twin, "walk").unwrap());
    assert!(ours.play(entity, Some(walk)).is_err() && ours.fade_to(entity, walk, 1.0).is_err());
    assert!(
        ours.pose_bone(entity, theirs.bone(twin, "head").unwrap(), BonePose::default()).is_err()
    );
}

#[test]
fn odd_numbers_make_no_model_and_spoil_no_atlas() {
    let mut world = World::empty(Blocks::new());
    for odd in &ODD[..4] {
        let boxed = Bone::new("a").cuboid(Cuboid::new([*odd; 3], [*odd; 3]));
        let model = Model::new("odd", [0, u32::MAX]);
        for model in [model.clone().bone(boxed), model.clip(Clip::new("a", *odd))] {
            assert!(world.entities_mut().add_model(&model).is_err());
        }
        let mut sprites = Sprites::new();
        let image = Image::new([3, 1], &[255; 12]).unwrap();
        let sprite = sprites.add_part(image, [*odd; 2], [-odd; 2]).unwrap();
        let atlas = Atlas::pack(&sprites, Default::default()).unwrap();
        assert!(atlas.locate(sprite, [*odd; 2]).is_some() && atlas.page(0, u32::MAX).is_none());
    }
}
