//! `voxlean profile`: its details, saved reports, and the page.

use std::fs;

use serde_json::Value;
use voxlean::{MemoryReport, Row, Usage};

use crate::{
    nbt::{STONE, chunk, filled_section},
    pack::Draft,
    run::{Run, voxlean},
    save::{Region, Save},
};

const MARKUP: &str = "<script>alert(1)</script>&\"";

fn scene(block: &str) -> Save {
    let sections = vec![filled_section(0, STONE), filled_section(2, block)];
    Save::new().file("r.0.0.mca", Region::new().chunk([2, 4], &chunk([2, 4], sections)))
}

fn profile(options: &str, path: impl AsRef<std::ffi::OsStr>) -> Run {
    voxlean(&format!("profile --size 64x64 {options}")).on(path)
}

/// Writes the report of a scene into its folder.
fn saved(scene: &Save, options: &str) -> (std::path::PathBuf, MemoryReport) {
    let path = scene.join("report.json");
    fs::write(&path, &profile(&format!("--json {options}"), scene.join("r.0.0.mca")).exits(0)[0])
        .unwrap();
    let report = MemoryReport::open(&path).unwrap();
    (path, report)
}

#[test]
fn every_breakdown_adds_up_to_its_whole() {
    for geometry in ["packed", "indexed"] {
        let (_, report) =
            saved(&scene("minecraft:glass"), &format!("--entities 5 --geometry {geometry}"));
        assert_eq!(Row::sum(&report.rows), report.total());
        for (_, row) in Row::walk(&report.rows).filter(|(_, row)| !row.children.is_empty()) {
            assert_eq!(Row::sum(&row.children), row.usage, "{}", row.name);
        }
        let stages = &report.rows[0].children[..2];
        assert_eq!([&*stages[0].name, &stages[1].name], ["solid", "cutout"]);
        let meshes = Row::sum(stages).used_bytes;
        assert_eq!(report.chunks.iter().map(|chunk| chunk.bytes).sum::<u64>(), meshes);
        assert_eq!(report.block_types.iter().map(|block| block.bytes).sum::<u64>(), meshes);
        assert_eq!(
            Vec::from_iter(report.heat_map.iter().map(|at| (at.min, at.bytes))),
            [([32, 64], meshes)]
        );
        let ranges = report.pages.iter().flat_map(|page| &page.ranges);
        assert_eq!(
            ranges.filter(|range| range.stage.is_some()).map(|range| range.bytes).sum::<u64>(),
            meshes
        );
        assert_eq!(report.models.iter().map(|model| model.entities).sum::<u64>(), 5);

        let balance = report.balance();
        let own = balance.payload_bytes + balance.slack_bytes + balance.staging_bytes;
        assert_eq!(own, report.total().reserved_bytes);
        let beyond =
            [balance.padding_bytes, balance.unlisted_bytes, balance.allocator_reserve_bytes];
        let all = beyond
            .into_iter()
            .sum::<Option<u64>>()
            .map(|beyond| own + balance.targets_bytes + beyond);
        assert_eq!(all, report.allocator.map(|allocator| allocator.reserved_bytes));
    }
}

#[test]
fn the_comparison_measures_what_is_in_use_and_says_what_it_computes() {
    let scene = scene(STONE);
    let (path, report) = saved(&scene, "--compare --entities 50");
    let subjects = Vec::from_iter(report.comparisons.iter().map(|each| &*each.subject));
    assert_eq!(subjects, ["terrain", "atlas", "entities"]);
    let terrain = &report.comparisons[0].techniques;
    assert_eq!(terrain[0].bytes, 2 * 6 * 256 * 128);
    assert!(terrain.is_sorted_by(|a, b| a.bytes > b.bytes));
    let in_use = terrain.iter().find(|technique| technique.is_in_use).unwrap();
    assert_eq!(in_use.bytes, report.chunks.iter().map(|chunk| chunk.bytes).sum::<u64>());

    let [table, _] = profile("--compare", path).exits(0);
    let line = |words: &str| table.lines().find(|line| line.contains(words)).unwrap();
    assert!(
        line("four vertices a face").contains("computed")
            && line("deduplicated").contains("measured")
    );
}

