//! Writes Sponge's second version, which more tools read than the third.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    io::{self, BufWriter, Write},
    sync::Arc,
};

use fastnbt::{ByteArray, IntArray, SerOpts};
use flate2::{Compression, write::GzEncoder};
use glam::{I64Vec3, IVec3};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::sponge::ANCHOR_KEYS;
use crate::{
    BiomeId, BlockId, Blocks, ColumnPos, Error, Result, Section, SourceError, World,
    block::{Swatch, markings::is_markable, state::State},
    formats::{
        extract::{Extract, too_large},
        nbt::{MarkedBlock, last_version_of},
    },
};

const FORMAT: &str = ".schem";
/// Of 1.21.4, for blocks whose source names no version. The game leaves later names as they are.
const USUAL_DATA_VERSION: i32 = 4189;
/// The longest array that our reader takes. A cell is a byte, or more if its state is a rare one.
const MAX_DATA_BYTES: usize = 100_000_000;
/// The endings of the blocks whose block entities hold what a builder would miss.
const CONTAINERS: &str = "barrel beacon bee_nest beehive brewing_stand campfire chest chiseled_bookshelf \
    command_block crafter dispenser dropper furnace hopper jigsaw jukebox lectern player_head \
    player_wall_head _shelf shulker_box smoker spawner structure_block vault";

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Sponge {
    version: i32,
    data_version: i32,
    metadata: BTreeMap<&'static str, i32>,
    width: i16,
    height: i16,
    length: i16,
    offset: IntArray,
    palette_max: i32,
    palette: BTreeMap<String, i32>,
    block_data: ByteArray,
    block_entities: Vec<MarkedBlock>,
    biome_palette_max: i32,
    biome_palette: BTreeMap<String, i32>,
    biome_data: ByteArray,
}

impl World {
    /// Writes all blocks as a Sponge schematic of version 2, on this thread. It keeps their states,
    /// their place, the biome on top of each column of blocks, signs' text, banners' patterns and
    /// pots' sherds. Its box is the one that was saved or [cropped](Self::cropped), and ends at the
    /// last block where there is no such. `progress` gets the columns that are read, and their total.
    ///
    /// ```
    /// # use voxlean::*;
    /// let mut world = World::empty(Blocks::vanilla());
    /// let bricks = world.blocks().state("bricks")?;
    /// world.edit(|edit| edit.fill([10, 64, 10], [17, 67, 10], bricks))?;
    ///
    /// let mut file = Vec::new();
    /// world.write_schem(&mut file, |_, _| {})?;
    /// assert_eq!(Schematic::from_bytes("wall", &file)?.bounds(), Some([[0, 0, 0], [7, 3, 0]]));
    /// # Result::<()>::Ok(())
    /// ```
    ///
    /// # Errors
    /// If the world is endless, empty or not supplied yet, its box has over 100 million cells or
    /// 65,535 a side, or writing fails. Only the last leaves anything in `output`.
    pub fn write_schem(&self, output: impl Write, progress: impl FnMut(u64, u64)) -> Result<()> {
        let sponge = Sponge::of(&Extract::of(self, FORMAT, check_size, progress)?, self.blocks())?;
        let write = || {
            let options = SerOpts::new().root_name("Schematic");
            let nbt = fastnbt::to_bytes_with_opts(&sponge, options).map_err(io::Error::other)?;
            let mut gzip = GzEncoder::new(BufWriter::new(output), Compression::default());
            gzip.write_all(&nbt)?;
            gzip.finish()?.flush()
        };
        write().map_err(Error::Output)
    }
}

fn check_size(size @ I64Vec3 { x, y, z }: I64Vec3) -> Result<(), SourceError> {
    match size.max_element() > u16::MAX.into() || size.element_product() > MAX_DATA_BYTES as i64 {
        true => Err(format!(
            "its box is at least {x}×{y}×{z}, and may have 100 million cells and 65,535 a side; \
             export a smaller part"
        )
        .into()),
        false => Ok(()),
    }
}

impl Sponge {
    fn of(extract: &Extract, blocks: &Blocks) -> Result<Self> {
        let Extract { min, max, provenance, .. } = extract;
        let palette = Palette::of(extract, blocks)?;
        palette.warn_of_losses(blocks);
        // States keep the names that they were read by, and the game renames them by this version.
        let lasts = palette.states.values().filter_map(|(state, _)| last_version_of(&state.name));
        let data_version =
            lasts.fold(provenance.data_version.unwrap_or(USUAL_DATA_VERSION), i32::min);
        let (block_data, block_entities) = block_data(extract, &palette, data_version)?;
        let (biome_palette, biome_data) = biomes(extract, blocks);
        // Some readers fail without it.
        let from_anchor = min.wrapping_sub(provenance.anchor.unwrap_or(*min)).to_array();
        let [width, height, length] = (max - min + 1).to_array().map(|side| side as i16);
        Ok(Self {
            version: 2,
            data_version,
            metadata: ANCHOR_KEYS.into_iter().zip(from_anchor).collect(),
            width,
            height,
            length,
            offset: IntArray::new(min.wrapping_add(provenance.offset).to_array().into()),
            palette_max: palette.numbers.len() as i32,
            palette: palette.numbers,
            block_data,
            block_entities,
            biome_palette_max: biome_palette.len() as i32,
            biome_palette,
            biome_data,
        })
    }
}

