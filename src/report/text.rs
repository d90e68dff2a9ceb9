//! A report as a table.

use std::{collections::BTreeSet, fmt};

use super::{EntityStats, MemoryReport, Row};
use crate::{Geometry, Reduction, TerrainStats, printable};

const NAME_WIDTH: usize = 28;
const FIGURE_WIDTH: usize = 12;

impl fmt::Display for MemoryReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(bytes) = self.device_bytes() {
            write_line(formatter, "on the device, less targets", "", &size(bytes))?;
        }
        write_tree(formatter, "video memory", &self.video_rows())?;
        let limits = [("peak", Some(self.peak_reserved_bytes)), ("budget", self.budget_bytes)];
        for (name, bytes) in limits.into_iter().filter_map(|(name, bytes)| Some((name, bytes?))) {
            write_line(formatter, name, "", &size(bytes))?;
        }
        if !self.ram.is_empty() {
            writeln!(formatter)?;
            write_tree(formatter, "RAM", &self.ram)?;
        }
        if let Some(horizon) = self.horizon {
            write!(formatter, "\nthe budget ends the terrain at {horizon} blocks")?;
        }
        for Reduction { name, from: [width, height], to: [x, y] } in &self.reduced_sprites {
            let name = printable(name);
            write!(formatter, "\n{name} is reduced from {width}×{height} to {x}×{y}")?;
        }
        if self.is_of_sprites_alone() {
            let count = self.sprites.len();
            return write!(
                formatter,
                "\n{count} sprites, of which a scene holds those that it shows"
            );
        }
        let EntityStats { count, models, instance_bytes } = self.entity_stats;
        if models > 0 {
            write!(
                formatter,
                "\n{count} entities of {models} models, in {instance_bytes} bytes of records"
            )?;
        }
        let TerrainStats { chunks, faces, quads, vertices } = self.terrain_stats;
        write!(formatter, "\n{chunks} chunks, {faces} faces, {quads} quads")?;
        match self.geometry {
            Geometry::Packed => write!(formatter, ", packed")?,
            Geometry::Indexed => write!(formatter, ", {vertices} vertices, indexed")?,
        }
        match faces {
            0 => Ok(()),
            _ => write!(
                formatter,
                ": {:.2} bytes a face",
                self.terrain.used_bytes as f64 / faces as f64
            ),
        }
    }
}

fn write_tree(formatter: &mut fmt::Formatter<'_>, title: &str, rows: &[Row]) -> fmt::Result {
    write_line(formatter, title, "used", "reserved")?;
    let total = Row::new("total", Row::sum(rows));
    let mut explained = BTreeSet::new();
    Row::walk(rows).chain([(0, &total)]).try_for_each(|(depth, row @ Row { usage, .. })| {
        let name = format!("{}{}", "  ".repeat(depth), printable(&row.present_name()));
        let mut reserved = format!("{:>FIGURE_WIDTH$}", size(usage.reserved_bytes));
        if let Some(meaning) = row.meaning().filter(|&meaning| explained.insert(meaning)) {
            reserved = format!("{reserved}   {meaning}");
        }
        write_line(formatter, &name, &size(usage.used_bytes), &reserved)
    })
}

fn write_line(
    formatter: &mut fmt::Formatter<'_>,
    name: &str,
    used: &str,
    reserved: &str,
) -> fmt::Result {
    writeln!(formatter, "{name:<NAME_WIDTH$}{used:>FIGURE_WIDTH$}{reserved:>FIGURE_WIDTH$}")
}

fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).to_string()
}
