//! How a pack's files refer to each other.

use serde::Deserialize;

const GAME: &str = "minecraft";

/// A name such as `minecraft:block/stone`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub(super) struct Location {
    pub namespace: String,
    pub path: String,
}

/// What a [`Location`] names, which decides its folder and extension.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    Blockstate,
    Model,
    Texture,
    Animation,
    Atlas,
}

impl Location {
    /// A name without a namespace is the game's.
    pub fn new(text: &str) -> Self {
        let (namespace, path) = text.split_once(':').unwrap_or(("", text));
        let namespace = if namespace.is_empty() { GAME } else { namespace };
        Self { namespace: namespace.into(), path: path.into() }
    }

    /// The inverse of [`texture_name`](Self::texture_name).
    pub fn of_texture(name: &str) -> Self {
        if name.contains(':') { Self::new(name) } else { Self::new(&format!("block/{name}")) }
    }

    /// The block texture that a path below `assets/` holds, if it holds one.
    pub fn of_block_texture_file(file: &str) -> Option<Self> {
        let (namespace, rest) = file.split_once('/')?;
        let path = rest.strip_prefix("textures/")?.strip_suffix(".png")?;
        path.starts_with("block/").then(|| Self { namespace: namespace.into(), path: path.into() })
    }

    pub fn is_in_game_namespace(&self) -> bool {
        self.namespace == GAME
    }

    /// `NAME`, if this is `minecraft:block/NAME`.
    pub fn game_block(&self) -> Option<&str> {
        self.path.strip_prefix("block/").filter(|_| self.is_in_game_namespace())
    }

    /// As a [`Theme`](crate::block::theme::Theme) names it.
    pub fn texture_name(&self) -> String {
        self.game_block().map_or_else(|| format!("{}:{}", self.namespace, self.path), String::from)
    }

    /// The path below `assets/`.
    pub fn file(&self, kind: Kind) -> String {
        let (folder, extension) = match kind {
            Kind::Blockstate => ("blockstates", "json"),
            Kind::Model => ("models", "json"),
            Kind::Texture => ("textures", "png"),
            Kind::Atlas => ("atlases", "json"),
            Kind::Animation => ("textures", "png.mcmeta"),
        };
        format!("{}/{folder}/{}.{extension}", self.namespace, self.path)
    }
}

impl From<String> for Location {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}
