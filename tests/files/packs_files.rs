//! How packs are found, stacked and refused.

use std::{fs, path::Path};

use serde_json::json;
use voxlean::Pack;

use crate::{
    pack::{BLUE, Draft, GREEN, Look, RED, png, world},
    run::voxlean,
};

fn stone(color: [u8; 4]) -> Draft {
    Draft::default().texture("stone", color)
}

fn write(draft: &Draft, folder: &Path) {
    for (path, bytes) in &draft.0 {
        fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        fs::write(folder.join(path), bytes).unwrap();
    }
}

#[test]
fn folders_and_zips_are_read_however_they_were_made() {
    let nested = stone(RED).renamed(|path| format!("My Pack/{path}"));
    let from_macos = nested.clone().file("__MACOSX/assets/._x", "").file("notes.txt", "");
    let from_windows = nested.clone().renamed(|path| path.replace('/', "\\"));
    for draft in [&stone(RED), &nested, &from_macos, &from_windows] {
        assert_eq!(draft.show("stone").colors(), [RED]);
    }
    let scratch = tempfile::tempdir().unwrap();
    write(&nested, scratch.path());
    fs::write(scratch.path().join("client.dat"), stone(RED).zip()).unwrap();
    for name in ["", "My Pack", "client.dat"] {
        let pack = Pack::open(scratch.path().join(name)).unwrap();
        assert_eq!(Look::of(&world([pack], "stone", [0; 3])).colors(), [RED]);
    }
}

#[test]
fn the_later_pack_wins_and_packs_swap_on_a_live_world() {
    let world = world([], "stone", [0; 3]);
    let built_in = Look::of(&world).colors();
    for [lower, upper] in [[RED, BLUE], [BLUE, RED]] {
        world.blocks().set_packs([stone(lower).pack(), stone(upper).pack()]);
        assert_eq!(Look::of(&world).colors(), [upper]);
        assert_eq!(world.blocks().sprites().len(), 1);
    }
    world.blocks().set_packs([]);
    assert_eq!(Look::of(&world).colors(), built_in);
}

#[test]
fn overlays_apply_by_the_newest_format_that_the_pack_knows() {
    let with_meta = |meta: String| {
        let overlay = png([16, 16], |_, _| GREEN);
        let draft = stone(RED).file("new/assets/minecraft/textures/block/stone.png", overlay);
        draft.file("pack.mcmeta", meta).show("stone").colors()
    };
    for (mut entry, color) in [
        (json!({"formats": [18, 40]}), GREEN),
        (json!({"formats": {"min_inclusive": 18, "max_inclusive": 9999}}), GREEN),
        (json!({"min_format": [65, 1], "max_format": 70}), GREEN),
        (json!({"formats": 18}), RED),
        (json!({"formats": "soon"}), RED),
    ] {
        entry["directory"] = "new".into();
        let meta = json!({"pack": {"pack_format": 34}, "overlays": {"entries": [entry]}});
        assert_eq!(with_meta(meta.to_string()), [color], "{meta}");
    }
    assert_eq!(with_meta("[not json".into()), [RED]);
}

#[test]
fn json_is_read_as_people_write_it() {
    let text =
        "\u{feff}// mine\n{\"variants\": {\"normal\": [{\"model\": \"block/blue\", /* oops */
        \"model\": \"minecraft:block/red\", \"y\": \"-90\", \"weight\": 2.0,},],},} the end";
    assert_eq!(Draft::with_cubes().blockstate("stone", text).show("stone").colors(), [RED]);
}

