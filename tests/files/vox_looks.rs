//! MagicaVoxel's colours and materials, as blocks and as an entity's model.

use voxlean::{Blocks, ChunkPos, Mesher, Stage, World};

use crate::{
    builds::{assert_refused, cells_in, cells_of, points},
    vox::{Dict, Vox, words},
};

/// A voxel of each colour, in a row.
fn row(colors: impl Iterator<Item = u8>) -> Vox {
    let voxels: Vec<_> = (0..=255).zip(colors).map(|(x, color)| [x, 0, 0, color]).collect();
    Vox::default().model([256, 1, 1], &voxels)
}

fn states(vox: &Vox) -> Vec<String> {
    cells_of(vox.open().unwrap()).into_values().collect()
}

#[test]
fn colours_count_from_1_whatever_order_the_editor_shows_them_in() {
    let vox = row([1, 2, 255].into_iter());
    assert_eq!(states(&vox), ["vox:ffffff", "vox:ffffcc", "vox:111111"]);
    let reversed: Vec<u8> = (0..=255).rev().collect();
    let vox = vox.palette(&[0xff8800, 0x000102]).chunk("IMAP", &[&reversed]);
    assert_eq!(states(&vox), ["vox:ff8800", "vox:000102", "vox:000000"]);
}

#[test]
fn materials_of_every_version_become_glass_and_light() {
    let dot = || row([1].into_iter());
    let cases: [(Dict, &str); 9] = [
        (&[("_type", "_glass"), ("_trans", "0.6"), ("_alpha", "0.6")], "[glass=60]"),
        (&[("_type", "_glass"), ("_weight", "1")], "[glass=90]"),
        (&[("_type", "_blend"), ("_alpha", "0.25")], "[glass=25]"),
        (&[("_type", "_media")], "[glass=80]"),
        (&[("_type", "_emit"), ("_emit", "0.25")], "[light=8]"),
        (&[("_type", "_emit"), ("_weight", "0.25"), ("_flux", "2")], "[light=15]"),
        (&[("_type", "_emit"), ("_emit", "NaN")], ""),
        (&[("_type", "_metal"), ("_weight", "1")], ""),
        (&[("_trans", "0.5"), ("_emit", "1")], ""),
    ];
    for (properties, expected) in cases {
        let vox = dot().material(1, properties).material(256, &[("_type", "_media")]);
        assert_eq!(states(&vox), [format!("vox:ffffff{expected}")], "{properties:?}");
    }
    let oldest = dot().chunk("MATT", &[&words(&[1, 2]), &0.5_f32.to_le_bytes(), &words(&[0])]);
    assert_eq!(states(&oldest), ["vox:ffffff[glass=50]"]);
}

#[test]
fn a_state_s_name_alone_gives_its_look_in_any_table() {
    for blocks in [Blocks::new(), Blocks::vanilla()] {
        let mut world = World::empty(blocks.clone());
        let lamp = blocks.state("vox:ff8800[light=12]").unwrap();
        let glass = blocks.saved_state("vox:0080ff", [("glass", "60")]);
        world.edit(|edit| edit.fill([0, 0, 0], [0, 0, 0], lamp)).unwrap();
        world.edit(|edit| edit.fill([4, 0, 0], [5, 0, 0], glass)).unwrap();
        let optics = [lamp, glass].map(|block| (blocks.emission(block), blocks.opacity(block)));
        assert_eq!(optics, [(12, 15), (0, 0)]);

        let mut mesher = Mesher::default();
        let mesh = mesher.mesh(&world, ChunkPos::containing([0; 3])).unwrap();
        assert_eq!(mesh.face_count(), 6 + 10);
        let tint = |stage| mesh.quads(stage).next().unwrap()[0].tint;
        assert_eq!([Stage::Solid, Stage::Translucent].map(tint), [[255, 136, 0], [0, 128, 255]]);
        assert_eq!(world.take_warnings(), []);

        for (name, properties) in [
            ("vox:ff88", None),
            ("vox:ff8800", Some(("glass", "101"))),
            ("vox:00ff00", Some(("light", "16"))),
        ] {
            blocks.saved_state(name, properties);
            assert_eq!(world.take_warnings().len(), 1, "{name}");
        }
    }
}

#[test]
fn all_255_colours_share_one_sprite() {
    let world = World::new(Blocks::new(), row(1..=255).open().unwrap());
    let mut states: Vec<_> =
        cells_in(&world).values().map(|state| world.blocks().state(state).unwrap()).collect();
    states.dedup();
    assert_eq!((states.len(), world.blocks().sprites_with(states).len()), (255, 1));
}

#[test]
fn a_model_stands_centred_on_the_origin_at_sixteen_voxels_a_block() {
    let voxels: Vec<_> =
        points([8, 4, 16]).map(|[x, y, z]| [x as u8, y as u8, z as u8, 1]).collect();
    let model = Vox::default().model([40; 3], &voxels).open().unwrap().to_model().unwrap();
    assert_eq!(model.bounds().unwrap(), [[-0.25, 0.0, -0.125], [0.25, 1.0, 0.125]]);
    World::empty(Blocks::new()).entities_mut().add_model(&model).unwrap();
}

#[test]
fn a_scene_with_too_many_faces_is_no_model() {
    let checkerboard = points([70; 3]).filter(|[x, y, z]| (x + y + z) % 2 == 0);
    let voxels: Vec<_> = checkerboard.map(|[x, y, z]| [x as u8, y as u8, z as u8, 1]).collect();
    let scene = Vox::default().model([70; 3], &voxels).open().unwrap();
    assert_refused(scene.to_model(), "a million faces");
}
