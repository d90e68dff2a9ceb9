//! Short, distinct names for materials. Editors cut long ones off, and merge those that are equal.

use rustc_hash::FxHashSet;

/// With a tint and a number, that stays within the 63 bytes that Blender keeps.
const MAX_STEM_BYTES: usize = 44;

#[derive(Default)]
pub(super) struct Names(FxHashSet<String>);

impl Names {
    /// For the sprite of this name, with the `tint` that is the material's own.
    pub fn add(&mut self, sprite: &str, tint: Option<[u8; 3]>) -> String {
        let tint = tint.map(|[r, g, b]| format!("_{r:02x}{g:02x}{b:02x}")).unwrap_or_default();
        let plain = stem(sprite) + &tint;
        let (mut name, mut number) = (plain.clone(), 1);
        while !self.0.insert(name.clone()) {
            number += 1;
            name = format!("{plain}_{number}");
        }
        name
    }
}

/// The words of a sprite's name that say what it shows.
fn stem(sprite: &str) -> String {
    let name = match sprite.rsplit_once("/textures/") {
        Some((_, path)) => path,
        // All plain colours share the sprite of the first.
        None if sprite.starts_with("an image of vox:") => "voxel",
        None => sprite,
    };
    let fillers = ["built-in ", "an image of ", "the ", "minecraft:", "block/", "entity/"];
    let name = fillers.into_iter().fold(name.trim_end_matches(".png"), str::trim_start_matches);
    let words = name.split(|letter: char| !letter.is_alphanumeric()).filter(|own| !own.is_empty());
    let mut stem = Vec::from_iter(words).join("_");
    stem.truncate(stem.floor_char_boundary(MAX_STEM_BYTES));
    if stem.is_empty() { "material".into() } else { stem }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_short_and_never_repeat() {
        let mut names = Names::default();
        let cases = [
            ("built-in stone", "stone"),
            ("built-in stone_2", "stone_2"),
            ("My Pack.zip/assets/minecraft/textures/block/stone.png", "stone_3"),
            ("a.jar/assets/minecraft/textures/entity/chest/normal.png", "chest_normal"),
            ("an image of game:lamp", "game_lamp"),
            ("?.png", "material"),
            (&"ж".repeat(99), &"ж".repeat(22)),
        ];
        for (sprite, expected) in cases {
            assert_eq!(names.add(sprite, None), expected);
        }
        assert_eq!(names.add("an image of vox:000000", Some([255, 8, 0])), "voxel_ff0800");
    }
}
