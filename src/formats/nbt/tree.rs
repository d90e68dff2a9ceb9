//! Where each value of NBT data lies, found in one pass that copies nothing and holds it to the limits.

use serde::Deserialize;

use super::limits::{Excess, MAX_ARRAY_ITEMS, MAX_DEPTH, MAX_VALUES, check_size};
use crate::SourceError;

const BYTE_ARRAY: u8 = 7;
const STRING: u8 = 8;
const LIST: u8 = 9;
pub(in crate::formats) const COMPOUND: u8 = 10;
const INT_ARRAY: u8 = 11;
const LONG_ARRAY: u8 = 12;

pub(in crate::formats) struct Tree<'a> {
    bytes: &'a [u8],
    /// Each is followed by those within it.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    kind: u8,
    /// The name ends where the payload starts.
    name_length: u16,
    start: u32,
    end: u32,
    /// The nodes within it, at any depth.
    descendants: u32,
}

impl<'a> Tree<'a> {
    /// Of a list whose name `is_bulk`, one item at a time counts as values, and none is kept.
    pub fn parse(bytes: &'a [u8], is_bulk: fn(&[u8]) -> bool) -> Result<Self, SourceError> {
        check_size(bytes.len())?;
        let nodes = Vec::with_capacity((bytes.len() / 16).min(4096));
        let mut walk = Walk { bytes, at: 1, nodes, is_bulk, excess: None };
        let root = bytes.first().filter(|&&kind| kind == COMPOUND).and_then(|_| walk.text());
        match (root.and_then(|name| walk.value(COMPOUND, name, 0)), walk.excess) {
            (Some(()), _) => Ok(Self { bytes, nodes: walk.nodes }),
            (None, Some(excess)) => Err(excess.into()),
            (None, None) => Err("its NBT data is cut short or malformed".into()),
        }
    }

    pub fn root(&self) -> Tag<'_> {
        Tag { bytes: self.bytes, nodes: &self.nodes }
    }
}

/// One value. Reading it as what it is not is an error that names it.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Tag<'a> {
    bytes: &'a [u8],
    /// Its own, and then those within it.
    nodes: &'a [Node],
}

impl<'a> Tag<'a> {
    pub fn kind(self) -> u8 {
        self.nodes[0].kind
    }

    /// Empty for an item of a list.
    pub fn name(self) -> &'a [u8] {
        let Node { start, name_length, .. } = self.nodes[0];
        &self.bytes[start as usize - usize::from(name_length)..start as usize]
    }

    /// As it is stored. Two values of one kind are equal if these are.
    pub fn payload(self) -> &'a [u8] {
        &self.bytes[self.nodes[0].start as usize..self.nodes[0].end as usize]
    }

    pub fn fields(self) -> Result<Tags<'a>, SourceError> {
        self.of_kind(COMPOUND).map(|_| Tags { bytes: self.bytes, nodes: &self.nodes[1..] })
    }

    pub fn field(self, name: &str) -> Option<Self> {
        self.fields().ok()?.find(|field| field.name() == name.as_bytes())
    }

    pub fn items(self) -> Result<Tags<'a>, SourceError> {
        self.of_kind(LIST).map(|_| Tags { bytes: self.bytes, nodes: &self.nodes[1..] })
    }

    /// Of any width, as long as it fits.
    pub fn integer<T: TryFrom<i64>>(self) -> Result<T, SourceError> {
        let (1..=4, [first, rest @ ..]) = (self.kind(), self.payload()) else {
            return Err(self.mismatch());
        };
        let first = i64::from(first.cast_signed());
        let number = rest.iter().fold(first, |number, &byte| number << 8 | i64::from(byte));
        number.try_into().map_err(|_| self.mismatch())
    }

    /// For names. Java writes NUL and the characters past U+FFFF in a way that this refuses.
    pub fn identifier(self) -> Result<&'a str, SourceError> {
        str::from_utf8(&self.of_kind(STRING)?[2..]).map_err(|_| self.mismatch())
    }

    pub fn byte_array(self) -> Result<&'a [u8], SourceError> {
        Ok(&self.of_kind(BYTE_ARRAY)?[4..])
    }

    /// Each is big-endian.
    pub fn int_array(self) -> Result<&'a [[u8; 4]], SourceError> {
        Ok(self.of_kind(INT_ARRAY)?[4..].as_chunks().0)
    }

    /// Each is big-endian.
    pub fn long_array(self) -> Result<&'a [[u8; 8]], SourceError> {
        Ok(self.of_kind(LONG_ARRAY)?[4..].as_chunks().0)
    }

    /// Copies it into `buffer`, and parses that.
    pub fn deserialize<'b, T: Deserialize<'b>>(
        self,
        buffer: &'b mut Vec<u8>,
    ) -> Result<T, SourceError> {
        #[derive(Deserialize)]
        struct Root<T> {
            #[serde(rename = "")]
            only: T,
        }
        *buffer = [&[COMPOUND, 0, 0, self.kind(), 0, 0], self.payload(), &[0]].concat();
        Ok(fastnbt::from_bytes::<Root<T>>(buffer)?.only)
    }

    fn of_kind(self, kind: u8) -> Result<&'a [u8], SourceError> {
        if self.kind() == kind { Ok(self.payload()) } else { Err(self.mismatch()) }
    }

    #[cold]
    fn mismatch(self) -> SourceError {
        match String::from_utf8_lossy(self.name()) {
            name if name.is_empty() => "a list in its NBT data has items of the wrong type".into(),
            name => format!("its `{name}` has the wrong type or an impossible value").into(),
        }
    }
}

