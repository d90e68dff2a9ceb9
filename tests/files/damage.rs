//! One bad chunk is a warning, and the rest still loads.

use fastnbt::{Value, nbt};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use voxlean::{Blocks, ColumnPos, MinecraftWorld, World};

use crate::{
    nbt::{
        Longs, STONE, chunk, cycling_section, filled_chunk, filled_section, numbered_chunk, pack,
        with,
    },
    save::{Compression, Region, SECTOR, Save},
};

const BAD: [i32; 2] = [-31, 2];
const GOOD: [[i32; 2]; 2] = [[-32, 2], [-30, 2]];
const FILE: &str = "r.-1.0.mca";

#[track_caller]
fn assert_skipped(region: Region, cause: &str) {
    let loaded = Save::new().file(FILE, region).load();
    loaded.assert_one_warning(&[FILE, "chunk -31,2", cause]);
    assert_eq!(loaded.columns, GOOD);
}

#[test]
fn undecodable_data_is_skipped() {
    let sound = filled_chunk(BAD, STONE);
    let mut lz4 = Compression::Lz4.apply(&sound);
    let checksum = 17;
    lz4[checksum] ^= 1;
    let bottomless = [10, 0, 0].repeat(100_000);
    let zlib = Compression::Zlib.apply(&sound);
    let cases: [(u8, &[u8], &str); 8] = [
        (1, b"this is not gzip", "gzip"),
        (2, b"this is not zlib", "deflate"),
        (2, &zlib[..zlib.len() - 2], "cut short"),
        (3, &Compression::None.apply(&sound)[..40], "cut short"),
        (3, &bottomless, "nested"),
        (4, &lz4, "LZ4"),
        (127, &[], "type 127"),
        (130, &[], "c.-31.2.mcc"),
    ];
    for (kind, data, cause) in cases {
        assert_skipped(Region::of_stone(&GOOD).raw(BAD, kind, data), cause);
    }
}

#[test]
fn a_chunk_past_the_end_of_its_file_is_skipped() {
    let mut region = Region::of_stone(&[GOOD[0], GOOD[1], BAD]);
    region.0.truncate(4 * SECTOR);
    assert_skipped(region, "past the end");
}

#[test]
fn senseless_contents_are_skipped_and_never_become_air() {
    let with_section = |fields: Value| {
        let broken = with(filled_section(0, STONE), fields);
        chunk(BAD, vec![broken, filled_section(1, STONE)])
    };
    let with_indices = |count: usize, index: usize| {
        let data = pack(std::iter::repeat_n(index, count), 4, Longs::Padded);
        with_section(nbt!({ "block_states": { "palette": [STONE, "dirt"], "data": data } }))
    };
    let cases = [
        (with_indices(4096, 2), "past the end of a palette"),
        (with_indices(100, 0), "7 longs"),
        (with_section(nbt!({ "block_states": { "palette": [{ "what": 1 }] } })), "no block name"),
        (with_section(nbt!({ "SkyLight": [B; 1, 2] })), "light"),
        (with_section(nbt!({ "biomes": { "palette": ["desert", "swamp"] } })), "biomes"),
        (with_section(nbt!({ "Y": 30_000 })), "high"),
        (with_section(nbt!({ "Y": "up" })), "`Y` has the wrong type"),
        (
            with_section(nbt!({ "Y": (1_i64 << 32) })),
            "`Y` has the wrong type or an impossible value",
        ),
        (with_section(nbt!({ "block_states": { "data": [1, 2] } })), "`data` has the wrong type"),
        (with_section(nbt!({ "block_states": { "palette": [7] } })), "a block name"),
        (chunk(BAD, vec![nbt!({})]), "no `Y`"),
        (chunk(BAD, vec![nbt!(STONE)]), "items of the wrong type"),
        (filled_chunk([9, 9], STONE), "chunk 9,9"),
        (numbered_chunk(BAD), "before Minecraft 1.13"),
    ];
    for (nbt, cause) in cases {
        assert_skipped(Region::of_stone(&GOOD).chunk(BAD, &nbt), cause);
    }
}

