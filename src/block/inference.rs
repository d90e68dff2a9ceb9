//! What a block that the table lacks is: by its model in the theme, and failing that by its name.

use std::sync::Arc;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{
    Block, Blocks, Direction, Footprint, Shape, Tint,
    appearance::in_plane,
    model::{Face, Model, bounds_of},
    rule::Rule,
    state::State,
    textures::{Slot, SlotTexture, Texture},
    theme::Theme,
};
use crate::{atlas::Alpha, error::Warnings};

/// The last words of names, each with one of the game's blocks that has them. The first match holds.
/// These kin lend their shape, and the block keeps a colour of its own.
const KIN_BY_SHAPE: [(&str, &str); 20] = [
    ("wall_hanging_sign", "oak_wall_hanging_sign"),
    ("hanging_wall_sign", "oak_wall_hanging_sign"),
    ("hanging_sign", "oak_hanging_sign"),
    ("wall_sign", "oak_wall_sign"),
    ("sign", "oak_sign"),
    ("wall_banner", "white_wall_banner"),
    ("banner", "white_banner"),
    ("wall_skull wall_head", "skeleton_wall_skull"),
    ("skull head", "skeleton_skull"),
    ("bed", "white_bed"),
    ("stairs stair", "oak_stairs"),
    ("slab", "oak_slab"),
    ("fence_gate", "oak_fence_gate"),
    ("fence", "oak_fence"),
    ("wall", "cobblestone_wall"),
    ("button", "oak_button"),
    ("pressure_plate", "oak_pressure_plate"),
    ("carpet rug", "white_carpet"),
    ("shulker_box", "shulker_box"),
    ("lamp", "redstone_lamp"),
];
/// These lend their textures too, without which their shapes make no sense.
const KIN_BY_LOOK: [(&str, &str); 25] = [
    ("air", "air"),
    ("chest", "chest"),
    ("trapdoor", "oak_trapdoor"),
    ("door", "oak_door"),
    ("leaves", "oak_leaves"),
    ("log", "oak_log"),
    ("sapling", "oak_sapling"),
    ("pane", "glass_pane"),
    ("bars", "iron_bars"),
    ("glass glass_block", "glass"),
    ("wall_torch", "wall_torch"),
    ("torch", "torch"),
    ("jack_o_lantern", "jack_o_lantern"),
    ("sea_lantern", "sea_lantern"),
    ("lantern", "lantern"),
    ("campfire", "campfire"),
    ("candle", "candle"),
    ("chain", "iron_chain"),
    ("ladder", "ladder"),
    ("rail", "rail"),
    ("vine vines", "vine"),
    ("crop crops", "wheat"),
    ("flower tulip rose orchid daisy", "poppy"),
    ("mushroom", "brown_mushroom"),
    ("grass fern bush shrub", "fern"),
];

/// What has been inferred under one theme.
#[derive(Default)]
pub(super) struct Inference {
    kinds: FxHashMap<State, Arc<Block>>,
    is_solid: FxHashMap<Texture, bool>,
}

impl Inference {
    pub fn kind(
        &mut self,
        state: &State,
        theme: Option<&dyn Theme>,
        blocks: &Blocks,
    ) -> Arc<Block> {
        if let Some(known) = self.kinds.get(state) {
            return known.clone();
        }
        let (name, kin) = (&state.name, kin(&state.name, blocks));
        let is_akin = kin.is_some();
        let mut block = kin.unwrap_or_else(|| Block::new(name));
        match theme.filter(|theme| theme.has_block(name)) {
            Some(theme) => self.follow(theme, &mut block, state, is_akin, blocks.warnings()),
            None if is_akin => blocks
                .warnings()
                .push(format_args!("unknown block {name} is drawn as its name suggests")),
            None => blocks
                .warnings()
                .push(format_args!("unknown block {name} is drawn as a plain cube")),
        }
        self.kinds.entry(state.clone()).or_insert(Arc::new(block)).clone()
    }

