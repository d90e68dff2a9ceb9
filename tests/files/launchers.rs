//! The game's own files, from the launcher that a world lies in.

use fastnbt::nbt;

use crate::{
    pack::{Draft, RED},
    run::within,
    save::{Compression, Region, Save},
};

fn launcher(game: &str, version: &str) -> Save {
    let level = Compression::Gzip.apply(&nbt!({ "Data": { "Version": { "Name": version } } }));
    Save::new()
        .file(&format!("{game}/saves/w/region/r.0.0.mca"), Region::of_stone(&[[0, 0]]))
        .file(&format!("{game}/saves/w/level.dat"), level)
}

#[test]
fn each_launcher_s_jar_and_mods_and_the_world_s_pack_are_found_and_named() {
    let pack = Draft::default().texture("stone", RED).zip();
    let layouts = [
        (".minecraft", ".minecraft/versions/1.21.4/1.21.4.jar"),
        (
            "instances/a/minecraft",
            "libraries/com/mojang/minecraft/1.21.4/minecraft-1.21.4-client.jar",
        ),
        ("Instances/a", "Install/versions/1.21.4/1.21.4.jar"),
        ("profiles/a", "meta/versions/1.21.4-0.16.9/1.21.4-0.16.9.jar"),
    ];
    for (game, jar) in layouts {
        let save = launcher(game, "1.21.4")
            .file(jar, &pack)
            .file(&jar.replace("1.21.4", "1.21.40"), &pack)
            .file(&format!("{game}/mods/a.jar"), &pack)
            .file(&format!("{game}/saves/w/resources.zip"), &pack);
        let told =
            |packs| within(&save, &format!("inspect {game}/saves/w {packs}")).exits(0)[1].clone();
        let note = told("--pack auto").replace('\\', "/");
        let places = [jar, "/mods", "/resources.zip"].map(|name| note.find(name));
        assert!(places[0].is_some() && places.is_sorted(), "{note}");
        assert_eq!([told(""), told("--pack none")], ["", ""]);
    }
}

#[test]
fn the_jar_gives_the_look_and_a_missing_one_is_pointed_out() {
    let save = launcher("game", "1.21.4")
        .file("game/versions/1.21.4/1.21.4.jar", Draft::default().texture("stone", RED).zip());
    within(&save, "atlas game/saves/w --pack auto -o atlas.png").exits(0);
    let atlas = voxlean::Image::from_png(&std::fs::read(save.join("atlas.png")).unwrap()).unwrap();
    assert!(atlas.rgba().as_chunks().0.contains(&RED));
    for version in ["1.20.1", "../1.21.4"] {
        let [_, told] =
            within(&launcher("game", version), "inspect game/saves/w --pack auto").exits(0);
        assert!(told.contains(&format!("no client jar of {version}")), "{told}");
    }
}

#[test]
fn snapshots_and_loaders_have_their_own_names_for_a_jar() {
    let layouts = [
        ("game", "26.3 Snapshot 2", "26.3-snapshot-2"),
        ("game", "1.21 Release Candidate 1", "1.21-rc1"),
        ("game", "1.21.1", "neoforge-21.1.77"),
        ("game/versions/mine", "1.21.1", "mine"),
    ];
    for (game, version, name) in layouts {
        let jar = Draft::default().texture("stone", RED).zip();
        let save = launcher(game, version).file(&format!("game/versions/{name}/{name}.jar"), jar);
        let [_, told] = within(&save, &format!("inspect {game}/saves/w --pack auto")).exits(0);
        assert!(told.contains(&format!("{name}.jar")), "{told}");
    }
}