#[test]
fn a_file_that_ends_within_its_table_is_reported() {
    for name in ["r.5.5.mca", "other.mca"] {
        let loaded = Save::new().file(FILE, Region::of_stone(&GOOD)).file(name, [0; 100]).load();
        loaded.assert_one_warning(&[name, "too short"]);
        assert_eq!(loaded.columns, GOOD);
    }
}

#[test]
fn a_zeroed_table_is_reported_for_all_that_it_held() {
    let mut dated = Region::of_stone(&[[0, 0], [1, 0], [0, 9]]);
    dated.0[SECTOR..][..8].fill(1);
    for (zeroed, lost, left) in [(4, 1, 2), (512, 2, 1), (2 * SECTOR, 1024, 0)] {
        let mut region = Region(dated.0.clone());
        region.0[..zeroed].fill(0);
        let save = Save::new().file(FILE, Region::of_stone(&GOOD)).file("r.0.0.mca", region);
        let loaded = save.load();
        loaded.assert_one_warning(&["r.0.0.mca", "zeroed"]);
        assert_eq!((loaded.world.omissions().damaged, loaded.columns.len()), (lost, 2 + left));
    }
}

#[test]
fn a_file_that_cannot_be_read_is_reported_as_a_whole() {
    let save = Save::new().file(FILE, Region::of_stone(&GOOD)).file("r.0.0.mca/x", "");
    let world = World::new(Blocks::vanilla(), MinecraftWorld::open(save.path()).unwrap());
    assert_eq!(world.columns().unwrap().filter(|&at| world.read_source(at).is_err()).count(), 1024);
    let [warning] = &world.take_warnings()[..] else { panic!("not one warning") };
    assert!(warning.to_string().contains("r.0.0.mca: it cannot be read"), "{warning}");
}

/// A chunk with a little of everything, and so many places to break.
fn varied_chunk() -> Value {
    let log = nbt!({ "Name": "oak_log", "Properties": { "axis": "x" } });
    let data = pack((0..64).map(|cell| cell % 2), 1, Longs::Padded);
    let biomes = nbt!({ "biomes": { "palette": ["desert", "swamp"], "data": data } });
    let sections = vec![
        with(filled_section(-1, STONE), biomes),
        cycling_section(vec![log, nbt!({ "": STONE }), nbt!({ "id": "dirt" })]),
    ];
    chunk(BAD, sections)
}

/// Flips bits, most of them near the ends, where the structure is; then perhaps cuts the tail off.
fn damage(bytes: &mut Vec<u8>, flips: &[(Index, u8)], cut: Option<Index>) {
    let length = bytes.len();
    for (place, mask) in flips {
        let near_start = place.index(length.min(300));
        let places = [near_start, length - 1 - near_start, place.index(length)];
        bytes[places[usize::from(*mask) % 3]] ^= mask;
    }
    bytes.truncate(cut.map_or(length, |cut| cut.index(length)));
}

/// Reads all that `region` claims to hold. Its neighbour must load whatever happens to it.
fn assert_contained(region: Region) {
    let save = Save::new().file(FILE, region).file("r.0.0.mca", Region::of_stone(&[[3, 3]]));
    let world = World::new(Blocks::new(), MinecraftWorld::open(save.path()).unwrap());
    for column in world.columns().unwrap() {
        world.read_source(column).unwrap();
    }
    let block = world.column(ColumnPos::new(3, 3)).unwrap().block([0, 0, 0]);
    assert_eq!(world.blocks().name(block), STONE);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_to_a_chunk_is_contained(
        compression in prop_oneof![Just(Compression::None), prop::sample::select(&Compression::ALL)],
        flips in prop::collection::vec(any::<(Index, u8)>(), 0..4),
        cut in prop::option::weighted(0.2, any::<Index>()),
    ) {
        let mut data = compression.apply(&varied_chunk());
        damage(&mut data, &flips, cut);
        assert_contained(Region::of_stone(&GOOD).raw(BAD, compression as u8, &data));
    }

    #[test]
    fn damage_to_a_file_is_contained(
        flips in prop::collection::vec(any::<(Index, u8)>(), 0..12),
        cut in any::<Option<Index>>(),
    ) {
        let mut region = Region::of_stone(&GOOD).chunk(BAD, &varied_chunk());
        damage(&mut region.0, &flips, cut);
        assert_contained(region);
    }
}