    /// Has `block`, which is like its kin if it has any, agree with its model.
    fn follow(
        &mut self,
        theme: &dyn Theme,
        block: &mut Block,
        state: &State,
        is_akin: bool,
        warnings: &Warnings,
    ) {
        let State { name, properties } = state;
        let plain = Block::new(name);
        let choices = theme.models(&plain, properties, warnings);
        let Some(model) =
            choices.into_iter().find_map(|choice| choice.model).filter(|own| !own.is_empty())
        else {
            // The mod draws it in code or not at all, and such blocks let light through.
            if theme.is_blank(&plain, properties) {
                if !is_akin {
                    block.shape.push(Shape::Air);
                }
            } else if let texture @ Some(_) = theme.particle(&plain, properties) {
                block.textures = Rule::default();
                block.textures.push(SlotTexture { slot: Slot::Rest, texture, tinted: false });
            }
            block.opacity = Rule::default();
            *block = block.clone().opacity(0);
            return;
        };
        let is_tinted = model.iter().any(|face| face.paint.tinted);
        let kin_shape = is_akin.then(|| block.shape_of(properties));
        let is_cube = |shape| {
            matches!(
                shape,
                Shape::Cube | Shape::Column | Shape::Pointing | Shape::Glass | Shape::Leaves
            )
        };
        let shape = if !fills_cell(model.iter()) {
            kin_shape
                .filter(|&own| !is_cube(own) && own != Shape::Air)
                .unwrap_or_else(|| nearest_shape(&model))
        } else if kin_shape == Some(Shape::Leaves) {
            Shape::Leaves
        } else if fills_cell(model.iter().filter(|face| self.is_solid(&face.paint.texture, theme)))
        {
            Shape::Cube
        } else if is_tinted && kin_shape != Some(Shape::Glass) {
            Shape::Leaves
        } else {
            Shape::Glass
        };
        block.shape.push(shape);
        block.opacity = Rule::default();
        if is_tinted && block.tint.resolve(properties).is_none() {
            block.tint.push(match shape {
                _ if name.contains("cauldron") => Tint::Water,
                Shape::Leaves => Tint::Foliage,
                _ => Tint::Grass,
            });
        }
    }

    fn is_solid(&mut self, texture: &Texture, theme: &dyn Theme) -> bool {
        *self.is_solid.entry(texture.clone()).or_insert_with(|| {
            // Baking warns of whatever is wrong with it.
            let themed =
                texture.name().and_then(|name| theme.texture(name, false, &Warnings::default()));
            let artwork = themed.or_else(|| texture.built_in());
            !matches!(texture, Texture::Blended(_))
                && artwork.is_none_or(|own| own.source.alpha() == Alpha::Solid)
        })
    }
}

/// A block of this name that is like its kin. It has no defaults, as its properties may be others.
fn kin(name: &str, blocks: &Blocks) -> Option<Block> {
    let path = name.rsplit([':', '/']).next()?;
    let ends_in = |ending: &str| {
        path.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'))
    };
    let find = |list: &[(&str, &'static str)]| {
        list.iter().find(|(endings, _)| endings.split(' ').any(ends_in)).map(|(_, kin)| *kin)
    };
    let by_look = if path.starts_with("potted_") { Some("flower_pot") } else { find(&KIN_BY_LOOK) };
    let kin = blocks.defined_kind(&format!("minecraft:{}", by_look.or(find(&KIN_BY_SHAPE))?))?;
    let Block { shape, opacity, emission, tint, textures, .. } = Block::clone(&kin);
    let textures = if by_look.is_some() { textures } else { Rule::default() };
    Some(Block { shape, opacity, emission, tint, textures, ..Block::new(name) })
}

/// How much of `side` of the cell the faces close.
fn cover<'a>(faces: impl Iterator<Item = &'a Face>, side: Direction) -> Footprint {
    let depth = f32::from(side.is_positive());
    let lies_on_it =
        |face: &&Face| face.corners.iter().all(|corner| (corner[side.axis()] - depth).abs() < 2e-3);
    faces.filter(lies_on_it).fold(Footprint::default(), |mut cover, face| {
        cover.add(Footprint::inside(face.corners.map(|corner| in_plane(corner, side))));
        cover
    })
}

fn fills_cell<'a>(faces: impl Iterator<Item = &'a Face>) -> bool {
    let faces = Vec::from_iter(faces);
    Direction::ALL.into_iter().all(|side| cover(faces.iter().copied(), side) == Footprint::FULL)
}

/// Of a model that does not fill its cell: a plant if it is only upright sheets, and else a box.
fn nearest_shape(model: &Model) -> Shape {
    if model.iter().all(|face| face.normal().y.abs() < 0.5) {
        return Shape::Cross;
    }
    let [min, max] = bounds_of(model.iter().flat_map(|face| face.corners));
    let sixteenths = |length: f32| (length * 16.0).round().clamp(1.0, 16.0) as u8;
    let Vec3 { x, z, .. } = max - min;
    // A box as wide as the cell shuts light out from below.
    let widest = if cover(model.iter(), Direction::Down) == Footprint::FULL { 16 } else { 15 };
    Shape::Box { width: sixteenths(x.min(z)).min(widest), height: sixteenths(max.y) }
}
