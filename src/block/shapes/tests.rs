use glam::Vec3;

use super::*;
use crate::block::{
    Blocks,
    Direction::{self, Down, East, North, South, Up, West},
    table::Resolved,
    textures::Texture,
    vanilla,
};

fn model(state: &str) -> Model {
    thread_local!(static BLOCKS: Blocks = Blocks::vanilla());
    let Resolved { block, properties } =
        BLOCKS.with(|blocks| blocks.resolve(blocks.state(state).unwrap()));
    build(block.shape_of(&properties), &properties, &block.skin(&properties))
}

/// The least and greatest corner, in sixteenths.
fn bounds(model: &Model) -> [[f32; 3]; 2] {
    let corners = || model.iter().flat_map(|face| face.corners);
    [corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max)]
        .map(|corner| (corner * 16.0).to_array())
}

/// The sides that one face covers entirely.
fn whole_sides(state: &str) -> Vec<Direction> {
    let is_whole = |[a, _, c, _]: [Vec3; 4]| (c - a).abs().element_sum() == 2.0;
    let mut sides: Vec<_> = model(state)
        .iter()
        .filter_map(|face| face.cull.filter(|_| is_whole(face.corners)))
        .collect();
    sides.sort();
    sides
}

#[test]
fn every_default_state_has_textured_faces_within_reach_of_its_cell() {
    for block in vanilla::blocks() {
        let (name, model) = (&block.name, model(&block.name));
        let shape = block.shape_of(&block.defaults);
        assert_eq!(
            model.is_empty(),
            matches!(shape, Shape::Air | Shape::Barrier | Shape::Water | Shape::Lava)
        );
        for face in model.iter() {
            assert_ne!(face.normal(), Vec3::ZERO, "{name}");
            assert!(matches!(face.paint.texture, Texture::Named(_)), "{name}");
            assert!(face.paint.texture.built_in().is_some(), "{name}");
            assert!(face.corners.iter().all(|at| (*at - 0.5).abs().max_element() < 1.5), "{name}");
            let in_tile = |uv: &glam::Vec2| (*uv - 0.5).abs().max_element() <= 0.5;
            assert!(face.uvs.iter().all(in_tile), "{name}");
        }
    }
}

#[test]
fn an_unknown_shape_is_refused() {
    for text in ["stair", "box:0:8", "box:8"] {
        assert!(text.parse::<Shape>().is_err(), "{text}");
    }
}

#[test]
fn stairs_are_whole_at_their_base_and_where_they_face() {
    assert_eq!(whole_sides("oak_stairs[facing=east]"), [East, Down]);
    assert_eq!(whole_sides("oak_stairs[facing=south,half=top]"), [Up, South]);
    assert_eq!(whole_sides("oak_stairs[facing=north,shape=inner_left]"), [West, Down, North]);
    assert_eq!(whole_sides("oak_stairs[facing=east,shape=inner_right]"), [East, Down, South]);
    assert_eq!(whole_sides("oak_stairs[shape=outer_left]"), [Down]);
}

#[test]
fn doors_open_towards_their_hinge() {
    assert_eq!(whole_sides("oak_door[facing=east]"), [West]);
    assert_eq!(whole_sides("oak_door[facing=east,open=true,hinge=left]"), [North]);
    assert_eq!(whole_sides("oak_door[facing=east,open=true,hinge=right]"), [South]);
    assert_eq!(whole_sides("oak_trapdoor[facing=north,open=true]"), [South]);
}

#[test]
fn hidden_faces_are_left_out() {
    for (state, quads) in [
        ("oak_stairs", 10),
        ("oak_fence[north=true,south=true]", 14),
        ("glass_pane[east=true,west=true]", 4),
        ("cobblestone_wall[east=low,west=low,up=false]", 6),
        ("redstone_wire[north=side,south=side]", 1),
        ("rail", 1),
    ] {
        assert_eq!(model(state).len(), quads, "{state}");
    }
}

#[test]
fn walls_take_old_and_new_connections() {
    assert_eq!(model("cobblestone_wall[east=true]"), model("cobblestone_wall[east=low]"));
    assert_eq!(
        bounds(&model("cobblestone_wall[east=tall]")),
        [[4.0, 0.0, 4.0], [16.0, 16.0, 12.0]]
    );
}

#[test]
fn attached_blocks_touch_the_wall_behind_them() {
    for name in
        ["wall_torch", "ladder", "stone_button", "lever", "oak_wall_sign", "red_wall_banner"]
    {
        let [[west, ..], [east, ..]] = bounds(&model(&format!("{name}[facing=east]")));
        assert!(west < 1.0 && east < 10.0, "{name}");
    }
}

#[test]
fn the_halves_of_a_chest_reach_their_seam() {
    let span = |state| bounds(&model(state)).map(|[x, ..]| x.round());
    assert_eq!(span("chest[facing=north,type=left]"), [1.0, 16.0]);
    assert_eq!(span("chest[facing=north,type=right]"), [0.0, 15.0]);
}

#[test]
fn rails_rise_where_they_say() {
    for corner in model("rail[shape=ascending_east]")[0].corners {
        assert!((corner.y - corner.x).abs() < 0.1);
    }
}
