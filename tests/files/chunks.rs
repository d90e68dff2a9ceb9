//! The layouts of a chunk: its status, its indices and its biomes.

use fastnbt::{IntArray, Value, nbt};

use crate::{
    nbt::{Longs, STONE, chunk, filled_chunk, filled_section, old_chunk, pack, with},
    save::{Compression, Loaded, Region, Save},
};

#[test]
fn only_finished_chunks_are_loaded() {
    let upgraded = |target: &str| nbt!({ "target_status": target });
    let cases = [
        (true, nbt!({ "Status": "full" })),
        (true, nbt!({ "Status": "minecraft:full" })),
        (true, nbt!({ "Status": "postprocessed" })),
        (true, nbt!({ "Status": "fullchunk" })),
        (true, nbt!({ "status": "minecraft:full" })),
        (true, nbt!({})),
        (true, nbt!({ "Status": "empty", "below_zero_retrogen": (upgraded("heightmaps")) })),
        (true, nbt!({ "status": "minecraft:empty", "retrogen": (upgraded("minecraft:spawn")) })),
        // As Optimize World leaves those of 1.12.
        (true, nbt!({ "Status": "mobs_spawned" })),
        (true, nbt!({ "Status": "minecraft:spawn" })),
        (true, nbt!({ "Status": "decorated", "TerrainPopulated": 1_i8 })),
        (true, nbt!({ "Status": "features", "hasLegacyStructureData": 1_i8 })),
        (
            true,
            nbt!({ "Status": "empty", "below_zero_retrogen": (upgraded("features")), "InhabitedTime": 9_i64 }),
        ),
        (false, nbt!({ "Status": "carvers", "TerrainPopulated": 0_i8 })),
        (false, nbt!({ "Status": "empty", "below_zero_retrogen": (upgraded("noise")) })),
        (false, nbt!({ "Status": "empty" })),
        (false, nbt!({ "Status": "minecraft:features" })),
        (false, nbt!({ "status": "minecraft:carvers" })),
    ];
    for (is_finished, status) in cases {
        let terrain = nbt!({ "xPos": 0, "zPos": 0, "sections": [(filled_section(0, STONE))] });
        let loaded = Loaded::chunk(&with(terrain, status.clone()));
        assert_eq!(loaded.columns.len(), usize::from(is_finished), "{status:?}");
        assert_eq!(loaded.world.omissions().unfinished, u64::from(!is_finished));
        assert_eq!(loaded.warnings, [""; 0]);
    }
}

#[test]
fn a_chunk_with_two_lists_of_sections_is_refused() {
    let stale = nbt!({ "Sections": [(filled_section(0, "minecraft:dirt"))] });
    let region =
        Region::of_stone(&[[0, 0]]).chunk([1, 0], &with(filled_chunk([1, 0], STONE), stale));
    let loaded = Save::new().file("r.0.0.mca", region).load();
    loaded.assert_one_warning(&["chunk 1,0", "it has `Sections` twice"]);
    assert_eq!(loaded.columns, [[0, 0]]);
}

