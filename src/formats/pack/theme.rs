//! A stack of packs as the look of blocks.

use std::{collections::BTreeSet, hash::BuildHasher, path::PathBuf, sync::Arc};

use parking_lot::Mutex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Pack,
    animation::{self, TextureMeta},
    atlas_sources::AtlasSources,
    block_entities,
    blockstate::{Blockstate, Placement},
    location::{Kind, Location},
    models::Models,
    renames,
    stack::{Cache, Fault, File, Stack},
    weights,
};
use crate::{
    Block, Blocks, Image,
    atlas::SpriteSource,
    block::{
        Precedence,
        model::Model,
        state::Properties,
        textures::{Artwork, Texture},
        theme::{Choice, Drawing, Origin, Theme},
    },
    error::Warnings,
    formats::{data_pack::Definitions, reduced::Reduced},
};

/// Of one block, with all its parts.
const MAX_FACES: usize = 4096;
/// Of a multipart, that apply to one state.
const MAX_PARTS: usize = 1024;
/// The game's models of it are only the frame, and the bell itself is drawn in code.
const BELL: &str = "minecraft:bell";

impl Blocks {
    /// Gives blocks and biomes the look of `packs`, of which the later wins. What they lack keeps
    /// its built-in look, so an empty list restores that. Mods also bring their biomes, and the models
    /// from which their blocks' shapes, tints and effects on light are inferred.
    ///
    /// A world that is being drawn keeps its chunks and is meshed again. A file that turns out to
    /// be broken or missing gives one of its [warnings](crate::World::take_warnings).
    ///
    /// ```no_run
    /// # use voxlean::{Blocks, Pack};
    /// let blocks = Blocks::vanilla();
    /// blocks.set_packs([Pack::open("client.jar")?, Pack::open("resourcepacks/mine")?]);
    /// # voxlean::Result::<()>::Ok(())
    /// ```
    pub fn set_packs(&self, packs: impl IntoIterator<Item = Pack>) {
        let (mut layers, mut definitions) = (Vec::new(), Definitions::default());
        for pack in packs {
            layers.extend(pack.layers);
            definitions.warnings.extend(pack.warnings);
        }
        // The game's own biomes are built in, with the colours that they have without its maps.
        for layer in layers
            .iter()
            .filter(|own| !own.container.names.iter().any(|name| name == "version.json"))
        {
            definitions.add(&layer.path, &layer.container);
        }
        definitions.warnings.iter().for_each(|warning| self.warnings().push(warning));
        let theme =
            (!layers.is_empty()).then(|| PackTheme::new(Stack::new(layers), self.warnings()));
        self.set_theme(theme.map(|theme| Arc::new(theme) as _));
        self.import_biomes(&definitions.biomes, Precedence::Mod);
    }
}

pub(super) struct PackTheme {
    pub stack: Stack,
    atlas_sources: AtlasSources,
    blockstates: Cache<Arc<Blockstate>>,
    models: Models,
    /// Of each texture that was read, by [`File::name`].
    drawings: Mutex<FxHashMap<String, Drawing>>,
}

/// What a blockstate says of one state.
enum Description<'a> {
    /// The file, and its parts, each a list to pick one from.
    Parts(File<'a>, Vec<Vec<Placement>>),
    /// The model of the block's own name.
    Namesake(Location),
    None,
}

impl PackTheme {
    pub fn new(stack: Stack, warnings: &Warnings) -> Self {
        let atlas_sources = AtlasSources::of(&stack, warnings);
        Self {
            stack,
            atlas_sources,
            blockstates: Cache::default(),
            models: Models::default(),
            drawings: Mutex::default(),
        }
    }

    fn choices(
        &self,
        block: &Block,
        properties: &Properties,
        warnings: &Warnings,
    ) -> Result<Vec<Choice>, Fault> {
        match self.describe(block, properties)? {
            Description::Parts(file, parts) => {
                let choice = |(picks, weight): (Vec<_>, _)| {
                    Ok(Choice { model: self.assemble(&picks, file, warnings)?, weight })
                };
                weights::combinations(&parts).into_iter().map(choice).collect()
            }
            Description::Namesake(model) => {
                let model = self.models.get(&model, &self.stack, warnings)?;
                Ok(vec![Choice { model: model.as_deref().cloned(), weight: 1 }])
            }
            Description::None => Ok(Vec::new()),
        }
    }

