//! The forms of a palette entry, and names that the block table has under another name or lacks.

use std::sync::Arc;

use fastnbt::{Value, nbt};
use voxlean::{Block, Blocks, ChunkPos, ColumnPos, Mesher, MinecraftWorld, World};

use crate::{
    nbt::{chunk, cycling_section, filled_chunk, with},
    save::{Loaded, Region, Save},
};

const LOG: &str = "minecraft:oak_log";

fn states_of(palette: Vec<Value>) -> Vec<String> {
    let entries = palette.len() as i32;
    let loaded = Loaded::chunk(&chunk([0, 0], vec![cycling_section(palette)]));
    loaded.assert_clean(&[[0, 0]]);
    (0..entries).map(|x| loaded.state_at([x, 0, 0])).collect()
}

#[test]
fn bare_names_are_default_states() {
    let states = states_of(vec![nbt!(LOG), nbt!("stone")]);
    assert_eq!(states, ["minecraft:oak_log[axis=y]", "minecraft:stone"]);
}

#[test]
fn compound_forms_mix() {
    let states = states_of(vec![
        nbt!({ "": LOG }),
        nbt!({ "id": LOG }),
        nbt!({ "id": LOG, "properties": { "axis": "x" } }),
        nbt!({ "Name": LOG, "Properties": { "axis": "z" } }),
    ]);
    assert_eq!(states, ["y", "y", "x", "z"].map(|axis| format!("{LOG}[axis={axis}]")));
}

#[test]
fn old_states_gain_no_properties_of_later_versions() {
    let properties = nbt!({ "persistent": "false", "distance": "3" });
    let states = states_of(vec![nbt!({ "Name": "oak_leaves", "Properties": properties })]);
    assert_eq!(states, ["minecraft:oak_leaves[distance=3,persistent=false]"]);
}

#[test]
fn an_entry_is_read_anew_for_another_table_or_definition_or_version() {
    let of = |x, entry| chunk([x, 0], vec![cycling_section(vec![entry])]);
    let pumpkin = nbt!({ "Name": "pumpkin" });
    let region = Region::new()
        .chunk([0, 0], &of(0, nbt!("mod:gear")))
        .chunk([1, 0], &of(1, pumpkin.clone()))
        .chunk([2, 0], &with(of(2, pumpkin), nbt!({ "DataVersion": 1470 })));
    let save = Save::new().file("r.0.0.mca", region);
    let source = Arc::new(MinecraftWorld::open(save.path()).unwrap());
    let [first, second] =
        [Blocks::vanilla(), Blocks::new()].map(|own| World::new(own, source.clone()));
    let read = |world: &World, x| {
        let column = world.read_source(ColumnPos::new(x, 0)).unwrap().unwrap();
        world.blocks().describe(column.block([0; 3]))
    };
    first.blocks().state("stone").unwrap();
    assert_eq!([read(&first, 0), read(&second, 0)], ["mod:gear"; 2]);
    second.blocks().define(Block::new("mod:gear").property("teeth", [8, 12]));
    assert_eq!(read(&second, 0), "mod:gear[teeth=8]");
    let pumpkins = ["pumpkin", "carved_pumpkin", "pumpkin"].map(|name| format!("minecraft:{name}"));
    assert_eq!([1, 2, 1].map(|x| read(&first, x)), pumpkins);
}

/// The faces and quads of a section of `block`.
fn mesh_size(block: &str) -> [u32; 2] {
    let save =
        Save::new().file("r.0.0.mca", Region::new().chunk([0, 0], &filled_chunk([0, 0], block)));
    let loaded = save.load();
    assert_eq!(loaded.state_at([0, 0, 0]), block);
    let mut mesher = Mesher::default();
    let mesh = mesher.mesh(&loaded.world, ChunkPos::containing([0, 0, 0])).unwrap();
    assert_eq!(loaded.warnings.is_empty(), block.starts_with("minecraft:"));
    [mesh.face_count(), mesh.quad_count()]
}

#[test]
fn a_renamed_block_keeps_its_saved_name_and_has_its_present_shape() {
    assert_eq!(mesh_size("minecraft:grass"), mesh_size("minecraft:short_grass"));
    assert_eq!(mesh_size("minecraft:chain"), mesh_size("minecraft:iron_chain"));
}

#[test]
fn an_unknown_block_is_a_cube() {
    assert_eq!(mesh_size("mod:gear"), mesh_size("minecraft:stone"));
}

#[test]
fn an_unknown_block_warns_once_for_all_its_states() {
    let region = (0..3).fold(Region::new(), |region, x| {
        let gear = nbt!({ "Name": "mod:gear", "Properties": { "teeth": (x.to_string()) } });
        region.chunk([x, 0], &chunk([x, 0], vec![cycling_section(vec![gear])]))
    });
    Save::new().file("r.0.0.mca", region).load().assert_one_warning(&["mod:gear"]);
}
