//! The order in which see-through faces blend.

use glam::{IVec3, Vec3};
use voxlean::{
    Blocks, Bone, Camera, Direction, Geometry, Model, PageRange, Projection, Section, SectionPos,
    Shape, Target, Transform, World, wgpu,
};

use crate::{
    stage::{BACKGROUND, GEOMETRIES, Gpu, SIZE, Stage, Tolerance, bare_mood, options},
    support::{Random, image, painted, points},
};

/// In the order in which they stand. Each channel is off or full, and so the same in linear light.
const LAYERS: [(Shape, [u8; 4]); 3] = [
    (Shape::Glass, [255, 0, 0, 140]),
    (Shape::Water, [0, 0, 255, 110]),
    (Shape::Glass, [0, 255, 0, 160]),
];

/// The share of full light that a side gets.
fn brightness(side: Direction) -> f32 {
    [0.66_f32, 0.66, 0.52, 1.0, 0.82, 0.82][side as usize].powi(2)
}

fn linear([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Vec3::from([red, green, blue].map(f32::from)) / 255.0
}

/// What an eye sees that is on the side `near` of the layers. Only water shows its far side.
fn blend<'a>(
    far_to_near: impl Iterator<Item = &'a (Shape, [u8; 4])>,
    [near, far]: [Direction; 2],
) -> [u8; 3] {
    let mut color = linear(BACKGROUND);
    for &(shape, rgba) in far_to_near {
        for side in (shape == Shape::Water).then_some(far).into_iter().chain([near]) {
            color = color.lerp(linear(rgba) * brightness(side), f32::from(rgba[3]) / 255.0);
        }
    }
    color.to_array().map(|channel| ((1.055 * channel.powf(1.0 / 2.4) - 0.055) * 255.0) as u8)
}

fn row(first: IVec3, step: IVec3) -> World {
    let mut world = World::empty(Blocks::new());
    for (number, (shape, rgba)) in (0..).zip(LAYERS) {
        let block = world.blocks().define(painted(&format!("test:{number}"), rgba).shape(shape));
        world.edit(|edit| edit.set((first + step * number).into(), block)).unwrap();
    }
    world
}