    /// From the topmost blockstate that describes the state.
    fn describe(&self, block: &Block, properties: &Properties) -> Result<Description<'_>, Fault> {
        let aliases = renames::aliases(block, properties);
        let mut passed_over = None;
        for layer in self.stack.layers() {
            for alias in &aliases {
                let Some(file) = layer.find(&alias.blockstate, Kind::Blockstate) else { continue };
                let blockstate = self.blockstates.get(file.id(), || file.json().map(Arc::new))?;
                if let Some(parts) = blockstate.parts(alias, layer.format()) {
                    if parts.len() > MAX_PARTS {
                        let problem = format_args!("a state has over {MAX_PARTS} parts");
                        return Err(Fault::new(file, problem));
                    }
                    return Ok(Description::Parts(
                        file,
                        parts.into_iter().map(Vec::from).collect(),
                    ));
                }
                passed_over.get_or_insert(file);
            }
        }
        match passed_over {
            Some(file) if self.stack.has_game || !block.name.starts_with("minecraft:") => {
                Err(Fault::new(file, "it has no variant for some of its block's states"))
            }
            None if properties.iter().next().is_none() => {
                Ok(self.namesake(&block.name).map_or(Description::None, Description::Namesake))
            }
            _ => Ok(Description::None),
        }
    }

    /// The model of the block's own name, to which the game sends a block without properties.
    fn namesake(&self, block: &str) -> Option<Location> {
        let Location { namespace, path } = Location::new(block);
        let model = Location { namespace, path: format!("block/{path}") };
        // Where the game's own blockstates are at hand, they say which models it uses.
        let is_described = model.is_in_game_namespace() && self.stack.has_game;
        (!is_described && self.stack.find(&model, Kind::Model).is_some()).then_some(model)
    }

    /// `None` if a part is left to the game's own assets.
    fn assemble(
        &self,
        parts: &[&Placement],
        blockstate: File,
        warnings: &Warnings,
    ) -> Result<Option<Model>, Fault> {
        let mut whole = Model::default();
        for part in parts {
            let Some(model) = self.models.get(&part.model, &self.stack, warnings)? else {
                return Ok(None);
            };
            if whole.len() + model.len() > MAX_FACES {
                let problem = format_args!("its models have over {MAX_FACES} faces");
                return Err(Fault::new(blockstate, problem));
            }
            whole.append(&mut Model::clone(&model).turned(part.turn()));
        }
        Ok(Some(whole))
    }

    fn artwork(
        &self,
        location: &Location,
        png: File,
        warnings: &Warnings,
    ) -> Result<Artwork, Fault> {
        let Reduced { image, factor, .. } = png.image(warnings)?;
        // A pack below the image's may animate quite another picture.
        let meta = self.stack.find(location, Kind::Animation);
        let (source, strip) = if let Some(meta) =
            meta.filter(|meta| meta.layer.depth <= png.layer.depth)
            && let Some(animation) = meta.json::<TextureMeta>()?.animation
        {
            (animation.cut(&image, factor).map_err(|problem| Fault::new(meta, problem))?, None)
        } else {
            let strip = animation::frames_of_strip(&image);
            (SpriteSource::still(image), strip)
        };
        let drawing = Drawing { width: source.size().x * factor, factor, strip };
        self.drawings.lock().insert(png.name(), drawing);
        Ok(Artwork { file: png.name(), source })
    }
}

impl Theme for PackTheme {
    fn has_block(&self, name: &str) -> bool {
        self.stack.find(&Location::new(name), Kind::Blockstate).is_some()
            || self.namesake(name).is_some()
    }

    fn models(&self, block: &Block, properties: &Properties, warnings: &Warnings) -> Vec<Choice> {
        if block.name == BELL {
            return Vec::new();
        }
        let has_faces = |choice: &Choice| choice.model.iter().any(|model| !model.is_empty());
        let choices =
            self.choices(block, properties, warnings).map_err(|fault| warnings.push(fault));
        choices.ok().filter(|choices| choices.iter().any(has_faces)).unwrap_or_else(|| {
            let model = block_entities::model(block, properties, &self.stack);
            model.map(|model| Choice { model: Some(model), weight: 1 }).into_iter().collect()
        })
    }

    fn particle(&self, block: &Block, properties: &Properties) -> Option<Texture> {
        let model = match self.describe(block, properties).ok()? {
            Description::Parts(_, parts) => parts.first()?.first()?.model.clone(),
            Description::Namesake(model) => model,
            Description::None => return None,
        };
        self.models.particle(&model, &self.stack)
    }

    fn is_blank(&self, block: &Block, properties: &Properties) -> bool {
        let is_blank = |model| self.models.is_blank(model, &self.stack);
        match &self.describe(block, properties) {
            Ok(Description::Parts(_, parts)) => {
                parts.iter().flatten().all(|own| is_blank(&own.model))
            }
            Ok(Description::Namesake(model)) => is_blank(model),
            Ok(Description::None) | Err(_) => false,
        }
    }

    fn mods_hash(&self) -> u64 {
        let paths = self.stack.layers().flat_map(|layer| layer.paths());
        let of_mods =
            paths.filter(|path| !path.starts_with("minecraft/") && path.contains("/blockstates/"));
        of_mods.map(|path| FxBuildHasher.hash_one(path)).fold(0, u64::wrapping_add)
    }

    fn texture(&self, name: &str, is_needed: bool, warnings: &Warnings) -> Option<Artwork> {
        let location = self.atlas_sources.image_of(Location::of_texture(name), &self.stack);
        let artwork = match self.stack.find(&location, Kind::Texture) {
            Some(png) => self.artwork(&location, png, warnings),
            None if is_needed => Err(self.stack.missing(&location, Kind::Texture)),
            None => return None,
        };
        artwork.map_err(|fault| warnings.push(fault)).ok()
    }

    fn origin(&self, file: &str) -> Option<Origin> {
        let drawing = self.drawings.lock().get(file).copied();
        let [pack, file] = self.stack.origin(file)?.map(String::from);
        Some(Origin { pack, file, drawing })
    }

    fn files(&self) -> Vec<PathBuf> {
        self.stack.files().collect()
    }

    fn texture_names(&self) -> Vec<String> {
        let paths = self.stack.layers().flat_map(|layer| layer.paths());
        let textures = paths.filter_map(Location::of_block_texture_file);
        Vec::from_iter(textures.map(|texture| texture.texture_name()).collect::<BTreeSet<_>>())
    }

    fn colormap(&self, name: &str, warnings: &Warnings) -> Option<Image> {
        let png = self.stack.find(&Location::new(&format!("colormap/{name}")), Kind::Texture)?;
        png.image(warnings).map(|png| png.image).map_err(|fault| warnings.push(fault)).ok()
    }
}
