//! Bedrock models and animations, as far as can be told without a picture.

use std::{fs, path::Path};

use glam::Vec3;
use serde_json::{Value, json};
use voxlean::{BedrockModel, Blocks, LoadedModel, World};

use crate::run::voxlean;

pub fn geometry(bones: Value) -> String {
    let description = json!({ "identifier": "geometry.fox" });
    json!({ "minecraft:geometry": [{ "description": description, "bones": bones }] }).to_string()
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// An image that is two texels wide.
pub fn png(texels: &[[u8; 3]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, texels.len() as u32 / 2);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header().unwrap().write_image_data(texels.as_flattened()).unwrap();
    bytes
}

fn fox(text: impl ToString) -> BedrockModel {
    BedrockModel::from_bytes("fox.geo.json", text.to_string())
        .texture_bytes("fox.png", png(&[[0; 3]; 2]))
}

fn animated(animations: Value) -> BedrockModel {
    let file = json!({ "animations": animations }).to_string();
    fox(geometry(json!([{ "name": "Leg" }]))).animation_bytes("fox.animation.json", file)
}

fn warnings(loaded: &LoadedModel) -> Vec<String> {
    loaded.warnings.iter().map(ToString::to_string).collect()
}

fn clip_names(loaded: &LoadedModel) -> Vec<String> {
    let mut world = World::empty(Blocks::new());
    let entities = world.entities_mut();
    let model = entities.add_model(&loaded.model).unwrap();
    entities.clips(model).unwrap().map(|(name, _)| name.into()).collect()
}

/// In the model's units.
#[track_caller]
fn assert_bounds(model: BedrockModel, expected: [[i16; 3]; 2]) {
    let bounds = model.load().unwrap().model.bounds().unwrap();
    let rounded = bounds.map(|corner| (Vec3::from(corner) * 16.0).round().as_i16vec3().to_array());
    assert_eq!(rounded, expected);
}

#[test]
fn cubes_are_mirrored_in_x_and_turned_as_blockbench_shows_them() {
    let cases = [
        (json!({}), [[-3, 0, 0], [-1, 4, 6]]),
        (json!({ "inflate": 1 }), [[-4, -1, -1], [0, 5, 7]]),
        (json!({ "rotation": [90, 0, 0] }), [[-3, 0, -4], [-1, 6, 0]]),
        (json!({ "rotation": [0, 90, 0] }), [[-6, 0, -3], [0, 4, -1]]),
        (json!({ "rotation": [0, 0, 90], "pivot": [1, 0, 0] }), [[-5, -2, 0], [-1, 0, 6]]),
    ];
    for (settings, expected) in cases {
        for place in ["/0", "/0/cubes/0"] {
            let cube = json!({ "origin": [1, 0, 0], "size": [2, 4, 6], "pivot": [0, 0, 0] });
            let mut bones = json!([{ "name": "a", "cubes": [cube] }]);
            let changed = bones.pointer_mut(place).unwrap().as_object_mut().unwrap();
            changed.extend(settings.as_object().unwrap().clone());
            assert_bounds(fox(geometry(bones)), expected);
        }
    }
}

#[test]
fn a_bind_pose_and_never_render_leave_children_alone() {
    let cubes = json!([{ "size": [1, 8, 1] }]);
    let bones = json!([
        { "name": "Body", "bind_pose_rotation": [90, 0, 0], "cubes": cubes },
        { "name": "hat", "parent": "body", "neverRender": true, "cubes": [{ "size": [50, 50, 50] }] },
        { "name": "horn", "parent": "HAT", "cubes": cubes },
    ]);
    assert_bounds(fox(geometry(bones)), [[-1, 0, -8], [0, 8, 1]]);
}

#[test]
fn polygons_are_read_by_index_or_in_order() {
    let mesh = |polys| {
        let positions = json!([[1, 0, 0], [4, 0, 2], [1, 5, 0]]);
        let mesh =
            json!({ "positions": positions, "uvs": [[0, 0], [1, 0], [0, 1]], "polys": polys });
        fox(geometry(json!([{ "name": "sail", "poly_mesh": mesh }])))
    };
    assert_bounds(mesh(json!("tri_list")), [[-4, 0, 0], [-1, 5, 2]]);
    assert_bounds(mesh(json!([[[0, 0, 0], [1, 0, 1], [0, 0, 2]]])), [[-4, 0, 0], [-1, 0, 2]]);
    assert_bounds(mesh(json!([[[0.0, 0, 0], [1.0, 0, 1], [2.0, 0, 2]]])), [[-4, 0, 0], [-1, 5, 2]]);
    let error = mesh(json!([[[0, 0, 0], [1, 0, 1], [3, 0, 2]]])).load().unwrap_err();
    assert!(error.to_string().contains("`sail` is malformed (a polygon must have"));
}

#[test]
fn a_geometry_adds_to_the_one_that_it_inherits() {
    let bones = |size, reset| json!({ "bones": [{ "name": "a", "reset": reset, "cubes": [{ "size": size }] }] });
    let file = json!({
        "geometry.woolly:geometry.base": bones([1, 5, 1], false),
        "geometry.shorn:geometry.woolly": bones([1, 1, 2], true),
        "geometry.base": bones([3, 1, 1], false),
    });
    assert_bounds(fox(&file), [[-3, 0, 0], [0, 5, 1]]);
    assert_bounds(fox(&file).geometry("geometry.shorn"), [[-1, 0, 0], [0, 1, 2]]);
    let expected = "fox.geo.json: of its 3 geometries, `geometry.woolly` is read";
    assert_eq!(warnings(&fox(&file).load().unwrap()), [expected]);
}

#[test]
fn errors_name_the_file_and_the_bone() {
    let many: Vec<_> = (0..256).map(|bone| json!({ "name": bone.to_string() })).collect();
    let shaped = |bones| fox(geometry(bones));
    let cases = [
        (shaped(json!([{ "name": "a", "parent": "A" }])), "fox.geo.json: the bone `a` is its own"),
        (shaped(json!([{ "name": "a", "pivot": [1] }])), "fox.geo.json: the bone `a` is malformed"),
        (shaped(json!(many)), "fox.geo.json: the bone `255` is one more"),
        (shaped(json!([{ "name": "a", "cubes": vec![json!({}); 10_001] }])), "over 10000 cubes"),
        (fox(json!({ "geometry.a:geometry.a": {} })), "`geometry.a` inherits from itself"),
        (fox("[]"), "fox.geo.json: it has no Bedrock geometry"),
    ];
    for (model, expected) in cases {
        let error = model.load().unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_missing_parent_is_a_warning() {
    let bones = json!([{ "name": "a", "parent": "b", "cubes": [{ "size": [1, 2, 3] }] }]);
    let model = fox(json!({ "geometry.a:geometry.b": { "bones": bones } }));
    let said = warnings(&model.load().unwrap());
    assert!(said[0].contains("`geometry.b` is inherited but missing"), "{said:?}");
    assert!(said[1].contains("the bone `a` has the parent `b`"), "{said:?}");
    assert_bounds(model, [[-1, 0, 0], [0, 2, 3]]);
}

#[test]
fn bones_of_one_name_are_all_kept() {
    let bones = json!([
        { "name": "a", "cubes": [{ "size": [3, 1, 1] }] },
        { "name": "a", "parent": "a", "rotation": [90, 0, 0] },
        { "name": "a#2", "parent": "a", "cubes": [{ "size": [1, 8, 1] }] },
    ]);
    let model = fox(geometry(bones));
    assert!(warnings(&model.load().unwrap())[0].contains("several bones are named `a`"));
    assert_bounds(model, [[-3, 0, -8], [0, 1, 1]]);
}

#[test]
fn a_parent_is_found_anywhere_in_the_pack_and_the_nearest_wins() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("models/entity/fox.json");
    write(&model, r#"{ "geometry.fox:geometry.base": {} }"#);
    for (height, path) in (1..).zip(["models/mobs.json", "models/a/b.json", "models/entity/z.json"])
    {
        let bones = json!([{ "name": "a", "cubes": [{ "size": [1, height, 1] }] }]);
        write(
            &folder.path().join(path),
            json!({ "geometry.base": { "bones": bones } }).to_string(),
        );
        assert_bounds(BedrockModel::open(&model), [[-1, 0, 0], [0, height, 1]]);
    }
}

#[test]
fn a_bad_clip_costs_only_itself() {
    let dice = ["math.die_roll(256, 0, 1)"; 70].join("+");
    let costly = json!({ "leg": { "rotation": dice, "position": dice, "scale": dice } });
    let cases = [
        (json!({ "bones": { "leg": { "scale": "1 +" } } }), "`leg` has a bad scale: `1 +` ends"),
        (json!({ "bones": { "leg": { "position": 1e6 } } }), "blocks away"),
        (json!({ "animation_length": 1e6 }), "3,600 seconds"),
        (json!({ "animation_length": 100, "bones": costly }), "over a billion steps"),
        (json!(7), "not an object"),
    ];
    for (bad, problem) in cases {
        let loaded = animated(json!({ "a": {}, "bad": bad, "b": {} })).load().unwrap();
        assert_eq!(clip_names(&loaded), ["a", "b"]);
        assert_eq!(loaded.clip_seconds.len(), 2);
        let said = warnings(&loaded).concat();
        let words = ["fox.animation.json: ", "the clip `bad` is left out", problem];
        assert!(words.iter().all(|words| said.contains(words)), "{said}");
    }
}

#[test]
fn a_bad_file_of_clips_costs_only_itself() {
    for text in ["{", "{}"] {
        let loaded = animated(json!({ "a": {} })).animation_bytes("bad.json", text).load().unwrap();
        assert_eq!(clip_names(&loaded), ["a"]);
        assert!(warnings(&loaded)[0].starts_with("bad.json: "));
    }
}

#[test]
fn a_tga_skin_is_found_by_its_name_or_through_the_entity() {
    let tga = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 8, 0, 77];
    let description = json!({ "geometry": { "a": "geometry.fox" }, "textures": { "a": "hide" } });
    let entity = json!({ "minecraft:client_entity": { "description": description } }).to_string();
    for (skin, entity) in
        [("models/fox.tga", "{}"), ("textures/fox.TGA", "{}"), ("hide.tga", &entity)]
    {
        let folder = tempfile::tempdir().unwrap();
        let at = |path| folder.path().join(path);
        write(&at("models/fox.geo.json"), geometry(json!([])));
        write(&at("entity/fox.json"), entity);
        write(&at(skin), tga);
        let loaded = BedrockModel::open(at("models/fox.geo.json")).load().unwrap();
        assert!(loaded.warnings.is_empty() && loaded.files[1].ends_with(skin), "{skin}");
    }
}

#[test]
fn a_clip_lasts_as_stated_or_until_it_repeats() {
    let turning = |x| json!({ "loop": true, "bones": { "leg": { "rotation": [x, 0, 0] } } });
    let keyed = json!({ "leg": { "position": { "0": 0, "1.5": [1, 2, 3] } } });
    let cases = [
        (json!({ "animation_length": 4, "bones": keyed }), 4.0),
        (json!({ "bones": keyed }), 1.5),
        (json!({ "anim_time_update": "q.anim_time + 3 * q.delta_time", "bones": keyed }), 0.5),
        (turning("30 - this"), 0.0),
        (turning("math.cos(q.life_time * 1440)"), 0.25),
        (turning("math.sin(q.anim_time * 180) + math.sin(q.anim_time * 120)"), 6.0),
        (turning("q.anim_time * 90"), 4.0),
        (turning("math.min(q.anim_time, 2) + math.sin(q.anim_time * 360)"), 1.0),
        (turning("math.random(0, 9)"), 20.0),
    ];
    for (animation, expected) in cases {
        let seconds = animated(json!({ "clip": animation })).load().unwrap().clip_seconds[0];
        assert!((seconds - expected).abs() < 0.005, "{seconds} s for {animation}");
    }
}

#[test]
fn clips_keep_their_order_and_warn_once_for_each_name() {
    let clip = json!({ "bones": { "leg": { "scale": "q.is_baby + 1" }, "tail": { "scale": 2 } } });
    let loaded = animated(json!({ "walk": clip, "idle": clip })).load().unwrap();
    assert_eq!(clip_names(&loaded), ["walk", "idle"]);
    let expected =
        ["the model has no bone `tail` to move", "`query.is_baby` has no value here, so it is 0"];
    assert_eq!(warnings(&loaded), expected.map(|text| format!("fox.animation.json: {text}")));
}

#[test]
fn textures_and_animations_are_found_where_users_keep_them() {
    let layouts = [
        ["fox.geo.json", "Fox.PNG", "fox.animation.json"],
        ["models/entity/fox.json", "textures/entity/fox/red.png", "animations/fox.animation.json"],
        ["geo/mob/fox.geo.json", "textures/mob/fox.png", "animations/mob/fox.animation.json"],
    ];
    for paths in layouts {
        let folder = tempfile::tempdir().unwrap();
        let [model, texture, animation] = paths.map(|path| folder.path().join(path));
        write(&model, geometry(json!([])));
        write(&texture, png(&[[0; 3]; 2]));
        write(&animation, r#"{ "animations": { "walk": {} } }"#);
        let loaded = BedrockModel::open(&model).load().unwrap();
        assert_eq!((clip_names(&loaded), warnings(&loaded)), (vec!["walk".into()], vec![]));

        write(&texture, "no picture");
        let loaded = BedrockModel::open(&model).load().unwrap();
        assert!(warnings(&loaded)[0].contains("not a readable PNG"));
    }
}

#[test]
fn an_entity_file_names_skins_and_clips_and_sets_variables() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path| folder.path().join(path);
    let description = json!({
        "geometry": { "default": "geometry.fox" },
        "textures": { "default": "textures/red" },
        "animations": { "flap": "flap" },
        "scripts": { "initialize": ["v.rate = 180;"], "pre_animation": ["v.flap = math.sin(q.life_time * v.rate);"] },
    });
    let flap = json!({ "bones": { "wing": { "rotation": "v.flap" } } });
    write(
        &at("entity/a.json"),
        json!({ "minecraft:client_entity": { "description": description } }).to_string(),
    );
    write(
        &at("animations/all.json"),
        json!({ "animations": { "swim": {}, "flap": flap } }).to_string(),
    );
    write(&at("textures/red.png"), png(&[[0; 3]; 2]));
    write(&at("models/b.json"), geometry(json!([{ "name": "wing" }])));
    let loaded = BedrockModel::open(at("models/b.json")).load().unwrap();
    assert_eq!((clip_names(&loaded), warnings(&loaded)), (vec!["flap".into()], vec![]));
    assert!((loaded.clip_seconds[0] - 2.0).abs() < 0.005);
}

#[test]
fn commands_for_blocks_say_what_to_do_with_a_model() {
    let folder = tempfile::tempdir().unwrap();
    let model = folder.path().join("fox");
    write(&model, geometry(json!([])));
    voxlean("inspect").on(&model).assert_refused("no blocks", "voxlean view");
    voxlean("profile --texture fox.png").assert_refused("need a model", "--model");
}
