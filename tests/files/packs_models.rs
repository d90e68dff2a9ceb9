//! The geometry and textures that a pack's files describe.

use serde_json::{Value, json};
use voxlean::{BiomeColors, Blocks, Image, World};

use crate::{
    nbt::{STONE, chunk, filled_section},
    pack::{BLUE, Draft, GREEN, Look, RED, png, world},
    run::voxlean,
    save::{Region, Save},
};

/// Stone as one element, whose texture is `#a`, with the extra keys of its variant.
fn stone(element: Value, mut variant: Value) -> Draft {
    variant["model"] = "block/shape".into();
    let model = json!({"textures": {"a": "block/red"}, "elements": [element]});
    Draft::with_cubes().model("shape", model).stone(variant)
}

/// One face of the box from 2,4,6 to 10,12,14.
fn element(side: &str, mut face: Value) -> Value {
    face["texture"] = "#a".into();
    json!({"from": [2, 4, 6], "to": [10, 12, 14], "faces": {side: face}})
}

fn look(element: Value) -> Look {
    stone(element, json!({})).show("stone")
}

#[test]
fn a_face_without_uv_takes_it_from_its_extent() {
    for (side, top_left, uv) in [
        ("up", [2.0, 12.0, 6.0], [2.0, 6.0]),
        ("down", [2.0, 4.0, 14.0], [2.0, 2.0]),
        ("north", [10.0, 12.0, 6.0], [6.0, 4.0]),
        ("south", [2.0, 12.0, 14.0], [2.0, 4.0]),
        ("west", [2.0, 12.0, 6.0], [6.0, 4.0]),
        ("east", [10.0, 12.0, 14.0], [2.0, 4.0]),
    ] {
        assert_eq!(look(element(side, json!({}))).uv_at(top_left), uv, "{side}");
    }
}

#[test]
fn a_face_turns_its_texture_clockwise() {
    let look = look(element("south", json!({"uv": [1, 2, 3, 4], "rotation": 90})));
    assert_eq!(look.uv_at([10.0, 12.0, 14.0]), [1.0, 2.0]);
}

#[test]
fn a_box_whose_corners_are_swapped_faces_inwards() {
    let inside = json!({"from": [9, 9, 9], "to": [1, 1, 1], "faces": {"up": {"texture": "a"}}});
    let [vertex, ..] = look(inside).quads[0];
    assert_eq!((vertex.position[1] * 16.0, vertex.normal), (1.0, [0.0, 1.0, 0.0]));
}

#[test]
fn elements_rotate_about_one_axis_or_three() {
    let corner = |rotation: Value, point| {
        let mut element = element("up", json!({}));
        element["rotation"] = rotation;
        element["rotation"]["origin"] = json!([2, 12, 14]);
        assert_eq!(look(element).uv_at(point), [10.0, 14.0]);
    };
    corner(json!({"axis": "y", "angle": 30}), [8.928, 12.0, 10.0]);
    corner(json!({"axis": "y", "angle": 45, "rescale": true}), [10.0, 12.0, 6.0]);
    corner(json!({"x": 90, "y": 60, "z": 90}), [2.0, 16.0, 7.072]);
}

#[test]
fn variants_turn_the_model_and_may_lock_its_texture() {
    let turned = |variant| stone(element("up", json!({})), variant).show("stone");
    assert_eq!(turned(json!({"y": 90})).uv_at([10.0, 12.0, 2.0]), [2.0, 6.0]);
    assert_eq!(turned(json!({"y": 90, "uvlock": true})).uv_at([10.0, 12.0, 2.0]), [10.0, 2.0]);
    assert_eq!(turned(json!({"x": 90})).quads[0][0].normal, [0.0, 0.0, -1.0]);
    assert_eq!(turned(json!({"z": 90})).quads[0][0].normal, [1.0, 0.0, 0.0]);
}

/// Stone on a floor of dirt, with a wall to its west: the vertices that are red.
fn in_a_corner(draft: &Draft) -> Vec<voxlean::Vertex> {
    let mut world = world([draft.pack()], "dirt", [2, 2, 2]);
    let [stone, air] = ["stone", "air"].map(|name| world.blocks().state(name).unwrap());
    world.edit(|edit| edit.fill([1, 1, 0], [2, 2, 2], air)).unwrap();
    world.edit(|edit| edit.set([1, 1, 1], stone)).unwrap();
    let look = Look::of(&world);
    look.quads.iter().filter(|quad| look.color(quad) == RED).flatten().copied().collect()
}

#[test]
fn only_a_cullface_hides_a_face() {
    for (cullface, vertices) in [(json!(null), 4), (json!("down"), 0), (json!("bottom"), 0)] {
        let faces = json!({"down": {"texture": "#a", "cullface": cullface}});
        let draft = stone(json!({"from": [0, 0, 0], "to": [16, 8, 16], "faces": faces}), json!({}));
        assert_eq!(in_a_corner(&draft).len(), vertices, "{cullface}");
    }
}

#[test]
fn ambient_occlusion_is_inherited() {
    for smooth in [true, false] {
        let draft = Draft::with_cubes()
            .model("parent", json!({"parent": "block/red", "ambientocclusion": smooth}))
            .model("stone", json!({"parent": "block/parent"}));
        assert_eq!(in_a_corner(&draft).iter().any(|vertex| vertex.occlusion > 0), smooth);
    }
}

