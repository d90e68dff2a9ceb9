//! Entities in terms of how their models were described, without ids or layouts, for saving.

use std::collections::BTreeMap;

use super::{BonePose, Entities, Model, ModelId, Transform, instance::Instance};

/// A model with the skins and clips that it has now, and its entities.
pub(crate) struct CrowdSnapshot {
    pub id: ModelId,
    pub model: Model,
    pub entities: Vec<EntitySnapshot>,
}

/// A fade counts as over.
pub(crate) struct EntitySnapshot {
    pub transform: Transform,
    pub skin: u32,
    /// Its clip, start and speed.
    pub playback: Option<(u32, f64, f32)>,
    pub tint: Option<[u8; 3]>,
    /// Each bone that is posed, and whether it is hidden.
    pub bones: Vec<(u8, BonePose, bool)>,
}

impl Entities {
    pub(crate) fn snapshot(&self) -> Vec<CrowdSnapshot> {
        let mut crowds = BTreeMap::new();
        for (id, shared) in self.library.models() {
            let skins = self
                .library
                .sprites_of(shared)
                .map(|sprite| self.library.sprites.drawing(sprite).clone());
            let model = Model { skins: skins.collect(), ..shared.description.clone() };
            crowds.insert(id, (&shared.skins, CrowdSnapshot { id, model, entities: Vec::new() }));
        }
        for instance @ Instance { model, skin, transform, extras, .. } in self.instances.values() {
            let Some((skins, crowd)) = crowds.get_mut(model) else { continue };
            let bones = extras.iter().flat_map(|extras| &extras.bones);
            crowd.entities.push(EntitySnapshot {
                transform: *transform,
                skin: skins.iter().take_while(|other| *other != skin).count() as u32,
                // The library's first clip is the pose at rest.
                playback: instance
                    .timed_playback()
                    .map(|playback| (playback.clip.index - 1, playback.start, playback.speed)),
                tint: extras.as_ref().and_then(|extras| extras.tint),
                bones: bones.map(|(&bone, posed)| (bone, posed.pose, posed.is_hidden)).collect(),
            });
        }
        crowds.into_values().map(|(_, crowd)| crowd).collect()
    }
}
