//! The table of recipes: each texture as a stack of layers.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::canvas::{Canvas, LOOP_FRAMES};
use super::color::Color;
use super::noise::Random;
use super::pattern::{self, Brush};
use crate::Image;

static RECIPES: LazyLock<BTreeMap<&str, Recipe>> = LazyLock::new(|| {
    let mut recipes = BTreeMap::new();
    for row in include_str!("../../../assets/textures.csv").lines().skip(1) {
        add_row(&mut recipes, row).unwrap_or_else(|| panic!("bad row in textures.csv: {row}"));
    }
    recipes
});

#[derive(Clone)]
struct Layer {
    brush: Brush,
    /// The same in every frame, and in every recipe that builds on this one.
    random: Random,
}

#[derive(Default)]
struct Recipe {
    layers: Vec<Layer>,
    animated: bool,
}

/// The frames of a texture: one, or a loop if it is animated. `None` for an unknown name.
pub(in crate::block) fn paint(texture: &str) -> Option<Vec<Image>> {
    let recipe = RECIPES.get(texture)?;
    let frames = (0..if recipe.animated { LOOP_FRAMES } else { 1 }).map(|frame| {
        let mut canvas = Canvas::new(frame);
        for layer in &recipe.layers {
            canvas.random = layer.random.clone();
            (layer.brush)(&mut canvas);
        }
        canvas.image()
    });
    Some(frames.collect())
}

/// The name of every texture that has a recipe.
pub(in crate::block) fn names() -> impl Iterator<Item = &'static str> {
    RECIPES.keys().copied()
}

fn add_row<'a>(recipes: &mut BTreeMap<&'a str, Recipe>, row: &'a str) -> Option<()> {
    let cells: Vec<&str> = row.split(',').collect();
    let [name, pattern, colors, parameters] = cells.try_into().ok()?;
    let (layers, animated) = if let Some(base) = pattern.strip_prefix('@') {
        let base = recipes.get(base)?;
        (base.layers.clone(), base.animated)
    } else {
        let colors = parse_words(colors, Color::parse)?;
        let parameters = parse_words(parameters, |word| word.parse().ok())?;
        let depth = recipes.get(name).map_or(0, |recipe| recipe.layers.len());
        let layer = Layer {
            brush: pattern::brush(pattern, &colors, &parameters)?,
            random: Random::from_name(name).fork(depth as i32),
        };
        (vec![layer], pattern::is_animated(pattern))
    };
    let recipe = recipes.entry(name).or_default();
    recipe.layers.extend(layers);
    recipe.animated |= animated;
    Some(())
}

fn parse_words<T>(cell: &str, parse: impl Fn(&str) -> Option<T>) -> Option<Vec<T>> {
    cell.split_whitespace().map(parse).collect()
}
