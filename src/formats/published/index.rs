//! The one file that changes. Its size does not grow with the world's.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};
use serde_json_lenient::Value;

use super::{blob::Digest, footprint::Footprint, leaf};
use crate::{
    formats::json,
    world::{Level, Node, crop::OPEN_BOX},
};

const FORMAT: &str = "voxlean published world";
const VERSION: u64 = 1;
pub(super) const MAX_ROOTS: usize = 16;
pub(super) const MAX_HOST_BYTES: usize = 16 << 10;

#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    pub has_sky: bool,
    pub spawn: Option<[i32; 3]>,
    pub underground: bool,
    pub crop: Option<[[i32; 3]; 2]>,
    pub look: Option<FileName>,
    pub root_level: u8,
    pub roots: Vec<Root>,
    pub footprint: Option<Footprint>,
    pub host_data: Base64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Root {
    pub x: i32,
    pub z: i32,
    pub file: FileName,
}

#[derive(Clone, Copy)]
pub(super) struct FileName(pub Digest);

pub(super) struct Base64(pub Vec<u8>);

#[derive(Serialize)]
struct Labelled<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    index: &'a Index,
}

impl Index {
    /// `None` for `{}`, which stands where no world has been published yet.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>, String> {
        let damaged = |problem: String| format!("{problem}; remove it and publish the world again");
        let value: Value = json::parse(bytes).map_err(damaged)?;
        if value.as_object().is_some_and(|fields| fields.is_empty()) {
            return Ok(None);
        }
        if value["format"] != FORMAT {
            return Err("it is not the index of a published world; choose another folder".into());
        }
        match value["version"].as_u64() {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => {
                return Err(format!(
                    "it is of version {newer}, and this voxlean knows {VERSION}; update voxlean and its viewer"
                ));
            }
            _ => return Err(damaged("it names no version".into())),
        }
        let index = Self::deserialize(value)
            .map_err(|error| damaged(format!("its contents are malformed ({error})")))?;
        let is_valid = index.root_level >= leaf::LEVEL.0
            && index.roots.len() <= MAX_ROOTS
            && index.roots().all(|(root, _)| root.is_in_range())
            && index.footprint.iter().all(Footprint::is_valid);
        match is_valid {
            true => Ok(Some(index)),
            false => Err(damaged("its roots or its footprint are out of range".into())),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let labelled = Labelled { format: FORMAT, version: VERSION, index: self };
        serde_json_lenient::to_vec(&labelled).expect("its keys are all strings")
    }

    pub fn roots(&self) -> impl Iterator<Item = (Node, Digest)> {
        let level = Level(self.root_level);
        self.roots.iter().map(move |&Root { x, z, file }| (Node { level, x, z }, file.0))
    }

    /// Whether it was told to leave out anything that `former` was not.
    pub fn hides_more_than(&self, former: &Self) -> bool {
        let [[min, max], [former_min, former_max]] =
            [self, former].map(|index| index.crop.unwrap_or(OPEN_BOX));
        (former.underground && !self.underground)
            || (0..3).any(|axis| min[axis] > former_min[axis] || max[axis] < former_max[axis])
    }
}

impl Serialize for FileName {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.file_name().serialize(to)
    }
}

impl<'de> Deserialize<'de> for FileName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let digest = Digest::of_file_name(&String::deserialize(from)?);
        digest.map(Self).ok_or_else(|| D::Error::custom("a file's name is not a hash"))
    }
}

impl Serialize for Base64 {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        STANDARD.encode(&self.0).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let bytes = STANDARD.decode(String::deserialize(from)?);
        bytes.map(Self).map_err(|_| D::Error::custom("the host's data are not in Base64"))
    }
}
