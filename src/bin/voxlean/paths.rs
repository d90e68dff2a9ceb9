//! What the name of a path says.

use std::path::Path;

/// In any case of letters.
pub fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// A world's folder for its `level.dat` or its `region`, and otherwise `input` itself.
pub fn whole(input: &Path) -> &Path {
    let is_part = input.ends_with("level.dat") || input.ends_with("region");
    input.parent().filter(|_| is_part).unwrap_or(input)
}

/// What an input is called, without a file's ending.
pub fn stem(input: &Path) -> Option<String> {
    let absolute = std::path::absolute(input).ok()?;
    let mut named = whole(&absolute).to_owned();
    if named.ends_with("..") {
        named = named.canonicalize().ok()?;
    }
    let stem = if named.is_dir() { named.file_name() } else { named.file_stem() };
    Some(stem?.to_string_lossy().into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_a_world_gives_its_name() {
        let folder = tempfile::tempdir().unwrap();
        let world = folder.path().join("Home 1.21");
        std::fs::create_dir_all(world.join("region")).unwrap();
        for way in ["", "level.dat", "region", "region/..", "region/../level.dat"] {
            assert_eq!(stem(&world.join(way)).unwrap(), "Home 1.21", "by `{way}`");
        }
        assert_eq!(stem(&world.join("castle.schem")).unwrap(), "castle");
    }
}
