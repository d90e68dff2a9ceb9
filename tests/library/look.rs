//! The rich look: shadows, water, sky and their cost.

use voxlean::{
    Backdrop, Camera, Geometry, Model, Mood, Options, Projection, Quality, Reach, Sky, Target,
    Transform, World, wgpu,
};

use crate::{
    levels::with_levels,
    stage::{BACKGROUND, GEOMETRIES, Gpu, Picture, Stage, Tolerance, options},
    support::{built, generated, state},
};

const MIB: u64 = 1 << 20;
const WHITE: &str = "vox:cccccc";

fn rich(gpu: &Gpu, mut options: Options, mood: Mood) -> Stage {
    options.quality = Quality::High;
    let mut stage = Stage::new(gpu, options);
    stage.renderer.set_mood(mood);
    stage
}

fn whole(mood: Mood) -> Stage {
    rich(&Gpu::new(), options(Geometry::Packed), mood)
}

/// With a white sun so many degrees over the western horizon, and no sky or fog.
fn sun_at(degrees: f32) -> Mood {
    let (mut mood, mut sky, (sine, cosine)) =
        (Mood::default(), Sky::default(), degrees.to_radians().sin_cos());
    (sky.to_sun, sky.backdrop) = ([-cosine, sine, 0.0], Backdrop::Clear);
    (mood.sky, mood.fog) = (Some(sky), None);
    mood
}

/// From straight above `[x, z]`, with east to the right, at so many pixels a block.
fn map(stage: &mut Stage, world: &mut World, [x, z]: [f64; 2], pixels: f32) -> Picture {
    let projection = Projection::Orthographic { height: 192.0 / pixels, depth: 300.0 };
    let camera = Camera::looking_at([x, 14.0, z], [x, 0.0, z]).with_projection(projection);
    stage.renderer.set_camera(stage.view, camera).unwrap();
    stage.shoot(world)
}

fn brightness([r, g, b, _]: [u8; 4]) -> i32 {
    i32::from(r) + i32::from(g) + i32::from(b)
}

#[test]
fn a_pillar_s_shadow_is_as_long_as_the_sun_s_angle_says_and_so_is_the_moon_s() {
    let mut world =
        built(&[([-30, -1, -30], [60, -1, 30], WHITE), ([-2, 0, -2], [-1, 7, 1], WHITE)]);
    for (quality, degrees) in [
        (Quality::High, 15.0_f32),
        (Quality::High, 45.0),
        (Quality::Medium, 30.0),
        (Quality::High, 210.0),
    ] {
        let mut stage = whole(sun_at(degrees));
        stage.renderer.set_quality(quality).unwrap();
        let picture = map(&mut stage, &mut world, [20.0, 0.0], 8.0);
        let row = &picture.pixels[96 * 320..97 * 320];
        let between = brightness(row[319]).midpoint(brightness(row[24]));
        let blocks = row.iter().filter(|&&pixel| brightness(pixel) < between).count() as f32 / 8.0;
        let expected = 8.0 / degrees.to_radians().tan();
        assert!(brightness(row[319]) > brightness(row[24]) + 40, "{degrees}°");
        assert!(
            (blocks / expected - 1.0).abs() < 0.06,
            "{blocks} blocks at {degrees}°, not {expected}"
        );
    }
}

#[test]
fn leaves_and_entities_cast_shadows() {
    let mut world =
        built(&[([-20, -1, -20], [20, -1, 20], WHITE), ([-8, 5, -9], [-5, 6, -5], "oak_leaves")]);
    let mut stage = whole(sun_at(45.0));
    let before = map(&mut stage, &mut world, [0.0; 2], 8.0);
    assert!(brightness(before.at(0.5, 0.22)) < brightness(before.at(0.5, 0.8)) - 40);
    let model = world.entities_mut().add_model(&Model::creatures()[0]).unwrap();
    world.entities_mut().spawn(model, Transform::at([-6.0, 5.5, 5.0])).unwrap();
    let after = map(&mut stage, &mut world, [0.0; 2], 8.0);
    let pairs = before.pixels.iter().zip(&after.pixels).enumerate();
    assert!(
        pairs
            .filter(|&(at, (&a, &b))| at % 320 > 145 && brightness(b) < brightness(a) - 60)
            .count()
            > 10
    );
}

