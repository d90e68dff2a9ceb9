//! The record of one model's entities. Its structs are the format: a change to them is a new version.

use serde::{Deserialize, Serialize};

use super::{
    database::{Crowd, Problem, Result},
    models::ModelRecord,
    record,
};
use crate::{
    BonePose, Entities, Playback, Transform,
    entity::{CrowdSnapshot, EntitySnapshot},
};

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

pub(super) fn restore(crowd: &Crowd, entities: &mut Entities) -> Result<()> {
    let model = record::decode::<ModelRecord>(&record::inflate(&crowd.model)?)?.model()?;
    let records: Vec<EntityRecord> = record::decode(&record::inflate(&crowd.entities)?)?;
    let id = entities.add_model(&model)?;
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
            entities.play(entity, Some(Playback { clip: part(&clips, clip)?, start, speed }))?;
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