#[test]
fn glass_water_and_glass_blend_back_to_front_as_the_camera_changes_sides() {
    let gpu = Gpu::new();
    let mut mood = bare_mood();
    (mood.ambient_light, mood.block_light) = ([1.0; 3], [1.0; 3]);
    for geometry in GEOMETRIES {
        let mut stage = Stage::new(&gpu, options(geometry));
        stage.renderer.set_mood(mood);
        for (axis, &[low, high]) in IVec3::AXES.into_iter().zip(Direction::ALL.as_chunks().0) {
            // Within a chunk, and with the border at 32 on either side of the water.
            for (start, spacing) in [(12, 1), (12, 2), (30, 1), (31, 1), (29, 2)] {
                let first = IVec3::splat(12) + axis * (start - 12);
                let mut world = row(first, axis * spacing);
                let middle = (first + axis * spacing).as_dvec3() + 0.5;
                let from_low = (-5.0, blend(LAYERS.iter().rev(), [low, high]));
                let from_high = (5.0, blend(LAYERS.iter(), [high, low]));
                for (offset, expected) in [from_low, from_high, from_low] {
                    let eye = middle + axis.as_dvec3() * offset;
                    let seen = stage.look(eye.into(), middle.into()).shoot(&mut world).at(0.5, 0.5);
                    assert!(
                        seen.iter().zip(expected).all(|(seen, wanted)| seen.abs_diff(wanted) <= 3),
                        "{geometry:?}, {spacing} apart, from {eye}: {seen:?} is not {expected:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn passing_glass_sorts_it_without_meshing_it_again() {
    for geometry in GEOMETRIES {
        let (gpu, mut world) = (Gpu::new(), row(IVec3::splat(12), IVec3::X));
        let mut stage = Stage::new(&gpu, options(geometry));
        // From near by and from afar, where only a change of chunk is followed.
        for x in [8.0, 19.0, -100.0, 130.0] {
            let camera = Camera::looking_at([x, 12.5, 12.5], [13.5, 12.5, 12.5]).with_projection(
                Projection::Perspective { fov_y: 1.5 / (x as f32 - 13.5).abs(), near: 0.1 },
            );
            let [moved, fresh] =
                [&mut stage, &mut Stage::new(&gpu, options(geometry))].map(|own| {
                    own.renderer.set_camera(own.view, camera).unwrap();
                    own.shoot(&mut world)
                });
            moved.assert_like(&fresh, Tolerance::EXACT);
        }
        assert_eq!(stage.renderer.memory().chunks_uploaded, 1);
    }
}

#[test]
fn glass_that_fills_several_pages_is_ordered_as_by_the_cpu() {
    let (mut world, mut random) = (World::empty(Blocks::new()), Random::new(3));
    let mut kinds = Vec::from_iter((0..).zip(LAYERS).map(|(number, (_, rgba))| {
        world.blocks().define(painted(&format!("test:{number}"), rgba).shape(Shape::Glass))
    }));
    kinds.push(world.blocks().define(painted("test:stone", [90, 90, 90, 255])));
    for [x, y, z] in points([0; 3], [3, 3, 5]) {
        let section = Section::from_fn(|_| random.pick(&kinds));
        world.insert_section(SectionPos::new(x, y, z), section).unwrap();
    }
    let [mixed, plain] = [Gpu::new(), Gpu::without_compute(false)].map(|gpu| {
        let mut stage = Stage::new(&gpu, options(Geometry::Packed));
        let picture = stage.look([80.0, 70.0, 110.0], [62.0, 60.0, 90.0]).shoot(&mut world);
        let pages = stage.renderer.profile(&world).pages;
        let is_glass = |range: &PageRange| range.stage == Some(voxlean::Stage::Translucent);
        assert!(pages.iter().filter(|page| page.ranges.iter().any(is_glass)).count() > 1);
        picture
    });
    mixed.assert_like(&plain, Tolerance::OTHER_PAGES);
}

#[test]
fn an_orthographic_view_blends_chunks_in_the_order_of_its_rays() {
    let mut world = World::empty(Blocks::new());
    let [red, _, green] = [0, 1, 2].map(|index: usize| {
        world
            .blocks()
            .define(painted(&format!("test:{index}"), LAYERS[index].1).shape(Shape::Glass))
    });
    // The ray goes down and east, so its second chunk is fewer steps from the camera's than its first.
    world
        .edit(|edit| {
            edit.fill([-44, -40, -9], [-33, -40, 9], red);
            edit.fill([-32, -50, -9], [-20, -50, 9], green);
        })
        .unwrap();
    let camera = Camera::looking_at([-30.0, 32.0, 0.5], [-29.0, 31.0, 0.5])
        .with_projection(Projection::Orthographic { height: 140.0, depth: 400.0 });
    let ([red, _, green], mut mood) = (LAYERS, bare_mood());
    (mood.ambient_light, mood.block_light) = ([1.0; 3], [1.0; 3]);
    for gpu in [Gpu::new(), Gpu::without_compute(false)] {
        let mut stage = Stage::new(&gpu, options(Geometry::Packed));
        stage.renderer.set_mood(mood);
        stage.renderer.set_camera(stage.view, camera).unwrap();
        let picture = stage.shoot(&mut world);
        let shows = [[green, red], [red, green]].map(|far_to_near| {
            let color = blend(far_to_near.iter(), [Direction::Up, Direction::Down]);
            picture.share(|pixel| pixel.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 3)) > 0.0
        });
        assert_eq!(shows, [true, false]);
    }
}

#[test]
fn a_translucent_entity_takes_its_place_among_glass() {
    let (ghost, mut mood) = ((Shape::Glass, [0, 0, 255, 200]), bare_mood());
    (mood.ambient_light, mood.block_light) = ([1.0; 3], [1.0; 3]);
    let corners = [[-8.0, -8.0], [8.0, -8.0], [8.0, 8.0], [-8.0, 8.0]];
    let sheet = Bone::new("all").quad(corners.map(|[x, y]| [x, y, 0.0]), [[0.5; 2]; 4]);
    let model = Model::new("ghost", [1, 1]).bone(sheet).skin(image(1, |_, _| ghost.1));
    let [red, _, green] = LAYERS;
    for (gpu, geometry, samples, is_reversed, budget) in [
        (Gpu::new(), Geometry::Packed, 1, true, None),
        (Gpu::new(), Geometry::Packed, 1, true, Some(8 << 20)),
        (Gpu::without_compute(true), Geometry::Packed, 4, false, None),
        (Gpu::weakest(), Geometry::Indexed, 1, true, None),
    ] {
        // A depth texture of this size would take the whole budget.
        let size = if budget.is_some() { [1920, 1080] } else { SIZE };
        let mut target = Target::new(size, wgpu::TextureFormat::Rgba8UnormSrgb);
        (target.samples, target.reversed_depth) = (samples, is_reversed);
        let mut stage = Stage::with_target(&gpu, options(geometry), target);
        stage.renderer.set_budget(budget).unwrap();
        stage.renderer.set_mood(mood);
        for (z, far_to_near) in
            [(-1.0, [ghost, red, green]), (2.5, [red, ghost, green]), (6.0, [red, green, ghost])]
        {
            let mut world = row(IVec3::ZERO, IVec3::Z * 2);
            world.edit(|edit| edit.set([0, 0, 2], voxlean::BlockId::AIR)).unwrap();
            let model = world.entities_mut().add_model(&model).unwrap();
            world.entities_mut().spawn(model, Transform::at([0.5, 0.7, z])).unwrap();
            let seen = stage.look([0.5, 0.7, 9.0], [0.5, 0.2, 0.0]).shoot(&mut world).at(0.5, 0.47);
            let expected = blend(far_to_near.iter(), [Direction::South, Direction::North]);
            assert!(
                seen.iter().zip(expected).all(|(seen, wanted)| seen.abs_diff(wanted) <= 3),
                "{geometry:?}, at {z}: {seen:?} is not {expected:?}"
            );
        }
    }
}
