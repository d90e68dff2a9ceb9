//! The names of block states and biomes. A file holds each once, and its columns refer to them by id.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    database::{Database, Result},
    record,
};
use crate::{
    BiomeColors, BiomeId, BlockId, Blocks, Column,
    block::{BiomeDefinition, Precedence, parse_color},
    formats::column_record::{NameNumbers, Names},
};

#[derive(Serialize, Deserialize)]
struct Name {
    name: String,
    /// Sorted. A biome has none, or the colours that its world gave it.
    properties: Vec<(String, String)>,
}

const BIOME_COLORS: [&str; 4] = ["dry_foliage", "foliage", "grass", "water"];

impl Name {
    fn of_biome(biome: BiomeId, table: &Blocks) -> Self {
        let colors = table.colors_from_world(biome).into_iter().flat_map(
            |BiomeColors { grass, foliage, dry_foliage, water }| {
                [dry_foliage, foliage, grass, water]
                    .map(|[red, green, blue]| format!("{red:02x}{green:02x}{blue:02x}"))
            },
        );
        Self {
            name: table.biome_name(biome),
            properties: BIOME_COLORS.map(String::from).into_iter().zip(colors).collect(),
        }
    }

    fn define_biome(&self, table: &Blocks) {
        let color = |key| parse_color(&self.properties.iter().find(|(own, _)| own == key)?.1).ok();
        if let [dry_foliage @ Some(_), foliage, grass, water] = BIOME_COLORS.map(color) {
            let definition =
                BiomeDefinition { grass, foliage, dry_foliage, water, ..Default::default() };
            table.import_biomes([(&self.name, &definition)], Precedence::World);
        }
    }
}

/// From a table's ids to a file's.
pub(super) struct Numbering {
    ids: FxHashMap<Vec<u8>, u32>,
    count: u32,
    pub numbers: NameNumbers,
}

impl Numbering {
    pub fn of(database: &Database) -> Result<Self> {
        let names = database.names(0)?;
        Ok(Self {
            count: names.len() as u32,
            ids: names.into_iter().zip(0..).collect(),
            numbers: NameNumbers::default(),
        })
    }

    /// Numbers all that `column` holds, and adds the new names to the file.
    pub fn learn(&mut self, column: &Column, table: &Blocks, database: &Database) -> Result<()> {
        for (_, section) in column.sections() {
            for &block in section.blocks.palette() {
                if !self.numbers.blocks.contains_key(&block) {
                    let state = table.state_of(block);
                    let properties =
                        state.properties.iter().map(|(key, value)| (key.into(), value.into()));
                    let id = self.id(
                        &Name { name: state.name.clone(), properties: properties.collect() },
                        database,
                    )?;
                    self.numbers.blocks.insert(block, id);
                }
            }
            for &biome in section.biomes() {
                if !self.numbers.biomes.contains_key(&biome) {
                    let id = self.id(&Name::of_biome(biome, table), database)?;
                    self.numbers.biomes.insert(biome, id);
                }
            }
        }
        Ok(())
    }

    fn id(&mut self, name: &Name, database: &Database) -> Result<u32> {
        let name = record::encode(name)?;
        if let Some(&id) = self.ids.get(&name) {
            return Ok(id);
        }
        database.add_name(self.count, &name)?;
        self.ids.insert(name, self.count);
        self.count += 1;
        Ok(self.count - 1)
    }
}

/// From a file's ids to a table's. A name enters the table only when a column needs it.
#[derive(Default)]
pub(super) struct NameTable(Vec<Entry>);

struct Entry {
    name: Name,
    block: OnceLock<BlockId>,
    biome: OnceLock<BiomeId>,
}

impl NameTable {
    /// Reads the names that saves have added since.
    pub fn catch_up(&mut self, database: &Database) -> Result<()> {
        for name in database.names(self.0.len())? {
            self.0.push(Entry {
                name: record::decode(&name)?,
                block: OnceLock::new(),
                biome: OnceLock::new(),
            });
        }
        Ok(())
    }

    /// Gives `table` the biomes whose colours the file holds.
    pub fn define_biomes(&self, table: &Blocks) {
        self.0.iter().for_each(|entry| entry.name.define_biome(table));
    }

    /// Starts a new file with the same ids, so that records can be carried over to it unread.
    pub fn copy_to(&self, database: &Database) -> Result<()> {
        let add = |(id, entry): (u32, &Entry)| database.add_name(id, &record::encode(&entry.name)?);
        (0..).zip(&self.0).try_for_each(add)
    }
}

impl Names for (&NameTable, &Blocks) {
    fn block(&self, number: u32) -> Option<BlockId> {
        let (NameTable(entries), table) = self;
        let Entry { name: Name { name, properties }, block, .. } = entries.get(number as usize)?;
        Some(*block.get_or_init(|| {
            table.saved_state(name, properties.iter().map(|(key, value)| (&**key, &**value)))
        }))
    }

    fn biome(&self, number: u32) -> Option<BiomeId> {
        let (NameTable(entries), table) = self;
        entries
            .get(number as usize)
            .map(|entry| *entry.biome.get_or_init(|| table.biome(&entry.name.name)))
    }
}