#[test]
fn a_plain_has_no_acne_at_a_low_sun_and_keeps_its_colour_at_noon() {
    let mut world = built(&[([-400, -1, -400], [400, -1, 400], "vox:80a060")]);
    let mut stage = whole(sun_at(90.0));
    for degrees in [2.0, 5.0, 20.0] {
        stage.renderer.set_mood(sun_at(degrees));
        let picture = stage.look([0.3, 6.0, 0.0], [30.0, 0.0, 20.0]).shoot(&mut world);
        let levels = picture
            .pixels
            .iter()
            .filter(|&&pixel| pixel != BACKGROUND)
            .map(|&pixel| brightness(pixel));
        assert!(levels.clone().max().unwrap() - levels.min().unwrap() <= 3, "{degrees}°");
    }
    stage.renderer.set_mood(Mood::default());
    let [r, g, b, _] = map(&mut stage, &mut world, [0.0; 2], 8.0).at(0.5, 0.5);
    assert!(
        [r, g, b]
            .into_iter()
            .zip([0x80, 0xa0, 0x60])
            .all(|(own, wanted)| own.abs_diff(wanted) <= 2),
        "{r} {g} {b}"
    );
}

#[test]
fn a_sealed_room_is_the_same_at_every_hour_and_a_lamp_in_it_glows() {
    let mut world = built(&[([-9, -1, -9], [9, 7, 9], WHITE), ([-8, 0, -8], [8, 6, 8], "air")]);
    let mut stage = whole(Mood::at_hour(0.0));
    let night = stage.look([-7.0, 3.0, -7.0], [8.0, 3.0, 5.0]).shoot(&mut world);
    assert_eq!(night.share(|pixel| brightness(pixel) > 110), 0.0);
    for hour in [5.9, 6.3, 8.0, 12.0, 17.7, 19.0] {
        stage.renderer.set_mood(Mood::at_hour(hour));
        stage.shoot(&mut world).assert_like(&night, Tolerance::EXACT);
    }
    let lamp = state(&world, "vox:a08040[light=15]");
    world.edit(|edit| edit.fill([0, 2, -2], [1, 3, -1], lamp)).unwrap();
    assert!(stage.shoot(&mut world).at(0.5, 0.5)[0] > 0xa0);
}

#[test]
fn a_long_hall_and_a_flooded_one_have_no_daytime() {
    let walls = [([-9, -1, -9], [200, 9, 9], WHITE), ([-8, 0, -8], [199, 8, 8], "air")];
    for fill in ["air", "water"] {
        let mut world = built(&[walls[0], walls[1], ([-8, 0, -8], [199, 5, 8], fill)]);
        let [night, noon] = [0.0, 12.0].map(|hour| {
            whole(Mood::at_hour(hour)).look([0.0, 3.0, 0.0], [99.0, 5.0, 0.0]).shoot(&mut world)
        });
        noon.assert_like(&night, Tolerance::EXACT);
    }
}

#[test]
fn a_hill_shades_the_valley_far_away() {
    let mut world = built(&[
        ([-300, 0, 2000], [900, 0, 2600], WHITE),
        ([-300, 1, 2200], [-240, 120, 2400], WHITE),
    ]);
    let mut options = options(Geometry::Packed);
    options.detail = Some(128);
    let mut stage = rich(&Gpu::new(), options, sun_at(8.0));
    let [shaded, open] = [2300.0, 2520.0]
        .map(|z| stage.look([300.0, 1500.0, 0.0], [300.0, 0.0, z]).shoot(&mut world).at(0.5, 0.5));
    assert!(brightness(shaded) < brightness(open) - 40, "{shaded:?} {open:?}");
}

