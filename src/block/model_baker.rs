//! From a state's models to its appearance: whole sides become tiles, and the rest templates.

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{
    Appearance, Block, Blocks, Direction, FluidAppearance, Footprint, ModelQuad, Optics,
    Orientation, Shape, Stage, Surface, Template, TemplateId, Tint,
    appearance::in_plane,
    markings,
    model::{Face, Model, UV_CORNERS},
    sprite_loader::SpriteLoader,
    state::Properties,
    table::Resolved,
    template::Templates,
    textures::{Paint, Skin, Slot, Texture},
    theme::{Choice, Theme},
    variants,
};
use crate::atlas::Traits;

/// Well under the offsets that models use to keep planes apart.
const EPSILON: f32 = 1e-5;

/// Just over those offsets.
const LEAST_OVERHANG: f32 = 1e-3;

pub(super) struct ModelBaker<'a> {
    pub blocks: &'a Blocks,
    pub theme: Option<&'a dyn Theme>,
    pub sprite_loader: &'a mut SpriteLoader,
    pub templates: &'a mut Templates,
    pub kins: &'a mut FxHashMap<String, u32>,
}

/// How one model is baked.
#[derive(Clone, Copy)]
struct Recipe {
    color: [u8; 3],
    tint: Tint,
    traits: Traits,
    makes_tiles: bool,
    /// No light enters the block's cell, whatever shape a pack gives it.
    is_dark_inside: bool,
}

