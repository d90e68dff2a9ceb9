//! The record of one column. Its structs are the format: a change to them is a new version.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{
    database::{Problem, Result},
    lists::AtMost,
    names::{NameTable, Numbering},
};
use crate::{
    Blocks, ChunkWriter, Column, Light, LightLevels, Section,
    world::{BlockGrid, Run, Runs},
};

/// The sections, by rising height.
#[derive(Serialize, Deserialize)]
pub(super) struct ColumnRecord<'a>(
    #[serde(borrow, with = "AtMost::<65_536>")] Vec<SectionRecord<'a>>,
);

#[derive(Serialize, Deserialize)]
struct SectionRecord<'a> {
    y: i32,
    #[serde(with = "AtMost::<4096>")]
    palette: Vec<u32>,
    /// One, or 64.
    #[serde(with = "AtMost::<64>")]
    biomes: Vec<u32>,
    /// The low byte of each run's palette index. There are no runs for a palette of one.
    #[serde(borrow)]
    indices: Cow<'a, [u8]>,
    /// Their high bytes, for a palette of more than 256.
    #[serde(borrow)]
    high_bytes: Cow<'a, [u8]>,
    /// Each run's length, less one.
    #[serde(borrow)]
    lengths: Cow<'a, [u8]>,
    /// Sky and block. `None` if it is to be computed.
    #[serde(borrow)]
    light: Option<[Levels<'a>; 2]>,
}

#[derive(Serialize, Deserialize)]
enum Levels<'a> {
    Uniform(u8),
    Nibbles(#[serde(borrow)] Cow<'a, [u8]>),
}

impl ColumnRecord<'_> {
    /// `numbering` has learnt `column`.
    pub fn of(column: &Column, numbering: &Numbering) -> Self {
        Self(
            column
                .sections()
                .map(|(y, section)| SectionRecord::of(y, section, numbering))
                .collect(),
        )
    }

    pub fn write(
        &self,
        name_table: &NameTable,
        table: &Blocks,
        writer: &mut ChunkWriter,
    ) -> Result<()> {
        if !self.0.is_sorted_by(|below, above| below.y < above.y) {
            return Err(damaged("order"));
        }
        self.0.iter().try_for_each(|record| {
            record.section(name_table, table).map(|section| writer.insert(record.y, section))
        })
    }
}

impl SectionRecord<'_> {
    fn of(y: i32, section: &Section, numbering: &Numbering) -> Self {
        let palette =
            Vec::from_iter(section.blocks.palette().iter().map(|block| numbering.blocks[block]));
        let (mut indices, mut high_bytes, mut lengths) = (Vec::new(), Vec::new(), Vec::new());
        for (index, span) in section.blocks.runs().spans().filter(|_| palette.len() > 1) {
            for start in span.clone().step_by(256) {
                indices.push(index as u8);
                high_bytes.extend((palette.len() > 256).then_some((index >> 8) as u8));
                lengths.push((span.end - start - 1).min(255) as u8);
            }
        }
        let light = section.light().filter(|_| section.has_own_light());
        Self {
            y,
            palette,
            biomes: section.biomes().iter().map(|biome| numbering.biomes[biome]).collect(),
            indices: indices.into(),
            high_bytes: high_bytes.into(),
            lengths: lengths.into(),
            light: light.map(|light| [light.sky(), light.block()].map(Levels::of)),
        }
    }

    fn section(&self, name_table: &NameTable, table: &Blocks) -> Result<Section> {
        let palette: Vec<_> =
            self.palette.iter().map(|&id| name_table.block(id, table)).collect::<Result<_>>()?;
        let blocks = match palette[..] {
            [only] => Some(BlockGrid::uniform(only)),
            _ => self.runs().and_then(|runs| BlockGrid::from_runs(&palette, &runs)),
        };
        let section = Section::of(blocks.ok_or_else(|| damaged("blocks"))?);

        let biomes: Vec<_> =
            self.biomes.iter().map(|&id| name_table.biome(id, table)).collect::<Result<_>>()?;
        let section = match biomes[..] {
            [only] => section.with_biome(only),
            _ => section.with_biomes(biomes[..].try_into().map_err(|_| damaged("biomes"))?),
        };
        Ok(match &self.light {
            Some([sky, block]) => section.with_light(Light::new(sky.levels()?, block.levels()?)),
            None => Section { is_light_computed: true, ..section },
        })
    }

    fn runs(&self) -> Option<Runs> {
        let count = self.lengths.len();
        let high_bytes = if self.palette.len() > 256 { count } else { 0 };
        if [self.indices.len(), self.high_bytes.len()] != [count, high_bytes] {
            return None;
        }
        let run = |(&index, &length): (&u8, &u8)| Run {
            index: index.into(),
            length: u16::from(length) + 1,
        };
        let mut runs = Vec::from_iter(self.indices.iter().zip(&*self.lengths).map(run));
        runs.iter_mut()
            .zip(&*self.high_bytes)
            .for_each(|(run, &high)| run.index |= u16::from(high) << 8);
        Runs::new(runs)
    }
}

impl Levels<'_> {
    fn of(levels: &LightLevels) -> Self {
        let nibbles = || (0..=u8::MAX).flat_map(|row| levels.row(row).to_le_bytes()).collect();
        levels.as_uniform().map_or_else(|| Self::Nibbles(nibbles()), Self::Uniform)
    }

    fn levels(&self) -> Result<LightLevels> {
        match self {
            Self::Uniform(level) => Ok(LightLevels::uniform(*level)),
            Self::Nibbles(nibbles) => {
                nibbles[..].try_into().map(LightLevels::from_nibbles).map_err(|_| damaged("light"))
            }
        }
    }
}

fn damaged(part: &str) -> Problem {
    Problem::Damaged(format!("a section has the wrong {part}"))
}
