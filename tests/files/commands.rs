//! What `inspect`, `profile` and `render` give. The last two need a graphics adapter.

use std::{fs, io::Cursor};

use serde_json::{Value, json};

use crate::{
    nbt::{STONE, chunk, filled_section},
    run::voxlean,
    save::{Region, Save},
};

/// Stone from -16,-16,-32 to -1,-1,-17 under cave air, and a damaged chunk.
fn cube() -> Save {
    let sections = vec![filled_section(-1, STONE), filled_section(0, "minecraft:cave_air")];
    let region = Region::new().chunk([-1, -2], &chunk([-1, -2], sections)).raw([-5, -5], 9, &[]);
    Save::new().file("region/r.-1.-1.mca", region)
}

#[test]
fn inspect_prints_only_json_and_warns_on_standard_error() {
    let save = cube();
    let [stdout, stderr] = voxlean("inspect --json --at -3,-4,-20").on(save.path()).exits(0);
    let warning = stderr.strip_prefix("warning: ").unwrap().trim_end();
    assert!(warning.contains("r.-1.-1.mca: skipped chunk -5,-5"), "{warning}");
    let expected = json!({
        "columns": 1,
        "unfinished_columns": 0,
        "damaged_columns": 1,
        "blocks": { STONE: 4096 },
        "bounds": { "min": [-16, -16, -32], "max": [-1, -1, -17] },
        "state_at": STONE,
        "warnings": [warning],
    });
    assert_eq!(serde_json::from_str::<Value>(&stdout).unwrap(), expected);
}

#[test]
fn inspect_finds_air_beyond_the_data() {
    let report = voxlean("inspect --json --at -2147483648,2147483647,0").on(cube().path()).json();
    assert_eq!(report["state_at"], "minecraft:air");
}

#[test]
fn inspect_chooses_a_dimension() {
    let save = cube().file("DIM1/region/r.0.0.mca", Region::of_stone(&[[0, 0], [1, 0]]));
    assert_eq!(voxlean("inspect --json --dimension end").on(save.path()).json()["columns"], 2);
}

#[test]
fn a_name_from_a_file_cannot_command_the_terminal() {
    let nbt = chunk([0, 0], vec![filled_section(0, "mod:\x1b[2J")]);
    let save = Save::new().file("r.0.0.mca", Region::new().chunk([0, 0], &nbt));
    for text in voxlean("inspect --at 0,0,0").on(save.path()).exits(0) {
        assert!(text.contains(r"mod:\u{1b}[2J") && !text.contains('\x1b'), "{text}");
    }
}

#[test]
fn profile_has_every_key() {
    let usages = ["terrain", "atlas", "entities", "staging", "total"]
        .map(|part| format!("{part}/used_bytes {part}/reserved_bytes"));
    let others = "terrain/chunks terrain/vertices frame/draws frame/calls frame/quads_drawn \
                  ram/block_bytes ram/light_bytes targets_bytes";
    for geometry in ["packed", "indexed"] {
        let arguments = format!("profile --json --all --size 32x32 --geometry {geometry}");
        let report = voxlean(&arguments).on(cube().path()).json();
        for key in usages.join(" ").split(' ').chain(others.split(' ')) {
            assert!(report.pointer(&format!("/{key}")).is_some_and(Value::is_u64), "{key}");
        }
        assert_eq!(report["geometry"], geometry);
        assert_eq!(report["terrain"]["faces"], 6 * 256);
        assert!((6..6 * 256).contains(&report["terrain"]["quads"].as_u64().unwrap()));
        assert_eq!(report["warnings"].as_array().unwrap().len(), 1);
        assert!(report["adapter"].is_string() && report.get("allocator").is_some());
    }
}

#[test]
fn render_writes_the_same_png_of_the_asked_size_each_time() {
    let (save, output) = (cube(), Save::new());
    let [first, second] = ["first.png", "second.png"].map(|name| {
        let run = voxlean(
            "render --size 67x41 --background ff00ff --eye -40,-2.5,-50 --look-at -8,-8,-24 \
             --time -1.5 --seed -7 --distance 96 -o",
        );
        assert_eq!(run.on(output.join(name)).on(save.path()).exits(0)[0], "");
        fs::read(output.join(name)).unwrap()
    });
    assert!(first == second);

    let mut reader = png::Decoder::new(Cursor::new(first)).read_info().unwrap();
    assert_eq!(reader.info().size(), (67, 41));
    let mut rgba = vec![0; 67 * 41 * 4];
    reader.next_frame(&mut rgba).unwrap();
    let (pixels, background) = (rgba.as_chunks::<4>().0, [255, 0, 255, 255]);
    assert_eq!(pixels[0], background);
    assert_ne!(pixels[20 * 67 + 33], background);
}
