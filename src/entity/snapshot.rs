//! Entities in terms of how their models were described, without ids or layouts, for saving.

use std::collections::BTreeMap;

use slotmap::Key;

use super::{
    BonePose, Entities, EntityId, Model, ModelId, Playback, Transform, instance::Instance,
};

/// A model with the skins and clips that it has now, and its entities.
pub(crate) struct CrowdSnapshot {
    pub id: ModelId,
    pub model: Model,
    pub entities: Vec<EntitySnapshot>,
}

/// Its clip, start and speed.
pub(crate) type Played = (u32, f64, f32);

/// A fade or a flash counts as over.
pub(crate) struct EntitySnapshot {
    pub transform: Transform,
    pub skin: u32,
    pub playback: Option<Played>,
    pub tint: Option<[u8; 3]>,
    /// Each bone that is posed, and whether it is hidden.
    pub bones: Vec<(u8, BonePose, bool)>,
    pub user_data: u64,
    pub layers: Vec<(u8, Played)>,
    /// What attachments call it by, if any does.
    pub tag: Option<u64>,
    /// The parent's tag, its bone and the offset.
    pub attachment: Option<(u64, u8, Transform)>,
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
        // The library's first clip is the pose at rest.
        let played = |playback: Playback| (playback.clip.index - 1, playback.start, playback.speed);
        // Ids start afresh in each run, and a file may carry over the entities of an earlier one.
        let tag = |EntityId(key)| {
            key.data().as_ffi()
                ^ self.instances[key].transform.position[0].to_bits().rotate_left(20)
        };
        for (key, instance @ Instance { model, skin, transform, extras, .. }) in &self.instances {
            let (entity, layers) = (EntityId(key), extras.iter().flat_map(|extras| &extras.layers));
            let Some((skins, crowd)) = crowds.get_mut(model) else { continue };
            let bones = extras.iter().flat_map(|extras| &extras.bones);
            crowd.entities.push(EntitySnapshot {
                transform: *transform,
                user_data: instance.user_data,
                skin: skins.iter().take_while(|other| *other != skin).count() as u32,
                playback: instance.timed_playback().map(played),
                tint: extras.as_ref().and_then(|extras| extras.tint),
                bones: bones.map(|(&bone, posed)| (bone, posed.pose, posed.is_hidden)).collect(),
                layers: layers
                    .filter_map(|(&bone, layer)| Some((bone, played(layer.timed()?))))
                    .collect(),
                tag: self.attachments.carries(entity).then(|| tag(entity)),
                attachment: self
                    .attachments
                    .of(entity)
                    .map(|own| (tag(own.parent), own.bone.index, own.offset)),
            });
        }
        crowds.into_values().map(|(_, crowd)| crowd).collect()
    }
}
