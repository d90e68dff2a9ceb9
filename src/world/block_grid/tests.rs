use proptest::prelude::*;

use super::*;

fn scattered(every: usize, kinds: u32) -> [BlockId; 4096] {
    std::array::from_fn(|cell| {
        BlockId(if cell % every == 0 { 1 + cell as u32 * 2731 % 4096 % kinds } else { 0 })
    })
}

#[test]
fn the_form_is_the_smallest() {
    let form = |every, kinds| match BlockGrid::dense(&scattered(every, kinds)).form {
        Form::Uniform => ("uniform", 0),
        Form::Sparse(sparse) => ("sparse", sparse.planes().0.len() / sparse.planes().1),
        Form::Dense(planes) => ("dense", planes.len()),
    };
    assert_eq!(form(1, 1), ("uniform", 0));
    assert_eq!([form(4096, 1), form(5, 16)], [("sparse", 0), ("sparse", 4)]);
    assert_eq!(
        [form(2, 1), form(1, 16), form(1, 4096)],
        [("dense", 1), ("dense", 4), ("dense", 12)]
    );
}

#[test]
fn unused_and_repeated_palette_entries_are_dropped() {
    let planes = planes_of_indices(&std::array::from_fn(|cell| 1 + cell as u16 % 2));
    let grid = BlockGrid::from_planes(&[BlockId(3), BlockId(7), BlockId(7)], &planes);
    assert_eq!(grid, Some(BlockGrid::uniform(BlockId(7))));
    assert_eq!(BlockGrid::from_planes(&[BlockId(3), BlockId(7)], &planes), None);
}

proptest! {
    #![proptest_config(crate::testing::seeded(96))]

    #[test]
    fn every_way_of_reading_gives_the_cells_back(
        strokes in prop::collection::vec((0..4096_usize, 1..40_usize, any::<u32>()), 0..500),
        kinds in prop::sample::select(vec![2, 3, 4, 5, 9, 17, 300]),
        wanted in 1..=u64::MAX,
        shift in 0..64_u32,
    ) {
        let mut cells = [BlockId(1); 4096];
        for (start, length, block) in strokes {
            cells[start..(start + length).min(4096)].fill(BlockId(block % kinds));
        }
        let (grid, wanted) = (BlockGrid::dense(&cells), (wanted | 1) << shift);
        prop_assert_eq!(grid.to_dense(), cells);
        let palette = Vec::from_iter((0..kinds).map(BlockId));
        let by_planes = BlockGrid::from_planes(&palette, &planes_of_indices(&cells.map(|block| block.0 as u16)));
        prop_assert_eq!(by_planes.as_ref(), Some(&grid));
        prop_assert_eq!(std::array::from_fn(|cell| grid.get(cell as u16)), cells);

        for level in crate::testing::simd_levels() {
            let (mut planes, mut rows) = ([[0xdead; 64]; 3], [[0; 16]; 256]);
            let filled = dispatch!(level, simd => {
                grid.unpack(simd, &mut [0; _], |y, z, indices| rows[y * 16 + z] = indices.into());
                grid.classify(simd, |_, block| block.0 as u16 & 7, wanted, &mut planes)
            });
            let index = |block| grid.palette().iter().position(|&own| own == block).unwrap() as u8;
            prop_assert_eq!(rows.as_flattened(), cells.map(index));
            for (class, plane) in planes.iter().enumerate() {
                let has = |cell: usize| filled >> class & 1 == 1 && plane[cell / 64] >> (cell % 64) & 1 == 1;
                let mut asked = (0..4096).filter(|cell| wanted >> (cell / 64) & 1 == 1);
                prop_assert!(asked.all(|cell| has(cell) == (cells[cell].0 >> class & 1 == 1)));
            }
        }
    }
}
