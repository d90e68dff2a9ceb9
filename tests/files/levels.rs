//! Distant terrain from the command line, and its cache of a Minecraft world.

use std::fs;

use serde_json::{Value, json};

use crate::{
    nbt::filled_chunk,
    run::{voxlean, within},
    save::{Region, Save},
};

const VIEW: &str =
    "world --detail 32 --distance 2000 --eye -300,200,0 --look-at 0,0,0 --size 96x64";

fn region(block: &str) -> Region {
    let places = (0..64).map(|index| [index % 8, index / 8]);
    places.fold(Region::new(), |region, place| region.chunk(place, &filled_chunk(place, block)))
}

#[test]
fn a_region_that_has_changed_is_read_again_and_no_cache_lies_in_the_world() {
    let save = Save::new().file("world/region/r.0.0.mca", region("minecraft:stone"));
    let render = |cache: &str| {
        within(&save, &format!("render {VIEW} --quality low --cache {cache} -o out.png")).exits(0);
        fs::read(save.join("out.png")).unwrap()
    };
    let stone = render("none");
    assert_eq!(fs::read_dir(save.path()).unwrap().count(), 2);
    assert!([render("kept"), render("kept")] == [stone.clone(), stone.clone()]);
    assert_eq!(
        ["kept", "world"].map(|name| fs::read_dir(save.join(name)).unwrap().count()),
        [1; 2]
    );

    fs::write(save.join("world/region/r.0.0.mca"), region("minecraft:sand")).unwrap();
    let sand = render("kept");
    assert!(sand != stone && sand == render("none"));
}

#[test]
fn a_report_gives_each_level_and_keeps_them_when_it_is_saved() {
    let report = voxlean("profile --json --detail 32 --distance 200 --size 32x32").json();
    let levels = report["terrain"]["levels"].as_array().unwrap();
    let of = |key: &str| Value::from_iter(levels.iter().map(|level| level[key].clone()));
    assert_eq!([of("cell"), of("reach")], [json!([1, 2, 4]), json!([32, 64, 200])]);
    let sum = |key: &str| levels.iter().map(|level| level[key].as_u64().unwrap()).sum::<u64>();
    assert_eq!(
        [json!(sum("chunks")), json!(sum("quads"))],
        ["chunks", "quads"].map(|key| report["terrain"][key].clone())
    );
    assert!(sum("used_bytes") <= report["terrain"]["used_bytes"].as_u64().unwrap());

    let save = Save::new().file("report.json", report.to_string());
    assert_eq!(within(&save, "profile report.json --json").json()["terrain"], report["terrain"]);
    assert!(within(&save, "profile report.json").exits(0)[0].contains("4×4"));
}

#[test]
fn all_of_a_world_has_full_detail_unless_less_is_asked_for() {
    let save = Save::new().file("world/region/r.0.0.mca", region("minecraft:stone"));
    let cells = ["", "--detail 64"].map(|option| {
        let arguments = format!(
            "profile world --json --all --cache none --eye 3000,99,0 --size 32x32 {option}"
        );
        within(&save, &arguments).json()["terrain"]["levels"][0]["cell"].clone()
    });
    assert_eq!(cells, [1, 32]);
}
