//! MagicaVoxel scenes: where their voxels go, and what is refused.

use glam::{IVec3, Mat3, Vec3};
use proptest::prelude::*;
use voxlean::VoxScene;

use crate::{
    builds::{Cells, assert_refused, assert_refused_or_whole, cells, cells_of, corrupted, seeded},
    vox::{Vox, words},
};

const RED: &str = "vox:ff0000";
const GREEN: &str = "vox:00ff00";
const BLUE: &str = "vox:0000ff";

fn painted() -> Vox {
    Vox::default().palette(&[0xff0000, 0x00ff00, 0x0000ff])
}

/// Models 0 to 2 are one voxel of red, green and blue.
fn dots() -> Vox {
    (1..=3).fold(painted(), |vox, color| vox.model([1; 3], &[[0, 0, 0, color]]))
}

fn varied() -> Vox {
    let graph = dots().transform(0, 1, &[]).group(1, &[2, 4]).shape(3, &[(0, "0"), (1, "4")]);
    let graph =
        graph.transform_in(0, 2, 3, &[("_name", "a")], &[&[("_r", "105"), ("_t", "1 -2 3")]]);
    let mut vox = graph.transform(4, 3, &[]).layer(0, &[("_hidden", "0")]);
    // Without the palette, which would draw most of the damage.
    vox.0.drain(..painted().0.len());
    vox.material(1, &[("_type", "_glass"), ("_trans", "0.5")])
}

