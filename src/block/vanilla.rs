//! The tables that are built into the library.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{BiomeColors, Block, climate::Climate, definition::parse_color};

/// The rows of a built-in table, whose cells hold no comma or quote, each cell with its column.
fn rows(table: &str) -> impl Iterator<Item = impl Iterator<Item = (&str, &str)>> {
    let mut lines = table.lines();
    let header = lines.next().unwrap_or_default();
    lines.map(move |line| header.split(',').zip(line.split(',')))
}

pub(super) fn blocks() -> impl Iterator<Item = Block> {
    rows(include_str!("../../assets/blocks.csv")).map(|mut cells| {
        let mut block = Block::new(cells.next().map_or("", |(_, name)| name));
        for (column, cell) in cells {
            block.set(column, cell).expect("the built-in table is valid");
        }
        Block { is_vanilla: true, ..block }
    })
}

/// The values that `property` takes in the block of this namespaced name, if that has it.
pub(super) fn values(block: &str, property: &str) -> impl Iterator<Item = &'static str> + use<> {
    /// By property and block. The empty name stands for all blocks that have no entry.
    static VALUES: LazyLock<FxHashMap<(&str, &str), &str>> = LazyLock::new(|| {
        let rows = rows(include_str!("../../assets/properties.csv"));
        let entries = rows.flat_map(|cells| {
            let cells = Vec::from_iter(cells.map(|(_, cell)| cell));
            cells[2].split(' ').map(move |block| ((cells[0], block), cells[1]))
        });
        entries.collect()
    });
    let names = [block.trim_start_matches("minecraft:"), ""];
    let values = names.into_iter().find_map(|block| VALUES.get(&(property, block)).copied());
    values.unwrap_or_default().split_whitespace()
}

/// Each biome's name, colours and climate.
pub(super) fn biomes() -> impl Iterator<Item = (&'static str, BiomeColors, Climate)> {
    rows(include_str!("../../assets/biomes.csv")).map(|cells| {
        let cells: Vec<&str> = cells.map(|(_, cell)| cell).collect();
        let [grass, foliage, dry_foliage, water] = [1, 2, 3, 4]
            .map(|column| parse_color(cells[column]).expect("the built-in table is valid"));
        let [temperature, downfall] =
            [5, 6].map(|column| cells[column].parse().expect("the built-in table is valid"));
        let lists = |term: &str| cells[7].split(' ').any(|own| own == term);
        let has_dark_grass = lists("dark_grass");
        let mapped = [has_dark_grass || lists("grass"), lists("foliage"), lists("dry_foliage")];
        let climate = Climate { temperature, downfall, mapped, has_dark_grass };
        (cells[0], BiomeColors { grass, foliage, dry_foliage, water }, climate)
    })
}
