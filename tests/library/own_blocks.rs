//! Blocks from code: parts, states and flipbooks; as models; and their outlines.

use glam::Vec3;
use voxlean::{
    Block, Blocks, Flipbook, Geometry, Image, Model, Part, Quality, Shape, Transform, World,
};

use crate::{
    stage::{BACKGROUND, Gpu, Stage, Tolerance, bare_mood, options},
    support::{built, state},
};

fn flat(color: [u8; 4]) -> Image {
    Image::painted([4; 2], |_| color)
}

fn alone(block: Block, state: &str) -> World {
    let mut world = World::empty(Blocks::new());
    world.blocks().define(block);
    let id = world.blocks().state(state).unwrap();
    world.edit(|edit| edit.set([0; 3], id)).map(|()| world).unwrap()
}

fn chair() -> Block {
    Block::new("game:chair")
        .property("facing", ["north", "east"])
        .property("arms", 0..3)
        .part(Part::cuboid([0.0; 3], [16.0, 6.0, 16.0]))
        .part(Part::cuboid([0.0, 6.0, 12.0], [16.0; 3]).image(flat([0, 200, 0, 255])))
        .when("arms", "1|2", |armed| {
            armed.part(Part::cuboid([0.0, 6.0, 0.0], [2.0, 9.0, 12.0]).passable())
        })
        .when("arms", 2, |armed| armed.when("facing", "east", |both| both.emits(9)))
}

#[test]
fn parts_are_drawn_met_and_turned_by_their_state() {
    let mut world = alone(chair(), "game:chair[facing=east,arms=1]");
    let boxes =
        Vec::from_iter(world.colliders([[0.0; 3], [1.0; 3]]).unwrap().iter().map(|own| own.bounds));
    assert_eq!(boxes, [[[0.0; 3], [1.0, 0.375, 1.0]], [[0.0, 0.375, 0.0], [0.25, 1.0, 1.0]]]);
    let top =
        |world: &World| world.cast_ray([0.6, 2.0, 0.05], [0.0, -1.0, 0.0], 9.0).unwrap().point[1];
    assert_eq!(
        [top(&world), top(&alone(chair(), "game:chair[facing=east]"))],
        [9.0 / 16.0, 6.0 / 16.0]
    );

    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    let [above, back] =
        [0.7, 0.1].map(|x| stage.look([x, 0.8, 3.0], [x, 0.8, 0.0]).shoot(&mut world).at(0.5, 0.5));
    assert!(above == BACKGROUND && matches!(back, [0, (100..), 0, _]), "{above:?} {back:?}");
    assert_eq!(world.blocks().opacity(state(&world, "game:chair")), 0);
}

#[test]
fn a_quad_shows_from_both_sides_and_a_flipbook_goes_by_the_clock() {
    let frames = [[200, 0, 0, 255], [0, 0, 200, 255]].map(flat);
    let corners = [[0.0, 0.0, 8.0], [16.0, 0.0, 8.0], [16.0, 16.0, 8.0], [0.0, 16.0, 8.0]];
    let sheet = Part::quad(corners, corners.map(|[x, y, _]| [x, y]))
        .image(Flipbook::new(frames, 2.0, false).unwrap());
    let mut world = alone(Block::new("game:screen").part(sheet), "game:screen");
    assert_eq!(world.colliders([[0.0; 3], [1.0; 3]]).unwrap(), []);
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Indexed));
    for (clock, z, color) in
        [(1.0, 3.0, [true, false, false, true]), (3.0, -3.0, [false, false, true, true])]
    {
        let mut mood = bare_mood();
        mood.clock = clock;
        stage.renderer.set_mood(mood);
        assert_eq!(
            stage
                .look([0.5, 0.5, z], [0.5; 3])
                .shoot(&mut world)
                .at(0.5, 0.5)
                .map(|level| level > 150),
            color
        );
    }
    let odd = [vec![], vec![flat([0; 4]), Image::painted([1; 2], |_| [0; 4])]];
    assert!(odd.into_iter().all(|frames| Flipbook::new(frames, 1.0, true).is_err()));
}

#[test]
fn states_have_properties_and_compact_numbers() {
    let blocks = Blocks::new();
    let plain = blocks.define(chair());
    assert_eq!(
        blocks.properties(plain),
        [("arms".into(), "0".into()), ("facing".into(), "north".into())]
    );
    let armed = blocks.with_property(plain, "arms", 2).unwrap();
    let turned = blocks.with_property(armed, "facing", "east").unwrap();
    assert_eq!(turned, blocks.state("game:chair[facing=east,arms=2]").unwrap());
    assert_eq!([armed, turned].map(|id| blocks.emission(id)), [0, 9]);
    assert_eq!(
        ["arms", "legs"].map(|name| blocks.property(turned, name)),
        [Some("2".into()), None]
    );
    assert!(
        blocks
            .with_property(plain, "arms", 3)
            .unwrap_err()
            .to_string()
            .ends_with("choose from 0, 1, 2")
    );
    assert!(blocks.with_property(plain, "legs", 3).is_err());

    let count = blocks.ids().len() as u32;
    assert!(blocks.ids().map(|id| id.index()).eq(0..count));
    assert_eq!([count - 1, count].map(|index| blocks.id(index)), [Some(turned), None]);
}

