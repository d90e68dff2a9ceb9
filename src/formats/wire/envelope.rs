//! What every message has around its body.
//!
//! ```text
//! message   | 7..4: version | 3..0: kind |   body, in whole bytes   | checksum: u32, little-endian |
//! ```

use super::coder::{Reader, Writer, malformed};
use crate::{Error, Result};

const VERSION: u8 = 1;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Edits = 1,
    Movements = 2,
    Column = 3,
}

/// The CRC-32 of the whole stream so far, without its checksums. So a message that is lost,
/// repeated or out of order shows as surely as a damaged one, with no sequence number.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Checksum(u32);

impl Checksum {
    fn after(self, bytes: &[u8]) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.0);
        hasher.update(bytes);
        Self(hasher.finalize())
    }
}

/// Makes a message, and advances `checksum` past it.
pub(super) fn seal(
    kind: Kind,
    checksum: &mut Checksum,
    write_body: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut body = Writer::default();
    write_body(&mut body)?;
    let mut message = vec![VERSION << 4 | kind as u8];
    message.append(&mut body.bytes);
    *checksum = checksum.after(&message);
    message.extend(checksum.0.to_le_bytes());
    Ok(message)
}

/// A message's kind and body, and the checksum that the next one builds on.
pub(super) fn open(message: &[u8], before: Checksum) -> Result<(Kind, Reader<'_>, Checksum)> {
    let Some((content @ [tag, body @ ..], stated)) = message.split_last_chunk() else {
        return Err(damaged());
    };
    // Before the checksum, which another version may compute in another way.
    let version = tag >> 4;
    if version != VERSION {
        return Err(Error::BadMessage(format!(
            "the message is of version {version}, or damaged, and this release reads version {VERSION}; use the same release at both ends"
        )));
    }
    let checksum = before.after(content);
    if checksum != Checksum(u32::from_le_bytes(*stated)) {
        return Err(damaged());
    }
    let kind = [Kind::Edits, Kind::Movements, Kind::Column]
        .into_iter()
        .find(|&kind| kind as u8 == tag & 15);
    let kind = kind.ok_or_else(|| malformed(format_args!("it is of type {}", tag & 15)))?;
    Ok((kind, Reader::new(body), checksum))
}

fn damaged() -> Error {
    Error::BadMessage(
        "the message is cut off, corrupt or out of order; send it again, or start a new stream"
            .into(),
    )
}
