//! What a chunk's data version changes, and the newest game's blocks.

use fastnbt::{ByteArray, Value, nbt};
use voxlean::Blocks;

use crate::{
    nbt::{chunk, filled_section, with},
    save::{Loaded, Region, Save},
};

fn state_in(version: i32, entry: &Value) -> String {
    let section = nbt!({ "Y": 0_i8, "block_states": { "palette": [entry] } });
    Loaded::chunk(&with(chunk([0, 0], vec![section]), nbt!({ "DataVersion": version })))
        .state_at([0; 3])
}

#[test]
fn a_name_means_what_it_did_in_its_version() {
    let slab = nbt!({ "Name": "minecraft:stone_slab", "Properties": { "type": "top" } });
    assert_eq!(state_in(1631, &slab), "minecraft:smooth_stone_slab[type=top]");
    assert_eq!(state_in(1952, &slab), "minecraft:stone_slab[type=top]");
    let sides = nbt!({ "east": "none", "north": "up", "south": "none", "west": "none" });
    let wire = nbt!({ "Name": "minecraft:redstone_wire", "Properties": sides });
    assert_eq!(
        state_in(2230, &wire),
        "minecraft:redstone_wire[east=none,north=up,south=side,west=none]"
    );
    assert!(state_in(2566, &wire).contains("south=none"));
}

#[test]
fn stored_light_counts_only_where_the_chunk_says_that_it_is_lit() {
    let dark = with(
        filled_section(0, "minecraft:glass"),
        nbt!({ "SkyLight": (ByteArray::new(vec![0; 2048])) }),
    );
    for (flag, sky) in [(Some(1), 0), (Some(0), 15), (None, 15)] {
        let Value::Compound(mut fields) = chunk([0, 0], vec![dark.clone()]) else { unreachable!() };
        fields.remove("isLightOn");
        fields.extend(flag.map(|flag| ("isLightOn".into(), Value::Byte(flag))));
        let region = Region::new().chunk([0, 0], &Value::Compound(fields));
        let save = Save::new().file("r.0.0.mca", region);
        assert_eq!(save.load().world.light([8, 8, 8]).unwrap()[0], sky);
    }
}

#[test]
fn the_newest_blocks_have_their_kin_s_states() {
    let blocks = Blocks::vanilla();
    for (new, old) in [
        ("cinnabar_stairs", "stone_stairs"),
        ("poplar_log", "oak_log"),
        ("red_wool_slab", "oak_slab"),
    ] {
        let [own, kin] = [new, old].map(|name| blocks.describe(blocks.state(name).unwrap()));
        assert_eq!(own, kin.replace(old, new));
    }
}
