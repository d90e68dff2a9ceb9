//! Fields of any width, lowest bit first. A layout is one function over a [`Coder`], which both
//! writes and reads it, so the two cannot drift apart.

use std::fmt::Display;

use crate::{Error, Result};

/// Writes each field that it is handed, or overwrites it with what it reads.
pub(super) trait Coder: Sized {
    fn flag(&mut self, value: &mut bool) -> Result<()>;

    /// The low `width` bits, of at most 32.
    fn bits(&mut self, value: &mut u32, width: u32) -> Result<()> {
        let mut coded = 0;
        for place in 0..width {
            let mut bit = *value >> place & 1 != 0;
            self.flag(&mut bit)?;
            coded |= u32::from(bit) << place;
        }
        *value = coded;
        Ok(())
    }

    /// Seven bits at a time, each followed by whether more follow.
    fn varint(&mut self, value: &mut u32) -> Result<()> {
        let mut coded = 0;
        for shift in (0..u32::BITS).step_by(7) {
            let (mut group, mut has_more) = (*value >> shift, *value >> shift > 127);
            self.bits(&mut group, 7)?;
            self.flag(&mut has_more)?;
            coded |= u64::from(group) << shift;
            if let (false, Ok(coded)) = (has_more, u32::try_from(coded)) {
                *value = coded;
                return Ok(());
            }
        }
        Err(malformed("a number has over 32 bits"))
    }

    /// Three varints, each of which counts 0, −1, 1, −2 and so on.
    fn vector(&mut self, vector: &mut [i32; 3]) -> Result<()> {
        for value in vector {
            let mut zigzag = (*value << 1 ^ *value >> 31).cast_unsigned();
            self.varint(&mut zigzag)?;
            *value = (zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed();
        }
        Ok(())
    }

    /// A varint that counts the items, and then each. Room is made item by item, so a false count
    /// allocates no more than the message's length allows.
    fn list<T: Default>(
        &mut self,
        items: &mut Vec<T>,
        mut code: impl FnMut(&mut Self, &mut T) -> Result<()>,
    ) -> Result<()> {
        let mut count = u32::try_from(items.len())
            .map_err(|_| Error::invalid("that is too much for one message; split the batch"))?;
        self.varint(&mut count)?;
        for index in 0..count as usize {
            if index == items.len() {
                items.push(T::default());
            }
            code(self, &mut items[index])?;
        }
        Ok(())
    }

    /// A flag, and the item if that is set.
    fn optional<T: Default>(
        &mut self,
        item: &mut Option<T>,
        code: impl FnOnce(&mut Self, &mut T) -> Result<()>,
    ) -> Result<()> {
        let mut is_present = item.is_some();
        self.flag(&mut is_present)?;
        if is_present { code(self, item.get_or_insert_default()) } else { Ok(()) }
    }

    /// A list of bytes.
    fn bytes(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        self.list(bytes, |coder, byte| {
            let mut value = u32::from(*byte);
            coder.bits(&mut value, u8::BITS)?;
            *byte = value as u8;
            Ok(())
        })
    }
}

#[derive(Default)]
pub(super) struct Writer {
    /// The last is filled up with zeros.
    pub bytes: Vec<u8>,
    bits: usize,
}

impl Coder for Writer {
    fn flag(&mut self, value: &mut bool) -> Result<()> {
        if self.bits.is_multiple_of(8) {
            self.bytes.push(0);
        }
        self.bytes[self.bits / 8] |= u8::from(*value) << (self.bits % 8);
        self.bits += 1;
        Ok(())
    }
}

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    bits: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, bits: 0 }
    }

    /// Fails if a whole byte is left.
    pub fn finish(self) -> Result<()> {
        let is_used_up = self.bits.div_ceil(8) == self.bytes.len();
        is_used_up.then_some(()).ok_or_else(|| malformed("it goes on after its last field"))
    }
}

impl Coder for Reader<'_> {
    fn flag(&mut self, value: &mut bool) -> Result<()> {
        let byte = self.bytes.get(self.bits / 8).ok_or_else(|| malformed("it ends in a field"))?;
        *value = byte >> (self.bits % 8) & 1 != 0;
        self.bits += 1;
        Ok(())
    }
}

/// For a message whose checksum is right, and which was therefore sent as it is.
pub(super) fn malformed(problem: impl Display) -> Error {
    Error::BadMessage(format!("the message is malformed ({problem}); correct its sender"))
}