fn lake() -> World {
    built(&[
        ([-40, -14, -40], [40, -1, 40], "sand"),
        ([-30, -1, -30], [30, -1, 30], "water"),
        ([0, -12, -30], [30, -1, 30], "water"),
        ([-10, 0, -36], [30, 14, -31], "vox:ff0000"),
    ])
}

#[test]
fn deep_water_is_darker_than_shallow_and_it_ripples_with_the_clock() {
    let (mut stage, mut world) = (whole(Mood::default()), lake());
    let picture = map(&mut stage, &mut world, [0.0; 2], 4.0);
    assert!(brightness(picture.at(0.7, 0.5)) < brightness(picture.at(0.3, 0.5)) - 60);
    let [first, later, again] = [0.0, 2.0, 0.0].map(|clock| {
        let mut mood = Mood::default();
        (mood.clock, mood.sky.as_mut().unwrap().clouds) = (clock, 0.0);
        stage.renderer.set_mood(mood);
        stage.look([15.0, 2.0, 25.0], [15.0, 0.0, 0.0]).shoot(&mut world)
    });
    assert!(first != later && first == again);
}

#[test]
fn water_mirrors_more_at_a_slant_and_the_shore_only_at_high() {
    let (mut stage, mut world) = (whole(Mood::default()), lake());
    let [high, medium] = [Quality::High, Quality::Medium].map(|quality| {
        stage.renderer.set_quality(quality).unwrap();
        stage.look([15.0, 2.0, 25.0], [15.0, 0.0, 5.0]).shoot(&mut world)
    });
    let ([r, g, ..], [plain_r, plain_g, ..]) = (high.at(0.5, 0.49), medium.at(0.5, 0.49));
    assert!(r > g + 40 && plain_r < plain_g, "{r} {g}, {plain_r} {plain_g}");
    assert!(brightness(medium.at(0.5, 0.49)) > brightness(medium.at(0.5, 0.99)) + 60);
    assert_eq!(stage.renderer.memory().targets_bytes, 0);
}

#[test]
fn under_water_there_is_blue_fog() {
    let (mut stage, mut world) = (whole(Mood::default()), lake());
    let [r, g, b, _] =
        stage.look([15.0, -3.0, 28.0], [15.0, -3.0, 0.0]).shoot(&mut world).at(0.5, 0.5);
    assert!(b > g && g > r + 25, "{r} {g} {b}");
}

#[test]
fn a_world_s_edge_is_a_cut_face_and_a_pool_behind_glass_is_not() {
    let mut world = built(&[
        ([0; 3], [31, 7, 29], "water"),
        ([0, 0, 24], [15, 7, 24], "glass"),
        ([0, 0, 25], [15, 7, 31], "air"),
    ]);
    let mut stage = whole(sun_at(60.0));
    let picture = stage.look([24.0, 4.0, 40.0], [24.0, 4.0, 0.0]).shoot(&mut world);
    assert!(picture.at(0.5, 0.5)[0] < 70, "the background shows through");
    let red = state(&world, "vox:ff0000");
    world.edit(|edit| edit.fill([2, 2, 20], [28, 6, 21], red)).unwrap();
    let [cut, pool] = [24.0, 8.5]
        .map(|x| stage.look([x, 4.5, 40.0], [x, 4.5, 0.0]).shoot(&mut world).at(0.5, 0.5));
    assert!(cut == picture.at(0.5, 0.5) && pool[0] > cut[0] + 15, "{cut:?} {pool:?}");
}

