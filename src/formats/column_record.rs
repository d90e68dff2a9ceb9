//! The record of one column, in a save and on the wire. Its structs are the format: a change to them
//! is a new version of both.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::lists::AtMost;
use crate::{
    BiomeId, BlockId, Column, Light, LightLevels, Section, SectionPos,
    world::{BlockGrid, Run, Runs},
};

/// The failure is what is wrong with the record.
type Result<T> = std::result::Result<T, String>;

/// From a table's ids to the numbers of names in a file or a stream.
#[derive(Default)]
pub(crate) struct NameNumbers {
    pub blocks: FxHashMap<BlockId, u32>,
    pub biomes: FxHashMap<BiomeId, u32>,
}

/// The way back. Each is `None` for a number that has no name.
pub(crate) trait Names {
    fn block(&self, number: u32) -> Option<BlockId>;
    fn biome(&self, number: u32) -> Option<BiomeId>;
}

/// The sections, by rising height.
#[derive(Serialize, Deserialize)]
pub(crate) struct ColumnRecord<'a>(
    #[serde(borrow, with = "AtMost::<65_536>")] pub Vec<SectionRecord<'a>>,
);

#[derive(Serialize, Deserialize)]
pub(crate) struct SectionRecord<'a> {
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
    /// `numbering` has all that `column` holds.
    pub fn of(column: &Column, numbering: &NameNumbers) -> Self {
        Self(
            column
                .sections()
                .map(|(y, section)| SectionRecord::of(y, section, numbering))
                .collect(),
        )
    }

    pub fn column(&self, names: &impl Names) -> Result<Column> {
        let is_in_range = |record: &SectionRecord| SectionPos::new(0, record.y, 0).check().is_ok();
        if !(self.0.is_sorted_by(|below, above| below.y < above.y)
            && self.0.iter().all(is_in_range))
        {
            return Err(damaged("order"));
        }
        let mut column = Column::default();
        self.0.iter().try_for_each(|record| {
            record.section(names).map(|section| column.insert(record.y, section))
        })?;
        Ok(column)
    }
}

impl SectionRecord<'_> {
    fn of(y: i32, section: &Section, numbering: &NameNumbers) -> Self {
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

    fn section(&self, names: &impl Names) -> Result<Section> {
        let missing = "a name is missing";
        let palette: Vec<_> =
            self.palette.iter().map(|&id| names.block(id)).collect::<Option<_>>().ok_or(missing)?;
        let blocks = match palette[..] {
            [only] => Some(BlockGrid::uniform(only)),
            _ => self.runs().and_then(|runs| BlockGrid::from_runs(&palette, &runs)),
        };
        let section = Section::of(blocks.ok_or_else(|| damaged("blocks"))?);

        let biomes: Vec<_> =
            self.biomes.iter().map(|&id| names.biome(id)).collect::<Option<_>>().ok_or(missing)?;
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

fn damaged(part: &str) -> String {
    format!("a section has the wrong {part}")
}
