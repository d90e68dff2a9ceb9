//! A whole column: the record of a save, in LZMA, which is smaller than zstd and needs no C.
//!
//! ```text
//! column   | list of names that are new to the stream | vector: X, 0, Z | varint: the record's bytes | list of packed bytes |
//! ```

use std::io::{Read, Write};

use lzma_rust2::{LzmaOptions, LzmaReader, LzmaWriter};

use super::{
    coder::{Coder, malformed},
    names::{self, Received},
};
use crate::{
    Blocks, Column, ColumnPos, Error, Result, World,
    block::State,
    formats::column_record::{ColumnRecord, NameNumbers},
};

const MAX_RECORD_BYTES: u32 = 16 << 20;
const MAX_SECTIONS: usize = 4096;
const DICTIONARY_BYTES: u32 = 1 << 16;
/// The bits of context for a literal: few, as a column is too short to learn more from. No position counts.
const LITERAL_CONTEXT: u32 = 1;

#[derive(Default)]
pub(super) struct WholeColumn {
    new_names: Vec<Vec<u8>>,
    position: [i32; 3],
    record_bytes: u32,
    packed: Vec<u8>,
}

impl WholeColumn {
    pub fn code(&mut self, coder: &mut impl Coder) -> Result<()> {
        coder.list(&mut self.new_names, Coder::bytes)?;
        coder.vector(&mut self.position)?;
        coder.varint(&mut self.record_bytes)?;
        coder.bytes(&mut self.packed)
    }

    /// It has no record.
    pub fn removal(position: ColumnPos) -> Result<Self> {
        position
            .section(0)
            .check()
            .map(|()| Self { position: [position.x, 0, position.z], ..Self::default() })
    }

    /// Adds the new names to `numbers`, unless it fails.
    pub fn of(
        position: ColumnPos,
        column: &Column,
        blocks: &Blocks,
        numbers: &mut NameNumbers,
    ) -> Result<Self> {
        let empty = Self::removal(position)?;
        let (known, sections) = (numbers.len(), || column.sections().map(|(_, section)| section));
        let states = sections().flat_map(|section| section.blocks.palette()).copied();
        let new_names = numbers.learn(
            states,
            sections().flat_map(|section| section.biomes()).copied(),
            blocks,
        )?;
        let record = postcard::to_stdvec(&ColumnRecord::of(column, numbers)).ok();
        let Some(record) = record.filter(|own| {
            own.len() <= MAX_RECORD_BYTES as usize && sections().count() <= MAX_SECTIONS
        }) else {
            numbers.forget_from(known);
            return Err(Error::invalid(
                "a column in a message may have 4,096 sections and take 16 MiB",
            ));
        };
        let options = LzmaOptions {
            dict_size: DICTIONARY_BYTES,
            lc: LITERAL_CONTEXT,
            lp: 0,
            pb: 0,
            ..LzmaOptions::default()
        };
        let packed = LzmaWriter::new_no_header(Vec::new(), &options, false)
            .and_then(|mut writer| writer.write_all(&record).and_then(|()| writer.finish()))
            .map_err(Error::Output)?;
        Ok(Self { new_names, record_bytes: record.len() as u32, packed, ..empty })
    }

    /// Puts the column in place and adds the new names to `states`, or else changes nothing.
    pub fn apply(self, world: &mut World, states: &mut Vec<State>) -> Result<()> {
        let (new, position) =
            (names::parse(&self.new_names)?, ColumnPos::new(self.position[0], self.position[2]));
        position.section(0).check().map_err(malformed)?;
        if self.record_bytes == 0 {
            states.extend(new);
            return world.remove_column(position);
        }
        if self.record_bytes > MAX_RECORD_BYTES {
            return Err(malformed("a column takes over 16 MiB"));
        }
        let mut bytes = vec![0; self.record_bytes as usize];
        LzmaReader::new(
            &self.packed[..],
            bytes.len() as u64,
            LITERAL_CONTEXT,
            0,
            0,
            DICTIONARY_BYTES,
            None,
        )
        .and_then(|mut reader| reader.read_exact(&mut bytes))
        .map_err(malformed)?;
        let record = match postcard::take_from_bytes::<ColumnRecord>(&bytes) {
            Ok((record, [])) if record.0.len() <= MAX_SECTIONS => record,
            _ => return Err(malformed("a column's record is wrong, or has over 4,096 sections")),
        };
        let column = |table| record.column(&Received::new(states, &new, table)).map_err(malformed);
        column(None)?;
        let blocks = world.blocks().clone();
        world.insert_column(position, column(Some(&blocks))?)?;
        states.extend(new);
        Ok(())
    }
}
