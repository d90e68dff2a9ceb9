//! One node's cells as bytes: a gzip of their key and their record, in postcard's encoding.

use std::io::{self, Read};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};

use crate::{
    Blocks,
    formats::{cells_record::CellsRecord, file::read_bounded},
    world::{Cells, Node, StoreKey},
};

/// Raised whenever the same blocks would give other cells, or other bytes. Older files are made again.
const VERSION: u32 = 1;
/// Far more than any node takes.
const MAX_MEBIBYTES: u64 = 64;

type Key = (u32, u64, u64, u8, i32, i32);

fn key_of(StoreKey { node: Node { level, x, z }, revision }: StoreKey) -> Key {
    (VERSION, revision.source, revision.version, level.0, x, z)
}

pub(super) fn encode(cells: &Cells, key: StoreKey, table: &Blocks) -> io::Result<Vec<u8>> {
    let record = (key_of(key), CellsRecord::of(cells, table));
    let bytes = postcard::to_stdvec(&record).map_err(io::Error::other)?;
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    io::Write::write_all(&mut packer, &bytes).and_then(|()| packer.finish())
}

/// `None` if it is damaged, or is of another key.
pub(super) fn decode(file: impl Read, key: StoreKey, table: &Blocks) -> Option<Cells> {
    let bytes = read_bounded(GzDecoder::new(file), MAX_MEBIBYTES).ok()?;
    let (own, record) = postcard::from_bytes::<(Key, CellsRecord)>(&bytes).ok()?;
    (own == key_of(key)).then(|| record.cells(table))?
}
