//! Each reader makes the same of files on the disk, in memory, read lazily and in a zip.

use std::{fmt::Debug, path::Path};

use fastnbt::nbt;
use serde_json::json;
use voxlean::{
    Backdrop, BedrockModel, Blocks, ChunkSource, Files, GltfModel, LoadedModel, MemoryReport,
    MinecraftWorld, Pack, Schematic, VoxScene, World,
};

use crate::{
    bedrock::geometry,
    builds::{cells, cells_of},
    nbt::{STONE, chunk, filled_chunk, filled_section, with},
    pack::{BLUE, Draft, GREEN, Look, RED, png, world},
    save::{Compression, Loaded, Region, Save},
    schematic::Grid,
    servers::{bucketed, linear},
    vox::Vox,
};

/// What `read` makes of the files of `draft` in a folder, which must be the same wherever they are.
#[track_caller]
fn everywhere<T: Debug + PartialEq>(draft: &Draft, read: impl Fn(&Files, &Path) -> T) -> T {
    let save = draft.0.iter().fold(Save::new(), |save, (path, bytes)| save.file(path, bytes));
    let on_disk = read(&Files::disk(), &save.path().canonicalize().unwrap());

    let (mut whole, mut lazy) = (Files::in_memory(), Files::in_memory());
    for (path, bytes) in draft.0.clone() {
        whole.insert(&path, bytes.clone());
        lazy.insert_lazy(format!("My Files/{path}"), bytes.len() as u64, move |offset, buffer| {
            buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
            Ok(())
        });
    }
    for (files, top) in [(&whole, ""), (&whole, "."), (&lazy, "My Files")] {
        assert_eq!(read(files, top.as_ref()), on_disk, "in `{top}`");
    }
    on_disk
}

/// A message that starts with a path, from below `top` on.
fn below(top: &Path, message: impl ToString) -> String {
    let message = message.to_string().replace('\\', "/");
    let top = top.display().to_string().replace('\\', "/");
    message.strip_prefix(&format!("{top}/")).unwrap_or(&message).trim_start_matches("./").into()
}

#[test]
fn a_world_with_all_kinds_of_region_and_data_packs() {
    let section =
        with(filled_section(0, "fern"), nbt!({ "biomes": { "palette": ["heath:moor"] } }));
    let region = Region::new().chunk([0, 0], &chunk([0, 0], vec![section])).raw([5, 0], 130, &[]);
    let biome = json!({"effects": {"grass_color": "#102030"}}).to_string();
    let pack = Draft::default().file("data/heath/worldgen/biome/moor.json", biome);
    let level = nbt!({ "Data": { "SpawnX": 1, "SpawnY": 2, "SpawnZ": 3 } });
    let draft = Draft::default()
        .file("level.dat", Compression::Gzip.apply(&level))
        .file("region/r.0.0.mca", region.0)
        .file("region/c.5.0.mcc", Compression::Zlib.apply(&filled_chunk([5, 0], STONE)))
        .file("region/r.1.0.linear", linear(1, &[[32, 0]]))
        .file("region/r.2.0.mca", "short")
        .file("DIM1/region/r.0.0.linear", bucketed(&[[3, 20]]));
    let packs = [
        draft.clone().file("datapacks/heath.zip", pack.zip()),
        Draft([draft.0, pack.renamed(|path| format!("datapacks/heath/{path}")).0].concat()),
    ];
    for (draft, path) in packs.iter().zip(["", "level.dat"]) {
        let (columns, warnings, spawn, tint, end) = everywhere(draft, |files, top| {
            let open =
                |dimension| MinecraftWorld::open_in(files, top.join(path), dimension).unwrap();
            let Loaded { world, columns, warnings } = open(None).into();
            let warnings = Vec::from_iter(warnings.iter().map(|own| below(top, own)));
            let tint = Look::of(&world).quads[0][0].tint;
            (columns, warnings, open(None).spawn(), tint, Loaded::from(open(Some("end"))).columns)
        });
        assert_eq!((columns, end), (vec![[0, 0], [5, 0], [32, 0]], vec![[3, 20]]));
        assert_eq!((spawn, tint), (Some([1, 2, 3]), [16, 32, 48]));
        assert!(matches!(&warnings[..], [only] if only.starts_with("region/r.2.0.mca: ")));
    }
}

