//! Writing MagicaVoxel scenes.

use std::collections::{BTreeMap, BTreeSet};

use dot_vox::SceneNode;
use voxlean::{Blocks, VoxScene, World};

use crate::{
    builds::{cells_in, cells_of, points},
    vox::Vox,
};

fn bytes_of(world: &World) -> Vec<u8> {
    let mut file = Vec::new();
    world.write_vox(&mut file, |_, _| {}).unwrap();
    file
}

fn built(cells: impl IntoIterator<Item = ([i32; 3], String)>) -> World {
    let mut world = World::empty(Blocks::vanilla());
    let state = |(at, state): (_, String)| (at, world.blocks().state(&state).unwrap());
    let cells = Vec::from_iter(cells.into_iter().map(state));
    world.edit(|edit| cells.iter().for_each(|&(at, block)| edit.set(at, block))).unwrap();
    world
}

fn read_back(world: &World) -> crate::builds::Cells {
    cells_of(VoxScene::from_bytes("", &bytes_of(world)).unwrap())
}

fn color(state: &str) -> [i32; 3] {
    [4, 6, 8].map(|at| i32::from_str_radix(&state[at..at + 2], 16).unwrap())
}

#[test]
fn a_model_keeps_its_box_its_place_its_palette_and_its_materials() {
    let original = Vox::default()
        .model([9, 6, 5], &[[1, 2, 3, 2], [7, 4, 1, 4], [2, 2, 2, 200]])
        .transform(0, 1, &[("_t", "-20 31 7")])
        .shape(1, &[(0, "0")])
        .palette(&[0x112233, 0xff8800, 0x445566, 0x0080ff])
        .material(2, &[("_type", "_metal"), ("_metal", "0.8"), ("_rough", "0.3")])
        .material(4, &[("_type", "_emit"), ("_emit", "0.37"), ("_flux", "1")]);
    let world = World::new(Blocks::new(), original.open().unwrap());
    let [before, after] = [original.bytes(150), bytes_of(&world)].map(|bytes| {
        let file = dot_vox::load_bytes(&bytes).unwrap();
        let voxels = file.models[0].voxels.iter().map(|own| [own.x, own.y, own.z, own.i]);
        let places = file.scenes.iter().filter_map(|node| match node {
            SceneNode::Transform { frames, .. } => frames[0].attributes.get("_t").cloned(),
            _ => None,
        });
        let shape = (file.models[0].size, BTreeSet::from_iter(voxels), Vec::from_iter(places));
        (shape, file.palette[..255].to_vec(), file.materials)
    });
    assert_eq!(before, after);
    assert_eq!(world.take_warnings(), []);
}

#[test]
fn a_large_build_is_several_models_that_join_up() {
    let corners = [[0, 0, 0], [255, 255, 45], [256, 256, 44], [600, 3, 300], [1, 300, 299]];
    let cells = corners.into_iter().zip(1..).map(|(at, red)| (at, format!("vox:{red:02}0000")));
    let expected = BTreeMap::from_iter(cells);
    let world = built(expected.clone().into_iter().map(|(at, own)| (at.map(|at| at - 77), own)));
    assert_eq!(read_back(&world), expected);
    assert_eq!(dot_vox::load_bytes(&bytes_of(&world)).unwrap().models.len(), 5);
}

#[test]
fn every_level_of_glass_and_light_comes_back_beside_an_original_palette() {
    let glass = (1..=90).map(|percent| format!("vox:0080ff[glass={percent}]"));
    let states = glass.chain((1..=15).map(|level| format!("vox:0080ff[light={level}]")));
    let original = Vox::default().model([1, 1, 1], &[[0, 0, 0, 3]]).open().unwrap();
    let mut world = World::new(Blocks::new(), original);
    let mut expected = cells_in(&world);
    for (x, state) in (1..).zip(states) {
        let block = world.blocks().state(&state).unwrap();
        world.edit(|edit| edit.set([x, 0, 0], block)).unwrap();
        expected.insert([x, 0, 0], state);
    }
    assert_eq!(read_back(&world), expected);
}

#[test]
fn a_block_is_the_colour_that_shows_of_it() {
    let row = ["grass_block", "grass_block", "water", "glowstone", "barrier"];
    let cells = (0..).zip(row).map(|(x, name)| ([x, 0, 0], name.to_owned()));
    let cells = read_back(&built(cells.chain([([1, 1, 0], "stone".into())])));
    let [[red, green, _], [side_red, side_green, _], [water_red, _, blue]] =
        [0, 1, 2].map(|x| color(&cells[&[x, 0, 0]]));
    assert!(green > red && side_green - side_red < green - red && blue > water_red, "{cells:?}");
    assert!(cells[&[2, 0, 0]].contains("glass") && cells[&[3, 0, 0]].ends_with("[light=15]"));
    assert_eq!(cells.len(), 5);
}

#[test]
fn over_255_colours_are_merged_with_their_like_and_a_warning() {
    let state = |[x, y, z]: [i32; 3]| {
        let finish = if x + y + z == 0 { "[light=9]" } else { "" };
        format!("vox:{:02x}{:02x}{:02x}{finish}", x * 8, y * 8, z * 8)
    };
    let world = built(points([10; 3]).map(|at| (at, state(at))));
    let cells = read_back(&world);
    assert_eq!((cells.len(), BTreeSet::from_iter(cells.values()).len()), (1000, 255));
    for (&at, own) in &cells {
        let is_near = |axis: usize| color(own)[axis].abs_diff(at[axis] * 8) <= 12;
        assert!((0..3).all(is_near) && own.contains("light=9") == (at == [0; 3]), "{at:?}: {own}");
    }
    let [warning] = &world.take_warnings()[..] else { panic!("not one warning") };
    assert!(warning.to_string().contains("this has 1000"), "{warning}");
}