#[test]
fn a_conditional_part_leaves_other_states_their_cube_and_slips_are_warned_of() {
    let hatch = Block::new("game:hatch").property("open", [false, true]);
    let world = alone(
        hatch.clone().when("open", true, |open| open.part(Part::cuboid([0.0; 3], [1.0; 3]))),
        "game:hatch",
    );
    assert_eq!(world.colliders([[0.0; 3], [1.0; 3]]).unwrap()[0].bounds[1], [1.0; 3]);
    assert_eq!(world.take_warnings(), []);
    let slipped = hatch.property("team", ["dark red"]).when("opne", true, |own| own).when(
        "open",
        "yes",
        |own| own,
    );
    assert_eq!(alone(slipped, "game:hatch").take_warnings().len(), 3);
}

#[test]
fn the_later_colour_wins_even_if_it_is_the_first_again() {
    let (blocks, [red, blue]) = (Blocks::new(), [[200, 0, 0], [0, 0, 200]]);
    let lamp = Block::new("game:lamp").property("a", [true]).property("b", [true]).color(red);
    let lamp = lamp.when("a", true, |own| own.color(blue)).when("b", true, |own| own.color(red));
    let icon = blocks.icon(blocks.define(lamp), 16);
    assert!(matches!(icon.rgba()[(8 * 16 + 8) * 4..][..3], [(50..), 0, 0]));
}

#[test]
fn a_waterlogged_block_stands_in_the_host_s_own_water() {
    let mut world = alone(chair(), "game:chair[waterlogged=true]");
    world
        .blocks()
        .define(Block::new("game:water").shape(Shape::Water).image(flat([0, 0, 200, 255])));
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    assert!(matches!(
        stage.look([0.5, 3.0, 0.3], [0.5, 0.0, 0.3]).shoot(&mut world).at(0.5, 0.5),
        [0, 0, (100..), _]
    ));
}

#[test]
fn blocks_look_the_same_as_a_model() {
    // Apart, as a model has no ambient occlusion.
    let cells = [
        ([0, 0, 0], "grass_block"),
        ([-3, 0, 0], "oak_log[axis=x]"),
        ([0, 0, -3], "glass"),
        ([3, 0, 0], "oak_slab"),
    ];
    let mut terrain = built(&cells.map(|(at, name)| (at, at, name)));
    let model = Model::of_blocks(
        "row",
        terrain.blocks(),
        cells.map(|(at, name)| (at, state(&terrain, name))),
    )
    .unwrap();
    let mut world = built(&[]);
    let model = world.entities_mut().add_model(&model).unwrap();
    world.entities_mut().spawn(model, Transform::at([0.5, 0.0, 0.5])).unwrap();
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    let expected = stage.look([1.5, 2.5, 3.5], [0.5; 3]).shoot(&mut terrain);
    stage.shoot(&mut world).assert_like(&expected, Tolerance::AS_A_MODEL);
    assert!(expected.background_share() < 0.93);

    let fern = Model::of_blocks("fern", world.blocks(), [([0; 3], state(&world, "fern"))]).unwrap();
    assert!(world.entities_mut().add_model(&fern).is_ok());
    assert!(
        Model::of_blocks("far", world.blocks(), [([0, i32::MIN, 0], state(&world, "fern"))])
            .is_err()
    );
    assert!(
        world
            .entities_mut()
            .add_model(&Model::of_blocks("none", terrain.blocks(), []).unwrap())
            .is_ok()
    );
}

#[test]
fn an_outline_has_a_shape_s_creases_and_no_seams() {
    let length = |state| {
        let edges = built(&[([0; 3], [0; 3], state)]).outline([0; 3]).map(|own| own.edges);
        edges.map(|edges| edges.iter().map(|&[a, b]| Vec3::from(a).distance(b.into())).sum::<f32>())
    };
    assert_eq!(
        ["stone", "oak_slab", "oak_stairs", "water"].map(length),
        [Some(12.0), Some(10.0), Some(14.0), None]
    );
}

#[test]
fn an_outline_is_drawn_on_its_edges_and_hidden_behind_its_block() {
    for (gpu, geometry, quality) in [
        (Gpu::new(), Geometry::Packed, Quality::High),
        (Gpu::weakest(), Geometry::Indexed, Quality::Low),
    ] {
        let (mut world, mut stage) =
            (built(&[([0; 3], [0; 3], "stone")]), Stage::new(&gpu, options(geometry)));
        stage.renderer.set_quality(quality).unwrap();
        let plain = stage.look([0.5, 0.5, 3.0], [0.5; 3]).shoot(&mut world);
        let mut outline = world.outline([0; 3]).unwrap();
        outline.color = [0, 255, 0, 255];
        stage.renderer.set_outline(stage.view, Some(outline)).unwrap();
        let green = stage.shoot(&mut world).share(|[r, g, ..]| g > 200 && r < 150) * 320.0 * 192.0;
        // Four edges of 69 pixels, and two wide.
        assert!((500.0..620.0).contains(&green), "{green}");
        stage.renderer.set_outline(stage.view, None).unwrap();
        stage.shoot(&mut world).assert_like(&plain, Tolerance::EXACT);
    }
}
