//! A finite world's blocks, read whole for a format that holds one box of them.

use std::collections::BTreeMap;

use glam::{I64Vec3, IVec3};

use super::volume::Draft;
use crate::{BlockId, Column, ColumnPos, Error, Provenance, Result, SourceError, World};

pub(super) struct Extract {
    /// Without their light.
    pub columns: BTreeMap<ColumnPos, Column>,
    /// The corners of the box to write. Every block lies within.
    pub min: IVec3,
    pub max: IVec3,
    pub provenance: Provenance,
}

impl Extract {
    /// Fails as soon as it has read more than a `format` may hold, by `check_size` or by the limits
    /// of our readers. So what is written can be opened again.
    pub fn of(
        world: &World,
        format: &str,
        check_size: impl Fn(I64Vec3) -> Result<(), SourceError>,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Self> {
        let (positions, provenance) =
            (Vec::from_iter(world.columns()?), world.terrain.provenance());
        let (mut columns, mut bounds) = (BTreeMap::new(), None::<[IVec3; 2]>);
        let (mut blocks, mut sections) = (0, 0);
        for (done, &position) in (0..).zip(&positions) {
            progress(done, positions.len() as u64);
            let mut column = Column::default();
            for (y, section) in world.terrain.peek(position)?.sections() {
                let filled = section.counts().filter(|&(block, _)| block != BlockId::AIR);
                blocks += filled.map(|(_, count)| u64::from(count)).sum::<u64>();
                sections += usize::from(!section.is_all_air());
                column.insert(y, section.clone().without_light());
            }
            if let Some(own) = column.bounds_of(position, |block| block != BlockId::AIR) {
                let [low, high] = own.map(IVec3::from);
                let [min, max] = bounds.unwrap_or([low, high]);
                let [min, max] = provenance.around(*bounds.insert([min.min(low), max.max(high)]));
                let size = max.as_i64vec3() - min.as_i64vec3() + 1;
                check_size(size)
                    .and(Draft::check_size(size))
                    .and(Draft::check_count(blocks))
                    .and(Draft::check_sections(sections))
                    .map_err(|problem| too_large(format, &problem))?;
            }
            columns.extend((!column.is_blank()).then_some((position, column)));
        }
        progress(positions.len() as u64, positions.len() as u64);
        let nothing = || Error::invalid("there is no block to write; choose a part that has some");
        let [min, max] = provenance.around(bounds.ok_or_else(nothing)?);
        Ok(Self { columns, min, max, provenance })
    }
}

pub(super) fn too_large(format: &str, problem: &SourceError) -> Error {
    Error::invalid(format!("this is too much for a {format}: {problem}"))
}
