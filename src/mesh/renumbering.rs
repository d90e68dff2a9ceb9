//! Makes a mesh from one bakery refer to the same sprites and templates in another.

use std::sync::Arc;

use super::{encoder::PartData, order::TranslucentQuads, packed::MATERIAL_WORDS};
use crate::{SpriteId, block::TemplateId};

/// The new ids by the old. Its methods fail on an id that it lacks.
#[derive(Default)]
pub(crate) struct Renumbering {
    pub sprites: Vec<SpriteId>,
    pub templates: Vec<TemplateId>,
}

impl Renumbering {
    pub fn part(&self, data: &mut PartData) -> Option<()> {
        let renumber = |word: &mut u32| {
            let (sprite, template) =
                self.ids(SpriteId((*word >> 16) as u16), TemplateId(*word as u16))?;
            *word = u32::from(sprite.0) << 16 | u32::from(template.0);
            Some(())
        };
        match data {
            PartData::Packed { words, layout } => {
                let materials = words.get_mut(layout.materials.into()..layout.origin.into())?;
                materials.iter_mut().step_by(MATERIAL_WORDS).try_for_each(renumber)
            }
            PartData::Indexed { attributes, .. } => {
                attributes.iter_mut().map(|own| &mut own.ids).try_for_each(renumber)
            }
        }
    }

    pub fn quads(&self, quads: &mut TranslucentQuads) -> Option<()> {
        for (_, material) in Arc::make_mut(&mut quads.quads) {
            (material.sprite, material.template) = self.ids(material.sprite, material.template)?;
        }
        Some(())
    }

    #[inline]
    fn ids(&self, sprite: SpriteId, template: TemplateId) -> Option<(SpriteId, TemplateId)> {
        let template = match template.is_stored() {
            true => *self.templates.get(usize::from(template.0))?,
            false => template,
        };
        Some((*self.sprites.get(usize::from(sprite.0))?, template))
    }
}
