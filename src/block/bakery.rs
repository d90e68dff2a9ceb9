//! Turns block states into appearances, on first use, and keeps the sprites and templates they need.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{
    Appearance, Block, BlockId, Blocks, Direction, FluidLook, Footprint, ModelQuad, Orientation,
    Shape, Stage, Surface, Template, TemplateId, Tint,
    appearance::in_plane,
    model::{Face, Model},
    shapes,
    state::Properties,
    table::Resolved,
    template::Templates,
    textures::{Paint, Skin, Slot, Texture, overlaid},
};
use crate::atlas::{Sprite, SpriteId, SpriteSource, Sprites};

/// Well under the offsets that models use to keep planes apart.
const EPSILON: f32 = 1e-5;

/// What meshes refer to by id.
#[derive(Clone, Default)]
pub(crate) struct Assets {
    pub sprites: Sprites,
    pub templates: Templates,
}

/// Changes whenever the [`Assets`] do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct AssetsVersion {
    pub sprites: usize,
    pub templates: usize,
}

impl Assets {
    pub fn version(&self) -> AssetsVersion {
        AssetsVersion { sprites: self.sprites.len(), templates: self.templates.as_slice().len() }
    }
}

/// A texture, with the one that lies over it.
type Layers = (Texture, Option<Texture>);

/// Counts how often the look of blocks has been replaced. Sprite and template ids mean something
/// only within one generation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Generation(pub u64);

/// Everything baked in one [`Generation`].
#[derive(Default)]
pub(crate) struct Bakery {
    pub generation: Generation,
    baked: Mutex<Baked>,
}

impl Bakery {
    /// An empty bakery of the next generation.
    pub(super) fn successor(&self) -> Self {
        Self { generation: Generation(self.generation.0 + 1), baked: Mutex::default() }
    }

    /// Bakes the state on first use, which adds to the [`Assets`].
    pub fn appearance(&self, id: BlockId, blocks: &Blocks) -> Arc<Appearance> {
        self.baked.lock().appearance(id, blocks)
    }

    pub fn assets(&self) -> Assets {
        self.baked.lock().assets.clone()
    }

    pub fn assets_version(&self) -> AssetsVersion {
        self.baked.lock().assets.version()
    }

    pub fn template(&self, id: TemplateId) -> Template {
        self.baked.lock().assets.templates.as_slice()[usize::from(id.0)]
    }
}

#[derive(Default)]
struct Baked {
    assets: Assets,
    appearances: FxHashMap<BlockId, Arc<Appearance>>,
    /// `None` where the layers cannot be made one sprite.
    sprites: FxHashMap<Layers, Option<(SpriteId, Stage)>>,
    kins: FxHashMap<String, u32>,
}

impl Baked {
    fn appearance(&mut self, id: BlockId, blocks: &Blocks) -> Arc<Appearance> {
        if let Some(baked) = self.appearances.get(&id) {
            return baked.clone();
        }
        let baked = Arc::new(self.bake(&blocks.resolve(id), blocks));
        self.appearances.insert(id, baked.clone());
        baked
    }

    fn bake(&mut self, Resolved { block, properties }: &Resolved, blocks: &Blocks) -> Appearance {
        let shape = block.shape_of(properties);
        let model = shapes::build(shape, properties, &Skin::new(block, properties));
        let tint = block.tint.resolve(properties).unwrap_or(Tint::NONE);
        let mut appearance = self.bake_model(&model, tint, blocks);
        appearance.casts_shade = shape == Shape::Leaves;
        if shape == Shape::Glass {
            let next = self.kins.len() as u32;
            appearance.kin = Some(*self.kins.entry(block.name.clone()).or_insert(next));
        }
        if !appearance.is_opaque() {
            appearance.fluid = self.bake_fluid(block, properties, blocks);
        }
        appearance
    }

    fn bake_model(&mut self, model: &Model, tint: Tint, blocks: &Blocks) -> Appearance {
        let mut appearance = Appearance::default();
        let mut faces: Vec<&Face> =
            model.iter().filter(|face| face.normal() != Vec3::ZERO).collect();
        while !faces.is_empty() {
            let face = faces.remove(0);
            let overlay = faces.iter().position(|other| {
                (other.corners, other.uvs) == (face.corners, face.uvs)
                    && (face.paint.tinted, other.paint.tinted) == (false, true)
            });
            let layered = overlay.and_then(|index| {
                let layers = (face.paint.texture.clone(), Some(faces[index].paint.texture.clone()));
                let (sprite, stage) = self.sprite(layers, blocks)?;
                faces.remove(index);
                Some(Surface { template: TemplateId::default(), sprite, stage, tint })
            });
            if let Some(surface) = layered.or_else(|| self.surface(&face.paint, tint, blocks)) {
                self.add_face(&mut appearance, face, surface, blocks);
            }
        }
        appearance
    }

