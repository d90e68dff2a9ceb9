//! `voxlean profile PACK`.

use serde_json::json;

use crate::{
    nbt::{STONE, filled_chunk},
    pack::{Draft, RED},
    run::{voxlean, within},
    save::{Region, Save},
};

fn draft() -> Draft {
    Draft::default().texture("stone", RED).texture("unused", [1, 2, 3, 255])
}

#[test]
fn a_zip_a_jar_and_a_folder_cost_what_their_atlas_does() {
    let files = draft().0.into_iter().map(|(path, bytes)| (format!("folder/{path}"), bytes));
    let zips = ["pack.zip", "mods/one.jar"].map(|name| (name.into(), draft().zip()));
    let save = files.chain(zips).fold(Save::new(), |save, (name, bytes)| save.file(&name, bytes));
    let atlas = within(&save, "atlas --json --pack pack.zip -o atlas.png").json();
    for name in ["pack.zip", "mods/one.jar", "mods", "folder"] {
        let [text, _] = voxlean("profile --json").on(save.join(name)).exits(0);
        assert!(!text.contains(&*save.path().to_string_lossy()), "{name}");
        let report: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(report["total"]["reserved_bytes"], atlas["bytes"], "{name}");
        assert_eq!((&report["adapter"], &report["terrain"]["quads"]), (&json!(""), &json!(0)));
        let sprites = report["sprites"].as_array().unwrap().iter();
        assert_eq!(sprites.filter(|sprite| sprite["pack"].is_string()).count(), 2, "{name}");
    }
}

#[test]
fn a_world_with_a_jar_beside_it_is_still_a_world() {
    let region = Region::new().chunk([0, 0], &filled_chunk([0, 0], STONE));
    let save = Save::new().file("region/r.0.0.mca", region).file("server.jar", draft().zip());
    assert_eq!(within(&save, "profile --json --size 8x8 .").json()["terrain"]["chunks"], 1);
}

#[test]
fn what_has_nothing_to_measure_is_refused() {
    let save = Save::new()
        .file("pack.zip", draft().zip())
        .file("models.zip", Draft::default().model("stone", "{}").zip())
        .file("world.zip", Draft::default().file("world/level.dat", "").zip());
    for (arguments, problem, remedy) in [
        ("pack.zip --fly 3", "no scene for --fly", "--pack"),
        ("pack.zip --vram-budget 9MiB", "no scene for --vram-budget", "--pack"),
        ("models.zip", "no block textures", "--pack"),
        ("world.zip", "no assets folder", "unpack it"),
    ] {
        within(&save, &format!("profile {arguments}")).assert_refused(problem, remedy);
    }
}
