//! `profile --fail-over` gives the same verdict every time.

use crate::run::voxlean;

#[test]
fn the_peak_is_the_same_in_every_run_that_has_a_limit() {
    let peak = || {
        let run = voxlean(
            "profile --json --distance 96 --size 64x64 --fly 20 --workers 4 --fail-over 1GiB",
        );
        run.json()["peak_reserved_bytes"].as_u64().unwrap()
    };
    assert_eq!([peak(), peak()], [peak(); 2]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_report_opens_with_what_the_device_holds() {
    let [text, noise] = voxlean("profile --distance 32 --size 64x64").exits(0);
    assert!(text.starts_with("on the device, less targets") && noise.is_empty(), "{text}{noise}");
}