impl ModelBaker<'_> {
    pub fn bake(&mut self, Resolved { block, properties }: &Resolved) -> Appearance {
        let shape = block.shape_of(properties);
        let tint = block.tint.resolve(properties).unwrap_or(Tint::NONE);
        let theme = self.theme.filter(|_| !block.has_own_look);
        let choices = theme.map(|theme| theme.models(block, properties, self.blocks.warnings()));
        let built_in = || block.model(properties, &block.skin(properties));
        let weighted = |Choice { model, weight }| (weight, model.unwrap_or_else(built_in));
        let mut models: Vec<_> = choices.into_iter().flatten().map(weighted).collect();
        models.iter_mut().for_each(|(_, model)| markings::apply(model, block, properties));
        let Optics { opacity, emission, .. } = Optics::of(block, properties);
        let is_dark_inside = opacity == Optics::OPAQUE;
        let is_foliage = matches!(shape, Shape::Leaves | Shape::Cross | Shape::Crop | Shape::Vine);
        let traits = Traits { emission, is_foliage };
        let recipe = Recipe { color: block.color, tint, traits, makes_tiles: true, is_dark_inside };
        let themed = self.bake_choices(&models, recipe);
        // Only a pack's panes mark the faces that a pane beside them hides.
        let has_kin = shape == Shape::Glass || (shape == Shape::Pane && themed.is_some());
        let mut appearance =
            themed.unwrap_or_else(|| self.bake_built_in(block, properties, recipe));

        appearance.casts_shade = shape == Shape::Leaves;
        if has_kin {
            let next = self.kins.len() as u32;
            appearance.kin = Some(*self.kins.entry(block.name.clone()).or_insert(next));
        }
        if !appearance.is_opaque() {
            appearance.fluid = self.bake_fluid(block, properties);
        }
        appearance
    }

    /// `None` if there are none, or one has no texture.
    fn bake_choices(&mut self, choices: &[(u32, Model)], recipe: Recipe) -> Option<Appearance> {
        let mut bake_all = |makes_tiles| {
            let bake = |(weight, model): &(u32, Model)| {
                Some((*weight, self.bake_model(model, Recipe { makes_tiles, ..recipe })?))
            };
            choices.iter().map(bake).collect::<Option<Vec<_>>>()
        };
        let tiled = bake_all(true)?;
        variants::combine(if variants::have_same_tiles(&tiled) { tiled } else { bake_all(false)? })
    }

    fn bake_built_in(
        &mut self,
        block: &Block,
        properties: &Properties,
        recipe: Recipe,
    ) -> Appearance {
        [block.skin(properties), Skin::new(Vec::new(), block.color)]
            .iter()
            .map(|skin| block.model(properties, skin))
            .find_map(|mut model| {
                markings::apply(&mut model, block, properties);
                self.bake_model(&model, recipe)
            })
            .unwrap_or_default()
    }

    /// A face whose texture is missing has the block's colour. `None` if that would be all of them.
    fn bake_model(&mut self, model: &Model, recipe: Recipe) -> Option<Appearance> {
        let (mut appearance, mut untextured) = (Appearance::default(), Vec::new());
        let mut faces: Vec<&Face> =
            model.iter().filter(|face| face.normal() != Vec3::ZERO).collect();
        while !faces.is_empty() {
            let face = faces.remove(0);
            let traits =
                Traits { emission: recipe.traits.emission.max(face.emission), ..recipe.traits };
            let overlay = faces.iter().position(|other| {
                (other.corners, other.uvs, other.emission)
                    == (face.corners, face.uvs, face.emission)
                    && (face.paint.tinted, other.paint.tinted) == (false, true)
            });
            let layered = overlay.and_then(|index| {
                let layers =
                    (face.paint.texture.clone(), Some(faces[index].paint.texture.clone()), traits);
                let (sprite, stage) =
                    self.sprite_loader.sprite(layers, &face.uvs, self.blocks.warnings())?;
                faces.remove(index);
                Some(Surface { template: TemplateId::default(), sprite, stage, tint: recipe.tint })
            });
            match layered.or_else(|| self.surface(&face.paint, &face.uvs, recipe.tint, traits)) {
                Some(surface) => self.add_face(&mut appearance, face, surface, recipe),
                None => untextured.push(face),
            }
        }
        if appearance == Appearance::default() && !untextured.is_empty() {
            return None;
        }
        let plain = Paint { texture: Texture::Plain(recipe.color), tinted: false };
        for face in untextured {
            let surface = self.surface(&plain, &face.uvs, recipe.tint, recipe.traits)?;
            self.add_face(&mut appearance, face, surface, recipe);
        }
        Some(appearance)
    }

    fn add_face(
        &mut self,
        appearance: &mut Appearance,
        face: &Face,
        surface: Surface,
        recipe: Recipe,
    ) {
        let side = Direction::nearest(face.normal());
        let depths = face.corners.map(|corner| corner[side.axis()]);
        let is_level = depths.iter().all(|depth| (depth - depths[0]).abs() < EPSILON);
        let inset = if side.is_positive() { 1.0 - depths[0] } else { depths[0] };
        let on_boundary = is_level && inset.abs() < EPSILON;
        let across = |side| face.corners.map(|corner| in_plane(corner, side));
        let is_square_on = (across(side)[0] - across(side)[1]).abs().min_element() < EPSILON;
        if on_boundary && is_square_on && surface.stage == Stage::Solid {
            appearance.covers[side as usize].add(Footprint::inside(across(side)));
        }

        let tile = &mut appearance.tiles[side as usize];
        if on_boundary
            && recipe.makes_tiles
            && tile.is_none()
            && let Some(orientation) = tile_orientation(face, side)
        {
            *tile = Some(Surface { template: TemplateId::tile(side, [orientation; 4]), ..surface });
            return;
        }
        let template = Template::new(face.corners, face.uvs, face.shade(side));
        let Some(template) = self.templates.insert(template) else {
            return self
                .blocks
                .warnings()
                .push("models have over 32,768 distinct quads; the rest are left out");
        };
        let sixteenths = |point: Vec2| (point * 16.0).round().to_array().map(|x| x.min(16.0) as u8);
        appearance.quads.push(ModelQuad {
            surface: Surface { template, ..surface },
            facing: (is_level && (0.0..=1.0).contains(&depths[0])).then_some(side),
            cull: face.cull.map(|side| (side, Footprint::around(across(side)))),
            overhangs: face
                .corners
                .iter()
                .any(|corner| (corner - 0.5).abs().max_element() > 0.5 + LEAST_OVERHANG),
            lit_side: side,
            is_lit_from_beside: recipe.is_dark_inside || (is_level && inset < EPSILON),
            light_points: face.smooth.then(|| across(side).map(sixteenths)),
        });
    }

    fn bake_fluid(&mut self, block: &Block, properties: &Properties) -> Option<FluidAppearance> {
        let (kind, ninths) = block.fluid_of(properties)?;
        let water;
        let block = match block.shape_of(properties) {
            Shape::Water | Shape::Lava => block,
            _ => {
                water = self.blocks.water()?;
                &water
            }
        };
        let skin = block.skin(properties);
        let tint = block.tint.resolve(properties).unwrap_or(Tint::NONE);
        let (still, mut flow) = (skin.get(Slot::Still), skin.get(Slot::Flow));
        if let (true, Texture::Named(name)) = (flow != still, &flow.texture) {
            flow.texture = Texture::Flowing(name.clone());
        }
        let traits = Traits { emission: Optics::of(block, properties).emission, is_foliage: false };
        let [still, flowing] =
            [still, flow].map(|paint| self.surface(&paint, &UV_CORNERS, tint, traits));
        Some(FluidAppearance { kind, ninths, still: still?, flowing: flowing? })
    }

    /// A surface whose template is still to be set.
    fn surface(
        &mut self,
        paint: &Paint,
        uvs: &[Vec2],
        tint: Tint,
        traits: Traits,
    ) -> Option<Surface> {
        let layers = (paint.texture.clone(), None, traits);
        let (sprite, stage) = self.sprite_loader.sprite(layers, uvs, self.blocks.warnings())?;
        let tint = if paint.tinted { tint } else { Tint::NONE };
        Some(Surface { template: TemplateId::default(), sprite, stage, tint })
    }
}

/// How the texture lies on `face`, if that is the whole of `side` and behaves as a cube's does.
fn tile_orientation(face: &Face, side: Direction) -> Option<Orientation> {
    let upright = face.corners.map(|corner| side.project(corner));
    let is_whole =
        UV_CORNERS.iter().all(|corner| upright.iter().any(|uv| uv.abs_diff_eq(*corner, EPSILON)));
    if !(is_whole && face.cull == Some(side) && face.shade(side) == Some(side) && face.smooth) {
        return None;
    }
    Orientation::all().find(|orientation| {
        upright.iter().zip(face.uvs).all(|(&at, uv)| orientation.apply(at).abs_diff_eq(uv, EPSILON))
    })
}
