//! The atlas packer.

use glam::{Vec2, Vec3};
use proptest::prelude::*;
use voxlean::{
    Atlas, AtlasOptions, Block, Blocks, ChunkPos, Geometry, Image, Mesher, Shape, SpriteId,
    Sprites, World,
};

use crate::{
    stage::{Gpu, Stage, options},
    support::{Random, image, seeded},
};

fn flat([width, height]: [u32; 2], number: usize) -> (Image, [u8; 4]) {
    let color = [number as u8, (number >> 8) as u8, 99, 255];
    (Image::new([width, height], &color.repeat((width * height) as usize)).unwrap(), color)
}

/// The texel that a point of a sprite falls on.
fn texel(
    atlas: &Atlas,
    levels: &[Vec<Image>],
    sprite: SpriteId,
    uv: [f32; 2],
    level: usize,
) -> [u8; 4] {
    let (page, [u, v]) = atlas.locate(sprite, uv).unwrap();
    let page = &levels[page as usize][level];
    let [width, height] = page.size();
    page.rgba().as_chunks().0
        [((v * height as f32) as u32 * width + (u * width as f32) as u32) as usize]
}

fn all_levels(atlas: &Atlas) -> Vec<Vec<Image>> {
    (0..atlas.page_count())
        .map(|page| (0..).map_while(|level| atlas.page(page, level)).collect())
        .collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_sprite_touches_another_at_any_of_its_levels(seed: u64, count in 1_usize..150, max_side in prop::sample::select(vec![128, 8192])) {
        let (mut random, mut sprites) = (Random::new(seed), Sprites::new());
        let added: Vec<_> = (0..count).map(|number| {
            let size = [(); 2].map(|()| random.pick(&[1, 3, 8, 16, 16, 16, 24, 32, 64, 100]));
            let (image, color) = flat(size, number);
            (sprites.add(image).unwrap(), color, size[0].min(size[1]).ilog2().min(4) as usize)
        }).collect();
        let mut options = AtlasOptions::default();
        options.max_side = max_side;
        let atlas = Atlas::pack(&sprites, options).unwrap();
        prop_assert!(atlas.page_size().iter().all(|&side| side <= max_side));
        let levels = all_levels(&atlas);
        for (sprite, color, last_level) in added {
            for (uv, level) in [[0.004; 2], [0.996, 0.004], [0.004, 0.996], [0.996; 2]].into_iter().zip([0, last_level, 0, last_level]) {
                prop_assert_eq!(texel(&atlas, &levels, sprite, uv, level), color);
            }
        }
    }
}

#[test]
fn identical_sprites_are_stored_once_and_transparent_borders_not_at_all() {
    let mut sprites = Sprites::new();
    let dot = image(128, |x, y| {
        if (70..75).contains(&x) && (20..40).contains(&y) { [0, 200, 0, 255] } else { [0; 4] }
    });
    let id = sprites.add(dot.clone()).unwrap();
    assert_eq!(sprites.add(dot).unwrap(), id);
    let atlas = Atlas::pack(&sprites, AtlasOptions::default()).unwrap();
    assert_eq!((atlas.page_size(), atlas.occupancy()), ([16, 32], 1.0));
    assert_eq!(
        texel(&atlas, &all_levels(&atlas), id, [70.5 / 128.0, 20.5 / 128.0], 0),
        [0, 200, 0, 255]
    );
}

#[test]
fn pages_are_sized_to_their_content() {
    let mut random = Random::new(6);
    for (sides, count, least) in
        [(&[16][..], 1109, 0.95), (&[16], 37, 0.95), (&[16, 16, 32, 48, 64, 128, 256], 300, 0.9)]
    {
        let mut sprites = Sprites::new();
        for number in 0..count {
            sprites.add(flat([random.pick(sides), random.pick(sides)], number).0).unwrap();
        }
        let occupancy = Atlas::pack(&sprites, AtlasOptions::default()).unwrap().occupancy();
        assert!(occupancy >= least, "{occupancy} for {count} of {sides:?}");
    }
}

#[test]
fn texels_that_no_face_shows_are_trimmed_until_one_does() {
    let (picture, mut sprites) = (image(256, |x, y| [x as u8, y as u8, 0, 255]), Sprites::new());
    let mut size_with = |from, to| {
        let id = sprites.add_part(picture.clone(), from, to).unwrap();
        let atlas = Atlas::pack(&sprites, AtlasOptions::default()).unwrap();
        let corner = from.map(|share| share + 0.001);
        assert_eq!(
            texel(&atlas, &all_levels(&atlas), id, corner, 0)[..2],
            from.map(|share| (share * 256.0) as u8)
        );
        (sprites.len(), atlas.page_size())
    };
    assert_eq!(size_with([0.5, 0.25], [0.75, 0.3]), (1, [64, 16]));
    assert_eq!(size_with([0.25, 0.25], [0.3, 0.5]), (1, [128, 64]));
}

