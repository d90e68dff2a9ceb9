//! Makes a mesh from one bakery refer to the same sprites and templates in another.

use std::sync::Arc;

use super::{encoder::PartData, order::TranslucentQuads};
use crate::{SpriteId, block::TemplateId};

/// The new ids by the old. Its methods fail on an id that it lacks.
#[derive(Default)]
pub(crate) struct Renumbering {
    pub sprites: Vec<SpriteId>,
    pub templates: Vec<TemplateId>,
}

impl Renumbering {
    pub fn part(&self, data: &mut PartData) -> Option<()> {
        let (triples, place): (&mut [[u32; 3]], _) = match data {
            PartData::Packed { words, tables, .. } => {
                (words.get_mut(..*tables as usize)?.as_chunks_mut().0, 0)
            }
            PartData::Indexed { vertices, .. } => (bytemuck::cast_slice_mut(vertices), 1),
        };
        for word in triples.iter_mut().map(|triple| &mut triple[place]) {
            let (sprite, template) =
                self.ids(SpriteId((*word >> 16) as u16), TemplateId(*word as u16))?;
            *word = u32::from(sprite.0) << 16 | u32::from(template.0);
        }
        Some(())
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
