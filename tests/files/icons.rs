//! Blocks' icons, built in and from a pack.

use voxlean::{Block, Blocks, Direction, Image};

use crate::pack::{BLUE, Color, Draft, GREEN, RED};

/// Which channels are bright on the top, the right and the left face, and in a corner.
fn faces(icon: &Image) -> [Color; 4] {
    let pixels = icon.rgba().as_chunks::<4>().0;
    let bright = |level| if level > 128 { 255 } else { 0 };
    [[16, 8], [24, 20], [8, 20], [0, 0]].map(|[x, y]| pixels[y * 32 + x].map(bright))
}

#[test]
fn an_icon_shows_the_top_the_north_and_the_east_in_the_present_look() {
    let (blocks, flat) = (Blocks::vanilla(), |color: Color| Image::new([1, 1], &color).unwrap());
    let die = Block::new("die").image(flat(BLUE)).side_image(Direction::Up, flat(RED));
    let die = blocks.define(die.side_image(Direction::North, flat(GREEN)));
    assert_eq!(faces(&blocks.icon(die, 32)), [RED, GREEN, BLUE, [0; 4]]);

    blocks.set_packs([Draft::default().texture("stone", RED).pack()]);
    assert_eq!(faces(&blocks.icon(blocks.state("stone").unwrap(), 32)), [RED, RED, RED, [0; 4]]);
}

#[test]
fn an_icon_has_its_blocks_shape_and_adds_no_sprite() {
    let blocks = Blocks::vanilla();
    let sprites = blocks.sprites().len();
    let cover = |name| -> u32 {
        let icon = blocks.icon(blocks.state(name).unwrap(), 32);
        icon.rgba().chunks(4).map(|pixel| u32::from(pixel[3])).sum()
    };
    let covers = ["air", "torch", "stone_slab", "stone_stairs", "stone"].map(cover);
    assert!(covers[0] == 0 && covers.is_sorted_by(|a, b| a < b), "{covers:?}");
    assert!(cover("water") > 0 && cover("poppy") > 0);
    assert_eq!(blocks.sprites().len(), sprites);
}
