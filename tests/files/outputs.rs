//! No output harms a file that was there: neither an input, nor its own forerunner.

use std::fs;

use serde_json::json;

use crate::{
    bedrock::geometry,
    pack::{Draft, RED, png},
    run::{Run, within},
    save::{Region, Save},
};

#[test]
fn an_input_is_not_overwritten_even_if_it_was_only_found() {
    let (picture, stone) =
        (png([2, 2], |_, _| RED), "pack/assets/minecraft/textures/block/stone.png");
    let save = Save::new()
        .file("fox.geo.json", geometry(json!([{ "name": "body" }])))
        .file("fox.png", &picture)
        .file("blocks.csv", "name,textures\ngame:lamp,lamp.png")
        .file("lamp.png", &picture)
        .file(stone, &Draft::default().texture("stone", RED).0[0].1);
    for (command, output) in [
        ("render fox.geo.json --size 8x8 -o", "./fox.png"),
        ("atlas --blocks blocks.csv -o", "lamp.png"),
        ("atlas --pack pack -o", stone),
    ] {
        let before = fs::read(save.join(output)).unwrap();
        within(&save, command).on(output).assert_refused("it is the input", "another name");
        assert!(fs::read(save.join(output)).unwrap() == before);
    }
    (0..2).for_each(|_| drop(within(&save, "atlas --pack pack -o pack/atlas.png").exits(0)));
}

#[test]
fn a_write_protected_file_is_not_replaced() {
    let save = Save::new().file("r.0.0.mca", Region::of_stone(&[[0, 0]]));
    for (command, output) in
        [("convert r.0.0.mca", "a.voxlean"), ("convert r.0.0.mca", "a.glb"), ("atlas -o", "a.png")]
    {
        fs::write(save.join(output), "precious").unwrap();
        let mut permissions = save.join(output).metadata().unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(save.join(output), permissions).unwrap();
        within(&save, command).on(output).assert_refused("write-protected", "another output");
        assert_eq!(fs::read(save.join(output)).unwrap(), b"precious");
    }
}

#[cfg(unix)]
mod cut_off {
    use std::{os::unix::process::ExitStatusExt, process::Command};

    use super::*;

    #[test]
    fn a_full_disk_leaves_the_former_picture_and_page() {
        let save = Save::new().file("a.png", "old").file("a.html", "old");
        let report = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/library/version-1/yard.json");
        for (command, output) in
            [("atlas -o a.png", "a.png"), (r#"profile "$1" --html a.html"#, "a.html")]
        {
            // A limit on the size of files stands in for a full disk.
            let script = format!(r#"trap '' XFSZ; ulimit -f 1; exec "$0" {command}"#);
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_voxlean"), report])
                .current_dir(save.path());
            Run(shell).assert_refused("cannot be written", "make room");
            assert_eq!(fs::read(save.join(output)).unwrap(), b"old");
        }
        assert_eq!(fs::read_dir(save.path()).unwrap().count(), 2);
    }

    #[test]
    fn ctrl_c_leaves_no_part() {
        // A far chunk's data is in a pipe that nothing opens, so the conversion waits there.
        let far = Region::of_stone(&[[320, 320], [322, 320]]).raw([321, 320], 130, &[]);
        let save =
            Save::new().file("w/r.10.10.mca", far).file("w/r.0.0.mca", Region::of_stone(&[[0, 0]]));
        assert!(
            Command::new("mkfifo").arg(save.join("w/c.321.320.mcc")).status().unwrap().success()
        );
        // A shell's background job, which these tests may be, ignores Ctrl+C. A handler is not inherited.
        let _ = ctrlc::set_handler(|| std::process::exit(130));
        for (output, signal) in [("a.voxlean", 2), ("a.glb", 2), ("a.glb", 15)] {
            let mut child = within(&save, "convert w").on(output).0.spawn().unwrap();
            while fs::read_dir(save.path()).unwrap().count() < 2 {
                assert!(child.try_wait().unwrap().is_none(), "it ended before it wrote");
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {}", child.id())])
                .status()
                .unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(signal));
            assert_eq!(fs::read_dir(save.path()).unwrap().count(), 1);
        }
    }
}
