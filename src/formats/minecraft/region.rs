//! The region file: 1,024 chunks in sectors of 4 KiB, behind a table of where each lies.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use super::compression;
use crate::{ColumnPos, SourceError, formats::nbt};

const SECTOR: u64 = 4096;
/// Added to the compression type when the data is in a file of its own.
const EXTERNAL: u8 = 128;

/// A square of 32×32 columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RegionPos {
    pub x: i32,
    pub z: i32,
}

/// A chunk's place in its file's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Slot(u16);

impl Slot {
    pub fn of(column: ColumnPos) -> Self {
        Self(((column.z & 31) << 5 | column.x & 31) as u16)
    }
}

impl RegionPos {
    pub fn of(column: ColumnPos) -> Self {
        Self { x: column.x >> 5, z: column.z >> 5 }
    }

    /// From a name of the form `r.X.Z.mca`.
    pub fn from_name(file: &Path) -> Option<Self> {
        let (x, z) = file.file_stem()?.to_str()?.strip_prefix("r.")?.split_once('.')?;
        let [x, z] = [x, z]
            .map(|text| text.parse().ok().filter(|number: &i32| number.unsigned_abs() < 1 << 21));
        Some(Self { x: x?, z: z? })
    }

    pub fn column(self, Slot(slot): Slot) -> ColumnPos {
        ColumnPos::new(self.x * 32 + i32::from(slot & 31), self.z * 32 + i32::from(slot >> 5))
    }
}

/// The slots that hold a chunk.
pub(super) fn slots(path: &Path) -> Result<Vec<Slot>, SourceError> {
    let Some(mut file) = open(path)? else { return Ok(Vec::new()) };
    let table: [u8; SECTOR as usize] = read_at(&mut file, 0)?;
    let entries = (0..).map(Slot).zip(table.as_chunks::<4>().0);
    Ok(entries.filter(|(_, entry)| **entry != [0; 4]).map(|(slot, _)| slot).collect())
}

/// The NBT data in `slot`, if any. `column` names the file that an oversized chunk is in.
pub(super) fn read_chunk(
    path: &Path,
    slot: Slot,
    column: ColumnPos,
) -> Result<Option<Vec<u8>>, SourceError> {
    let Some(mut file) = open(path)? else { return Ok(None) };
    let sector = match u32::from_be_bytes(read_at(&mut file, u64::from(slot.0) * 4)?) {
        0 => return Ok(None),
        entry => entry >> 8,
    };
    if sector < 2 {
        return Err("its data would lie in the file's header".into());
    }
    let [length @ .., kind]: [u8; 5] = read_at(&mut file, u64::from(sector) * SECTOR)
        .map_err(|_| "its data lies past the end of the file")?;
    let data = if kind & EXTERNAL == 0 {
        let length = u32::from_be_bytes(length).checked_sub(1).ok_or("its length is zero")?;
        // A length that overshoots the end is no harm as long as the data itself is whole.
        nbt::read_bounded(file.take(length.into()))?
    } else {
        let name = format!("c.{}.{}.mcc", column.x, column.z);
        let external = File::open(path.with_file_name(&name));
        nbt::read_bounded(external.map_err(|error| format!("its data is in {name}: {error}"))?)?
    };
    compression::inflate(kind & !EXTERNAL, data).map(Some)
}

/// `None` for the empty files that the game leaves behind.
fn open(path: &Path) -> Result<Option<File>, SourceError> {
    let file = File::open(path)?;
    match file.metadata()?.len() {
        0 => Ok(None),
        1..SECTOR => Err("the file is too short to be a region".into()),
        _ => Ok(Some(file)),
    }
}

fn read_at<const LENGTH: usize>(file: &mut File, offset: u64) -> io::Result<[u8; LENGTH]> {
    let mut bytes = [0; LENGTH];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
