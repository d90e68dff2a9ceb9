//! The biomes and dimensions that a world's data packs define.

use fastnbt::nbt;
use serde_json::{Value, json};
use voxlean::{Backdrop, Blocks, MinecraftWorld, World, WorldFile};

use crate::{
    nbt::{chunk, filled_section, with},
    pack::{Draft, Look},
    save::{Compression, Region, Save},
};

const MOOR: &str = "data/heath/worldgen/biome/moor.json";

fn region(biome: &str) -> Region {
    let section =
        with(filled_section(0, "minecraft:fern"), nbt!({ "biomes": { "palette": [biome] } }));
    Region::new().chunk([0, 0], &chunk([0, 0], vec![section]))
}

fn meadow(biome: &str) -> Save {
    Save::new().file("region/r.0.0.mca", region(biome))
}

fn grass(world: &World) -> [u8; 3] {
    Look::of(world).quads[0][0].tint
}

fn biome(effects: Value) -> String {
    json!({"temperature": 2.0, "downfall": 0.0, "effects": effects}).to_string()
}

#[test]
fn a_biome_has_its_own_colour_or_that_of_its_climate() {
    let desert = grass(&meadow("minecraft:desert").load().world);
    let colors =
        [(json!(0x10_2030), [16, 32, 48]), (json!("#102030"), [16, 32, 48]), (Value::Null, desert)];
    for (color, expected) in colors {
        let definition = biome(json!({"grass_color": color}));
        let in_folder = meadow("heath:moor").file(&format!("datapacks/heath/{MOOR}"), &definition);
        let in_zip = meadow("heath:moor")
            .file("datapacks/heath.zip", Draft::default().file(MOOR, definition).zip());
        for save in [in_folder, in_zip] {
            assert_eq!(grass(&save.load().world), expected, "{color}");
        }
    }
}

#[test]
fn packs_stack_as_the_world_lists_them_and_over_mods() {
    let packs = nbt!({ "Enabled": ["vanilla", "file/b", "file/a"], "Disabled": ["file/c"] });
    let level = Compression::Gzip.apply(&nbt!({ "Data": { "DataPacks": packs } }));
    let save =
        ["a", "b", "c"].into_iter().zip(1..).fold(meadow("heath:moor"), |save, (name, color)| {
            save.file(&format!("datapacks/{name}/{MOOR}"), biome(json!({"grass_color": color})))
        });
    let save = save.file("level.dat", level).file("datapacks/torn.zip", "PK");
    let loaded = save.load();
    loaded.assert_one_warning(&["torn.zip", "left out"]);
    let a_mod = Draft::default()
        .file("fabric.mod.json", "{}")
        .file(MOOR, biome(json!({"grass_color": 9})))
        .pack();
    loaded.world.blocks().set_packs([a_mod.clone()]);
    assert_eq!(grass(&loaded.world), [0, 0, 1]);

    let bare = meadow("heath:moor");
    let world = bare.load().world;
    world.blocks().set_packs([a_mod]);
    assert_eq!(grass(&world), [0, 0, 9]);
}

#[test]
fn a_save_keeps_the_colours_of_its_data_packs() {
    let save = meadow("heath:moor")
        .file(&format!("datapacks/heath/{MOOR}"), biome(json!({"grass_color": "#102030"})));
    let path = save.join("moor.voxlean");
    WorldFile::new(&path).save(&save.load().world).write(|_, _| {}).unwrap();
    assert_eq!(grass(&WorldFile::open(&path, Blocks::vanilla()).unwrap().0), [16, 32, 48]);
}

#[test]
fn a_dimension_s_sky_follows_its_type_and_not_its_biomes() {
    let types = [
        (json!("minecraft:the_end"), "minecraft:plains", Backdrop::End),
        (json!("minecraft:overworld"), "minecraft:nether_wastes", Backdrop::Overworld),
        (json!("heath:cave"), "minecraft:plains", Backdrop::Nether),
        (json!({"has_skylight": true, "skybox": "end"}), "minecraft:plains", Backdrop::End),
    ];
    for (kind, biome, expected) in types {
        let save = Save::new()
            .file("dimensions/heath/deep/region/r.0.0.mca", region(biome))
            .file(
                "datapacks/heath/data/heath/dimension/deep.json",
                json!({"type": kind}).to_string(),
            )
            .file(
                "datapacks/heath/data/heath/dimension_type/cave.json",
                r#"{"has_skylight": false}"#,
            );
        let world = MinecraftWorld::open_dimension(save.path(), "heath:deep").unwrap();
        assert_eq!(world.backdrop(), expected, "{kind}");
    }
    let ashen = meadow("minecraft:nether_wastes")
        .file("level.dat", Compression::Gzip.apply(&nbt!({ "Data": {} })));
    assert!(ashen.load().world.has_sky());
}

#[test]
fn only_the_overlays_that_apply_are_laid_over_a_pack() {
    let entries = json!([{"directory": "old", "formats": [15, 26]}, {"directory": "new", "formats": [40, 48]}]);
    let meta = json!({"pack": {"pack_format": 48}, "overlays": {"entries": entries}});
    let save = ["", "new/", "old/", "spare/"].into_iter().zip(1..).fold(
        meadow("heath:moor"),
        |save, (folder, color)| {
            save.file(&format!("datapacks/a/{folder}{MOOR}"), biome(json!({"grass_color": color})))
        },
    );
    assert_eq!(
        grass(&save.file("datapacks/a/pack.mcmeta", meta.to_string()).load().world),
        [0, 0, 2]
    );
}

#[test]
fn a_biome_that_keeps_the_default_colours_is_pointed_out() {
    meadow("heath:moor").load().assert_one_warning(&["unknown biome heath:moor"]);
    let definition = biome(json!({"grass_color": "16711680"}));
    let save = meadow("minecraft:plains").file(&format!("datapacks/a/{MOOR}"), definition);
    save.load().assert_one_warning(&["moor.json", "grass_color"]);
}

#[test]
fn a_mod_brings_its_dimensions_and_may_recolour_the_game_s_biomes() {
    let a_mod = Draft::default()
        .file("fabric.mod.json", "{}")
        .file("assets/minecraft/textures/blocks/stray.png", "")
        .file("data/heath/dimension/deep.json", r#"{"type": {"has_skylight": false}}"#)
        .file("data/minecraft/worldgen/biome/plains.json", biome(json!({"grass_color": 7})));
    let save = Save::new()
        .file("saves/w/dimensions/heath/deep/region/r.0.0.mca", region("minecraft:plains"))
        .file("mods/heath.jar", a_mod.zip());
    let source = MinecraftWorld::open(save.join("saves/w")).unwrap();
    assert_eq!(source.backdrop(), Backdrop::Nether);
    let world = World::new(Blocks::vanilla(), source);
    world.blocks().set_packs([a_mod.pack()]);
    assert_eq!(grass(&world), [0, 0, 7]);
}