/// The byte of a turn, with its matrix.
fn turns() -> impl Strategy<Value = (usize, Mat3)> {
    (Just(vec![0, 1, 2]).prop_shuffle(), 0..8_usize).prop_map(|(axes, signs)| {
        let row = |row: usize| Vec3::AXES[axes[row]] * [1.0, -1.0][signs >> row & 1];
        (axes[0] | axes[1] << 2 | signs << 4, Mat3::from_cols(row(0), row(1), row(2)).transpose())
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn centres_turn_about_the_middle_through_nested_transforms(
        size in [4..40, 4..40, 4..40],
        voxels in prop::collection::vec([0..4_u8, 0..4, 0..4, 1..4], 1..12),
        chain in prop::collection::vec((turns(), [-40..40, -40..40, -40..40]), 1..4),
    ) {
        // An unmoved copy shows where the moved one went.
        let mut vox = painted().model(size, &voxels).group(0, &[9, 1]).shape(9, &[(0, "0")]);
        for (id, ((turn, _), [x, y, z])) in (1..).zip(&chain) {
            let child = if id as usize == chain.len() { 9 } else { id + 1 };
            vox = vox.transform(id, child, &[("_r", &turn.to_string()), ("_t", &format!("{x} {y} {z}"))]);
        }

        let mut placed = Vec::new();
        for chain in [&[], &chain[..]] {
            for &[x, y, z, color] in &voxels {
                let centre = Vec3::from([x, y, z].map(f32::from)) + 0.5 - (IVec3::from(size) / 2).as_vec3();
                let moved = chain.iter().rev().fold(centre, |point, ((_, turn), step)| {
                    *turn * point + IVec3::from(*step).as_vec3()
                });
                let cell = Vec3::new(moved.x, moved.z, -moved.y).floor().as_ivec3();
                placed.push((cell, [RED, GREEN, BLUE][usize::from(color) - 1]));
            }
        }
        let low = placed.iter().map(|(cell, _)| *cell).reduce(IVec3::min).unwrap();
        let expected: Cells = placed.iter().map(|&(cell, state)| ((cell - low).into(), state.into())).collect();
        prop_assert_eq!(cells_of(vox.open().unwrap()), expected);
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn a_corrupt_file_is_refused_or_loads_whole(bytes in corrupted(varied().bytes(200))) {
        assert_refused_or_whole(VoxScene::from_bytes("test", &bytes));
    }
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let bytes = varied().bytes(150);
    assert!(VoxScene::from_bytes("test", &bytes).is_ok());
    (4..bytes.len())
        .for_each(|end| assert_refused(VoxScene::from_bytes("test", &bytes[..end]), "cut short"));
}

#[test]
fn z_up_is_turned_and_not_mirrored() {
    // To the right, to the back and upwards of an empty corner, far from the model's own.
    let voxels = [[6, 5, 5, 1], [5, 6, 5, 2], [5, 5, 6, 3], [0, 0, 0, 0]];
    let scene = painted().model([9; 3], &voxels).open().unwrap();
    assert_eq!(scene.bounds(), Some([[0; 3], [1; 3]]));
    assert_eq!(cells_of(scene), cells([([1, 0, 1], RED), ([0, 0, 0], GREEN), ([0, 1, 1], BLUE)]));
}

#[test]
fn hidden_nodes_and_layers_hide_all_below_them() {
    let hidden = [("_hidden", "1")];
    let vox = dots().transform(0, 1, &[]).group(1, &[30, 20, 10]);
    let vox = vox.transform_in(-1, 30, 31, &hidden, &[&[]]).group(31, &[32]).shape(32, &[(0, "0")]);
    let vox = vox.transform_in(7, 20, 21, &[], &[&[("_t", "5 0 0")]]).shape(21, &[(1, "0")]);
    let vox = vox.transform_in(0, 10, 11, &[], &[&[("_t", "9 0 0")]]).shape(11, &[(2, "0")]);
    let vox = vox.layer(7, &hidden).layer(0, &[("_hidden", "0")]);
    assert_eq!(cells_of(vox.open().unwrap()), cells([([0; 3], BLUE)]));

    let nothing = dots().transform_in(-1, 0, 1, &hidden, &[&[]]).open().unwrap();
    assert_eq!(nothing.bounds(), None);
    assert_refused(nothing.to_model(), "no voxel");
}

#[test]
fn only_the_first_frame_shows() {
    assert_eq!(cells_of(dots().open().unwrap()), cells([([0; 3], RED)]));

    let keys: [&[_]; 2] = [&[("_f", "8"), ("_t", "50 0 0")], &[("_f", "2"), ("_t", "3 0 0")]];
    let vox = dots().group(0, &[1, 2]).shape(1, &[(0, "0")]).transform_in(-1, 2, 3, &[], &keys);
    let vox = vox.shape(3, &[(1, "5"), (2, "0")]);
    assert_eq!(cells_of(vox.open().unwrap()), cells([([0; 3], RED), ([3, 0, 0], BLUE)]));
}

#[test]
fn unknown_chunks_are_skipped_however_deep_and_names_may_be_in_any_encoding() {
    let mut vox = dots().chunk("rNEW", &[b"?"]).transform_in(-1, 0, 1, &[("_name", "~")], &[]);
    let name = vox.0.iter().position(|&byte| byte == b'~').unwrap();
    vox.0[name] = 0xe9;
    let nest =
        (0..100_000).rev().flat_map(|depth| [&b"MAIN"[..], &words(&[0, depth * 12])].concat());
    vox.0.extend(nest);
    assert_eq!(cells_of(vox.shape(1, &[(1, "0")]).open().unwrap()), cells([([0; 3], GREEN)]));
}

#[test]
fn senseless_contents_are_refused() {
    let dot = || dots().shape(99, &[(0, "0")]);
    let doubling = |vox: Vox, levels| {
        (0..levels)
            .fold(vox, |vox, id| vox.group(id, &[if id + 1 == levels { 99 } else { id + 1 }; 2]))
    };
    let large = painted().model([1; 3], &[[0, 0, 0, 1]; 2000]).shape(99, &[(0, "0")]);
    let cases = [
        (painted(), "no model"),
        (painted().model([1, i32::MAX, 1], &[]), "up to 256"),
        (painted().chunk("XYZI", &[&words(&[0])]), "no size"),
        (painted().chunk("SIZE", &[&words(&[1; 3])]).chunk("XYZI", &[&words(&[-1, 0])]), "holds 1"),
        (dots().chunk("RGBA", &[&[0; 40]]), "RGBA"),
        (dots().chunk("MATL", &[&words(&[1, i32::MAX])]), "MATL"),
        (dots().chunk("nGRP", &[&words(&[0, 0, i32::MAX])]), "nGRP"),
        (dot().transform(0, 99, &[("_r", "0")]), "nTRN"),
        (dot().transform(0, 99, &[("_t", "1 2")]), "nTRN"),
        (dot().shape(99, &[(1, "0")]), "nSHP"),
        (dot().transform(0, 5, &[]), "node 5"),
        (dots().shape(0, &[(3, "0")]), "model 3"),
        (dots().transform(0, 1, &[]).group(1, &[0]), "cycle"),
        (
            dot().group(0, &[99, 1]).transform(1, 99, &[("_t", "0 0 2147483647")]),
            "1,048,576 a side",
        ),
        (doubling(dot(), 60), "over 1,048,576 nodes"),
        (doubling(large, 16), "over 100 million"),
    ];
    cases.iter().for_each(|(vox, problem)| assert_refused(vox.open(), problem));
    assert_refused(VoxScene::from_bytes("test", b"KV6 file"), "no MagicaVoxel file");
}
