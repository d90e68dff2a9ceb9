//! Which world a scene shows, in the form that the user's state folder knows it by.

use std::{
    io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    args::{OVERWORLD, SceneArgs, short_name},
    model, paths,
};

/// Equal for all spellings of one world's path and dimension.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub path: Option<String>,
    /// Of a world without a path.
    pub seed: Option<i64>,
    /// `None` for the overworld.
    pub dimension: Option<String>,
    pub crop: Option<String>,
}

impl Origin {
    pub fn of_scene(args: &SceneArgs) -> Self {
        let world = match model::world_path(args).or(model::shown_alone(args)) {
            Some(path) => Self::of_file(path),
            None => Self { seed: Some(args.seed), ..Self::default() },
        };
        let crop = args.world.crop.map(|crop| crop.to_string());
        Self { dimension: args.world.dimension.clone(), crop, ..world }.normalized()
    }

    pub fn of_file(path: &Path) -> Self {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        Self { path: Some(path.to_string_lossy().into()), ..Self::default() }
    }

    pub fn normalized(self) -> Self {
        let folder = |path: &String| {
            let level = Some(Path::new(path)).filter(|path| path.ends_with("level.dat"))?;
            Some(level.parent()?.to_string_lossy().into())
        };
        Self {
            path: self.path.as_ref().and_then(folder).or(self.path),
            dimension: self.dimension.as_deref().map(short_name).filter(|name| name != OVERWORLD),
            ..self
        }
    }

    /// What the user would call it.
    pub fn name(&self) -> String {
        let Some(path) = &self.path else {
            return format!("seed {}", self.seed.unwrap_or_default());
        };
        let name = paths::whole(path.as_ref()).file_name().unwrap_or(path.as_ref()).display();
        match &self.dimension {
            Some(dimension) => format!("{name} ({dimension})"),
            None => name.to_string(),
        }
    }
}

pub fn state_folder() -> io::Result<PathBuf> {
    let state = dirs::state_dir().or_else(dirs::data_local_dir);
    Ok(state.ok_or(io::Error::other("there is no home folder"))?.join("voxlean"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_world_are_equal() {
        let origin = |path: &str, dimension: Option<&str>| {
            let (path, dimension) = (Some(path.into()), dimension.map(String::from));
            Origin { path, dimension, ..Origin::default() }.normalized()
        };
        let nether = origin("saves/Home", Some("Nether"));
        assert_eq!(nether, origin("saves/Home/level.dat", Some("minecraft:the_nether")));
        assert_eq!(origin("Home", None), origin("Home", Some("minecraft:overworld")));
        assert_eq!([nether.name(), origin("Home/region", None).name()], ["Home (nether)", "Home"]);
    }
}
