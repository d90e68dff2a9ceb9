//! Keeps NBT within what can be parsed. The parser recurses and allocates without any limit, and
//! neither a stack overflow nor a failed allocation can be caught.

use std::io::{self, Read};

use crate::{SourceError, formats::file};

const MAX_MEBIBYTES: u64 = 128;
/// Minecraft's own limit.
const MAX_DEPTH: u32 = 512;
/// One byte of a file can be a value that takes hundreds once it is parsed.
const MAX_VALUES: u32 = 1 << 21;
/// The parser's own limit.
const MAX_ARRAY_ITEMS: usize = 100_000_000;
const LIST: u8 = 9;
const COMPOUND: u8 = 10;

/// Data that may be sound, but is past a limit.
#[derive(Debug, thiserror::Error)]
pub(in crate::formats) enum Excess {
    #[error("it is larger than the limit of 128 MiB once inflated")]
    Bytes,
    #[error("its NBT data has over 2,097,152 values")]
    Values,
    #[error("its NBT data is nested over 512 deep")]
    Depth,
    #[error("its NBT data has an array of over 100 million items")]
    Array,
}

pub(in crate::formats) fn read_bounded(reader: impl Read) -> Result<Vec<u8>, SourceError> {
    file::read_bounded(reader, MAX_MEBIBYTES).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => Excess::Bytes.into(),
        _ => error.into(),
    })
}

pub(in crate::formats) fn check_size(bytes: usize) -> Result<(), SourceError> {
    Ok(file::check_size(bytes as u64, MAX_MEBIBYTES).map_err(|_| Excess::Bytes)?)
}

/// Walks the root compound without allocating. Of a list whose name `is_bulk`, only one item at a
/// time counts as values.
pub(super) fn check_shape(bytes: &[u8], is_bulk: fn(&[u8]) -> bool) -> Result<(), SourceError> {
    let mut walk = Walk { rest: bytes, values: 0, is_bulk, excess: None };
    let root = walk.take(1).filter(|tag| *tag == [COMPOUND]).and_then(|_| walk.text());
    root.and_then(|_| walk.skip(COMPOUND, b"", 0)).ok_or_else(|| match walk.excess {
        Some(excess) => excess.into(),
        None => "its NBT data is cut short or malformed".into(),
    })
}

struct Walk<'a> {
    rest: &'a [u8],
    values: u32,
    is_bulk: fn(&[u8]) -> bool,
    /// Why it has stopped, if not for damage.
    excess: Option<Excess>,
}

impl<'a> Walk<'a> {
    /// Moves past one value of type `tag`.
    fn skip(&mut self, tag: u8, name: &[u8], depth: u32) -> Option<()> {
        self.values += 1;
        let size = match tag {
            _ if depth > MAX_DEPTH => return self.stop(Excess::Depth),
            _ if self.values > MAX_VALUES => return self.stop(Excess::Values),
            1..=6 => [1, 2, 4, 8, 4, 8][usize::from(tag - 1)],
            7 => self.length(4)?,
            8 => self.length(2)?,
            LIST => {
                let (item, before) = (self.take(1)?[0], self.values);
                let is_bulk = item == COMPOUND && (self.is_bulk)(name);
                for _ in 0..self.length(4)? {
                    self.skip(item, b"", depth + 1)?;
                    if is_bulk {
                        self.values = before;
                    }
                }
                0
            }
            COMPOUND => {
                while let field @ 1.. = self.take(1)?[0] {
                    let name = self.text()?;
                    self.skip(field, name, depth + 1)?;
                }
                0
            }
            11 => self.length(4)?.checked_mul(4)?,
            12 => self.length(4)?.checked_mul(8)?,
            _ => return None,
        };
        self.take(size)?;
        if tag == 7 && size > MAX_ARRAY_ITEMS { self.stop(Excess::Array) } else { Some(()) }
    }

    fn stop(&mut self, excess: Excess) -> Option<()> {
        self.excess = Some(excess);
        None
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        self.length(2).and_then(|length| self.take(length))
    }

    fn length(&mut self, width: usize) -> Option<usize> {
        Some(self.take(width)?.iter().fold(0, |length, &byte| length << 8 | usize::from(byte)))
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.rest.split_off(..count)
    }
}