struct Palette {
    /// By a state's text. The commonest have the lowest, which take one byte.
    numbers: BTreeMap<String, i32>,
    states: FxHashMap<BlockId, (Arc<State>, i32)>,
}

impl Palette {
    fn of(extract: &Extract, blocks: &Blocks) -> Result<Self> {
        let mut counts = FxHashMap::from_iter([(BlockId::AIR, u64::MAX)]);
        let sections = extract.columns.values().flat_map(|column| column.sections());
        for (block, count) in sections.flat_map(|(_, section)| section.counts()) {
            let sum = counts.entry(block).or_default();
            *sum = sum.saturating_add(count.into());
        }
        let ranked = |(block, count)| (Reverse(count), blocks.describe(block), block);
        let mut ranking = Vec::from_iter(counts.into_iter().map(ranked));
        ranking.sort_unstable();

        let mut palette = Self { numbers: BTreeMap::new(), states: FxHashMap::default() };
        for (_, text, block) in ranking {
            let state = blocks.state_of(block);
            if text.parse().ok() != Some(state.unmarked()) {
                return Err(Error::invalid(format!(
                    "a {FORMAT} cannot spell the block `{text}`; name it with letters, digits and _"
                )));
            }
            let next = palette.numbers.len() as i32;
            palette.states.insert(block, (state, *palette.numbers.entry(text).or_insert(next)));
        }
        match palette.numbers.len() > u16::MAX.into() {
            true => {
                Err(too_large(FORMAT, &"it has over 65,535 states; export a smaller part".into()))
            }
            false => Ok(palette),
        }
    }

    fn warn_of_losses(&self, blocks: &Blocks) {
        let states = || self.states.values().map(|(state, _)| state);
        // Any block of a mod's may have one.
        let may_hold = |name: &str| {
            !name.starts_with("minecraft:")
                || CONTAINERS.split(' ').any(|ending| name.ends_with(ending))
        };
        if states().any(|state| Swatch::of(state).is_none() && may_hold(&state.name)) {
            blocks.warnings().push(
                "the .schem holds no items, commands or heads' owners, so chests and the like are \
                 empty; keep the original",
            );
        }
        if states().any(|state| Swatch::of(state).is_some()) {
            blocks.warnings().push(
                "the .schem has plain colours such as vox:ff8800, which Minecraft does not know; \
                 replace them with its blocks before pasting",
            );
        }
    }
}

/// Seven bits a byte, the lowest first.
fn push_varint(bytes: &mut Vec<i8>, mut number: i32) {
    while number >= 0x80 {
        bytes.push((number | 0x80) as i8);
        number >>= 7;
    }
    bytes.push(number as i8);
}

/// A number for each cell, with X fastest, then Z, then Y, and the blocks that have markings.
fn block_data(
    Extract { columns, min, max, .. }: &Extract,
    palette: &Palette,
    data_version: i32,
) -> Result<(ByteArray, Vec<MarkedBlock>)> {
    let (mut data, mut marked) = (Vec::new(), Vec::new());
    for (y, z) in (min.y..=max.y).flat_map(|y| (min.z..=max.z).map(move |z| (y, z))) {
        for column_x in min.x >> 4..=max.x >> 4 {
            let column = columns.get(&ColumnPos::new(column_x, z >> 4));
            let section = column.map_or(Section::empty(), |own| own.section_or_empty(y >> 4));
            for x in min.x.max(column_x * 16)..=max.x.min(column_x * 16 + 15) {
                let (state, number) = &palette.states[&section.block([x, y, z].map(|at| at as u8))];
                push_varint(&mut data, *number);
                if is_markable(&state.name) {
                    marked.extend(MarkedBlock::of(state, IVec3::new(x, y, z) - min, data_version));
                }
            }
        }
    }
    match data.len() > MAX_DATA_BYTES {
        true => {
            Err(too_large(FORMAT, &"its blocks take over 100 MB; export a smaller part".into()))
        }
        false => Ok((ByteArray::new(data), marked)),
    }
}

/// The names with their numbers, and a number for each column of blocks: that of its highest.
fn biomes(
    Extract { columns, min, max, .. }: &Extract,
    blocks: &Blocks,
) -> (BTreeMap<String, i32>, ByteArray) {
    let biome_at = |x: i32, z: i32| {
        let column = columns.get(&ColumnPos::new(x >> 4, z >> 4))?;
        let sections = || column.sections().rev().map(|(_, section)| section);
        let cells = sections()
            .filter(|section| !section.is_all_air())
            .flat_map(|section| (0..16).rev().map(move |y| (section, [x as u8, y, z as u8])));
        let mut filled = cells.filter(|(section, cell)| section.block(*cell) != BlockId::AIR);
        let (section, cell) =
            filled.next().or(sections().next().zip(Some([x as u8, 0, z as u8])))?;
        Some(section.biome(cell))
    };
    let (mut numbers, mut data) = (FxHashMap::<BiomeId, i32>::default(), Vec::new());
    for (x, z) in (min.z..=max.z).flat_map(|z| (min.x..=max.x).map(move |x| (x, z))) {
        let next = numbers.len() as i32;
        push_varint(&mut data, *numbers.entry(biome_at(x, z).unwrap_or_default()).or_insert(next));
    }
    let names = numbers.into_iter().map(|(biome, number)| (blocks.biome_name(biome), number));
    (names.collect(), ByteArray::new(data))
}
