//! Each kind of advice is followed, and must save what it promised.

use serde_json::{Value, json};

use crate::{
    nbt::filled_chunk,
    pack::{Draft, png},
    run::{voxlean, within},
    save::{Region, Save},
};

const ANIMATED: &str = r#"{"animation":{}}"#;

fn profile(save: &Save, options: &str) -> Value {
    within(save, &format!("profile --json --size 64x36 {options}")).json()
}

fn lines(report: &Value) -> impl Iterator<Item = (&str, f64)> {
    let advice = report["advice"].as_array().unwrap().iter();
    advice.map(|line| (line["text"].as_str().unwrap(), line["saving_bytes"].as_f64().unwrap()))
}

/// `before` has a line with these `words`, and `after` is what comes of following it.
#[track_caller]
fn assert_kept(before: &Value, words: &str, after: &Value) {
    let line = lines(before).find(|(text, _)| text.contains(words));
    let (text, promised) = line.unwrap_or_else(|| panic!("no {words} in {}", before["advice"]));
    let [before, after] = [before, after].map(|own| own["total"]["used_bytes"].as_f64().unwrap());
    let saved = before - after;
    assert!((saved / promised - 1.0).abs() < 0.1, "saved {saved} of {promised}: {text}");
}

/// Follows each line that names an option, and returns those options.
pub fn follow_options(input: impl Fn(&str) -> Value, options: &str) -> Vec<String> {
    let before = input(options);
    let named =
        lines(&before).filter_map(|(text, _)| Some(text.split_once("(--")?.1.split_once(')')?.0));
    let follow = |option: &str| {
        let name = option.split(' ').next().unwrap();
        let others = options.split("--").filter(|own| !own.is_empty() && !own.starts_with(name));
        let followed = String::from_iter(others.chain([option]).map(|own| format!(" --{own}")));
        assert_kept(&before, &format!("(--{option})"), &input(&followed));
        option.to_owned()
    };
    named.map(follow).collect()
}

/// A column of `frames` squares, of which `distinct` differ. `mark` tells it from other textures.
fn strip(width: u32, frames: u32, distinct: u32, mark: u8) -> Vec<u8> {
    png([width, width * frames], |_, y| [mark, (y / width % distinct) as u8, 7, 255])
}

fn textures(files: impl IntoIterator<Item = (impl AsRef<str>, Vec<u8>)>) -> Vec<u8> {
    let add = |draft: Draft, (name, bytes): (_, _)| {
        draft.asset(&format!("textures/block/{}", AsRef::<str>::as_ref(&name)), bytes)
    };
    files.into_iter().fold(Draft::default(), add).zip()
}

/// With `r.0.0.mca`, which has lava and stone.
fn two_packs(before: Vec<u8>, after: Vec<u8>) -> Save {
    let region = Region::new()
        .chunk([0, 0], &filled_chunk([0, 0], "minecraft:lava"))
        .chunk([2, 0], &filled_chunk([2, 0], "minecraft:stone"));
    Save::new().file("r.0.0.mca", region).file("before.zip", before).file("after.zip", after)
}

/// Both for the pack alone and in a scene. Returns the top line for the scene.
#[track_caller]
fn assert_pack_kept(save: &Save, words: &str) -> String {
    let [_, scene] = ["", "r.0.0.mca --pack"].map(|scene| {
        let [before, after] =
            ["before", "after"].map(|name| profile(save, &format!("{scene} {name}.zip")));
        assert_kept(&before, words, &after);
        lines(&before).next().unwrap().0.to_owned()
    });
    scene
}

#[test]
fn wide_strips_are_scaled_and_cut() {
    // The first is too tall for a page, and so is reduced until it is cut.
    let before =
        [("lava_still.png", strip(128, 80, 80, 1)), ("lava_flow.png", strip(256, 8, 8, 2))];
    let after = [
        ("lava_still.png", strip(32, 80, 80, 1)),
        ("lava_flow.png", strip(32, 8, 8, 2)),
        ("lava_still.png.mcmeta", ANIMATED.into()),
        ("lava_flow.png.mcmeta", ANIMATED.into()),
    ];
    let save = two_packs(textures(before), textures(after));
    let top = assert_pack_kept(&save, "wider than 32 texels down to 32 wide");
    for words in ["lava_still.png and lava_flow.png", ANIMATED, "alone would add 5.0 MiB"] {
        assert!(top.contains(words), "{top}");
    }
}