#[test]
fn both_encodings_and_both_backends_agree_however_the_camera_got_there() {
    let mut world = generated();
    let mut shoot = |gpu: &Gpu, geometry| {
        let mut stage = rich(gpu, with_levels(geometry, 48, 300), Mood::at_hour(16.5));
        stage.look([0.0, 110.0, 0.0], [90.0, 70.0, 30.0]).shoot(&mut world)
    };
    let [packed, indexed] = GEOMETRIES.map(|geometry| shoot(&Gpu::new(), geometry));
    packed.assert_like(&indexed, Tolerance::SAME_DEVICE);
    shoot(&Gpu::weakest(), Geometry::Indexed).assert_like(&indexed, Tolerance::OTHER_BACKEND);

    let (mut stage, mut world) = (whole(Mood::at_hour(16.5)), lake());
    let [first, _, again] =
        [0.0, 77.0, 0.0].map(|x| stage.look([x, 9.0, 25.0], [15.0, 0.0, 5.0]).shoot(&mut world));
    again.assert_like(&first, Tolerance::OTHER_PAGES);
}

#[test]
fn a_still_sun_and_scene_draw_no_map_again_and_an_edit_shows_in_its_shadow() {
    let (mut stage, mut world) = (whole(sun_at(30.0)), lake());
    let before = map(&mut stage, &mut world, [-35.0, 0.0], 8.0);
    for _ in 0..40 {
        stage.draw(stage.view, Target::new(before.size, wgpu::TextureFormat::Rgba8UnormSrgb));
        assert_eq!(stage.renderer.prepare(&mut world).unwrap().count(), 0);
    }
    let sand = state(&world, "sand");
    world.edit(|edit| edit.fill([-40, 0, -3], [-40, 5, 3], sand)).unwrap();
    assert!(
        brightness(stage.shoot(&mut world).at(0.5, 0.5)) < brightness(before.at(0.5, 0.5)) - 60
    );
}

#[test]
fn high_adds_at_most_16_mib_and_a_budget_takes_that_before_any_terrain() {
    let (gpu, mut world) = (Gpu::new(), generated());
    let mut options = options(Geometry::Packed);
    options.reach = Reach::Distance(200);
    let mut stage = Stage::new(&gpu, options);
    stage.renderer.set_mood(Mood::default());
    stage.look([0.0, 110.0, 0.0], [90.0, 70.0, 30.0]).settle(&mut world);
    let low = stage.renderer.memory();
    stage.renderer.set_quality(Quality::High).unwrap();
    stage.settle(&mut world);
    let high = stage.renderer.profile(&world);
    assert!(
        (8 * MIB..=16 * MIB).contains(&(high.total().reserved_bytes - low.total().reserved_bytes)),
        "{high}"
    );
    assert_eq!(
        high.rows.last().map(|row| (&*row.name, row.usage)),
        Some(("lighting", high.lighting))
    );

    // It holds the terrain and the smaller maps; and then not even the terrain.
    for (mebibytes, distance, has_shadows) in [(20, 200, true), (20, 400, false)] {
        stage.renderer.set_reach(Reach::Distance(distance)).unwrap();
        stage.renderer.set_budget(Some(mebibytes * MIB)).unwrap();
        let picture = stage.shoot(&mut world);
        let memory = stage.renderer.memory();
        assert!(
            memory.total().reserved_bytes <= mebibytes * MIB && picture.background_share() == 0.0
        );
        assert_eq!(
            [memory.lighting.reserved_bytes > 0, memory.horizon.is_none()],
            [has_shadows; 2],
            "{memory}"
        );
    }
    stage.renderer.set_quality(Quality::Low).unwrap();
    stage.settle(&mut world);
    assert_eq!(stage.renderer.memory().lighting.reserved_bytes, 0);
}

#[test]
fn going_back_to_low_frees_the_shadow_maps() {
    let (mut stage, mut world) = (whole(sun_at(45.0)), lake());
    let allocated = [Quality::High, Quality::Low].map(|quality| {
        stage.renderer.set_quality(quality).unwrap();
        stage.look([0.0, 9.0, 0.0], [9.0, 0.0, 0.0]).shoot(&mut world);
        stage.shoot(&mut world);
        stage.renderer.profile(&world).allocator.map(|own| own.allocated_bytes)
    });
    // OpenGL has no allocator of wgpu's to ask.
    assert!(
        allocated[0].is_none() || allocated[0] > allocated[1].map(|low| low + 9 * MIB),
        "{allocated:?}"
    );
}
