//! The region file: 1,024 chunks in sectors of 4 KiB, behind a table of where each lies. One that
//! turns out to be Linear is handed on.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use super::{compression, linear};
use crate::{ColumnPos, FileReader, Files, SourceError, formats::nbt};

const SECTOR: u64 = 4096;
const HEADER_BYTES: usize = 2 * SECTOR as usize;
/// Added to the compression type when the data is in a file of its own.
const EXTERNAL: u8 = 128;

/// What is wrong with a file rather than with one chunk.
#[derive(Debug, thiserror::Error)]
pub(super) enum FileFault {
    #[error("it cannot be read ({0}); check its permissions and its disk")]
    Unreadable(#[from] io::Error),
    #[error("the file is too short to be a region")]
    TooShort,
    #[error("entries of its table were zeroed, by damage or by a tool that trims worlds")]
    Zeroed,
    #[error("{0}")]
    Linear(String),
}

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
    pub fn all() -> impl Iterator<Item = Self> {
        (0..1024).map(Self)
    }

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

/// An open file, with its header: where each chunk lies, and then when each was saved.
struct Region {
    file: FileReader,
    length: u64,
    /// Two sectors long.
    header: Vec<u8>,
}

impl Region {
    fn open(files: &Files, path: &Path) -> Result<Self, FileFault> {
        let (mut file, mut header) = (files.open(path)?, Vec::with_capacity(HEADER_BYTES));
        file.by_ref().take(2 * SECTOR).read_to_end(&mut header)?;
        // The game leaves empty files behind.
        if (1..SECTOR).contains(&(header.len() as u64)) && !linear::is_linear(&header) {
            return Err(FileFault::TooShort);
        }
        header.resize(HEADER_BYTES, 0);
        Ok(Self { length: file.length()?, file, header })
    }

    /// The sector at which the chunk in `slot` starts, if there is one.
    fn sector(&self, Slot(slot): Slot) -> Result<Option<u32>, FileFault> {
        let (slot, (places, dates)) = (usize::from(slot), self.header.as_chunks().0.split_at(1024));
        if places[slot] != [0; 4] {
            return Ok(Some(u32::from_be_bytes(places[slot]) >> 8));
        }
        let was_saved = dates[slot] != [0; 4] || self.header == [0; HEADER_BYTES];
        match self.length > 2 * SECTOR && was_saved {
            true => Err(FileFault::Zeroed),
            false => Ok(None),
        }
    }
}

/// Opens a region anew for each question, as the game may be writing to it.
#[derive(Default)]
pub(super) struct Reader {
    files: Files,
    linear: linear::Cache,
}

impl Reader {
    pub fn new(files: &Files) -> Self {
        Self { files: files.clone(), linear: linear::Cache::default() }
    }

    /// The slots that hold a chunk, or did before their entries were zeroed.
    pub fn slots(&self, path: &Path) -> Result<Vec<Slot>, FileFault> {
        let region = Region::open(&self.files, path)?;
        if linear::is_linear(&region.header) {
            let slots = linear::slots(self.files.open(path)?).map_err(FileFault::Linear)?;
            return Ok(Slot::all().filter(|slot| slots.contains(&slot.0.into())).collect());
        }
        Ok(Slot::all().filter(|&slot| !matches!(region.sector(slot), Ok(None))).collect())
    }

    /// Differs whenever the file does. Its table counts too, as some disks keep only whole seconds.
    /// `None` for a file without a date.
    pub fn fingerprint(&self, path: &Path) -> Option<impl Hash + use<>> {
        let Region { file, length, header } = Region::open(&self.files, path).ok()?;
        let table = BuildHasherDefault::<DefaultHasher>::default().hash_one(header);
        Some((path.file_name()?.to_owned(), length, file.modified()?, table))
    }

    /// The NBT data in `slot`, if any. `column` names the file that an oversized chunk is in.
    pub fn chunk(
        &self,
        path: &Path,
        slot: Slot,
        column: ColumnPos,
    ) -> Result<Option<Vec<u8>>, SourceError> {
        let mut region = Region::open(&self.files, path)?;
        if linear::is_linear(&region.header) {
            return Ok(self.linear.chunk(&self.files, path, slot.0.into())?);
        }
        let Some(sector) = region.sector(slot)? else { return Ok(None) };
        if sector < 2 {
            return Err("its data would lie in the file's header".into());
        }
        let (offset, mut prefix) = (u64::from(sector) * SECTOR, [0; 5]);
        if offset + prefix.len() as u64 > region.length {
            return Err("its data lies past the end of the file".into());
        }
        region.file.seek(SeekFrom::Start(offset)).map_err(FileFault::Unreadable)?;
        region.file.read_exact(&mut prefix).map_err(FileFault::Unreadable)?;
        let [length @ .., kind] = prefix;
        let data = if kind & EXTERNAL == 0 {
            let length = u32::from_be_bytes(length).checked_sub(1).ok_or("its length is zero")?;
            // A length that overshoots the end is no harm as long as the data itself is whole.
            read_stored(
                region.file,
                u64::from(length).min(region.length - offset - prefix.len() as u64),
            )?
        } else {
            let name = format!("c.{}.{}.mcc", column.x, column.z);
            match self.files.open(path.with_file_name(&name)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Err(format!("its data is in {name}, which is missing").into());
                }
                external => {
                    let external = external.map_err(FileFault::Unreadable)?;
                    let length = external.length().map_err(FileFault::Unreadable)?;
                    read_stored(external, length)?
                }
            }
        };
        compression::inflate(kind & !EXTERNAL, data).map(Some)
    }
}

fn read_stored(mut file: FileReader, length: u64) -> Result<Vec<u8>, SourceError> {
    let length = usize::try_from(length).unwrap_or(usize::MAX);
    nbt::check_size(length)?;
    let mut stored = vec![0; length];
    file.read_exact(&mut stored).map_err(FileFault::Unreadable)?;
    Ok(stored)
}
