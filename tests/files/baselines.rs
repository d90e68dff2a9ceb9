//! `profile --baseline`: the verdict, and baselines of other scenes and of earlier versions.

use std::fs;

use serde_json::{Value, json};
use voxlean::{MemoryReport, Row, Usage};

use crate::{
    nbt::{STONE, filled_chunk},
    run::{Run, within},
    save::{Region, Save},
};

fn region(columns: &[[i32; 2]]) -> Region {
    columns.iter().fold(Region::new(), |region, &at| region.chunk(at, &filled_chunk(at, STONE)))
}

fn profile(save: &Save, options: &str) -> Run {
    within(save, &format!("profile --size 64x36 {options}"))
}

/// With a world, and its report as `before.json`.
fn with_baseline() -> Save {
    let save = Save::new().file("private/home/r.0.0.mca", region(&[[0, 0], [2, 0]]));
    let [report, _] = profile(&save, "--json").on(save.join("private/home")).exits(0);
    assert!(!report.contains("private"));
    save.file("before.json", report)
}

#[test]
fn growth_past_a_share_fails_and_the_verdict_leads() {
    let save = with_baseline();
    let [same, complaints] =
        profile(&save, "private/home/ --baseline before.json --fail-over 0%").exits(0);
    assert!(same.starts_with("passed: ") && complaints.is_empty(), "{same}{complaints}");

    let mut report = MemoryReport::open(save.join("before.json")).unwrap();
    report.rows.push(Row::new("game", Usage::full(report.balance().payload_bytes / 10)));
    report.save(save.join("after.json")).unwrap();
    let judged = |limit| {
        profile(
            &save,
            &format!("after.json --baseline before.json --html out.html --fail-over {limit}"),
        )
    };
    assert_eq!(judged("10.1% --json").json()["verdict"]["is_over"], false);
    let [table, complaint] = judged("9.9%").exits(3);
    assert!(table.starts_with("FAILED: video memory in use has grown by 10.00%"), "{table}");
    assert!(table.lines().nth(2).unwrap().starts_with("since the baseline"), "{table}");
    assert!(complaint.contains("over the limit of 9.9%"), "{complaint}");
    let page = fs::read_to_string(save.join("out.html")).unwrap();
    assert!(page.contains("</h1><section class=\"verdict failed\">"));

    let [shrunk, _] = profile(&save, "before.json --baseline after.json --fail-over 0%").exits(0);
    assert!(shrunk.contains("has shrunk by 9.09%"), "{shrunk}");
}

#[test]
fn a_share_needs_a_baseline_and_a_number() {
    let save = Save::new();
    profile(&save, "--fail-over 5%").assert_refused("something to grow from", "--baseline");
    for limit in ["-5%", "%", "NaN%", "inf%", "5,5%", "5%%"] {
        let [_, complaint] = profile(&save, &format!("--fail-over={limit}")).exits(2);
        assert!(complaint.contains("as in 2.5%"), "{complaint}");
    }
}

#[test]
fn a_baseline_of_another_scene_is_pointed_out() {
    let save = with_baseline()
        .file("away/r.0.0.mca", region(&[[0, 0], [2, 0]]))
        .file("moved/home/r.0.0.mca", region(&[[20, 20]]))
        .file("built/home/r.0.0.mca", region(&[[0, 0], [1, 1], [2, 0]]));
    let remark = |options: &str| {
        let mut report = profile(&save, &format!("--json --baseline before.json {options}")).json();
        report["verdict"]["other_scene"].take()
    };
    assert_eq!(remark("private/home --geometry indexed --quality medium"), Value::Null);
    assert_eq!(remark("away"), "it shows home, and this report away");
    assert_eq!(remark("moved/home"), "its terrain lies elsewhere");
    assert_eq!(remark("built/home"), "its terrain has another shape");
    assert_eq!(
        remark("private/home --distance 64"),
        "it holds the whole world, and this report 64 blocks around"
    );
    let [table, warning] = profile(&save, "away --baseline before.json").exits(0);
    assert!(
        table.lines().nth(1).unwrap().contains("another scene")
            && warning.contains("another scene")
    );
}

#[test]
fn rows_that_were_renamed_have_not_grown() {
    let older = include_str!("../library/version-1/yard.json");
    let newer =
        older.replace("\"looks\"", "\"materials\"").replace("templates\"", "block shapes\"");
    assert_ne!(older, newer);
    let save = Save::new().file("older.json", older).file("newer.json", newer);
    let report = profile(&save, "--json newer.json --baseline older.json").json();
    assert_eq!((&report["growth"], &report["verdict"]["other_scene"]), (&json!([]), &Value::Null));

    let live = with_baseline();
    for [table, _] in
        [profile(&save, "older.json").exits(0), profile(&live, "before.json").exits(0)]
    {
        assert!(table.contains("materials") && table.contains("block shapes"), "{table}");
        assert!(!table.contains("looks") && !table.contains("template"), "{table}");
    }
}
