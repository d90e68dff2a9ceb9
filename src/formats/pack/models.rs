//! Model files: what each inherits from its parents, and the textures that its variables stand for.

use std::sync::Arc;

use serde::Deserialize;

use super::{
    location::{Kind, Location},
    model_file::{ModelFile, TextureValue},
    parents,
    stack::{Cache, Fault, File, Stack},
};
use crate::{
    block::{model::Model, textures::Texture},
    error::Warnings,
    formats::json::Scalar,
};

const MAX_PARENTS: usize = 64;
const MAX_VARIABLE_STEPS: usize = 64;
/// Of a composite, with those of the composites among them.
const MAX_CHILDREN: usize = 256;
/// For a face whose variable stands for nothing, as Blockbench's `#missing` does.
const UNTEXTURED: Texture = Texture::Plain([128; 3]);

/// A model, and its file unless it is built in.
type Ancestor<'a> = (Arc<ModelFile>, Option<File<'a>>);

#[derive(Default)]
pub(super) struct Models {
    files: Cache<Arc<ModelFile>>,
    built: Cache<Arc<Model>>,
}

impl Models {
    /// `None` for a model that is left to the game's own assets, while those are not in `stack`.
    pub fn get(
        &self,
        location: &Location,
        stack: &Stack,
        warnings: &Warnings,
    ) -> Result<Option<Arc<Model>>, Fault> {
        match stack.find(location, Kind::Model) {
            Some(file) => self.built.get(file.id(), || self.build(file, stack, warnings)).map(Some),
            None if location.is_in_game_namespace() && !stack.has_game => Ok(None),
            None => Err(stack.missing(location, Kind::Model)),
        }
    }

    /// The texture of the specks that fly from the model's block, which even a model without faces has.
    pub fn particle(&self, location: &Location, stack: &Stack) -> Option<Texture> {
        let file = stack.find(location, Kind::Model)?;
        texture(&self.lineage((self.parse(file).ok()?, Some(file)), file, stack).ok()?, "particle")
            .ok()
    }

    /// Whether it is the game's model of air, or has nothing that a mod could draw by.
    pub fn is_blank(&self, location: &Location, stack: &Stack) -> bool {
        let is_air = |own: &Location| own.game_block() == Some("air");
        let is_bare = |own: Arc<ModelFile>| {
            own.elements.iter().all(Vec::is_empty)
                && own.textures.is_empty()
                && own.loader.is_null()
                && own.parent.iter().all(is_air)
        };
        is_air(location)
            || stack
                .find(location, Kind::Model)
                .is_some_and(|file| self.parse(file).is_ok_and(is_bare))
    }

    fn build(&self, file: File, stack: &Stack, warnings: &Warnings) -> Result<Arc<Model>, Fault> {
        let (mut model, mut untextured, mut children) = (Model::default(), Vec::new(), 0);
        // Each with the lineages of the composites around it, whose textures it may use.
        let mut pending = vec![((self.parse(file)?, Some(file)), Vec::new())];
        while let Some((own, around)) = pending.pop() {
            let lineage = self.lineage(own, file, stack)?;
            let scope = [&lineage[..], &around].concat();
            let has_geometry =
                |(own, _): &&Ancestor| own.elements.is_some() || own.parts().is_some();
            let Some((geometry, owner)) = lineage.iter().find(has_geometry) else { continue };
            if let Some(parts) = geometry.parts() {
                children += parts.len();
                if children > MAX_CHILDREN {
                    return Err(Fault::new(
                        file,
                        format_args!("it has over {MAX_CHILDREN} children"),
                    ));
                }
                let is_hidden = |name: &str| {
                    lineage.iter().find_map(|(own, _)| own.visibility[name].as_bool())
                        == Some(false)
                };
                for (name, part) in parts.into_iter().rev().filter(|(name, _)| !is_hidden(name)) {
                    let malformed = |error| {
                        Fault::new(file, format_args!("its child `{name}` is malformed ({error})"))
                    };
                    let child = ModelFile::deserialize(part).map_err(malformed)?;
                    pending.push(((Arc::new(child), None), scope.clone()));
                }
                continue;
            }
            // A pack that replaces a parent answers for the children that it breaks in the packs below.
            let blame = |problem| match owner.filter(|owner| owner.layer.depth < file.layer.depth) {
                Some(owner) => Fault::new(
                    owner,
                    format_args!("as the parent of a lower pack's model, {problem}"),
                ),
                None => Fault::new(file, problem),
            };
            let smooth = scope
                .iter()
                .find_map(|(own, _)| own.ambientocclusion)
                .is_none_or(|Scalar(smooth)| smooth);
            for element in geometry.elements.iter().flatten() {
                let faces = element.model(smooth, |variable| {
                    texture(&scope, variable)
                        .map_err(|problem| untextured.push(blame(problem)))
                        .unwrap_or(UNTEXTURED)
                });
                model.append(&mut *faces.map_err(blame)?);
            }
        }
        if untextured.len() == model.len()
            && let Some(fault) = untextured.first()
        {
            return Err(fault.clone());
        }
        untextured.into_iter().take(1).for_each(|fault| warnings.push(fault));
        Ok(Arc::new(model))
    }

    fn parse(&self, file: File) -> Result<Arc<ModelFile>, Fault> {
        self.files.get(file.id(), || file.json().map(Arc::new))
    }

    /// A model that is in `file`, and then its ancestors.
    fn lineage<'a>(
        &self,
        own: Ancestor<'a>,
        file: File<'a>,
        stack: &'a Stack,
    ) -> Result<Vec<Ancestor<'a>>, Fault> {
        let mut lineage = vec![own];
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
                Some(found) => self.parse(found)?,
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