/// The fields of a compound, or the items of a list.
#[derive(Clone, Default)]
pub(in crate::formats) struct Tags<'a> {
    bytes: &'a [u8],
    nodes: &'a [Node],
}

impl Tags<'_> {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }
}

impl<'a> Iterator for Tags<'a> {
    type Item = Tag<'a>;

    fn next(&mut self) -> Option<Tag<'a>> {
        let nodes = self.nodes.split_off(..=self.nodes.first()?.descendants as usize)?;
        Some(Tag { bytes: self.bytes, nodes })
    }
}

struct Walk<'a> {
    bytes: &'a [u8],
    at: usize,
    nodes: Vec<Node>,
    is_bulk: fn(&[u8]) -> bool,
    /// Why it has stopped, if not for damage.
    excess: Option<Excess>,
}

impl<'a> Walk<'a> {
    /// Moves past one value. Most hold no others, and those take no call.
    #[inline(always)]
    fn value(&mut self, kind: u8, name: &[u8], depth: u32) -> Option<()> {
        let (own, start) = (self.nodes.len(), self.at as u32);
        let node = Node { kind, name_length: name.len() as u16, start, end: start, descendants: 0 };
        let size = match kind {
            _ if depth > MAX_DEPTH => return self.stop(Excess::Depth),
            _ if own == MAX_VALUES => return self.stop(Excess::Values),
            1..=6 => [1, 2, 4, 8, 4, 8][usize::from(kind - 1)],
            BYTE_ARRAY => self.count()?,
            STRING => u16::from_be_bytes(self.array()?).into(),
            LIST | COMPOUND => return self.container(node, name, depth + 1),
            INT_ARRAY => self.count()?.checked_mul(4)?,
            LONG_ARRAY => self.count()?.checked_mul(8)?,
            _ => return None,
        };
        self.take(size)?;
        self.nodes.push(Node { end: self.at as u32, ..node });
        if kind == BYTE_ARRAY && size > MAX_ARRAY_ITEMS {
            self.stop(Excess::Array)
        } else {
            Some(())
        }
    }

    /// `depth` is that of the values in it.
    fn container(&mut self, node: Node, name: &[u8], depth: u32) -> Option<()> {
        self.nodes.push(node);
        let first = self.nodes.len();
        if node.kind == LIST {
            let [kind] = self.array()?;
            let is_bulk = kind == COMPOUND && (self.is_bulk)(name);
            for _ in 0..self.count()? {
                self.value(kind, b"", depth)?;
                if is_bulk {
                    self.nodes.truncate(first);
                }
            }
        } else {
            while let [kind @ 1..=u8::MAX] = self.array()? {
                let name = self.text()?;
                self.value(kind, name, depth)?;
            }
        }
        let (end, descendants) = (self.at as u32, (self.nodes.len() - first) as u32);
        self.nodes[first - 1] = Node { end, descendants, ..node };
        Some(())
    }

    fn stop(&mut self, excess: Excess) -> Option<()> {
        self.excess = Some(excess);
        None
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        self.array().and_then(|length| self.take(u16::from_be_bytes(length).into()))
    }

    fn count(&mut self) -> Option<usize> {
        self.array().map(|count| u32::from_be_bytes(count) as usize)
    }

    fn array<const LENGTH: usize>(&mut self) -> Option<[u8; LENGTH]> {
        self.take(LENGTH)?.try_into().ok()
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..self.at.checked_add(count)?)?;
        self.at += count;
        Some(taken)
    }
}
