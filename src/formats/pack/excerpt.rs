//! The part of a stack of packs that some blocks use.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Contents, Pack, stack::Stack, theme::PackTheme};
use crate::{
    Blocks, Files, Result,
    formats::{container::Container, file::fault},
};

/// Of one pack, with its overlays applied. Its struct is part of a published world's format.
#[derive(Serialize, Deserialize)]
pub(in crate::formats) struct PackExcerpt {
    /// Without the folders around it.
    pub name: String,
    format: u64,
    /// By their paths below `assets/`, sorted.
    pub files: Vec<(String, Vec<u8>)>,
}

impl PackExcerpt {
    /// Gives `blocks` the look of `packs`, and returns what `bake` then finds of each, from the
    /// bottom up. A file that cannot be read is left out.
    pub fn of(packs: &[Pack], blocks: &Blocks, bake: impl FnOnce()) -> Vec<Self> {
        let layers = Vec::from_iter(packs.iter().flat_map(|pack| pack.layers.iter().cloned()));
        if layers.is_empty() {
            return Vec::new();
        }
        let theme = Arc::new(PackTheme::new(Stack::new(layers), blocks.warnings()));
        blocks.set_theme(Some(theme.clone()));
        bake();
        let excerpts = theme.stack.layers().rev().map(|layer| {
            let mut files = Vec::from_iter(layer.found_files());
            files.sort_unstable();
            Self { name: layer.name().into(), format: layer.format(), files }
        });
        excerpts.filter(|own| !own.files.is_empty()).collect()
    }

    pub fn open(&self) -> Result<Pack> {
        let (Self { name, format, .. }, mut files) = (self, Files::in_memory());
        for (path, bytes) in &self.files {
            files.insert(format!("assets/{path}"), &**bytes);
        }
        let container = Container::open(&files, "".as_ref(), "assets")
            .map_err(|problem| fault(name.as_ref(), problem))?;
        let assets = container.names.iter().zip(0..);
        let assets =
            assets.filter_map(|(path, at)| Some((path.strip_prefix("assets/")?.into(), at)));
        let (assets, name, format) = (assets.collect(), name.clone(), *format);
        let contents = Contents { path: name.clone().into(), name, container, assets, format };
        Ok(Pack { layers: vec![Arc::new(contents)], warnings: Vec::new() })
    }
}
