//! What a world holds. Columns are read one at a time, so its size does not matter.

use std::{collections::BTreeMap, sync::Mutex};

use glam::IVec3;
use voxlean::{BlockId, Error};

use crate::{Result, console, input::Input};

#[derive(Default)]
pub struct Census {
    pub columns: u64,
    pub states: BTreeMap<BlockId, u64>,
    pub bounds: Option<[IVec3; 2]>,
}

impl Census {
    pub fn take(input: &Input, threads: usize) -> Result<Self> {
        let threads = threads.max(1);
        let (world, positions) = (&input.world, input.columns()?);
        let bar = console::progress_bar("reading");
        bar.set_length(positions.len() as u64);
        let census = Mutex::new(Self::default());
        let count_share = |first: usize| -> Result<()> {
            for &position in positions.iter().skip(first).step_by(threads) {
                bar.inc(1);
                let column = match world.read_source(position) {
                    Ok(Some(column)) => column,
                    // Its warning names the file and the cause.
                    Ok(None) | Err(Error::Unreadable { .. }) => continue,
                    Err(error) => return Err(error.into()),
                };
                let counts: Vec<_> =
                    column.sections().flat_map(|(_, section)| section.counts()).collect();
                let bounds = column.bounds(position, world.blocks());
                census.lock().map_err(|_| "a reader failed")?.add(counts, bounds);
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let readers: Vec<_> =
                (0..threads).map(|first| scope.spawn(move || count_share(first))).collect();
            readers
                .into_iter()
                .try_for_each(|reader| reader.join().map_err(|_| "a reader failed")?)
        })?;
        Ok(census.into_inner().map_err(|_| "a reader failed")?)
    }

    fn add(&mut self, counts: Vec<(BlockId, u32)>, bounds: Option<[[i32; 3]; 2]>) {
        self.columns += 1;
        for (state, count) in counts {
            *self.states.entry(state).or_default() += u64::from(count);
        }
        if let Some([min, max]) = bounds.map(|corners| corners.map(IVec3::from)) {
            let [low, high] = self.bounds.unwrap_or([min, max]);
            self.bounds = Some([low.min(min), high.max(max)]);
        }
    }
}
