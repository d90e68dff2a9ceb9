//! Model files: what each inherits from its parents, and the textures that its variables stand for.

use std::sync::Arc;

use super::{
    location::{Kind, Location},
    model_file::{ModelFile, TextureValue},
    parents,
    stack::{Cache, Fault, File, FileId, Stack},
};
use crate::{
    block::{model::Model, textures::Texture},
    formats::json::Scalar,
};

const MAX_PARENTS: usize = 64;
const MAX_VARIABLE_STEPS: usize = 64;

/// A model, and its file unless it is built in.
type Ancestor<'a> = (Arc<ModelFile>, Option<File<'a>>);

pub(super) struct Models {
    files: Cache<FileId, Arc<ModelFile>>,
    built: Cache<FileId, Arc<Model>>,
}

impl Models {
    pub fn new() -> Self {
        Self { files: Cache::new(), built: Cache::new() }
    }

    /// `None` for a model that is left to the game's own assets, while those are not in `stack`.
    pub fn get(&self, location: &Location, stack: &Stack) -> Result<Option<Arc<Model>>, Fault> {
        match stack.find(location, Kind::Model) {
            Some(file) => self.built.get(file.id(), || self.build(file, stack)).map(Some),
            None if location.is_in_game_namespace() && !stack.has_game => Ok(None),
            None => Err(stack.missing(location, Kind::Model)),
        }
    }

    fn build(&self, file: File, stack: &Stack) -> Result<Arc<Model>, Fault> {
        let lineage = self.lineage(file, stack)?;
        let smooth = lineage.iter().find_map(|(model, _)| model.ambientocclusion);
        let smooth = smooth.is_none_or(|Scalar(smooth)| smooth);
        let mut model = Model::default();
        let Some((elements, owner)) =
            lineage.iter().find_map(|(model, file)| Some((model.elements.as_ref()?, *file)))
        else {
            return Ok(Arc::new(model));
        };
        // A pack that replaces a parent answers for the children that it breaks in the packs below.
        let culprit = owner.filter(|owner| owner.layer.depth < file.layer.depth);
        let blame = |problem| match culprit {
            Some(owner) => {
                Fault::new(owner, format_args!("as the parent of a lower pack's model, {problem}"))
            }
            None => Fault::new(file, problem),
        };
        for element in elements {
            let faces = element.model(smooth, |variable| texture(&lineage, variable));
            model.append(&mut *faces.map_err(blame)?);
        }
        Ok(Arc::new(model))
    }

    /// The model in `file`, and then its ancestors.
    fn lineage<'a>(&self, file: File<'a>, stack: &'a Stack) -> Result<Vec<Ancestor<'a>>, Fault> {
        let parse = |file: File| self.files.get(file.id(), || file.json().map(Arc::new));
        let mut lineage = vec![(parse(file)?, Some(file))];
        while let Some(parent) = lineage.last().and_then(|(model, _)| model.parent.clone()) {
            // The game draws these in code.
            if parent.path.starts_with("builtin/") || parent.path.is_empty() {
                break;
            }
            if lineage.len() > MAX_PARENTS {
                return Err(Fault::new(file, format_args!("it has over {MAX_PARENTS} parents")));
            }
            let mut visited = lineage.iter().filter_map(|(_, file)| file.map(File::id));
            let found = stack.find(&parent, Kind::Model);
            let model = match found {
                Some(found) if visited.any(|id| id == found.id()) => {
                    return Err(Fault::new(found, "its parents form a cycle"));
                }
                Some(found) => parse(found)?,
                None => (parent.game_block().and_then(parents::built_in).map(Arc::new))
                    .ok_or_else(|| stack.missing(&parent, Kind::Model))?,
            };
            lineage.push((model, found));
        }
        Ok(lineage)
    }
}

/// Follows `variable` to a texture. At each step, a model's value hides those of its ancestors.
fn texture(lineage: &[Ancestor], variable: &str) -> Result<Texture, String> {
    let (mut name, mut is_blended) = (variable.trim_start_matches('#'), false);
    for _ in 0..MAX_VARIABLE_STEPS {
        let value = match lineage.iter().find_map(|(model, _)| model.textures.get(name)) {
            Some(TextureValue::Plain(value)) => value,
            Some(TextureValue::Detailed { sprite, force_translucent }) => {
                is_blended |= force_translucent.0;
                sprite
            }
            None => return Err(format!("it gives no texture for #{name}")),
        };
        let Some(next) = value.strip_prefix('#') else {
            let name = Location::new(value).texture_name().into();
            return Ok(if is_blended { Texture::Blended(name) } else { Texture::Named(name) });
        };
        name = next;
    }
    Err(format!("the texture #{name} leads only to other variables"))
}