    fn add_face(
        &mut self,
        appearance: &mut Appearance,
        face: &Face,
        surface: Surface,
        blocks: &Blocks,
    ) {
        let side = Direction::nearest(face.normal());
        let depths = face.corners.map(|corner| corner[side.axis()]);
        let is_level = depths.iter().all(|depth| (depth - depths[0]).abs() < EPSILON);
        let on_boundary = is_level && (depths[0] - f32::from(side.is_positive())).abs() < EPSILON;
        let across = |side| face.corners.map(|corner| in_plane(corner, side));
        let is_square_on = (across(side)[0] - across(side)[1]).abs().min_element() < EPSILON;
        if on_boundary && is_square_on && surface.stage == Stage::Solid {
            appearance.covers[side as usize].add(Footprint::inside(across(side)));
        }

        let tile = &mut appearance.tiles[side as usize];
        if on_boundary
            && tile.is_none()
            && let Some(orientation) = tile_orientation(face, side)
        {
            *tile = Some(Surface { template: TemplateId::tile(side, [orientation; 4]), ..surface });
            return;
        }
        let template = Template::new(face.corners, face.uvs, face.shaded.then_some(side));
        let Some(template) = self.assets.templates.insert(template) else {
            return blocks
                .warnings()
                .push("models have over 32,768 distinct quads; the rest are left out");
        };
        let sixteenths = |point: Vec2| (point * 16.0).round().to_array().map(|x| x.min(16.0) as u8);
        appearance.quads.push(ModelQuad {
            surface: Surface { template, ..surface },
            facing: (is_level && (0.0..=1.0).contains(&depths[0])).then_some(side),
            cull: face.cull.map(|side| (side, Footprint::around(across(side)))),
            lit_side: side,
            on_boundary,
            light_points: face.smooth.then(|| across(side).map(sixteenths)),
        });
    }

    fn bake_fluid(
        &mut self,
        block: &Block,
        properties: &Properties,
        blocks: &Blocks,
    ) -> Option<FluidLook> {
        let (kind, level) = block.fluid_of(properties)?;
        let water;
        let block = match block.shape_of(properties) {
            Shape::Water | Shape::Lava => block,
            _ => {
                water = blocks.defined_kind("minecraft:water")?;
                &water
            }
        };
        let skin = Skin::new(block, properties);
        let tint = block.tint.resolve(properties).unwrap_or(Tint::NONE);
        let [still, flowing] =
            [Slot::Still, Slot::Flow].map(|slot| self.surface(&skin.get(slot), tint, blocks));
        let ninths = if level < 8 { 8 - level } else { 8 };
        Some(FluidLook { kind, ninths, still: still?, flowing: flowing? })
    }

    /// A surface whose template is still to be set.
    fn surface(&mut self, paint: &Paint, tint: Tint, blocks: &Blocks) -> Option<Surface> {
        let (sprite, stage) = self.sprite((paint.texture.clone(), None), blocks)?;
        let tint = if paint.tinted { tint } else { Tint::NONE };
        Some(Surface { template: TemplateId::default(), sprite, stage, tint })
    }

    fn sprite(&mut self, layers: Layers, blocks: &Blocks) -> Option<(SpriteId, Stage)> {
        *self.sprites.entry(layers).or_insert_with_key(|(base, overlay)| {
            let mut source = load(base, blocks);
            if let Some(overlay) = overlay {
                source = overlaid(&source, &load(overlay, blocks))?;
            }
            let sprite = Sprite::new(&source);
            let stage = sprite.alpha.into();
            let id =
                self.assets.sprites.insert(sprite).map_err(|full| blocks.warnings().push(full));
            Some((id.ok()?, stage))
        })
    }
}

fn load(texture: &Texture, blocks: &Blocks) -> SpriteSource {
    texture.built_in().unwrap_or_else(|| {
        blocks.warnings().push(format_args!("there is no texture {texture:?}"));
        load(&Texture::Plain([128; 3]), blocks)
    })
}

/// How the texture lies on `face`, if that is the whole of `side` and behaves as a cube's does.
fn tile_orientation(face: &Face, side: Direction) -> Option<Orientation> {
    let upright = face.corners.map(|corner| side.project(corner));
    let is_whole = super::model::UV_CORNERS
        .iter()
        .all(|corner| upright.iter().any(|uv| uv.abs_diff_eq(*corner, EPSILON)));
    if !(is_whole && face.cull == Some(side) && face.shaded && face.smooth) {
        return None;
    }
    Orientation::all().find(|orientation| {
        upright.iter().zip(face.uvs).all(|(&at, uv)| orientation.apply(at).abs_diff_eq(uv, EPSILON))
    })
}
