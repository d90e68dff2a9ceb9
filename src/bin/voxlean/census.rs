//! What a world holds. Columns are read one at a time, so its size does not matter.

use std::collections::BTreeMap;

use glam::IVec3;
use rayon::prelude::*;
use voxlean::{BlockId, Column, ColumnPos, Error, World};

use crate::{Result, console, input::Input};

#[derive(Default)]
pub struct Census {
    pub columns: u64,
    pub states: BTreeMap<BlockId, u64>,
    pub bounds: Option<[IVec3; 2]>,
}

impl Census {
    /// `visit` sees each column, on any of the threads.
    pub fn take(
        input: &Input,
        threads: usize,
        visit: impl Fn(ColumnPos, &Column) + Sync,
    ) -> Result<Self> {
        let (world, positions) = (&input.world, input.columns()?);
        let bar = console::progress_bar("reading");
        bar.set_length(positions.len() as u64);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.max(1)).build()?;
        let columns = positions.par_iter().inspect(|_| bar.inc(1));
        let shares =
            columns.try_fold(Self::default, |census, &at| census.with_column(world, at, &visit));
        Ok(pool.install(|| shares.try_reduce(Self::default, |a, b| Ok(a.merged(b))))?)
    }

    fn with_column(
        mut self,
        world: &World,
        position: ColumnPos,
        visit: impl Fn(ColumnPos, &Column),
    ) -> voxlean::Result<Self> {
        match world.read_source(position) {
            Ok(Some(column)) => {
                visit(position, &column);
                let counts = column.sections().flat_map(|(_, section)| section.counts());
                let bounds = column.bounds(position, world.blocks());
                let counts = counts.map(|(state, count)| (state, count.into()));
                self.add(1, counts, bounds.map(|corners| corners.map(IVec3::from)));
            }
            // Its warning names the file and the cause.
            Ok(None) | Err(Error::Unreadable { .. }) => {}
            Err(error) => return Err(error),
        }
        Ok(self)
    }

    fn merged(mut self, other: Self) -> Self {
        self.add(other.columns, other.states.into_iter(), other.bounds);
        self
    }

    fn add(
        &mut self,
        columns: u64,
        counts: impl Iterator<Item = (BlockId, u64)>,
        bounds: Option<[IVec3; 2]>,
    ) {
        self.columns += columns;
        counts.for_each(|(state, count)| *self.states.entry(state).or_default() += count);
        let boxes = self.bounds.into_iter().chain(bounds);
        self.bounds = boxes.reduce(|[low, high], [min, max]| [low.min(min), high.max(max)]);
    }
}