#[test]
fn a_broken_file_costs_its_block_the_look_with_one_warning() {
    let draft = || Draft::with_cubes().stone(json!({"model": "block/red"}));
    let cube = |textures| json!({"parent": "block/cube_all", "textures": textures});
    let child = |parent: &str| json!({"parent": parent});
    let far = json!({"textures": {"a": "block/red"}, "elements": [
        {"from": [0, 0, 0], "to": [1e30, 1, 1], "faces": {"up": {"texture": "#a"}}}]});
    let deep = (0..99).fold(draft().model("red", child("block/0")), |draft, depth| {
        draft.model(&depth.to_string(), child(&format!("block/{}", depth + 1)))
    });
    let meta = |text: &str| draft().asset("textures/block/red.png.mcmeta", text);
    for (draft, words) in [
        (draft().blockstate("stone", "{"), "blockstates/stone.json"),
        (draft().stone(json!([])), "blockstates/stone.json"),
        (draft().stone(json!({"model": "block/red", "x": 45})), "45°"),
        (draft().stone(json!({"model": "mod:block/gone"})), "mod/models/block/gone.json"),
        (draft().model("red", "[1"), "models/block/red.json"),
        (draft().model("red", " ".repeat(5 << 20)), "red.json: it is larger than 4 MiB"),
        (draft().model("red", child("block/gone")), "models/block/gone.json"),
        (
            draft().model("red", child("block/a")).model("a", child("block/red")),
            "red.json: its par",
        ),
        (deep, "red.json: it has over 64 parents"),
        (draft().model("red", far), "red.json: an element"),
        (draft().model("red", cube(json!({}))), "red.json: it gives no texture for #all"),
        (draft().model("red", cube(json!({"all": "#a", "a": "#all"}))), "red.json: the texture"),
        (draft().model("red", cube(json!({"all": "block/gone"}))), "textures/block/gone.png"),
        (draft().asset("textures/block/red.png", "GIF89a"), "textures/block/red.png"),
        (meta(r#"{"animation": {"width": 0}}"#), "red.png.mcmeta"),
    ] {
        draft.show("stone").assert_stone_fell_back(words);
    }
}

#[test]
fn a_parent_that_breaks_the_models_of_a_lower_pack_is_the_file_named() {
    let variants = json!([{"model": "block/red"}, {"model": "block/blue"}]);
    let parent = json!({"elements": [
        {"from": [0, 0, 0], "to": [16, 16, 16], "faces": {"up": {"texture": "#lid"}}}]});
    let packs = [Draft::with_cubes().stone(variants), Draft::default().model("cube_all", parent)];
    Look::of(&world(packs.iter().map(Draft::pack), "stone", [0; 3]))
        .assert_stone_fell_back("cube_all.json: as the parent");
}

#[test]
fn a_table_s_own_look_survives_a_pack() {
    let scratch = tempfile::tempdir().unwrap();
    let files = Draft::default().file("green.png", png([16, 16], |_, _| GREEN));
    write(&files.file("blocks.csv", "name,image,light\nstone,green.png\ndirt,,9"), scratch.path());
    let draft = Draft::with_cubes().stone(json!({"model": "block/red"})).texture("dirt", BLUE);
    for (state, color) in [("stone", GREEN), ("dirt", BLUE)] {
        let world = world([draft.pack()], state, [0; 3]);
        world.blocks().load_table(scratch.path().join("blocks.csv")).unwrap();
        assert_eq!(Look::of(&world).colors(), [color]);
        world.blocks().set_packs([draft.pack()]);
        assert_eq!(Look::of(&world).colors(), [color]);
    }
}

#[test]
fn the_command_refuses_what_is_no_pack() {
    let scratch = tempfile::tempdir().unwrap();
    let old = Draft::default().asset("textures/blocks/stone.png", "");
    let two = Draft::default().file("a/pack.mcmeta", "").file("b/pack.mcmeta", "");
    for (bytes, problem, remedy) in [
        (b"text".to_vec(), "not a zip", "resource pack"),
        (Draft::default().file("manifest.json", "{}").zip(), "no assets", "Java Edition"),
        (old.zip(), "1.12", "1.13"),
        (two.zip(), "several packs", "one of them"),
    ] {
        fs::write(scratch.path().join("pack.zip"), bytes).unwrap();
        voxlean("profile --pack")
            .on(scratch.path().join("pack.zip"))
            .assert_refused(problem, remedy);
    }
    let absent = scratch.path().join("absent");
    voxlean("profile --pack").on(absent).assert_refused("cannot be read", "resource pack");
}
