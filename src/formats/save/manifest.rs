//! What a file should hold, so that a row that is lost, moved or altered is noticed. Its record is
//! part of the format: a change to it is a new version.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{
    database::{Database, Header, Key, Problem, Result},
    record,
};

/// The CRC-32 of a row's bytes.
#[derive(Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
pub(super) struct Checksum(#[serde(with = "postcard::fixint::le")] u32);

impl Checksum {
    pub fn of(bytes: &[u8]) -> Self {
        Self(crc32fast::hash(bytes))
    }
}

#[derive(Default)]
pub(super) struct Manifest {
    /// `None` for a row that no save put there.
    pub columns: BTreeMap<Key, Option<Checksum>>,
    pub crowds: u64,
}

#[derive(Serialize, Deserialize)]
struct ManifestRecord {
    basis: Checksum,
    crowds: u64,
    /// Each key less the one before it, wrapping.
    steps: Vec<i64>,
    checksums: Vec<Option<Checksum>>,
}

impl Manifest {
    /// A file of version 1 has none, and a damaged one is of no use. Either is taken from the rows
    /// as they are, and `warn` is told of the second.
    pub fn read(database: &Database, warn: impl FnOnce(&str)) -> Result<Self> {
        let decode = |frame: Vec<u8>| {
            // A row takes more room than its entry, so no small file can ask for much memory.
            // The rest is for the entries of rows that were lost.
            let is_plausible = record::size(&frame)? <= database.bytes()? + (1 << 20);
            let record =
                is_plausible.then(|| record::decode::<ManifestRecord>(&record::inflate(&frame)?));
            let record = record.transpose()?.filter(|own| own.steps.len() == own.checksums.len());
            record.ok_or_else(|| Problem::Damaged("its manifest is malformed".into()))
        };
        let record = match database.manifest().and_then(|frame| frame.map(decode).transpose()) {
            Ok(Some(record)) => record,
            Ok(None) => return Self::survey(database),
            Err(Problem::Damaged(_)) => {
                warn(
                    "its manifest is damaged, so missing columns go unnoticed; compare it with a copy",
                );
                return Self::survey(database);
            }
            Err(problem) => return Err(problem),
        };
        if record.basis != basis(database)? {
            return Err(Problem::Damaged("its settings or its names have been altered".into()));
        }
        let keys = record.steps.iter().scan(0_i64, |key, step| {
            *key = key.wrapping_add(*step);
            Some(Key(*key))
        });
        Ok(Self { columns: keys.zip(record.checksums).collect(), crowds: record.crowds })
    }

    /// The file's header and names must be final.
    pub fn write(&self, database: &Database) -> Result<()> {
        let steps = self
            .columns
            .keys()
            .scan(0, |former, &Key(key)| Some(key.wrapping_sub(std::mem::replace(former, key))));
        let record = ManifestRecord {
            basis: basis(database)?,
            crowds: self.crowds,
            steps: steps.collect(),
            checksums: self.columns.values().copied().collect(),
        };
        database.set_manifest(&record::compress(&record::encode(&record)?)?)
    }

    /// Lists the rows that it lacks, as far as the table can still be walked.
    pub fn add_strays(&mut self, database: &Database) -> Result<()> {
        match database.for_each_key(|key| _ = self.columns.entry(key).or_default()) {
            // Each listed column that this hides is reported when it is read.
            Err(Problem::Damaged(_)) => Ok(()),
            walked => walked,
        }
    }

    fn survey(database: &Database) -> Result<Self> {
        let mut manifest = Self::default();
        database.for_each_key(|key| _ = manifest.columns.insert(key, None))?;
        for (&key, checksum) in &mut manifest.columns {
            *checksum = match database.column(key) {
                Err(Problem::Damaged(_)) => None,
                row => row?.map(|bytes| Checksum::of(&bytes)),
            };
        }
        Ok(manifest)
    }
}

/// Of the `world` row and the names, which every column depends on.
pub(super) fn basis(database: &Database) -> Result<Checksum> {
    let Header { has_sky, spawn, generator, .. } = database.header()?;
    Ok(Checksum::of(&record::encode(&(has_sky, spawn, generator, database.names(0)?))?))
}