#[test]
fn a_face_sunk_into_or_raised_from_a_block_that_stops_light_is_lit_from_outside() {
    for depth in [2.0, -0.002, -3.0] {
        let faces = json!({"north": {"texture": "#a"}});
        let sunk = json!({"from": [0, 0, depth], "to": [16, 16, 16], "faces": faces});
        let look = Look::of(&world([stone(sunk, json!({})).pack()], "stone", [2, 2, 0]));
        let light = Vec::from_iter(look.quads.iter().flatten().map(|vertex| vertex.sky_light));
        assert_eq!(light, [15.0; 36], "{depth}");
    }
}

#[test]
fn variables_chain_through_parents_and_may_force_blending() {
    let textures =
        json!({"all": {"sprite": "#mine", "force_translucent": true}, "mine": "block/blue"});
    let draft =
        Draft::with_cubes().model("stone", json!({"parent": "block/red", "textures": textures}));
    let look = draft.show("stone");
    assert_eq!((look.colors(), look.translucent_quads), (vec![BLUE], 6));
}

#[test]
fn only_a_face_with_a_tint_index_is_tinted() {
    for (index, tint) in [(0, [0x61, 0x99, 0x61]), (-1, [255; 3])] {
        let draft = stone(element("up", json!({"tintindex": index})), json!({}))
            .blockstate("spruce_leaves", json!({"variants": {"": {"model": "block/shape"}}}));
        assert_eq!(draft.show("spruce_leaves").quads[0][0].tint, tint);
    }
}

#[test]
fn a_colour_map_tints_biomes_unless_the_host_chose_their_colours() {
    let map = png([256, 256], |x, y| [x as u8, y as u8, 7, 255]);
    let pack = Draft::default().asset("textures/colormap/foliage.png", map).pack();
    let tint = |world: &World| Look::of(world).quads[0][0].tint;
    let world = world([pack.clone()], "oak_leaves", [0; 3]);
    let blocks: &Blocks = world.blocks();
    assert_eq!(tint(&world), [50, 173, 7]);
    blocks.set_packs([]);
    assert_eq!(tint(&world), BiomeColors::default().foliage);
    blocks.define_biome("plains", BiomeColors::default());
    blocks.set_packs([pack]);
    assert_eq!(tint(&world), BiomeColors::default().foliage);
}

/// Stone as a strip of red, green and blue.
fn strip() -> Draft {
    let strip = png([16, 48], |_, y| [RED, GREEN, BLUE][y as usize / 16]);
    Draft::default().asset("textures/block/stone.png", strip)
}

fn animated(draft: Draft, meta: Value) -> Draft {
    draft.asset("textures/block/stone.png.mcmeta", meta.to_string())
}

/// The colours at the top and the bottom of stone's first frame.
fn first_frame(drafts: &[Draft]) -> [[u8; 4]; 2] {
    let look = Look::of(&world(drafts.iter().map(Draft::pack), "stone", [0; 3]));
    assert_eq!(look.warnings, [""; 0]);
    [0.1, 0.9].map(|v| look.texel(look.quads[0][0].sprite, [0.5, v]))
}

#[test]
fn an_mcmeta_cuts_and_orders_frames() {
    for (meta, colors) in [
        (json!({"texture": {"blur": true}}), [RED, BLUE]),
        (json!({"animation": {}}), [RED, RED]),
        (json!({"animation": {"frames": [9, {"index": 2, "time": 0.5}, 0]}}), [BLUE, BLUE]),
        (json!({"animation": {"frames": [9]}}), [RED, RED]),
        (json!({"animation": {"height": 24, "frames": [1, 0]}}), [GREEN, BLUE]),
    ] {
        assert_eq!(first_frame(&[animated(strip(), meta.clone())]), colors, "{meta}");
    }
}

#[test]
fn an_mcmeta_applies_from_above_and_not_from_below() {
    let meta = animated(Draft::default(), json!({"animation": {"frames": [1]}}));
    assert_eq!(first_frame(&[strip(), meta.clone()]), [GREEN, GREEN]);
    assert_eq!(first_frame(&[meta, strip()]), [RED, BLUE]);
}

#[test]
fn a_face_that_is_not_shaded_as_a_cube_is_does_not_merge_with_its_neighbours() {
    for (key, value, quads) in [
        ("shade", json!(true), 1),
        ("shade", json!(false), 2),
        ("shade_direction_override", json!("up"), 1),
        ("shade_direction_override", json!("north"), 2),
    ] {
        let faces = json!({"up": {"texture": "#a", "cullface": "up"}});
        let top = json!({"from": [0, 0, 0], "to": [16, 16, 16], "faces": faces, key: value});
        let look = Look::of(&world([stone(top, json!({})).pack()], "stone", [1, 0, 0]));
        assert_eq!(look.quads.len(), quads, "{key}: {value}");
    }
}

#[test]
fn an_element_with_light_emission_glows_at_night() {
    let [plain, glowing] = [0, 15].map(|level| {
        let faces = json!({"up": {"texture": "#a"}});
        let top =
            json!({"from": [0, 0, 0], "to": [16, 16, 16], "faces": faces, "light_emission": level});
        let region = Region::new().chunk([0, 0], &chunk([0, 0], vec![filled_section(0, STONE)]));
        let save = Save::new()
            .file("region/r.0.0.mca", region)
            .file("pack.zip", stone(top, json!({})).zip());
        let run =
            voxlean("render --all --hour 0 --size 1x1 --eye 8.5,18,8.5 --look-at 8.5,0,8.5 -o");
        run.on(save.join("out.png"))
            .on("--pack")
            .on(save.join("pack.zip"))
            .on(save.path())
            .exits(0);
        Image::from_png(&std::fs::read(save.join("out.png")).unwrap()).unwrap().rgba()[0]
    });
    assert!(plain < 128 && glowing > 220, "{plain} and {glowing}");
}
