//! `voxlean inspect --find`.

use serde_json::{Value, json};

use crate::{
    run::within,
    save::{Compression, Save},
    schematic::Grid,
};

/// Over two columns, and with the few blocks that are not stone.
fn scratch() -> Save {
    let palette = ["stone", "oak_log[axis=x]", "oak_log", "grass", "mod:gear", "mod:stone"];
    let mut grid = Grid::new([20, 2, 3], &palette, &[0; 120]);
    let blocks =
        [([19, 0, 0], 1), ([2, 1, 0], 2), ([2, 0, 2], 1), ([5; 3], 3), ([7; 3], 4), ([9; 3], 5)];
    for ([x, y, z], index) in blocks {
        grid.indices[(y % 2 * 3 + z % 3) * 20 + x] = index;
    }
    Save::new().file("a.schem", Compression::Gzip.apply(&grid.sponge(2)))
}

fn find(save: &Save, arguments: &str) -> Value {
    within(save, &format!("inspect a.schem --json --find {arguments}")).json()
}

#[test]
fn names_and_properties_choose_the_places_in_a_fixed_order() {
    let save = scratch();
    let cases = [
        ("oak_log", json!([[2, 0, 2], [2, 1, 0], [19, 0, 0]])),
        ("minecraft:oak_log[axis=x]", json!([[2, 0, 2], [19, 0, 0]])),
        ("oak_log[axis=y]", json!([[2, 1, 0]])),
        ("oak_log --at 12,0,0", json!([[19, 0, 0], [2, 1, 0], [2, 0, 2]])),
        ("oak_log --crop 3,,:,,", json!([[19, 0, 0]])),
        ("short_grass", json!([[5, 1, 2]])),
        ("gear", json!([[7, 1, 1]])),
        ("mod:stone", json!([[9, 1, 0]])),
        ("diamond_ore", json!([])),
        ("mod:lever", json!([])),
    ];
    for (arguments, places) in cases {
        assert_eq!(find(&save, arguments)["found"], places, "{arguments}");
    }
    assert!(within(&save, "inspect a.schem --json").json().get("found").is_none());
}

#[test]
fn a_list_that_is_cut_says_so_and_has_the_first_places() {
    let save = scratch();
    let [all, some] = ["stone", "stone --limit 3 --workers 4"].map(|own| find(&save, own));
    assert_eq!((&some["found_count"], all["found"].as_array().unwrap().len()), (&json!(114), 114));
    assert_eq!(some["found"], json!([[0, 0, 0], [0, 0, 1], [0, 0, 2]]));

    let [text, told] = within(&save, "inspect a.schem --find stone").exits(0);
    assert!(text.contains("114 of stone\n0,0,0\n") && told.contains("20 of 114 places"), "{told}");
}

#[test]
fn a_typo_is_refused_with_what_was_meant() {
    let cases = [
        ("diamnod_ore", "no block is called `diamnod_ore`", "try diamond_ore"),
        ("Oak Log", "no block is called", "try oak_log"),
        ("oak_log[axis=w]", "cannot be `w`", "x, y, z"),
        ("oak_log[axis", "not a block to find", "oak_log[axis=x]"),
        ("air", "wherever no block is", "another block"),
    ];
    let save = Save::new().file("r.0.0.mca", crate::save::Region::of_stone(&[[0, 0]]));
    for (name, problem, remedy) in cases {
        within(&save, "inspect r.0.0.mca --find").on(name).assert_refused(problem, remedy);
    }
}
