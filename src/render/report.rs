//! Where the video memory goes.

use std::fmt;

use crate::{Geometry, Reduction, TerrainStats, Usage};

/// All the video memory that one renderer holds. Printing it gives a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryReport {
    /// The encoding in use.
    pub geometry: Geometry,
    /// Meshes with their tables, the shared quad indices, model templates and each view's draws.
    pub terrain: Usage,
    /// Sprites with their mip levels, and the table that locates them.
    pub atlas: Usage,
    /// Entities' models, skins, clips and records.
    pub entities: Usage,
    /// The mapped buffers that uploads pass through, and each view's constants.
    pub staging: Usage,
    /// The cap on the total: the one that was set, or less once the device has refused an allocation.
    pub budget_bytes: Option<u64>,
    /// The most that was ever reserved in all, however briefly.
    pub peak_reserved_bytes: u64,
    /// The distance in blocks at which the budget ends the terrain, if that is within the reach.
    pub horizon: Option<u32>,
    /// The sprites and skins that have lost their top mip levels.
    pub reduced_sprites: Vec<Reduction>,
    /// The chunk meshes that have been uploaded for this world so far.
    pub chunks_uploaded: u64,
    /// What the terrain consists of.
    pub terrain_stats: TerrainStats,
    /// What the entities consist of.
    pub entity_stats: EntityStats,
}

/// What a world's entities consist of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntityStats {
    /// The entities, in view or not.
    pub count: u64,
    /// The models that they share.
    pub models: u64,
    /// Their records, with their poses, fades and tints.
    pub instance_bytes: u64,
}

impl MemoryReport {
    /// The sum of all categories.
    pub fn total(&self) -> Usage {
        self.terrain + self.atlas + self.entities + self.staging
    }
}

impl fmt::Display for MemoryReport {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mebibytes = |bytes: u64| bytes as f64 / f64::from(1 << 20);
        writeln!(formatter, "{:<12}{:>14}{:>14}", "video memory", "used", "reserved")?;
        let names = ["terrain", "atlas", "entities", "staging", "total"];
        for (name, usage) in
            names.iter().zip([self.terrain, self.atlas, self.entities, self.staging, self.total()])
        {
            let [used, reserved] = [usage.used_bytes, usage.reserved_bytes].map(mebibytes);
            writeln!(formatter, "{name:<12}{used:>10.2} MiB{reserved:>10.2} MiB")?;
        }
        if let Some(budget) = self.budget_bytes {
            writeln!(formatter, "{:<26}{:>10.2} MiB", "budget", mebibytes(budget))?;
        }
        if let Some(horizon) = self.horizon {
            write!(formatter, "\nthe budget ends the terrain at {horizon} blocks")?;
        }
        for Reduction { name, from: [width, height], to: [x, y] } in &self.reduced_sprites {
            write!(
                formatter,
                "\n{} is reduced from {width}×{height} to {x}×{y}",
                name.escape_debug()
            )?;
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
