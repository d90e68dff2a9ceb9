//! Edits, columns and entities' movements as compact messages. `docs/wire.md` specifies them.

mod coder;
mod column;
mod edits;
mod envelope;
mod movements;
mod names;
mod turn;

use std::fmt;

use self::{
    column::WholeColumn,
    edits::{Edits, Limits},
    envelope::{Checksum, Kind},
    movements::{Movements, Whereabouts},
};
use crate::{
    Blocks, Column, ColumnPos, Edit, Result, Transform, World, block::State,
    formats::column_record::NameNumbers,
};

/// Writes one stream of messages, for a host that syncs or replays a world.
///
/// Each message builds on those before it, so a [`WireDecoder`] must get all of them, whole and in
/// order. Framing and transport are the host's. A call that fails leaves the stream as it was.
///
/// ```
/// # use voxlean::*;
/// let blocks = Blocks::vanilla();
/// let glass = blocks.state("glass")?;
/// let message = WireEncoder::new(&blocks).edits(|edit| edit.set([3, 70, -9], glass))?;
///
/// let mut copy = World::empty(Blocks::vanilla());
/// WireDecoder::new().apply(&message, &mut copy)?;
/// assert_eq!(copy.block([3, 70, -9]), Some(copy.blocks().state("glass")?));
/// # Result::<()>::Ok(())
/// ```
pub struct WireEncoder {
    blocks: Blocks,
    numbering: NameNumbers,
    whereabouts: Whereabouts,
    checksum: Checksum,
}

impl WireEncoder {
    /// Starts a stream for edits whose ids are from `blocks`.
    pub fn new(blocks: &Blocks) -> Self {
        Self {
            blocks: blocks.clone(),
            numbering: NameNumbers::default(),
            whereabouts: Whereabouts::default(),
            checksum: Checksum::default(),
        }
    }

    /// The message for a batch of changes, given as to [`World::edit`]. No world is changed.
    ///
    /// # Errors
    /// If a position is out of range, the changes span over 32,768 sections or 2,048 columns, or a
    /// state's name has a space or a bracket.
    pub fn edits(&mut self, changes: impl FnOnce(&mut Edit)) -> Result<Vec<u8>> {
        let mut edit = Edit::empty();
        changes(&mut edit);
        let known_names = self.numbering.len();
        let mut edits = Edits::of(&edit, &self.blocks, &mut self.numbering)?;
        envelope::seal(Kind::Edits, &mut self.checksum, |writer| edits.code(writer, known_names))
    }

    /// The message for a whole column, which replaces the receiver's: for a client that joins, or
    /// comes near. Light that a world computes is not sent.
    ///
    /// # Errors
    /// If the position is out of range, it has over 4,096 sections, or a name has a space or a bracket.
    pub fn column(&mut self, position: ColumnPos, column: &Column) -> Result<Vec<u8>> {
        let mut column = WholeColumn::of(position, column, &self.blocks, &mut self.numbering)?;
        envelope::seal(Kind::Column, &mut self.checksum, |writer| column.code(writer))
    }

    /// The message that has the receiver [remove](World::remove_column) a column, once it is far away.
    ///
    /// # Errors
    /// If the position is out of range.
    pub fn column_removal(&mut self, position: ColumnPos) -> Result<Vec<u8>> {
        let mut column = WholeColumn::removal(position)?;
        envelope::seal(Kind::Column, &mut self.checksum, |writer| column.code(writer))
    }

    /// The message for entities' new places. The host numbers its entities, and should reuse the
    /// numbers of those that are gone, as both ends remember each one. Of two places for one number,
    /// the later wins.
    ///
    /// Positions arrive within 1/512 of a block on each axis, rotations within 0.4°, and scales exactly.
    ///
    /// # Errors
    /// If a transform is out of range.
    pub fn movements(
        &mut self,
        movements: impl IntoIterator<Item = (u32, Transform)>,
    ) -> Result<Vec<u8>> {
        let mut movements = Movements::of(movements, &mut self.whereabouts)?;
        envelope::seal(Kind::Movements, &mut self.checksum, |writer| movements.code(writer))
    }
}

/// Reads the stream of one [`WireEncoder`].
#[derive(Default)]
pub struct WireDecoder {
    /// By their numbers in the stream.
    states: Vec<State>,
    whereabouts: Whereabouts,
    checksum: Checksum,
    limits: Limits,
}

impl WireDecoder {
    /// Awaits a stream's first message.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets a message ask for any amount of work, which can be minutes. Use it only on a stream that
    /// you trust, such as your own recording.
    #[must_use]
    pub fn without_limits(self) -> Self {
        Self { limits: Limits::NONE, ..self }
    }

    /// Reads the next message. Edits are made in `world`, as one batch, and a column is put there. Movements are returned by
    /// rising number, since only the host knows which entity each one names.
    ///
    /// # Errors
    /// [`Error::BadMessage`](crate::Error::BadMessage) if it is cut off, corrupt, out of order, of
    /// another version or past the encoder's limits, and as [`World::edit`] if a column cannot be had.
    /// Neither the world, its block table nor the decoder has then changed, so the message can be
    /// given again.
    pub fn apply(&mut self, message: &[u8], world: &mut World) -> Result<Vec<(u32, Transform)>> {
        let (kind, mut reader, checksum) = envelope::open(message, self.checksum)?;
        let moved = match kind {
            Kind::Edits => {
                let mut edits = Edits::default();
                edits.code(&mut reader, self.states.len())?;
                reader.finish()?;
                edits.apply(world, &mut self.states, self.limits)?;
                Vec::new()
            }
            Kind::Column => {
                let mut column = WholeColumn::default();
                column.code(&mut reader)?;
                reader.finish()?;
                column.apply(world, &mut self.states)?;
                Vec::new()
            }
            Kind::Movements => {
                let mut movements = Movements::default();
                movements.code(&mut reader)?;
                reader.finish()?;
                movements.resolve(&mut self.whereabouts)?
            }
        };
        self.checksum = checksum;
        Ok(moved)
    }
}

impl fmt::Debug for WireEncoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("WireEncoder");
        fields.field("names", &self.numbering.len()).finish_non_exhaustive()
    }
}

impl fmt::Debug for WireDecoder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("WireDecoder")
            .field("names", &self.states.len())
            .finish_non_exhaustive()
    }
}