#[test]
fn a_sprite_is_traced_to_its_pack_and_file() {
    let scene =
        scene(STONE).file("mine.zip", Draft::default().texture("stone", [9, 9, 9, 255]).zip());
    let report =
        profile("--json --pack", scene.join("mine.zip")).on(scene.join("r.0.0.mca")).json();
    let sprites = report["sprites"].as_array().unwrap();
    let stone =
        sprites.iter().find(|sprite| sprite["file"] == "assets/minecraft/textures/block/stone.png");
    assert!(stone.expect("it is listed")["pack"].as_str().unwrap().ends_with("mine.zip"));
}

#[test]
fn a_saved_report_reads_back_whole_and_needs_no_scene() {
    let scene = scene(STONE);
    let (path, report) = saved(&scene, "--fly 3 --compare");
    assert_eq!(report.flight.as_ref().unwrap().timeline.len(), 3);
    let text = fs::read_to_string(&path).unwrap();
    assert_eq!(profile("--json", &path).exits(0)[0], text);
    // As PowerShell redirects it.
    let wide = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(MemoryReport::from_json(&wide).unwrap(), report);

    let mut renamed = report;
    renamed.rows[0].name = "Bob's\u{a0}\\maps\u{1b}".into();
    assert!(renamed.to_string().contains("Bob's\u{a0}\\maps\\u{1b} "));

    profile("--fly 3", &path).assert_refused("no scene for --fly", "profile the scene");
    fs::write(&path, text.replace("\"version\": 1", "\"version\": 7")).unwrap();
    profile("", &path).assert_refused("version 7, and this voxlean reads up to 1", "update");
    fs::write(&path, &text[..text.len() / 2]).unwrap();
    profile("", &path).assert_refused("report.json", "save one");
}

#[test]
fn a_hosts_rows_count_against_the_baseline_and_the_limit() {
    let scene = scene(STONE);
    let (baseline, mut report) = saved(&scene, "");
    let (grown, peak) = (scene.join("grown"), report.peak_reserved_bytes);
    report.rows.push(Row::group("game", [Row::new("shadows", Usage::full(1000))]));
    report.save(&grown).unwrap();

    let growth = profile("--json --baseline", &baseline).on(&grown).json()["growth"].take();
    let paths = growth.as_array().unwrap().iter().map(|change| change["path"].clone());
    assert!(paths.clone().any(|path| path == Value::from(["video memory", "game", "shadows"])));
    assert_eq!(paths.count(), 3);
    assert!(
        profile("--baseline", &baseline).on(&baseline).exits(0)[0].contains("nothing has changed")
    );

    profile(&format!("--fail-over {}", peak + 1000), &grown).exits(0);
    let [json, complaint] = profile(&format!("--json --fail-over {}", peak + 999), &grown).exits(3);
    assert!(complaint.contains("1 B over") && MemoryReport::from_json(json.as_bytes()).is_ok());
}

#[test]
fn the_page_stands_alone_and_names_stay_text_in_it() {
    let scene = scene(&format!("mod:{MARKUP}"));
    let (path, mut report) = saved(&scene, "");
    report.rows.push(Row::new(MARKUP, Usage::full(1 << 30)));
    report.save(&path).unwrap();
    for (input, options, pictures) in
        [(scene.join("r.0.0.mca"), "--fly 2 --compare", 2), (path, "", 0)]
    {
        profile(&format!("{options} --html"), scene.join("out.html")).on(input).exits(0);
        let page = fs::read_to_string(scene.join("out.html")).unwrap();
        assert!(
            page.contains("&lt;script&gt;alert(1)&lt;/script&gt;&amp;&quot;")
                && !page.contains("<script")
        );
        assert_eq!(
            [" src=", " src=\"data:", "href="].map(|link| page.matches(link).count()),
            [pictures, pictures, 0]
        );
        assert!(page.contains("<svg class=\"treemap\"") && page.contains("<svg class=\"heat\""));
        assert_eq!(page.contains("<polyline"), pictures > 0);
    }
}