#[test]
fn a_block_keeps_only_the_texels_that_its_shape_shows() {
    let blocks = Blocks::new();
    let skin = image(256, |x, y| [x as u8, y as u8, 0, 255]);
    let post = blocks
        .define(Block::new("test:post").shape(Shape::Box { width: 4, height: 16 }).image(skin));
    let atlas = Atlas::pack(&blocks.sprites_with([post]), AtlasOptions::default()).unwrap();
    assert_eq!(atlas.page_size(), [64, 256]);
}

#[test]
fn a_sprite_larger_than_a_page_is_scaled_down_with_a_warning() {
    let mut sprites = Sprites::new();
    let (picture, color) = flat([1021, 50], 7);
    let id = sprites.add(picture).unwrap();
    let mut options = AtlasOptions::default();
    options.max_side = 256;
    let atlas = Atlas::pack(&sprites, options).unwrap();
    assert_eq!(atlas.page_size(), [256, 16]);
    assert_eq!(texel(&atlas, &all_levels(&atlas), id, [0.99; 2], 0), color);
    assert!(matches!(atlas.warnings(), [one] if one.to_string().contains("1021×50")));
}

#[test]
fn a_large_atlas_keeps_its_sprites_as_it_grows() {
    let mut world = World::empty(Blocks::new());
    let mut stage = Stage::new(&Gpu::new(), options(Geometry::Packed));
    let color = |number: i32| [number as u8 * 30, 200, 0, 255];
    for added in 0..6 {
        let skin = image(512, |_, _| color(added));
        let block = world.blocks().define(Block::new(&format!("test:big{added}")).image(skin));
        world.edit(|edit| edit.set([added * 40, 0, 0], block)).unwrap();
        stage.settle(&mut world);
    }
    assert!(stage.renderer.memory().atlas.used_bytes > 8_000_000);
    for (number, height) in (0..6).flat_map(|number| [(number, 1.2), (number, 30.0)]) {
        let x = f64::from(number) * 40.0 + 0.5;
        let picture = stage.look([x, height, 0.5], [x, 0.0, 0.5]).shoot(&mut world);
        assert_eq!(picture.at(0.5, 0.5), color(number));
    }
}

#[test]
fn placed_quads_show_each_texel_where_it_belongs_and_nothing_of_other_sprites() {
    let mut world = World::empty(Blocks::new());
    let is_drawn = |x, y| (16..48).contains(&x) && (32..64).contains(&y);
    let patch = image(64, |x, y| if is_drawn(x, y) { [x as u8, y as u8, 1, 255] } else { [0; 4] });
    let whole = image(64, |x, y| [x as u8, y as u8, 2, 255]);
    let patch = world.blocks().define(Block::new("test:patch").shape(Shape::Glass).image(patch));
    let whole = world.blocks().define(Block::new("test:whole").image(whole));
    let filled = world.edit(|edit| {
        edit.fill([3, 2, 5], [7, 2, 7], patch);
        edit.fill([13, 2, 5], [17, 2, 7], whole);
    });
    filled.unwrap();
    let mut mesher = Mesher::default();
    let mesh = mesher.mesh(&world, ChunkPos::containing([0; 3])).unwrap();
    let atlas = Atlas::pack(&world.blocks().sprites(), AtlasOptions::default()).unwrap();
    let page = atlas.page(0, 0).unwrap();

    for (stage, mark, area) in [(voxlean::Stage::Cutout, 1, 0.25), (voxlean::Stage::Solid, 2, 1.0)]
    {
        let tops = Vec::from_iter(mesh.quads(stage).filter(|quad| quad[0].normal[1] == 1.0));
        let placed = Vec::from_iter(tops.iter().flat_map(|&quad| atlas.place(quad)));
        assert!(tops.len() < 15 && placed.len() == 15, "{} became {}", tops.len(), placed.len());
        for (_, quad) in placed {
            let corners = quad.map(|vertex| Vec3::from(vertex.position));
            assert_eq!((corners[1] - corners[0]).cross(corners[3] - corners[0]), Vec3::Y * area);
            for (near, far) in [(0, 2), (1, 3), (2, 0), (3, 1)] {
                let uv = Vec2::from(quad[near].uv).lerp(quad[far].uv.into(), 0.01);
                let [x, y] = [0, 1].map(|axis| (uv[axis] * page.size()[axis] as f32) as usize);
                let shown = page.rgba().as_chunks().0[y * page.size()[0] as usize + x];
                let texel = (corners[near].lerp(corners[far], 0.01).fract() * 64.0).as_u8vec3();
                assert_eq!(shown, [texel.x, texel.z, mark, 255]);
            }
        }
    }
}
