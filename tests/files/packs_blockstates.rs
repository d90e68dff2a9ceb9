//! Which models a state shows.

use glam::Vec3;
use serde_json::{Value, json};

use crate::pack::{BLUE, Draft, GREEN, Look, RED, world};

fn model(name: &str) -> Value {
    json!({"model": format!("block/{name}")})
}

/// A floor of 32×32 stones.
fn floor(draft: &Draft) -> Look {
    Look::of(&world([draft.pack()], "stone", [31, 0, 31]))
}

fn red_share(look: &Look) -> f32 {
    let red = look.quads.iter().filter(|quad| quad[0].normal[1] > 0.5 && look.color(quad) == RED);
    let diagonals = red.map(|quad| Vec3::from(quad[2].position) - Vec3::from(quad[0].position));
    diagonals.map(|diagonal| (diagonal.x * diagonal.z).abs()).sum::<f32>() / 1024.0
}

/// A small top face in each colour, so that parts do not hide each other.
fn chips() -> Draft {
    ["red", "green", "blue"].into_iter().fold(Draft::with_cubes(), |draft, name| {
        let chip = json!({"from": [0, 0, 0], "to": [8, 8, 8], "faces": {"up": {"texture": "a"}}});
        draft.model(name, json!({"textures": {"a": format!("block/{name}")}, "elements": [chip]}))
    })
}

#[test]
fn a_variant_names_only_the_properties_that_matter() {
    let variants = json!({"lit=true,facing=east": model("red"), "lit=false": model("green")});
    let draft = Draft::with_cubes().blockstate("furnace", json!({"variants": variants}));
    assert_eq!(draft.show("furnace[facing=east,lit=true]").colors(), [RED]);
    assert_eq!(draft.show("furnace[facing=west]").colors(), [GREEN]);
    let packs = [
        Draft::with_cubes().blockstate("furnace", json!({"variants": {"": model("blue")}})),
        draft,
    ];
    let unlisted = world(packs.iter().map(Draft::pack), "furnace[facing=west,lit=true]", [0; 3]);
    assert_eq!(Look::of(&unlisted).colors(), [BLUE]);
}

#[test]
fn multipart_conditions_nest() {
    let either = json!({"OR": [{"AND": [{"up": true}, {"age": 3}]}, {"age": "7|8"}]});
    let parts = json!([
        {"apply": model("red")},
        {"when": either, "apply": model("green")},
        {"when": {"age": "!3|7"}, "apply": [model("blue")]},
    ]);
    let draft = chips().blockstate("fire", json!({"multipart": parts}));
    assert_eq!(draft.show("fire[age=3,up=true]").colors(), [RED, GREEN]);
    assert_eq!(draft.show("fire[age=3,up=false]").colors(), [RED]);
    assert_eq!(draft.show("fire[age=8]").colors(), [RED, GREEN, BLUE]);
}

#[test]
fn weighted_variants_show_in_proportion_and_always_in_the_same_places() {
    let draft =
        Draft::with_cubes().stone(json!([{"model": "block/red", "weight": 3}, model("blue")]));
    let look = floor(&draft);
    assert!((red_share(&look) - 0.75).abs() < 0.05, "{}", red_share(&look));
    assert_eq!(look.quads, floor(&draft).quads);
}

#[test]
fn cubes_that_differ_only_by_rotation_merge() {
    let turns = [0, 90, 180, 270].map(|y| json!({"model": "block/red", "y": y}));
    let [turned, plain] =
        [json!(turns), model("red")].map(|variants| floor(&Draft::with_cubes().stone(variants)));
    assert!(turned.quads.iter().filter(|quad| quad[0].normal[1] > 0.5).count() <= 4);
    assert_eq!(turned.quads.len(), plain.quads.len());
}

#[test]
fn weighted_parts_keep_their_proportions_however_many_there_are() {
    for count in [2, 12] {
        let part = json!({"apply": [model("red"), {"model": "block/blue", "weight": 3}]});
        let look = floor(&chips().blockstate("stone", json!({"multipart": vec![part; count]})));
        assert_eq!(look.quads.len(), 1024 * count);
        let share = red_share(&look) * 4.0 / count as f32;
        assert!((share - 0.25).abs() < 0.04, "{share}");
    }
}

#[test]
fn a_model_that_is_left_to_the_game_keeps_its_share_in_the_built_in_shape() {
    let variants = json!([{"model": "block/stone", "weight": 9}, model("red")]);
    let draft = Draft::with_cubes().texture("stone", GREEN).stone(variants);
    let look = floor(&draft);
    assert_eq!(look.colors(), [RED, GREEN]);
    assert!((red_share(&look) - 0.1).abs() < 0.04);

    let game = Draft::with_cubes().model("air", "{}").model("block", "{}").stone(model("gone"));
    game.show("stone").assert_stone_fell_back("models/block/gone.json");
}

#[test]
fn blocks_that_the_game_draws_in_code_keep_their_shape() {
    let draft = Draft::with_cubes()
        .model("chest", json!({"parent": "builtin/entity", "textures": {"particle": "block/red"}}))
        .blockstate("chest", json!({"variants": {"": model("chest")}}));
    let [themed, built_in] = [draft.show("chest"), Look::of(&world([], "chest", [0; 3]))];
    assert!(!themed.colors().is_empty());
    assert_eq!(themed.quads, built_in.quads);
}

#[test]
fn a_pack_adds_blocks_of_its_own() {
    let blockstate = json!({"variants": {"": model("red")}}).to_string();
    let draft = Draft::with_cubes().file("assets/mod/blockstates/ruby.json", blockstate);
    assert_eq!(draft.show("mod:ruby").colors(), [RED]);
}

#[test]
fn a_model_replaces_its_namesake_without_a_blockstate() {
    let draft = Draft::with_cubes().model("stone", json!({"parent": "block/red"}));
    assert_eq!(draft.show("stone").colors(), [RED]);
}

#[test]
fn worlds_and_packs_of_different_versions_meet() {
    let red = json!({"variants": {"": model("red")}});
    for [world, pack] in
        [["grass", "short_grass"], ["short_grass", "grass"], ["chain", "iron_chain"]]
    {
        assert_eq!(Draft::with_cubes().blockstate(pack, &red).show(world).colors(), [RED]);
        assert_eq!(Draft::default().texture(pack, BLUE).show(world).colors(), [BLUE]);
    }
    for [world, pack] in [["true", "low"], ["tall", "true"]] {
        let parts = json!({"multipart": [{"when": {"east": pack}, "apply": model("red")}]});
        let draft = Draft::with_cubes().blockstate("cobblestone_wall", parts);
        assert_eq!(draft.show(&format!("cobblestone_wall[east={world}]")).colors(), [RED]);
    }
    let levels = json!({"variants": {"level=0": model("green"), "level=2": model("blue")}});
    let old = Draft::with_cubes().blockstate("cauldron", &levels);
    let new = old.clone().blockstate("cauldron", red).blockstate("water_cauldron", levels);
    assert_eq!(old.show("cauldron").colors(), [GREEN]);
    assert_eq!(old.show("water_cauldron[level=2]").colors(), [BLUE]);
    assert_eq!(new.show("cauldron[level=0]").colors(), [RED]);
    assert_eq!(new.show("cauldron[level=2]").colors(), [BLUE]);
}
