//! Wrong usage ends with status 2, and unusable input with status 1 and a remedy.

use fastnbt::nbt;

use crate::{
    nbt::numbered_chunk,
    pack::Draft,
    run::voxlean,
    save::{Region, Save},
};

#[test]
fn wrong_usage_is_status_2() {
    let cases = [
        "inspect",
        "inspect world --at 1,2",
        "inspect world --at 1.5,2,3",
        "render",
        "render -o out.png --size 0x10",
        "render -o out.png --eye nan,0,0",
        "render -o out.png --background red",
        "profile --all --distance 64",
        "profile --distance -1",
        "profile --geometry round",
        "profile --time inf",
        "view --dimension nether",
        "--no-such-option",
    ];
    for arguments in cases {
        let [stdout, stderr] = voxlean(arguments).exits(2);
        assert!(stdout.is_empty() && stderr.starts_with("error: "), "{arguments}: {stderr}");
    }
}

#[test]
fn every_command_refuses_unusable_input() {
    let region = |nbt| Region::new().chunk([0, 0], &nbt);
    let beta = nbt!({ "xPos": 0, "zPos": 0, "TerrainPopulated": 1_i8, "Blocks": [B; 1] });
    let save = Save::new()
        .file("old/region/r.0.0.mca", region(numbered_chunk([0, 0])))
        .file("beta/region/r.0.0.mcr", region(nbt!({ "Level": beta })))
        .file("bedrock/db/CURRENT", "")
        .file("bedrock/level.dat", "")
        .file("export.mcworld", "PK")
        .file("download.zip", Draft::default().file("world/level.dat", "").zip())
        .file("unvisited/region/r.0.0.mca", "")
        .file("notes/notes.txt", "text ".repeat(2000));
    let cases = [
        ("old", "before Minecraft 1.13", "Optimize World"),
        ("beta", "before Minecraft 1.13", "Optimize World"),
        ("beta/region/r.0.0.mcr", "before Minecraft 1.13", "Optimize World"),
        ("bedrock", "Bedrock", "convert"),
        ("bedrock/level.dat", "Bedrock", "convert"),
        ("export.mcworld", "Bedrock", "convert"),
        ("download.zip", "zip archive", "unpack"),
        ("missing", "missing: there is no such file", "check the path"),
        ("unvisited", "no chunks", "visited"),
        ("notes", "no region files", "give a world's folder"),
        ("notes/notes.txt", "in no format", "give a world's folder"),
    ];
    for (input, problem, remedy) in cases {
        let render = voxlean("render -o").on(save.join("out.png"));
        for run in [voxlean("inspect --json"), voxlean("profile"), voxlean("view"), render] {
            run.on(save.join(input)).assert_refused(problem, remedy);
        }
    }
    assert!(!save.join("out.png").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn only_drawing_needs_an_adapter() {
    let save = Save::new().file("r.0.0.mca", Region::of_stone(&[[0, 0]]));
    let without_drivers = |arguments| {
        let mut run = voxlean(arguments).on(save.path());
        let drivers = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"];
        run.0.envs(drivers.map(|name| (name, save.join("none.json"))));
        run.0.env("WGPU_BACKEND", "vulkan").current_dir(save.path());
        run
    };
    without_drivers("render -o out.png").assert_refused("no graphics adapter", "install");
    without_drivers("profile --json").assert_refused("no graphics adapter", "install");
    assert_eq!(without_drivers("inspect --json").json()["columns"], 1);
}

#[cfg(target_os = "linux")]
#[test]
fn the_viewer_needs_a_display() {
    for arguments in ["", "view"] {
        let mut run = voxlean(arguments);
        run.0.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        run.assert_refused("no display", "voxlean render");
    }
}
