//! Drops the top mip levels of sprites that are too large for a page or a budget.

use std::{collections::BinaryHeap, sync::Arc};

use super::{Sprite, Sprites};
use crate::Warning;

/// A sprite that is stored smaller than it was drawn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Reduction {
    /// Its file, or else what it is.
    pub name: String,
    /// Its own width and height.
    pub from: [u32; 2],
    /// The width and height that it has in the atlas.
    pub to: [u32; 2],
}

pub(super) fn to_side(sprites: &Sprites, max_side: u32) -> (Vec<Arc<Sprite>>, Vec<Warning>) {
    let fit = |mut sprite: &Arc<Sprite>| {
        while sprite.kept.size.max_element() > max_side {
            sprite = sprite.halved();
        }
        sprite.clone()
    };
    let fitted: Vec<_> = sprites.iter().map(fit).collect();
    let warn = |Reduction { name, from: [width, height], to: [x, y] }| {
        Warning::new(format_args!(
            "{name}: {width}×{height} texels do not fit a texture of {max_side} a side, so it is scaled down to {x}×{y}"
        ))
    };
    let warnings = between(sprites, &fitted).into_iter().map(warn).collect();
    (fitted, warnings)
}

/// Halves the largest until all take `bytes` with their mip levels. False if they cannot.
pub(super) fn to_bytes(sprites: &mut [Arc<Sprite>], bytes: u64) -> bool {
    let mut texels: u64 = sprites.iter().map(|sprite| sprite.texels()).sum();
    let mut by_size: BinaryHeap<_> =
        sprites.iter().map(|sprite| sprite.texels()).zip(0_usize..).collect();
    while texels * 16 / 3 > bytes {
        let Some((before, index)) = by_size.pop() else { return false };
        if sprites[index].size.max_element() > 1 {
            sprites[index] = sprites[index].halved().clone();
            texels = texels - before + sprites[index].texels();
            by_size.push((sprites[index].texels(), index));
        }
    }
    true
}

pub(super) fn between(sprites: &Sprites, stored: &[Arc<Sprite>]) -> Vec<Reduction> {
    let changed = sprites.iter().zip(stored).filter(|(own, stored)| own.size != stored.size);
    changed
        .map(|(own, stored)| Reduction {
            name: own.name.to_string(),
            from: own.size.into(),
            to: stored.size.into(),
        })
        .collect()
}