#[test]
fn a_report_without_its_images_still_shows_evident_strips() {
    let after =
        [("lava_still.png", strip(32, 16, 16, 1)), ("lava_still.png.mcmeta", ANIMATED.into())];
    let save = two_packs(textures([("lava_still.png", strip(128, 16, 16, 1))]), textures(after));
    let mut older = profile(&save, "r.0.0.mca --pack before.zip");
    for sprite in older["sprites"].as_array_mut().unwrap() {
        sprite.as_object_mut().unwrap().remove("image");
    }
    let save = save.file("older.json", older.to_string());
    let after = profile(&save, "r.0.0.mca --pack after.zip");
    assert_kept(&profile(&save, "older.json"), "lack their .mcmeta", &after);
}

#[test]
fn a_mcmeta_alone_is_advised_only_where_frames_repeat() {
    let pack = |distinct, meta: Option<&str>| {
        let meta = meta.map(|meta| ("lava_still.png.mcmeta", meta.into()));
        textures([("lava_still.png", strip(32, 64, distinct, 1))].into_iter().chain(meta))
    };
    assert_pack_kept(&two_packs(pack(4, None), pack(4, Some(ANIMATED))), "stored once");
    let save = two_packs(pack(64, None), Vec::new());
    assert_eq!(profile(&save, "before.zip")["advice"], json!([]));
}

#[test]
fn an_oversized_texture_is_scaled_to_its_pack() {
    let [before, after] = [512, 32].map(|side| textures([("stone.png", strip(side, 1, 1, 1))]));
    let top = assert_pack_kept(&two_packs(before, after), "down to 32 wide");
    assert!(top.contains("oversized") && top.contains("stone.png"), "{top}");
}

#[test]
fn a_pack_of_high_resolution_is_halved() {
    let [before, after] = [128, 64]
        .map(|side| textures((0..12).map(|mark| (format!("{mark}.png"), strip(side, 1, 1, mark)))));
    let save = two_packs(before, after);
    let [before, after] = ["before.zip", "after.zip"].map(|name| profile(&save, name));
    assert_kept(&before, "from the usual 128 texels to 64", &after);
    assert_eq!(lines(&before).count(), 1);
}

#[test]
fn a_large_skin_is_halved() {
    let cube = json!([{ "name": "body", "cubes": [{ "origin": [0, 0, 0], "size": [4, 4, 4], "uv": [0, 0] }] }]);
    let description =
        json!({ "identifier": "geometry.fox", "texture_width": 16, "texture_height": 16 });
    let model = json!({ "minecraft:geometry": [{ "description": description, "bones": cube }] });
    let save = Save::new()
        .file("fox.geo.json", model.to_string())
        .file("large.png", strip(512, 1, 1, 1))
        .file("half.png", strip(256, 1, 1, 1));
    let [before, after] =
        ["large", "half"].map(|skin| profile(&save, &format!("fox.geo.json --texture {skin}.png")));
    assert_kept(&before, "skins of fox.geo.json", &after);
}

#[test]
fn the_distance_and_the_detail_are_cut() {
    let save = Save::new();
    let followed = follow_options(|options| profile(&save, options), "--distance 160");
    assert_eq!(followed, ["distance 80", "detail 64"]);
}

#[test]
fn the_geometry_and_the_quality_are_changed() {
    let save = Save::new();
    let options = "--distance 32 --geometry indexed --quality high";
    let mut followed = follow_options(|options| profile(&save, options), options);
    followed.sort();
    assert_eq!(followed, ["geometry packed", "quality low", "quality medium"]);
}

#[test]
fn nothing_is_promised_that_a_budget_would_spend_again() {
    let options = "profile --size 64x36 --distance 128 --geometry indexed --vram-budget 16MiB";
    let [table, _] = voxlean(options).exits(0);
    assert!(table.ends_with("would spend any saving on more terrain or detail.\n"), "{table}");
}

#[test]
fn the_table_the_page_and_a_saved_report_give_the_same_advice() {
    let save = two_packs(textures([("<b>.png", strip(512, 1, 1, 1))]), Vec::new());
    let report = profile(&save, "before.zip");
    let save = save.file("saved.json", report.to_string());
    assert_eq!(profile(&save, "saved.json")["advice"], report["advice"]);

    let [table, _] = within(&save, "profile saved.json --html out.html").exits(0);
    let (text, _) = lines(&report).next().unwrap();
    assert!(Vec::from_iter(table.split_whitespace()).join(" ").contains(text), "{table}");
    let page = std::fs::read_to_string(save.join("out.html")).unwrap();
    assert!(page.contains(&text.replace("<b>", "&lt;b&gt;")));
}
