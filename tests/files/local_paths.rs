//! Nothing that gets shared tells of the computer that it was made on, and no name steers a terminal.

use std::fs;

use serde_json::json;
use voxlean::{BedrockModel, Blocks, World, WorldFile};

use crate::{
    bedrock::geometry,
    nbt::filled_chunk,
    pack::{Draft, RED, png},
    run::{voxlean, within},
    save::{Region, Save},
};

#[test]
fn no_output_holds_the_folders_around_its_inputs() {
    let region = (0..)
        .zip(["stone", "dirt", "game:lamp"])
        .fold(Region::new(), |region, (x, name)| region.chunk([x, 0], &filled_chunk([x, 0], name)));
    let cube = json!([{ "name": "body", "cubes": [{ "origin": [0, 0, 0], "size": [4, 4, 4], "uv": [0, 0] }] }]);
    let pack = Draft::default().texture("stone", RED).asset("textures/block/dirt.png", "broken");
    let save = Save::new()
        .file("private/world/r.0.0.mca", region.raw([5, 0], 2, b"broken"))
        .file("private/pack.zip", pack.zip())
        .file("private/blocks.csv", "name,textures\ngame:lamp,lamp.png\ngame:gone,gone.png")
        .file("private/lamp.png", png([2, 2], |_, _| RED))
        .file("private/fox.geo.json", geometry(cube))
        .file("private/fox.png", "broken");
    let [world, pack, table, model] = ["world", "pack.zip", "blocks.csv", "fox.geo.json"]
        .map(|name| save.join("private").join(name));
    let dressed =
        |command| voxlean(command).on("--pack").on(&pack).on("--blocks").on(&table).on(&world);

    dressed("convert").on(save.join("out.glb")).exits(0);
    let profile = dressed("profile --json --size 64x64 --entities 1").on("--model").on(&model);
    let [relative, _] = within(&save, "profile --json --size 64x64 private/world").exits(0);
    let [report, _] = profile.on("--html").on(save.join("out.html")).exits(0);
    let mut world = World::empty(Blocks::new());
    world.entities_mut().add_model(&BedrockModel::open(&model).load().unwrap().model).unwrap();
    WorldFile::new(save.join("out.voxlean")).save(&world).write(|_, _| {}).unwrap();
    let (world, _) = WorldFile::open(save.join("out.voxlean"), Blocks::new()).unwrap();
    assert_eq!(world.entities().models().next().unwrap().0, "fox.geo.json");

    let read = |name| String::from_utf8_lossy(&fs::read(save.join(name)).unwrap()).into_owned();
    for (text, kept) in [
        (read("out.glb"), "pack.zip/assets/minecraft/textures/block/stone.png"),
        (read("out.html"), "gone.png"),
        (relative, "world/r.0.0.mca"),
        (report, "pack.zip/assets/minecraft/textures/block/dirt.png"),
        (read("out.html"), "world/r.0.0.mca"),
    ] {
        assert!(text.contains(kept) && !text.contains("private"), "{kept}");
    }
}

#[test]
fn control_and_direction_characters_reach_no_terminal() {
    let name = "mod:a\u{1b}[2J\u{9b}\u{202e}\u{2066}é";
    let save =
        Save::new().file("r.0.0.mca", Region::new().chunk([0, 0], &filled_chunk([0, 0], name)));
    for command in
        ["inspect --at 0,0,0", "inspect --json", "profile --size 8x8", "profile --size 8x8 --json"]
    {
        let text = voxlean(command).on(save.path()).exits(0).concat();
        assert!(
            text.contains('é') && !text.contains(['\u{1b}', '\u{9b}', '\u{202e}', '\u{2066}']),
            "{text}"
        );
    }
    assert_eq!(voxlean("inspect --json").on(save.path()).json()["blocks"][name], 4096);
}
