//! The entities that `render` and `profile` put in a scene. These need a graphics adapter.

use std::fs;

use serde_json::Value;

use crate::{
    nbt::{STONE, chunk, filled_section},
    run::voxlean,
    save::{Region, Save},
};

const SMALL_SCENE: &str = "--distance 80 --size 160x90";

fn entities(options: &str) -> Value {
    voxlean(&format!("profile --json {SMALL_SCENE} {options}")).json()["entities"].take()
}

#[test]
fn ten_thousand_take_320_kb_and_two_draws_a_model_at_most() {
    let report = entities("--entities 10000");
    let [count, models, draws, bytes] =
        ["count", "models", "draws", "instance_bytes"].map(|key| report[key].as_u64().unwrap());
    assert_eq!((count, models), (10_000, 3));
    assert!(bytes <= 320_000 && (models..=2 * models).contains(&draws), "{report}");
}

#[test]
fn herds_are_in_the_opening_view_unless_none_are_asked_for() {
    assert_ne!(entities("")["draws"], 0);
    assert_eq!(entities("--entities 0")["count"], 0);
    voxlean("profile --entities 1000001").exits(2);
}

#[test]
fn the_picture_depends_on_the_time_and_not_on_the_workers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("frame.png");
    for population in ["", "--entities 200"] {
        let [first, again, later] = [(7, 1), (7, 3), (8, 3)].map(|(time, workers)| {
            let options = format!("{SMALL_SCENE} {population} --time {time} --workers {workers}");
            voxlean(&format!("render {options} -o")).on(&path).exits(0);
            fs::read(&path).unwrap()
        });
        assert!(first == again && first != later, "{population}");
    }
}

#[test]
fn a_saved_world_has_only_the_crowd_that_is_asked_for() {
    let region = Region::new().chunk([0, 0], &chunk([0, 0], vec![filled_section(0, STONE)]));
    let save = Save::new().file("region/r.0.0.mca", region);
    let facing_the_sky = "--entities 9 --eye 8,40,8 --look-at 8,90,9";
    for (options, count, has_ground) in
        [("", 0, true), ("--entities 500 --all", 500, true), (facing_the_sky, 9, false)]
    {
        let [stdout, stderr] =
            voxlean(&format!("profile --json --size 160x90 {options}")).on(save.path()).exits(0);
        assert_eq!(serde_json::from_str::<Value>(&stdout).unwrap()["entities"]["count"], count);
        assert_eq!(stderr.contains("no ground is in view"), !has_ground, "{stderr}");
    }
}
