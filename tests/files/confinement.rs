//! No name, reference or link in a pack leads to a file outside it.

use serde_json::json;
use voxlean::{BedrockModel, Pack};

use crate::{
    bedrock::geometry,
    pack::{Draft, Look, RED, png, world},
    save::Save,
};

fn red() -> Vec<u8> {
    png([16, 16], |_, _| RED)
}

fn stone_in(pack: Pack) -> Look {
    Look::of(&world([pack], "stone", [0; 3]))
}

fn folder(save: Save, draft: &Draft) -> Save {
    draft.0.iter().fold(save, |save, (path, bytes)| save.file(&format!("pack/{path}"), bytes))
}

#[test]
fn a_reference_cannot_leave_a_folder_or_a_zip() {
    let mut save = Save::new().file("outside.png", red()).file("outside.json", "{}");
    for name in
        ["minecraft:../../../../outside".into(), format!(":{}", save.join("outside").display())]
    {
        let textured = json!({ "parent": "block/cube_all", "textures": { "all": name } });
        for (model, file) in
            [(textured, "outside.png"), (json!({ "parent": name }), "outside.json")]
        {
            let draft =
                Draft::with_cubes().model("red", model).stone(json!({ "model": "block/red" }));
            let zip = draft.clone().asset("textures/../../../../outside.png", red()).zip();
            save = folder(save, &draft).file("pack.zip", zip);
            for pack in ["pack", "pack.zip"] {
                let look = stone_in(Pack::open(save.join(pack)).unwrap());
                look.assert_stone_fell_back(&format!("{file}: no pack has this file"));
            }
        }
    }
}

#[test]
fn an_overlay_or_a_link_cannot_leave_a_folder() {
    let meta = json!({ "overlays": { "entries": [{ "directory": "..", "formats": 1 }] } });
    let save = Save::new()
        .file("assets/minecraft/textures/block/stone.png", red())
        .file("pack/assets/minecraft/textures/block/note.txt", "")
        .file("pack/pack.mcmeta", meta.to_string());
    #[cfg(unix)]
    for (target, link) in [
        (
            "assets/minecraft/textures/block/stone.png",
            "pack/assets/minecraft/textures/block/stone.png",
        ),
        ("assets/minecraft", "pack/assets/minecraft/models"),
    ] {
        std::os::unix::fs::symlink(save.join(target), save.join(link)).unwrap();
    }
    let built_in = Look::of(&world([], "stone", [0; 3])).colors();
    assert_eq!(stone_in(Pack::open(save.join("pack")).unwrap()).colors(), built_in);
}

/// The warnings for the model in a pack whose entity lists `texture`.
fn fox_warnings(save: Save, texture: &str) -> Vec<String> {
    let description = json!({ "geometry": { "a": "geometry.fox" }, "textures": { "a": texture } });
    let entity = json!({ "minecraft:client_entity": { "description": description } });
    let save = save
        .file("pack/entity/fox.json", entity.to_string())
        .file("pack/models/fox.geo.json", geometry(json!([])));
    let loaded = BedrockModel::open(save.join("pack/models/fox.geo.json")).load().unwrap();
    loaded.warnings.iter().map(ToString::to_string).collect()
}

#[test]
fn an_entity_s_texture_cannot_leave_its_pack() {
    // Were it read, it would be named as damaged.
    let save = || Save::new().file("pack.png", "secret");
    let absolute = save();
    let name = absolute.join("pack").display().to_string();
    for (save, name) in [(save(), "../pack"), (absolute, &name)] {
        let warnings = fox_warnings(save, name);
        assert!(warnings[0].contains("lies outside its pack"), "{warnings:?}");
    }
    assert!(!fox_warnings(save(), "").concat().contains("pack.png"));
}

#[cfg(unix)]
#[test]
fn a_model_s_companions_are_not_reached_through_links_to_the_outside() {
    for (target, link, texture) in [
        ("out", "pack/textures", "textures/fox"),
        ("out/fox.png", "pack/models/fox.png", "models/fox"),
    ] {
        let save = Save::new().file("out/fox.png", red()).file("pack/models/note.txt", "");
        std::os::unix::fs::symlink(save.join(target), save.join(link)).unwrap();
        let warnings = fox_warnings(save, texture);
        assert!(
            warnings[0].contains("outside") && warnings[1].contains("no texture"),
            "{warnings:?}"
        );
    }
}
