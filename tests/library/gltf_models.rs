//! Characters from glTF, against the format's own arithmetic.

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::{DVec3, Mat4, Quat, Vec3};
use serde_json::{Value, json};
use voxlean::{Blocks, Geometry, GltfModel, LoadedModel, Playback, Transform, World};

use crate::{
    stage::{Gpu, Stage, options},
    support::image,
};

const SHOULDER: Vec3 = Vec3::new(0.25, 1.0, 0.0);
const CUBE: Vec3 = Vec3::new(0.0, -0.5, 0.1);

fn rest() -> Quat {
    Quat::from_rotation_y(0.5)
}

fn raised() -> Quat {
    Quat::from_euler(glam::EulerRot::XYZ, 0.4, 1.2, 1.0)
}

/// Laid out as Blockbench does it: groups that move, with cubes of the same names in them, and all
/// embedded. Each mesh is a square of half a metre that faces south.
fn character() -> (Value, Vec<u8>) {
    let arrays: [(&str, Vec<f32>); 6] = [
        ("VEC3", vec![-0.25, 0.25, 0.0, 0.25, 0.25, 0.0, -0.25, -0.25, 0.0, 0.25, -0.25, 0.0]),
        ("VEC2", vec![0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0]),
        ("SCALAR", vec![0.0, 2.0]),
        ("VEC4", [rest().to_array(), raised().to_array()].concat()),
        ("VEC3", [SHOULDER.to_array(), (SHOULDER + Vec3::Y).to_array()].concat()),
        ("VEC3", vec![1.0, 1.0, 1.0, 1.5, 1.5, 1.5]),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (kind, numbers) in arrays {
        let count = numbers.len() / kind[3..].parse().unwrap_or(1);
        accessors.push(json!({"bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "type": kind, "count": count}));
        bytes.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
    }
    accessors.push(json!({"bufferView": 0, "byteOffset": bytes.len(), "componentType": 5123, "type": "SCALAR", "count": 6}));
    bytes.extend([0_u16, 2, 1, 2, 3, 1].into_iter().flat_map(u16::to_le_bytes));
    let png =
        image(16, |_, y| if y < 8 { [200, 0, 0, 255] } else { [0, 200, 0, 255] }).to_png().unwrap();
    let mesh = |material| json!({"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 6, "material": material}]});
    let channels = ["rotation", "translation", "scale"]
        .into_iter()
        .zip(0..)
        .map(|(path, at)| json!({"sampler": at, "target": {"node": 1, "path": path}}));
    let document = json!({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "body", "scale": [2, 2, 2], "children": [3, 1]},
            {"name": "arm", "translation": SHOULDER.to_array(), "rotation": rest().to_array(), "children": [2]},
            {"name": "arm", "translation": CUBE.to_array(), "mesh": 1},
            {"name": "body", "mesh": 0},
        ],
        "meshes": [mesh(0), mesh(1)],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": "MASK", "alphaCutoff": 0.05},
            {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 1]}},
        ],
        "textures": [{"source": 0}], "images": [{"uri": data_uri(&png)}],
        "animations": [{"name": "wave", "channels": Vec::from_iter(channels), "samplers": Vec::from_iter((3..6).map(|at| json!({"input": 2, "output": at})))}],
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": data_uri(&bytes)}],
    });
    (document, bytes)
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

fn load(document: &Value) -> voxlean::Result<LoadedModel> {
    GltfModel::from_bytes("a.gltf", document.to_string()).load()
}

/// Checks that the arm's square is where the format has it, through its clip.
#[track_caller]
fn assert_waves(loaded: LoadedModel) -> World {
    assert_eq!((&loaded.warnings[..], &loaded.clip_seconds[..]), (&[][..], &[2.0][..]));
    let mut world = World::empty(Blocks::new());
    let entities = world.entities_mut();
    let model = entities.add_model(&loaded.model).unwrap();
    assert!(entities.bones(model).unwrap().map(|(name, _)| name).take(2).eq(["body", "arm"]));
    let entity = entities.spawn(model, Transform::at([0.0; 3])).unwrap();
    entities.play(entity, Some(Playback::new(entities.clip(model, "wave").unwrap()))).unwrap();
    for share in [0.0, 0.3, 0.9] {
        entities.set_clock(f64::from(share) * 2.0);
        let arm = Mat4::from_scale_rotation_translation(
            Vec3::splat(1.0 + share / 2.0),
            rest().slerp(raised(), share),
            SHOULDER + Vec3::Y * share,
        );
        for (across, is_within) in [(0.24, true), (0.26, false)] {
            let point = arm.transform_point3(CUBE + Vec3::new(across, 0.2, 0.0)) * 2.0;
            let normal = arm.transform_vector3(Vec3::Z).normalize();
            let hit = entities.cast_ray(
                (point + normal * 0.1).as_dvec3().into(),
                (-normal).as_dvec3().into(),
                0.2,
                |_| true,
            );
            assert_eq!(
                hit.map(|hit| DVec3::from(hit.point).distance(point.as_dvec3()) < 0.01),
                is_within.then_some(true),
                "{share}"
            );
        }
    }
    world
}

#[test]
fn nodes_move_as_the_format_says_and_wear_their_materials() {
    let mut world = assert_waves(load(&character().0).unwrap());
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    let colors = [[0.0, 0.3], [0.0, -0.3], [0.6, 1.0]].map(|[x, y]| {
        let [r, g, b, _] = stage.look([x, y, 4.0], [x, y, 0.0]).shoot(&mut world).at(0.5, 0.5);
        [r, g, b].map(|level| level > 100)
    });
    assert_eq!(colors, [[true, false, false], [false, true, false], [false, false, true]]);
}

#[test]
fn each_side_of_a_flat_box_shows_its_own_face() {
    let mut document = character().0;
    document["nodes"] =
        json!([{"children": [1, 2]}, {"mesh": 0}, {"mesh": 1, "rotation": [0, 1, 0, 0]}]);
    document["animations"] = json!([]);
    let (mut world, mut stage) =
        (World::empty(Blocks::new()), Stage::new(&Gpu::new(), options(Geometry::Packed)));
    let model = world.entities_mut().add_model(&load(&document).unwrap().model).unwrap();
    world.entities_mut().spawn(model, Transform::at([0.0; 3])).unwrap();
    let blue = [1.0, -1.0].map(|z| {
        stage.look([0.4, 0.1, z], [0.0; 3]).shoot(&mut world).share(|[r, _, b, _]| b > 100 && r < 9)
    });
    assert!(blue[0] < 0.002 && blue[1] > 0.04, "{blue:?}");
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_a_model_s_folder() {
    let ((mut document, bytes), folder) = (character(), tempfile::tempdir().unwrap());
    let [secret, model, link] =
        ["secret", "in/a.gltf", "in/a.bin"].map(|name| folder.path().join(name));
    document["buffers"][0]["uri"] = "a.bin".into();
    std::fs::create_dir(folder.path().join("in")).unwrap();
    std::fs::write(&secret, bytes).unwrap();
    std::fs::write(&model, document.to_string()).unwrap();
    std::os::unix::fs::symlink(secret, link).unwrap();
    let error = GltfModel::open(model).load().err().unwrap().to_string();
    assert!(error.contains("`a.bin` is neither embedded nor in its folder"), "{error}");
}

#[test]
fn a_binary_file_one_with_its_buffer_beside_it_and_a_rigid_skin_are_the_same() {
    let (mut document, mut bytes) = character();
    let folder = tempfile::tempdir().unwrap();
    document["buffers"][0]["uri"] = "my%20data.bin".into();
    std::fs::write(folder.path().join("my data.bin"), &bytes).unwrap();
    std::fs::write(folder.path().join("a.gltf"), format!("\u{feff}{document:#}")).unwrap();
    let loaded = GltfModel::open(folder.path().join("a.gltf")).load().unwrap();
    assert_eq!(loaded.files.len(), 2);
    assert_waves(loaded);

    // The arm's square as a skinned mesh, whose inverse bind matrix does what its node did.
    let mut add = |kind, count, component, data: &[u8]| {
        let accessor = json!({"bufferView": 0, "byteOffset": bytes.len(), "componentType": component, "type": kind, "count": count});
        bytes.extend(data);
        document["accessors"].as_array_mut().unwrap().push(accessor);
    };
    add("MAT4", 1, 5126, bytemuck::bytes_of(&Mat4::from_translation(CUBE).to_cols_array()));
    add("VEC4", 4, 5121, &[0; 16]);
    add("VEC4", 4, 5126, bytemuck::bytes_of(&[[1.0_f32, 0.0, 0.0, 0.0]; 4]));
    document["meshes"][1]["primitives"][0]["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": 8, "WEIGHTS_0": 9});
    document["skins"] = json!([{"joints": [1], "inverseBindMatrices": 7}]);
    document["nodes"][2] = json!({"mesh": 1, "skin": 0});
    document["bufferViews"][0]["byteLength"] = bytes.len().into();
    document["buffers"] = json!([{"byteLength": bytes.len()}]);
    let (text, word) = (document.to_string(), |number: usize| (number as u32).to_le_bytes());
    let length = word(28 + text.len() + bytes.len());
    let glb = [
        b"glTF",
        &word(2)[..],
        &length,
        &word(text.len()),
        b"JSON",
        text.as_bytes(),
        &word(bytes.len()),
        b"BIN\0",
        &bytes,
    ];
    assert_waves(GltfModel::from_bytes("a.glb", glb.concat()).load().unwrap());
}

#[test]
fn a_bad_clip_or_texture_costs_nothing_else_and_a_bad_mesh_is_refused() {
    let changed = |pointer: &str, value: Value| {
        let mut document = character().0;
        *document.pointer_mut(pointer).unwrap() = value;
        load(&document)
            .map(|loaded| loaded.warnings[0].to_string())
            .map_err(|error| error.to_string())
    };
    assert!(
        changed("/animations/0/samplers/0/output", json!(99))
            .unwrap()
            .contains("the clip `wave` is left out")
    );
    assert!(
        changed("/images/0/uri", json!("../secret.png"))
            .unwrap()
            .contains("neither embedded nor in its folder")
    );
    assert!(
        changed("/accessors/0/count", json!(1_u64 << 62)).unwrap_err().contains("outside its view")
    );
    assert!(changed("/nodes/1/children", json!([0])).unwrap_err().contains("its own ancestor"));
}

#[test]
fn no_number_in_a_file_causes_a_panic() {
    fn numbers(value: &Value, pointer: String) -> Vec<String> {
        match value {
            Value::Array(items) => (0..)
                .zip(items)
                .flat_map(|(at, item)| numbers(item, format!("{pointer}/{at}")))
                .collect(),
            Value::Object(fields) => fields
                .iter()
                .flat_map(|(key, item)| numbers(item, format!("{pointer}/{key}")))
                .collect(),
            other => Vec::from_iter(other.is_number().then_some(pointer)),
        }
    }
    let (document, mut world, mut refusals) = (character().0, World::empty(Blocks::new()), 0);
    for pointer in numbers(&document, String::new()) {
        for odd in [json!(0), json!(3), json!(u32::MAX), json!(u64::MAX), json!(-1e39)] {
            let mut document = document.clone();
            *document.pointer_mut(&pointer).unwrap() = odd;
            refusals += u32::from(
                load(&document)
                    .and_then(|loaded| world.entities_mut().add_model(&loaded.model))
                    .is_err(),
            );
        }
    }
    assert!(refusals > 100);
}
