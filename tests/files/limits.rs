//! Small files that would take vast amounts of memory or time are refused, by the limit's name.

use std::io::{self, Read};

use fastnbt::{Value, nbt};
use flate2::read::ZlibEncoder;
use serde_json::json;
use voxlean::{BedrockModel, Blocks, MemoryReport, MinecraftWorld, Pack, Row, Usage};

use crate::{
    bedrock::geometry,
    nbt::{STONE, chunk, filled_chunk, with},
    pack::Draft,
    run::voxlean,
    save::{Compression, Region, Save},
    schematic::{self, Grid},
};

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: voxlean::Result<T>, words: &str) {
    let error = outcome.unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

/// The plain NBT of `compound`, with a list of `count` empty compounds more.
fn with_list(compound: &Value, name: &str, count: u32) -> Vec<u8> {
    let mut bytes = Compression::None.apply(compound);
    bytes.pop();
    bytes
        .extend([&[9, 0, name.len() as u8], name.as_bytes(), &[10], &count.to_be_bytes()].concat());
    bytes.resize(bytes.len() + count as usize + 1, 0);
    bytes
}

#[test]
fn a_chunk_past_a_limit_is_skipped() {
    let plain = |sections| Compression::None.apply(&chunk([1, 0], sections));
    let palette = vec![nbt!({}); (1 << 18) + 1];
    let cases = [
        (with_list(&filled_chunk([1, 0], STONE), "Biomes", 1 << 21), "over 2,097,152 values"),
        (plain(vec![nbt!({ "Y": 0 }); 1025]), "over 1,024 sections"),
        (plain(vec![nbt!({ "Y": -513 })]), "over 8,192 blocks high or deep"),
        (plain(vec![nbt!({ "Y": 0, "Palette": palette })]), "over 262,144 block states"),
    ];
    for (data, limit) in cases {
        let region = Region::of_stone(&[[0, 0], [2, 0]]).raw([1, 0], 3, &data);
        Save::new().file("r.0.0.mca", region).load().assert_one_warning(&["chunk 1,0", limit]);
    }
}

#[test]
fn a_chunk_is_inflated_up_to_the_limit() {
    let padded = with(filled_chunk([0, 0], STONE), nbt!({ "padding": (vec![7_i64; 100_000]) }));
    let (zeros, mut oversized) = (io::repeat(0).take((128 << 20) + 1), Vec::new());
    ZlibEncoder::new(zeros, flate2::Compression::fast()).read_to_end(&mut oversized).unwrap();
    let region = Region::of_stone(&[[2, 0]]).chunk([0, 0], &padded).raw([1, 0], 2, &oversized);
    let loaded = Save::new().file("r.0.0.mca", region).load();
    loaded.assert_one_warning(&["chunk 1,0", "128 MiB"]);
    assert_eq!(loaded.columns, [[0, 0], [2, 0]]);
}

#[test]
fn a_region_that_starts_with_oversized_chunks_is_given_up() {
    let data = with_list(&nbt!({}), "padding", 1 << 21);
    let region = (0..4).fold(Region::of_stone(&[[9, 9]]), |region, x| region.raw([x, 0], 3, &data));
    assert_refused(MinecraftWorld::open(Save::new().file("r.0.0.mca", region).path()), "values");
}

#[test]
fn only_the_lists_that_grow_with_a_build_may_be_of_any_length() {
    let dot = Grid::new([1; 3], &[STONE], &[0]);
    let open = |name| voxlean::Schematic::from_bytes("", &with_list(&dot.sponge(2), name, 1 << 21));
    assert_eq!(open("BlockEntities").unwrap().bounds(), Some([[0; 3]; 2]));
    assert_refused(open("Metadata"), "over 2,097,152 values; export a smaller part");
    let tower = with(dot.structure(), nbt!({ "size": [1, 65_537, 1] }));
    assert_refused(schematic::open(&tower), "65,536 high");
}

#[test]
fn a_pack_s_overlays_and_parts_are_limited() {
    let entries = vec![json!({ "directory": "new", "formats": 1 }); 257];
    let meta = json!({ "overlays": { "entries": entries } }).to_string();
    assert_refused(Pack::from_bytes("", Draft::default().file("pack.mcmeta", meta).zip()), "256");
    let parts = json!({ "multipart": vec![json!({ "apply": { "model": "block/red" } }); 1025] });
    let look = Draft::with_cubes().blockstate("stone", parts).show("stone");
    look.assert_stone_fell_back("over 1024 parts");
}

#[test]
fn a_table_s_columns_and_cells_are_limited() {
    for (text, limit) in [
        (format!("name,color{}", ",colr".repeat(1023)), "1024 columns"),
        (format!("name,former_names\nstone,{}", "a ".repeat(2049)), "over 4096 bytes"),
    ] {
        let save = Save::new().file("blocks.csv", text);
        assert_refused(Blocks::new().load_table(save.join("blocks.csv")), limit);
    }
}

#[test]
fn a_report_s_values_and_trees_are_limited() {
    assert_refused(MemoryReport::from_json(&[b'['; (1 << 22) + 1]), "4194304 values");
    let save = Save::new().file("r.0.0.mca", Region::of_stone(&[[0, 0]]));
    let [text, _] = voxlean("profile --size 8x8 --json").on(save.path()).exits(0);
    let row = |name: &str| Row::new(name, Usage::full(1));
    for rows in [vec![row(""); 16_385], vec![Row::group("a".repeat(4096), [row("b")])]] {
        let mut report = MemoryReport::from_json(text.as_bytes()).unwrap();
        report.ram = rows;
        assert_refused(MemoryReport::from_json(report.to_json().as_bytes()), "a tree may have");
    }
}

#[test]
fn molang_gets_a_limited_number_of_steps() {
    let dice = ["math.die_roll(256, 0, 1)"; 70].join("+");
    let load = |seconds: u32, clips: u32| {
        let clip = json!({ "animation_length": seconds, "bones": { "a": { "scale": dice } } });
        let clips = serde_json::Map::from_iter((0..clips).map(|n| (n.to_string(), clip.clone())));
        BedrockModel::from_bytes("a", geometry(json!([{ "name": "a" }])))
            .animation_bytes("b", json!({ "animations": clips }).to_string())
            .load()
    };
    assert_eq!(load(1, 3).unwrap().clip_seconds, [1.0; 3]);
    let (costly, words) =
        (load(100, 3).unwrap(), "`2` is left out: baking would take over a billion");
    assert_eq!(costly.clip_seconds, [100.0; 2]);
    assert!(costly.warnings.iter().any(|warning| warning.to_string().contains(words)));
    let endless = load(0, 1).unwrap();
    assert_eq!(endless.clip_seconds, [20.0]);
    assert!(endless.warnings.iter().any(|warning| warning.to_string().contains("takes too long")));
}
