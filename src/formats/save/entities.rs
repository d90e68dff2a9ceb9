//! The record of one model's entities. Its structs are the format: a change to them is a new version.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    database::{Crowd, Problem, Result},
    models::ModelRecord,
    record,
};
use crate::{
    Attachment, BonePose, Entities, EntityId, Error, ModelId, Playback, Transform,
    entity::{CrowdSnapshot, EntitySnapshot},
};

/// All models and entities of a file together, inflated.
const MAX_TOTAL_BYTES: u64 = 512 << 20;

/// Skins, clips and bones are counted in their model's order.
#[derive(Serialize, Deserialize)]
struct EntityRecord {
    position: [f64; 3],
    rotation: [f32; 4],
    scale: f32,
    skin: u32,
    /// Its clip, start and speed.
    playback: Option<(u32, f64, f32)>,
    tint: Option<[u8; 3]>,
    bones: Vec<PoseRecord>,
}

#[derive(Serialize, Deserialize)]
struct PoseRecord {
    bone: u8,
    rotation: [f32; 4],
    offset: [f32; 3],
    scale: f32,
    is_hidden: bool,
}

/// What version 3 adds to an entity. A list of these may follow that of the entities.
#[derive(Serialize, Deserialize)]
struct Addendum {
    /// Its place in that list.
    entity: u32,
    user_data: u64,
    /// Each one's bone, and its clip, start and speed.
    layers: Vec<(u8, (u32, f64, f32))>,
    /// What attachments call it by.
    tag: Option<u64>,
    attachment: Option<AttachmentRecord>,
}

#[derive(Serialize, Deserialize)]
struct AttachmentRecord {
    parent_tag: u64,
    bone: u8,
    position: [f64; 3],
    rotation: [f32; 4],
    scale: f32,
}

/// The attachments of a file, until all its entities are there.
#[derive(Default)]
pub(super) struct Links {
    tagged: FxHashMap<u64, EntityId>,
    attached: Vec<(EntityId, AttachmentRecord)>,
}

impl Links {
    /// An entity whose parent was not saved or not restored stays where it was.
    pub fn attach(self, entities: &mut Entities) {
        for (child, AttachmentRecord { parent_tag, bone, position, rotation, scale }) in
            self.attached
        {
            let attachment = self.tagged.get(&parent_tag).and_then(|&parent| {
                let (_, bone) =
                    entities.bones(entities.model(parent).ok()?).ok()?.nth(bone.into())?;
                Some(Attachment::new(parent, bone).with_offset(Transform {
                    position,
                    rotation,
                    scale,
                }))
            });
            _ = entities.attach(child, attachment);
        }
    }
}

pub(super) fn store(crowd: &CrowdSnapshot) -> Result<Crowd> {
    let entities = Vec::from_iter(crowd.entities.iter().map(|entity| {
        let EntitySnapshot {
            transform: Transform { position, rotation, scale },
            skin,
            playback,
            tint,
            ..
        } = *entity;
        let bones =
            entity.bones.iter().map(|&(bone, BonePose { rotation, offset, scale }, is_hidden)| {
                PoseRecord { bone, rotation, offset, scale, is_hidden }
            });
        EntityRecord { position, rotation, scale, skin, playback, tint, bones: bones.collect() }
    }));
    let addenda = (0..).zip(&crowd.entities).map(|(entity, own)| Addendum {
        entity,
        user_data: own.user_data,
        layers: own.layers.clone(),
        tag: own.tag,
        attachment: own.attachment.map(
            |(parent_tag, bone, Transform { position, rotation, scale })| AttachmentRecord {
                parent_tag,
                bone,
                position,
                rotation,
                scale,
            },
        ),
    });
    let addenda = Vec::from_iter(addenda.filter(|own| {
        own.user_data != 0
            || !own.layers.is_empty()
            || own.tag.is_some()
            || own.attachment.is_some()
    }));
    let bytes = if addenda.is_empty() {
        record::encode(&entities)
    } else {
        record::encode(&(entities, addenda))
    };
    Ok(Crowd {
        model: record::compress(&record::encode(&ModelRecord::of(&crowd.model))?)?,
        entities: record::compress(&bytes?)?,
    })
}

