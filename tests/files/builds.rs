//! What the tests of schematics and of MagicaVoxel scenes share.

use std::{collections::BTreeMap, fmt::Debug};

use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use voxlean::{BlockId, Blocks, ChunkSource, World};

/// The state of each block that is not plain air.
pub type Cells = BTreeMap<[i32; 3], String>;

pub fn cells<const COUNT: usize>(states: [([i32; 3], &str); COUNT]) -> Cells {
    states.into_iter().map(|(block, state)| (block, state.to_owned())).collect()
}

/// All that `source` supplies to a table of nothing but air.
pub fn cells_of(source: impl ChunkSource + 'static) -> Cells {
    cells_in(&World::new(Blocks::new(), source))
}

pub fn cells_in(world: &World) -> Cells {
    let mut cells = Cells::new();
    for position in world.columns().unwrap() {
        for (y, section) in world.read_source(position).unwrap().unwrap().sections() {
            let origin = position.section(y).min_block();
            for cell in points([16; 3]) {
                let block = section.block(cell.map(|coordinate| coordinate as u8));
                if block != BlockId::AIR {
                    let at = [0, 1, 2].map(|axis| origin[axis] + cell[axis]);
                    cells.insert(at, world.blocks().describe(block));
                }
            }
        }
    }
    cells
}

/// X runs fastest, then Z, then Y.
pub fn points([width, height, length]: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (0..height).flat_map(move |y| (0..length).flat_map(move |z| (0..width).map(move |x| [x, y, z])))
}

/// The message must name the file, which is `test`, then the problem, and then a remedy.
#[track_caller]
pub fn assert_refused(result: voxlean::Result<impl Debug>, problem: &str) {
    let message = result.expect_err(problem).to_string();
    let parts = message.strip_prefix("test: ").and_then(|rest| rest.rsplit_once("; "));
    assert!(parts.is_some_and(|(why, _)| why.contains(problem)), "{problem}: {message}");
}

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// `bytes` with a few of them replaced, often by those that make sizes vast.
pub fn corrupted(bytes: Vec<u8>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![any::<u8>(), 0..13_u8, Just(0x7f), Just(0xff)];
    prop::collection::vec((any::<Index>(), byte), 1..4).prop_map(move |changes| {
        let mut bytes = bytes.clone();
        changes.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        bytes
    })
}

/// Either it is refused with a remedy, or all of its columns load.
pub fn assert_refused_or_whole(result: voxlean::Result<impl ChunkSource + Debug + 'static>) {
    let Ok(source) = result else { return assert_refused(result, "") };
    let world = World::new(Blocks::new(), source);
    for position in world.columns().unwrap() {
        assert!(world.read_source(position).unwrap().is_some(), "{:?}", world.take_warnings());
    }
}