#[test]
fn one_file_mixes_versions_and_packings() {
    let layouts = [
        (1519, Longs::Spanning),
        (2528, Longs::Spanning),
        (2529, Longs::Padded),
        (3700, Longs::Padded),
        // As an editor leaves it that raised only the version.
        (2730, Longs::Spanning),
    ];
    for (entries, bits) in [(2, 4), (17, 5), (17, 7), (200, 8), (300, 9), (1100, 11), (2100, 12)] {
        let index_of = |cell: usize| cell * 13 % entries;
        let palette: Vec<Value> = (0..entries)
            .map(|index| nbt!({ "Name": STONE, "Properties": { "n": (index.to_string()) } }))
            .collect();
        let region = (0..).zip(layouts).fold(Region::new(), |region, (x, (version, longs))| {
            let data = pack((0..4096).map(index_of), bits, longs);
            let nbt = if version < 2844 {
                let section = nbt!({ "Y": 2_i8, "Palette": palette, "BlockStates": data });
                old_chunk(version, [x, 0], nbt!({ "Status": "full", "Sections": [section] }))
            } else {
                let states = nbt!({ "palette": palette, "data": data });
                chunk([x, 0], vec![nbt!({ "Y": 2_i8, "block_states": states })])
            };
            region.chunk([x, 0], &nbt)
        });
        let save = Save::new().file("r.0.0.mca", region);
        let loaded = save.load();
        for (x, layout) in (0..).zip(layouts) {
            for cell in 0..4096 {
                let state = loaded.state_at([x * 16 + cell % 16, 32 + cell / 256, cell / 16 % 16]);
                let expected = format!("{STONE}[n={}]", index_of(cell as usize));
                assert_eq!(state, expected, "{layout:?}, {bits} bits, cell {cell}");
            }
        }
    }
}

#[test]
fn what_is_not_drawn_need_not_make_sense() {
    let extras = nbt!({ "block_entities": [{ "Text": "@@" }], "Heightmaps": 7 });
    let mut bytes = Compression::None.apply(&with(filled_chunk([0, 0], STONE), extras));
    let text = bytes.windows(2).position(|pair| pair == b"@@").unwrap();
    bytes[text..][..2].fill(0xff);
    let region = Region::new().raw([0, 0], Compression::None as u8, &bytes);
    Save::new().file("r.0.0.mca", region).load().assert_clean(&[[0, 0]]);
}

/// Checks that the section at height 0 is desert where `is_desert` says, and swamp elsewhere.
#[track_caller]
fn assert_biomes(nbt: &Value, is_desert: fn([u8; 3]) -> bool) {
    let loaded = Loaded::chunk(nbt);
    loaded.assert_clean(&[[0, 0]]);
    let column = loaded.origin();
    for block in cells(16) {
        let expected = if is_desert(block) { "desert" } else { "swamp" };
        let biome = column.section(0).unwrap().biome(block);
        assert_eq!(biome, loaded.world.blocks().biome(expected), "{block:?}");
    }
}

/// The lowest block of each cell of a section that has `side` cells a side, in the stored order.
fn cells(side: usize) -> impl Iterator<Item = [u8; 3]> {
    (0..side.pow(3)).map(move |cell| {
        [cell % side, cell / side / side, cell / side % side].map(|at| (at * 16 / side) as u8)
    })
}

#[test]
fn a_section_has_64_or_4096_named_biomes() {
    let is_desert = |[x, y, z]: [u8; 3]| x >= 4 && y >= 8 && z >= 12;
    for (side, bits) in [(4, 1), (4, 2), (16, 1), (16, 4)] {
        let data = pack(cells(side).map(|cell| is_desert(cell).into()), bits, Longs::Padded);
        let biomes = nbt!({ "palette": ["minecraft:swamp", "minecraft:desert"], "data": data });
        let section = with(filled_section(0, STONE), nbt!({ "biomes": biomes }));
        assert_biomes(&chunk([0, 0], vec![section]), is_desert);
    }
}

#[test]
fn an_old_column_has_256_or_1024_numbered_biomes() {
    let is_desert = |[x, _, z]: [u8; 3]| x >= 4 && z >= 12;
    for (side, count) in [(16, 256), (4, 1024)] {
        let layer: Vec<i32> = cells(side).map(|cell| if is_desert(cell) { 2 } else { 6 }).collect();
        let biomes = IntArray::new(layer.into_iter().cycle().take(count).collect());
        let section = nbt!({ "Y": 0_i8, "Palette": [{ "Name": STONE }] });
        let fields = nbt!({ "Biomes": (Value::IntArray(biomes)), "Sections": [section] });
        assert_biomes(&old_chunk(2230, [0, 0], fields), is_desert);
    }
}
