//! Stored light, and what its absence means.

use fastnbt::{ByteArray, Value, nbt};

use crate::{
    nbt::{STONE, chunk, filled_section, with},
    save::Loaded,
};

/// Two levels a byte, the first in the low half.
fn levels(bytes: impl Fn(usize) -> i8) -> Value {
    Value::ByteArray(ByteArray::new((0..2048).map(bytes).collect()))
}

fn stone_with(y: i8, fields: Value) -> Value {
    with(filled_section(y, STONE), fields)
}

/// The sky and block light, or `None` where the section has none.
fn light_at(loaded: &Loaded, [x, y, z]: [i32; 3]) -> Option<[u8; 2]> {
    let column = loaded.origin();
    let light = column.section(y >> 4).unwrap().light()?;
    Some([light.sky(), light.block()].map(|levels| levels.get([x, y & 15, z].map(|at| at as u8))))
}

#[test]
fn missing_sky_light_continues_down_from_above() {
    let shaft = levels(|byte| if byte == 0 { 0x4f } else { 0x11 });
    let sections = vec![
        filled_section(-1, STONE),
        stone_with(0, nbt!({ "SkyLight": shaft, "BlockLight": (levels(|_| 0x32)) })),
        filled_section(1, STONE),
    ];
    let loaded = Loaded::chunk(&chunk([0, 0], sections));
    let expected = [
        ([5, 20, 5], [15, 0]),
        ([0, 0, 0], [15, 2]),
        ([1, 0, 0], [4, 3]),
        ([0, 1, 0], [1, 2]),
        ([0, -9, 0], [15, 0]),
        ([1, -9, 0], [4, 0]),
        ([2, -9, 0], [1, 0]),
    ];
    for (block, light) in expected {
        assert_eq!(light_at(&loaded, block), Some(light), "{block:?}");
    }
}

#[test]
fn absent_or_stale_light_is_not_darkness() {
    let dark = stone_with(0, nbt!({ "SkyLight": (levels(|_| 0)) }));
    for (section, is_light_on) in [(filled_section(0, STONE), 1_i8), (dark, 0)] {
        let nbt = with(chunk([0, 0], vec![section]), nbt!({ "isLightOn": is_light_on }));
        assert_eq!(light_at(&Loaded::chunk(&nbt), [0, 0, 0]), None);
    }
}

#[test]
fn sections_may_hold_only_light() {
    let light = |y: i8| nbt!({ "Y": y, "SkyLight": (levels(|_| 0x77)) });
    let hollow = with(light(1), nbt!({ "block_states": {} }));
    let sections = vec![light(-1), light(0), filled_section(0, STONE), hollow];
    let loaded = Loaded::chunk(&chunk([0, 0], sections));
    loaded.assert_clean(&[[0, 0]]);
    for (y, block) in [(-1, "minecraft:air"), (0, STONE), (16, "minecraft:air")] {
        assert_eq!(loaded.state_at([0, y, 0]), block);
        assert_eq!(light_at(&loaded, [0, y, 0]), Some([7, 0]));
    }
}

#[test]
fn the_nether_and_the_end_have_no_sky_light() {
    let cases = [
        ("minecraft:nether_wastes", nbt!({ "BlockLight": (levels(|_| 0x55)) }), 5),
        ("minecraft:the_end", nbt!({}), 0),
    ];
    for (biome, light, glow) in cases {
        let section = stone_with(0, with(light, nbt!({ "biomes": { "palette": [biome] } })));
        let nbt = chunk([0, 0], vec![section]);
        assert_eq!(light_at(&Loaded::chunk(&nbt), [0, 0, 0]), Some([0, glow]), "{biome}");
    }
}