/// Holds a file's models and entities to their limit, so that a small file cannot fill the RAM.
#[derive(Default)]
pub(super) struct Quota {
    used_bytes: u64,
}

impl Quota {
    pub fn admit(&mut self, crowd: &Crowd) -> Result<()> {
        let bytes = self.used_bytes + record::size(&crowd.model)? + record::size(&crowd.entities)?;
        if bytes > MAX_TOTAL_BYTES {
            let limit = "a file's models and entities may take 512 MiB together; remove some";
            return Err(Error::invalid(limit).into());
        }
        self.used_bytes = bytes;
        Ok(())
    }
}

/// Adds the model and all its entities, or nothing.
pub(super) fn restore(crowd: &Crowd, entities: &mut Entities, links: &mut Links) -> Result<()> {
    let model = record::decode::<ModelRecord>(&record::inflate(&crowd.model)?)?.model()?;
    let bytes = record::inflate(&crowd.entities)?;
    let records = record::decode(&bytes)
        .map(|records| (records, Vec::new()))
        .or_else(|_| record::decode(&bytes))?;
    let id = entities.add_model(&model)?;
    let spawned = spawn(records, id, entities, links);
    if spawned.is_err() {
        let partial = Vec::from_iter(entities.iter().filter(|(_, own)| *own == id));
        partial.into_iter().try_for_each(|(entity, _)| entities.remove(entity))?;
        entities.release_model(id)?;
    }
    spawned
}

fn spawn(
    (records, addenda): (Vec<EntityRecord>, Vec<Addendum>),
    id: ModelId,
    entities: &mut Entities,
    links: &mut Links,
) -> Result<()> {
    let (skins, clips) =
        (entities.skins(id)?.to_vec(), Vec::from_iter(entities.clips(id)?.map(|(_, clip)| clip)));
    let (bones, mut spawned) =
        (Vec::from_iter(entities.bones(id)?.map(|(_, bone)| bone)), Vec::new());
    let played = |(clip, start, speed)| {
        part(&clips, clip).map(|clip| Playback::new(clip).starting_at(start).with_speed(speed))
    };
    for EntityRecord { position, rotation, scale, skin, playback, tint, bones: poses } in records {
        let entity = entities.spawn(id, Transform { position, rotation, scale })?;
        entities.set_skin(entity, part(&skins, skin)?)?;
        playback.map_or(Ok(()), |own| {
            played(own).and_then(|own| Ok(entities.play(entity, Some(own))?))
        })?;
        tint.map_or(Ok(()), |tint| entities.set_tint(entity, tint))?;
        for PoseRecord { bone, rotation, offset, scale, is_hidden } in poses {
            let bone = part(&bones, bone.into())?;
            entities.pose_bone(entity, bone, BonePose { rotation, offset, scale })?;
            entities.set_bone_hidden(entity, bone, is_hidden)?;
        }
        spawned.push(entity);
    }
    for Addendum { entity, user_data, layers, tag, attachment } in addenda {
        let entity = part(&spawned, entity)?;
        entities.set_user_data(entity, user_data)?;
        for (bone, playback) in layers {
            entities.play_layer(entity, part(&bones, bone.into())?, Some(played(playback)?))?;
        }
        links.tagged.extend(tag.map(|tag| (tag, entity)));
        links.attached.extend(attachment.map(|own| (entity, own)));
    }
    Ok(())
}

fn part<Id: Copy>(ids: &[Id], index: u32) -> Result<Id> {
    let missing = || Problem::Damaged("an entity uses a part that its model lacks".into());
    ids.get(index as usize).copied().ok_or_else(missing)
}
