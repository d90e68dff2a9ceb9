//! What the game reads of a pack, although a strict library would not.

use serde_json::json;
use voxlean::Pack;

use crate::pack::{BLUE, Draft, GREEN, Look, RED, png, world};

#[test]
fn a_zip_s_disk_numbers_and_checksums_do_not_count() {
    let mut image = png([16, 16], |_, _| RED);
    // The checksum of its header.
    image[29] ^= 0xff;
    for name in ["textures/block/stone.png", "textures/block/stone.png/"] {
        let sound = Draft::default().asset("textures/block/stone.png_", image.clone()).zip();
        let sound = if name.ends_with('/') {
            renamed(sound)
        } else {
            Draft::default().asset(name, image.clone()).zip()
        };
        let last = |mark: &[u8]| sound.windows(4).rposition(|own| own == mark).unwrap();
        for offset in [last(b"PK\x05\x06") + 4, last(b"PK\x01\x02") + 16] {
            let mut zip = sound.clone();
            zip[offset] ^= 1;
            let pack = Pack::from_bytes("odd.zip", zip).unwrap();
            assert_eq!(
                Look::of(&world([pack], "stone", [0; 3])).colors(),
                [RED],
                "{name} at {offset}"
            );
        }
    }
}

/// With a slash at the end of a file's name, which no zip library writes.
fn renamed(mut zip: Vec<u8>) -> Vec<u8> {
    while let Some(at) = zip.windows(5).position(|own| own == b".png_") {
        zip[at + 4] = b'/';
    }
    zip
}

#[test]
fn an_atlas_gives_images_other_names() {
    let sources = [
        (
            json!({"type": "single", "resource": "art/tiles", "sprite": "block/floor"}),
            "block/floor",
        ),
        (
            json!({"type": "minecraft:directory", "source": "art", "prefix": "custom/"}),
            "custom/tiles",
        ),
    ];
    for (source, sprite) in sources {
        let pack = Draft::default()
            .asset("textures/art/tiles.png", png([16, 16], |_, _| GREEN))
            .asset(
                "atlases/blocks.json",
                json!({"sources": [{"type": "other"}, source]}).to_string(),
            )
            .model("stone", json!({"parent": "block/cube_all", "textures": {"all": sprite}}));
        assert_eq!(pack.show("stone").colors(), [GREEN], "{sprite}");
    }
}

#[test]
fn negation_is_of_one_value_from_format_55_on() {
    for (format, condition, expected) in [
        (55, "north|!east", [true, false, true]),
        (55, "!north|!east", [true; 3]),
        (55, "!north|east", [false, true, true]),
        (46, "!north|east", [false, false, true]),
    ] {
        let parts = json!([{"apply": {"model": "block/red"}}, {"when": {"facing": condition}, "apply": {"model": "block/blue"}}]);
        let pack = Draft::with_cubes()
            .file("pack.mcmeta", json!({"pack": {"pack_format": format}}).to_string())
            .blockstate("anvil", json!({"multipart": parts}));
        let holds = ["north", "east", "south"]
            .map(|side| pack.show(&format!("anvil[facing={side}]")).colors().contains(&BLUE));
        assert_eq!(holds, expected, "{condition} in {format}");
    }
}

#[test]
fn overlays_of_the_newest_formats_apply() {
    let entries = json!([{"directory": "new", "min_format": 88, "max_format": [97, 1]}]);
    let pack = Draft::default()
        .texture("stone", RED)
        .file("new/assets/minecraft/textures/block/stone.png", png([16, 16], |_, _| GREEN))
        .file("pack.mcmeta", json!({"overlays": {"entries": entries}}).to_string());
    assert_eq!(pack.show("stone").colors(), [GREEN]);
}

#[test]
fn a_face_without_a_texture_does_not_cost_its_model() {
    for top in ["#missing", "#absent"] {
        let faces = json!({"up": {"texture": top}, "north": {"texture": "#side"}});
        let element = json!({"from": [4, 0, 4], "to": [12, 8, 12], "faces": faces});
        let model = json!({"textures": {"side": "block/red", "absent": "block/nowhere"}, "elements": [element]});
        let look = Draft::with_cubes().model("stone", model).show("stone");
        assert_eq!((look.quads.len(), look.warnings.len()), (2, 1), "{:?}", look.warnings);
        assert_eq!(look.quads.iter().filter(|quad| look.color(quad) == RED).count(), 1);
    }
}
