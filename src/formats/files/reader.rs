//! An open file.

use std::{
    fmt,
    fs::File,
    io::{self, ErrorKind, Read, Seek, SeekFrom},
    sync::Arc,
    time::SystemTime,
};

use super::memory::Contents;

/// A file that [`Files::open`](super::Files::open) has opened.
pub struct FileReader(Place);

enum Place {
    Disk(File),
    Memory { contents: Arc<Contents>, position: u64 },
}

impl FileReader {
    pub(super) fn on_disk(file: File) -> Self {
        Self(Place::Disk(file))
    }

    pub(super) fn in_memory(contents: Arc<Contents>) -> Self {
        Self(Place::Memory { contents, position: 0 })
    }

    /// In bytes.
    ///
    /// # Errors
    /// If the disk fails.
    pub fn length(&self) -> io::Result<u64> {
        match &self.0 {
            Place::Disk(file) => Ok(file.metadata()?.len()),
            Place::Memory { contents, .. } => Ok(contents.length),
        }
    }

    /// Only the disk has dates.
    pub(in crate::formats) fn modified(&self) -> Option<SystemTime> {
        let Place::Disk(file) = &self.0 else { return None };
        file.metadata().ok()?.modified().ok()
    }
}

impl Read for FileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Place::Disk(file) => file.read(buffer),
            Place::Memory { contents, position } => {
                let count = contents.length.saturating_sub(*position).min(buffer.len() as u64);
                if count > 0 {
                    (contents.read_at)(*position, &mut buffer[..count as usize])?;
                }
                *position += count;
                Ok(count as usize)
            }
        }
    }
}

impl Seek for FileReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        match &mut self.0 {
            Place::Disk(file) => file.seek(to),
            Place::Memory { contents, position } => {
                let target = match to {
                    SeekFrom::Start(offset) => Some(offset),
                    SeekFrom::End(offset) => contents.length.checked_add_signed(offset),
                    SeekFrom::Current(offset) => position.checked_add_signed(offset),
                };
                *position = target.ok_or(ErrorKind::InvalidInput)?;
                Ok(*position)
            }
        }
    }
}

impl fmt::Debug for FileReader {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("FileReader").finish_non_exhaustive()
    }
}