#[test]
fn a_server_s_dimensions_and_one_region() {
    let dimension =
        Draft::default().file("data/heath/dimension/deep.json", r#"{"type":"the_end"}"#);
    let draft = Draft::default()
        .file("world/region/r.0.0.mca", Region::of_stone(&[[0, 0]]).0)
        .file("world/dimensions/heath/deep/region/r.0.0.mca", Region::of_stone(&[[2, 0]]).0)
        .file("world_nether/DIM-1/region/r.0.0.mca", Region::of_stone(&[[1, 0]]).0)
        .file("mods/heath.jar", dimension.zip());
    for (path, dimension, backdrop, x) in [
        ("world", Some("nether"), Backdrop::Nether, 1),
        ("world", Some("heath:deep"), Backdrop::End, 2),
        ("world_nether/DIM-1/region/r.0.0.mca", None, Backdrop::Nether, 1),
    ] {
        let read = everywhere(&draft, |files, top| {
            let source = MinecraftWorld::open_in(files, top.join(path), dimension).unwrap();
            (source.backdrop(), Loaded::from(source).columns)
        });
        assert_eq!(read, (backdrop, vec![[x, 0]]));
    }
}

#[test]
fn a_pack_as_a_folder_a_zip_and_mods() {
    let pack =
        |color: &str| Draft::with_cubes().stone(json!({ "model": format!("block/{color}") }));
    let draft =
        pack("red").file("green.zip", pack("green").zip()).file("mods/a.jar", pack("blue").zip());
    for (path, color) in [("", RED), ("green.zip", GREEN), ("mods", BLUE)] {
        let colors = everywhere(&draft, |files, top| {
            let path = if path.is_empty() { top.into() } else { top.join(path) };
            Look::of(&world([Pack::open_in(files, path).unwrap()], "stone", [0; 3])).colors()
        });
        assert_eq!(colors, [color]);
    }
}

#[test]
fn a_schematic_and_a_scene() {
    let schematic = Compression::Gzip.apply(&Grid::new([1; 3], &[STONE], &[0]).sponge(2));
    let scene = Vox::default().palette(&[0xff0000]).model([1; 3], &[[0, 0, 0, 1]]).bytes(150);
    let draft = Draft::default().file("a.schem", schematic).file("a.vox", scene);
    let read = everywhere(&draft, |files, top| {
        let schematic = Schematic::open_in(files, top.join("a.schem")).unwrap();
        [cells_of(schematic), cells_of(VoxScene::open_in(files, top.join("a.vox")).unwrap())]
    });
    assert_eq!(read, [STONE, "vox:ff0000"].map(|state| cells([([0; 3], state)])));
}

/// The model itself, and the names of its files. There must be no warning.
fn described(loaded: voxlean::Result<LoadedModel>) -> (String, Vec<String>) {
    let LoadedModel { model, files, warnings, .. } = loaded.unwrap();
    assert_eq!(warnings, []);
    let names = files.iter().map(|file| file.file_name().unwrap().display().to_string());
    (format!("{model:?}"), names.collect())
}

#[test]
fn a_bedrock_model_with_its_parent_and_companions() {
    let description =
        json!({ "geometry": { "a": "geometry.cub" }, "textures": { "a": "art/hide" } });
    let entity = json!({ "minecraft:client_entity": { "description": description } });
    let draft = Draft::default()
        .file("models/young/cub.geo.json", r#"{"geometry.cub:geometry.fox": {}}"#)
        .file("models/fox.geo.json", geometry(json!([{ "name": "tail" }])))
        .file("entity/cub.json", entity.to_string())
        .file("art/hide.png", png([2, 2], |_, _| RED))
        .file("snow.png", png([2, 2], |_, _| BLUE))
        .file("animations/cub.animation.json", r#"{"animations": {"sit": {}}}"#);
    let [found, given] = everywhere(&draft, |files, top| {
        let model = BedrockModel::open_in(files, top.join("models/young/cub.geo.json"));
        [model.load(), model.texture(top.join("snow.png")).load()].map(described)
    });
    assert_eq!(found.1, ["cub.geo.json", "hide.png", "cub.animation.json"]);
    assert!(found.0.contains("tail") && given.1[1] == "snow.png");
}

#[test]
fn a_gltf_model_with_its_buffer() {
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    let document = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": "./data/my%20data.bin"}],
    });
    let draft = Draft::default()
        .file("a.gltf", document.to_string())
        .file("data/my data.bin", bytemuck::bytes_of(&corners));
    let load = |files: &Files, top: &Path| GltfModel::open_in(files, top.join("a.gltf")).load();
    assert_eq!(
        everywhere(&draft, |files, top| described(load(files, top))).1,
        ["a.gltf", "my data.bin"]
    );
}

#[test]
fn a_table_with_its_images() {
    let draft = Draft::default()
        .file("tables/blocks.csv", "name,top,side,bottom\na:a,../a.png,../a.png,../a.png")
        .file("a.png", png([16, 16], |_, _| GREEN));
    let colors = everywhere(&draft, |files, top| {
        let mut world = World::empty(Blocks::new());
        world.blocks().load_table_in(files, top.join("tables/blocks.csv")).unwrap();
        let block = world.blocks().state("a:a").unwrap();
        world.edit(|edit| edit.fill([0; 3], [0; 3], block)).unwrap();
        Look::of(&world).colors()
    });
    assert_eq!(colors, [GREEN]);
}

#[test]
fn a_memory_report() {
    let json = include_bytes!("../library/version-1/yard.json");
    let draft = Draft::default().file("report", json).file("other", "{}");
    let read = everywhere(&draft, |files, top| {
        let are_reports =
            ["report", "other"].map(|own| MemoryReport::is_saved_in(files, top.join(own)));
        (are_reports, MemoryReport::open_in(files, top.join("report")).unwrap().to_json())
    });
    assert_eq!(read, ([true, false], MemoryReport::from_json(json).unwrap().to_json()));
}

#[test]
fn errors_name_the_file() {
    let readers: [fn(&Files, &Path) -> voxlean::Result<()>; 8] = [
        |files, path| MinecraftWorld::open_in(files, path, None).map(drop),
        |files, path| Pack::open_in(files, path).map(drop),
        |files, path| Schematic::open_in(files, path).map(drop),
        |files, path| VoxScene::open_in(files, path).map(drop),
        |files, path| BedrockModel::open_in(files, path).load().map(drop),
        |files, path| GltfModel::open_in(files, path).load().map(drop),
        |files, path| Blocks::new().load_table_in(files, path),
        |files, path| MemoryReport::open_in(files, path).map(drop),
    ];
    let draft = Draft::default().file("in/junk", "junk");
    for read in readers {
        let refusal =
            |files: &Files, top: &Path, name| below(top, read(files, &top.join(name)).unwrap_err());
        let junk = everywhere(&draft, |files, top| refusal(files, top, "in/junk"));
        assert!(junk.starts_with("in/junk: "), "{junk}");
        // The system has words of its own for why.
        for name in ["in", "gone"] {
            assert!(everywhere(&draft, |files, top| refusal(files, top, name)
                .starts_with(&format!("{name}: "))));
        }
    }
}
