use std::collections::HashSet;

use super::*;

fn frames(texture: &str) -> Vec<Vec<[u8; 4]>> {
    paint(texture).expect(texture).iter().map(|frame| frame.texels().to_vec()).collect()
}

fn alphas(texture: &str) -> HashSet<u8> {
    frames(texture).iter().flatten().map(|texel| texel[3]).collect()
}

#[test]
fn every_recipe_paints_something() {
    for name in names() {
        assert!(alphas(name).iter().any(|&alpha| alpha > 0), "{name}");
    }
}

#[test]
fn an_unknown_name_paints_nothing() {
    assert_eq!(paint("no_such_texture"), None);
}

#[test]
fn alpha_matches_how_the_block_is_drawn() {
    for solid in ["stone", "grass_block_side", "oak_log", "furnace_front", "lava_still"] {
        assert_eq!(alphas(solid), HashSet::from([255]), "{solid}");
    }
    for cutout in ["oak_leaves", "short_grass", "glass", "torch", "fire_0"] {
        assert_eq!(alphas(cutout), HashSet::from([0, 255]), "{cutout}");
    }
    for translucent in ["water_still", "ice", "red_stained_glass"] {
        let partial = alphas(translucent).iter().all(|alpha| (1..255).contains(alpha));
        assert!(partial, "{translucent}");
    }
}

#[test]
fn tinted_textures_are_grey() {
    for name in ["grass_block_top", "oak_leaves", "fern", "vine", "water_flow"] {
        let is_grey = |&[red, green, blue, _]: &[u8; 4]| red == green && green == blue;
        assert!(frames(name).iter().flatten().all(is_grey), "{name}");
    }
}

#[test]
fn the_overlay_covers_exactly_the_green_of_the_grass_side() {
    let side = frames("grass_block_side").remove(0);
    let overlay = frames("grass_block_side_overlay").remove(0);
    for ([red, green, ..], [.., alpha]) in side.into_iter().zip(overlay) {
        assert_eq!(green > red, alpha == 255);
    }
}

#[test]
fn only_animated_textures_have_several_frames() {
    assert_eq!(frames("stone").len(), 1);
    for name in ["water_still", "lava_flow", "fire_0", "nether_portal"] {
        let distinct: HashSet<_> = frames(name).into_iter().collect();
        assert_eq!(distinct.len(), 16, "{name}");
    }
}

#[test]
fn painting_is_the_same_on_every_platform() {
    let bytes = ["cobblestone", "oak_leaves", "water_still"]
        .into_iter()
        .flat_map(frames)
        .flatten()
        .flatten();
    let checksum = bytes.fold(0_u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    assert_eq!(checksum, 4_163_437_986, "update this after changing one of these textures");
}

#[test]
fn a_plain_tile_is_opaque_and_close_to_its_color() {
    let color = name_color("example:marble");
    assert_ne!(color, name_color("example:slate"));
    for texel in plain(color).texels() {
        assert_eq!(texel[3], 255);
        assert!(texel.iter().zip(color).all(|(&painted, asked)| painted.abs_diff(asked) < 12));
    }
}
