//! What a file says of the program that made it. Its record is part of the format: a change to it is
//! a new version.

use serde::{Deserialize, Serialize};

use super::{
    database::{Database, Problem, Result},
    record,
};
use crate::{Generator, Identity};

/// In the `world` row, what stands for a source that is named here.
const HOST_SOURCE: u32 = 0;
/// The only version of our own so far.
const GENERATOR: u32 = 1;

pub(super) struct Host {
    /// Of what supplies the columns that the file lacks.
    pub source: Option<Identity>,
    pub data: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
struct HostRecord<'a> {
    source_name: &'a str,
    data: &'a [u8],
}

impl Host {
    pub fn read(database: &Database) -> Result<Self> {
        let bytes = database
            .host()?
            .filter(|frame| !frame.is_empty())
            .map(|frame| record::inflate(&frame))
            .transpose()?;
        let HostRecord { source_name, data } =
            bytes.as_deref().map(record::decode).transpose()?.unwrap_or_default();
        let source = match database.header()?.generator {
            None => None,
            Some((HOST_SOURCE, seed)) => Some(Identity::new(source_name, seed)),
            Some((GENERATOR, seed)) => Some(Identity::new(Generator::NAME, seed)),
            Some((other, _)) => {
                return Err(Problem::Newer {
                    what: "generator",
                    found: other.into(),
                    known: GENERATOR.into(),
                });
            }
        };
        Ok(Self { source, data: data.into() })
    }

    /// Returns the generator and the seed for the `world` row.
    pub fn write(&self, database: &Database) -> Result<Option<(u32, u64)>> {
        let source_name = self.source.as_ref().map_or("", |source| &source.name);
        let version = if source_name == Generator::NAME { GENERATOR } else { HOST_SOURCE };
        // Most worlds need none, and then have none that could be damaged.
        let is_needed = !(self.data.is_empty() && (version == GENERATOR || source_name.is_empty()));
        let bytes = record::encode(&HostRecord { source_name, data: &self.data })?;
        database.set_host(&if is_needed { record::compress(&bytes)? } else { Vec::new() })?;
        Ok(self.source.as_ref().map(|source| (version, source.seed)))
    }

    /// Fails unless the file was saved over `source`.
    pub fn check_source(&self, source: Option<&Identity>) -> Result<()> {
        let described = |Identity { name, seed }: &Identity| match &**name {
            "" => "a source without a name".to_owned(),
            name => format!("`{name}` with the seed {seed}"),
        };
        if self.source.as_ref() == source {
            return Ok(());
        }
        Err(Problem::OtherSource {
            held: self.source.as_ref().map_or("a whole world".into(), |own| {
                format!("only the changes to {}", described(own))
            }),
            opened: source.map_or("without that".into(), |own| format!("over {}", described(own))),
        })
    }
}
