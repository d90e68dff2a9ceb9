//! The record of one model's entities. Its structs are the format: a change to them is a new version.

use serde::{Deserialize, Serialize};

use super::{
    database::{Crowd, Problem, Result},
    models::ModelRecord,
    record,
};
use crate::{
    BonePose, Entities, Error, Model, ModelId, Playback, Transform,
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
    Ok(Crowd {
        model: record::compress(&record::encode(&ModelRecord::of(&crowd.model))?)?,
        entities: record::compress(&record::encode(&entities)?)?,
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
pub(super) fn restore(crowd: &Crowd, entities: &mut Entities) -> Result<()> {
    let model = record::decode::<ModelRecord>(&record::inflate(&crowd.model)?)?.model()?;
    let records: Vec<EntityRecord> = record::decode(&record::inflate(&crowd.entities)?)?;
    let id = entities.add_model(&model)?;
    let spawned = spawn(records, id, &model, entities);
    if spawned.is_err() {
        let partial = Vec::from_iter(entities.iter().filter(|(_, own)| *own == id));
        partial.into_iter().try_for_each(|(entity, _)| entities.remove(entity))?;
        entities.release_model(id)?;
    }
    spawned
}

fn spawn(
    records: Vec<EntityRecord>,
    id: ModelId,
    model: &Model,
    entities: &mut Entities,
) -> Result<()> {
    let (skins, clips) =
        (entities.skins(id)?.to_vec(), Vec::from_iter(entities.clips(id)?.map(|(_, clip)| clip)));
    let bones: Vec<_> = model
        .bones
        .iter()
        .map(|bone| entities.bone(id, &bone.name))
        .collect::<crate::Result<_>>()?;
    for EntityRecord { position, rotation, scale, skin, playback, tint, bones: poses } in records {
        let entity = entities.spawn(id, Transform { position, rotation, scale })?;
        entities.set_skin(entity, part(&skins, skin)?)?;
        if let Some((clip, start, speed)) = playback {
            let playback = Playback::new(part(&clips, clip)?).starting_at(start).with_speed(speed);
            entities.play(entity, Some(playback))?;
        }
        tint.map_or(Ok(()), |tint| entities.set_tint(entity, tint))?;
        for PoseRecord { bone, rotation, offset, scale, is_hidden } in poses {
            let bone = part(&bones, bone.into())?;
            entities.pose_bone(entity, bone, BonePose { rotation, offset, scale })?;
            entities.set_bone_hidden(entity, bone, is_hidden)?;
        }
    }
    Ok(())
}

fn part<Id: Copy>(ids: &[Id], index: u32) -> Result<Id> {
    let missing = || Problem::Damaged("an entity uses a part that its model lacks".into());
    ids.get(index as usize).copied().ok_or_else(missing)
}
