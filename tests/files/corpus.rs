//! Real regions, against what an independent reader found in them.

use std::path::{Path, PathBuf};

use glam::Vec3;
use serde_json::{Map, Value, json};
use voxlean::{Blocks, Mesher, MinecraftWorld, Stage, World};

use crate::run::voxlean;

fn corpus(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(name)
}

/// The name of each file in `folder`, with what it is known to hold.
fn files_in(folder: &str) -> Map<String, Value> {
    let text = std::fs::read(corpus("expected.json")).unwrap();
    let mut files: Map<String, Value> = serde_json::from_slice(&text).unwrap();
    files.retain(|name, _| name.starts_with(folder));
    assert!(!files.is_empty());
    files
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn inspect_agrees_on_every_region() {
    for (name, expected) in files_in("worlds/") {
        for (at, state) in expected["states_at"].as_object().unwrap() {
            let report = voxlean(&format!("inspect --json --at {at}")).on(corpus(&name)).json();
            assert_eq!(report["columns"], expected["columns"], "{name}");
            assert_eq!(report["blocks"], expected["blocks"], "{name}");
            assert_eq!(report["state_at"], *state, "{name} at {at}");
            assert_eq!(report["warnings"], json!([]), "{name}");
        }
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn a_region_of_1_12_is_refused() {
    let run = voxlean("inspect").on(corpus("worlds/versions/1.12.2/r.0.0.mca"));
    run.assert_refused("before Minecraft 1.13", "Optimize World");
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn as_opaque_cubes_the_mesh_covers_the_solid_faces() {
    for (name, expected) in files_in("worlds/") {
        // In a table of nothing but air, every other block is unknown and so an opaque cube.
        let world = World::new(Blocks::new(), MinecraftWorld::open(corpus(&name)).unwrap());
        let mut mesher = Mesher::default();
        let mut area = 0.0;
        for chunk in world.chunks().unwrap() {
            for quad in mesher.mesh(&world, chunk).unwrap().quads(Stage::Solid) {
                let [a, b, _, d] = quad.map(|vertex| Vec3::from(vertex.position));
                area += f64::from((b - a).cross(d - a).length());
            }
        }
        assert_eq!(Some(area), expected["solid_faces"].as_f64(), "{name}");
    }
}

const PACKS: [&str; 2] = ["packs/PixelPerfectionCE.zip", "packs/GoodVibes.zip"];

#[test]
#[ignore = "needs ../shared/corpus"]
fn real_packs_dress_real_worlds_with_no_warning_but_of_size() {
    for pack in PACKS {
        let run = voxlean("profile --all --json --size 64x64 --pack").on(corpus(pack));
        let report = run.on(corpus("worlds/many-blocks")).json();
        let mut warnings = report["warnings"].as_array().unwrap().iter();
        assert!(warnings.all(|line| line.as_str().unwrap().contains("scaled down")), "{report}");
    }
}

/// `VOXLEAN_GAME_ASSETS` may name the game's client jar, which no corpus can hold.
#[test]
#[ignore = "needs ../shared/corpus"]
fn a_whole_pack_fills_95_percent_of_its_atlas() {
    let scratch = tempfile::tempdir().unwrap();
    let game = std::env::var_os("VOXLEAN_GAME_ASSETS").map(PathBuf::from);
    for pack in PACKS.map(corpus).into_iter().chain(game) {
        let run = voxlean("atlas --json -o").on(scratch.path().join("atlas.png"));
        let report = run.on("--pack").on(&pack).json();
        assert!(report["occupancy"].as_f64().unwrap() >= 0.95, "{pack:?}: {report}");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn inspect_agrees_on_every_schematic() {
    for (name, expected) in files_in("schematics/") {
        let report = voxlean("inspect --json").on(corpus(&name)).json();
        assert_eq!(report["blocks"], expected["blocks"], "{name}");
        assert_eq!(report["warnings"], json!([]), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn inspect_agrees_on_every_vox_scene() {
    for (name, expected) in files_in("vox/") {
        let report = voxlean("inspect --json").on(corpus(&name)).json();
        let counts = report["blocks"].as_object().unwrap().values();
        assert_eq!(expected["voxels"], counts.filter_map(Value::as_u64).sum::<u64>(), "{name}");
        let max = [0, 1, 2].map(|axis| expected["size"][axis].as_u64().unwrap() - 1);
        assert_eq!(report["bounds"], json!({ "min": [0, 0, 0], "max": max }), "{name}");
        assert_eq!(report["warnings"], json!([]), "{name}");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn advice_on_options_holds_for_real_worlds() {
    for (name, options) in [
        ("village", ""),
        ("forest", "--distance 256 --quality high"),
        ("nether", "--geometry indexed"),
        ("many-blocks", "--geometry indexed"),
    ] {
        let profile = |options: &str| {
            voxlean(&format!("profile --json {options}")).on(corpus("worlds").join(name)).json()
        };
        assert!(!crate::advice::follow_options(profile, options).is_empty(), "{name}");
    }
}
