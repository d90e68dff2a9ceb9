//! Bedrock models, as `voxlean render` draws them.

use std::{fs, path::Path};

use serde_json::{Value, json};
use voxlean::Image;

use crate::{
    bedrock::{geometry, png, write},
    run::voxlean,
};

fn render(model: &Path, options: &str) -> Image {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out.png");
    let command = format!("render --size 64x64 --background 000000 {options} -o");
    voxlean(&command).on(&output).on(model).exits(0);
    Image::from_png(&fs::read(output).unwrap()).unwrap()
}

/// The colours in the four quarters of a block-sized cube, whose skin is `RG` above `BY`.
fn quarters(faces: Value, tracks: Value, options: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let at = |name| folder.path().join(name);
    let cube = json!({ "origin": [-8, -8, -8], "size": [16, 16, 16], "uv": faces });
    write(&at("a.geo.json"), geometry(json!([{ "name": "box", "cubes": [cube] }])));
    write(&at("a.png"), png(&[[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0]]));
    let animations = json!({ "pose": {}, "turn": { "bones": { "box": tracks } } });
    write(&at("a.animation.json"), json!({ "animations": animations }).to_string());
    let picture = render(&at("a.geo.json"), options);
    let letter = |(x, y): (usize, usize)| {
        let [r, g, b] = [0, 1, 2].map(|channel| picture.rgba()[(y * 64 + x) * 4 + channel] > 90);
        char::from(b".RGYB???"[usize::from(r) + 2 * usize::from(g) + 4 * usize::from(b)])
    };
    [(20, 20), (44, 20), (20, 44), (44, 44)].map(letter).iter().collect()
}

const FROM_THE_FRONT: &str = "--eye 0.5,0.5,-1 --look-at 0.5,0.5,1";

#[test]
fn faces_show_their_texture_the_right_way_round() {
    let whole = json!({ "uv": [0, 0], "uv_size": [2, 2] });
    let turned = json!({ "uv": [0, 0], "uv_size": [2, 2], "uv_rotation": 90 });
    assert_eq!(quarters(json!({ "north": whole }), json!({}), FROM_THE_FRONT), "RGBY");
    assert_eq!(quarters(json!({ "north": turned }), json!({}), FROM_THE_FRONT), "BRYG");
    // As in an unfolded box, the upper face joins the top of the front.
    let from_above = "--eye 0.5,2,0.49 --look-at 0.5,1,0.5";
    let faces = json!({ "up": whole, "down": { "uv": [0, 0], "uv_size": [1, 1] } });
    assert_eq!(quarters(faces, json!({}), from_above), "RGBY");
}

#[test]
fn the_first_clip_that_moves_plays_in_the_directions_of_the_game() {
    let at_one_second = |tracks| {
        let faces = json!({ "north": { "uv": [0, 0], "uv_size": [2, 2] } });
        quarters(faces, tracks, &format!("{FROM_THE_FRONT} --time 1"))
    };
    assert_eq!(at_one_second(json!({ "rotation": { "0": 0, "2": [0, 0, 180] } })), "BRYG");
    assert_eq!(at_one_second(json!({ "position": { "0": 0, "2": [16, 0, 0] } })), ".R.B");
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_real_model_loads_and_moves() {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/entities/models/entity");
    let models: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!models.is_empty());
    for model in models {
        let [early, late] = ["--time 0", "--time 0.6"].map(|time| render(&model, time));
        assert!(early.rgba() != late.rgba(), "{} stands still", model.display());
    }
}
