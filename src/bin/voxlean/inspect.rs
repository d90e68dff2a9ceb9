//! `voxlean inspect`: what a world holds. Columns are read one at a time, so its size does not matter.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap},
    sync::Mutex,
};

use glam::IVec3;
use serde_json::json;
use voxlean::{BlockId, ColumnPos, World};

use crate::{Result, args::InspectArgs, console, input::Input};

#[derive(Default)]
struct Census {
    columns: u64,
    states: HashMap<BlockId, u64>,
    bounds: Option<[IVec3; 2]>,
}

pub fn run(args: &InspectArgs) -> Result<()> {
    let world = Input::open(&args.input, &args.world)?.world;
    let blocks = world.blocks();
    let census = Census::take(&world, args.world.workers_or_all_cores().max(1))?;
    let mut counts: BTreeMap<String, u64> = BTreeMap::new();
    for (&state, count) in census.states.iter().filter(|(state, _)| !blocks.is_air(**state)) {
        *counts.entry(blocks.name(state)).or_default() += count;
    }
    let state_at = args.at.map(|at| {
        world.column(ColumnPos::containing(at)).map(|column| blocks.describe(column.block(at)))
    });
    let state_at = state_at.transpose()?;
    let bounds = census.bounds.map(|corners| corners.map(|corner| corner.to_array()));
    let warnings = console::report_warnings(&world);

    if args.json {
        let bounds = bounds.map(|[min, max]| json!({ "min": min, "max": max }));
        let report = json!({
            "columns": census.columns,
            "bounds": bounds,
            "state_at": state_at,
            "blocks": counts,
            "warnings": warnings,
        });
        return console::print(format_args!("{report:#}"));
    }
    let mut lines = vec![format!(
        "{} columns, {} blocks of {} kinds",
        census.columns,
        counts.values().sum::<u64>(),
        counts.len()
    )];
    lines.extend(bounds.map(|[min, max]| format!("from {min:?} to {max:?}")));
    lines.extend(
        args.at
            .zip(state_at)
            .map(|(at, state)| format!("at {at:?}: {}", console::printable(&state))),
    );
    let mut by_count: Vec<_> = counts.into_iter().collect();
    by_count.sort_by_key(|(_, count)| Reverse(*count));
    lines.extend(
        by_count.iter().map(|(name, count)| format!("{count:>14}  {}", console::printable(name))),
    );
    console::print(lines.join("\n"))
}

impl Census {
    fn take(world: &World, threads: usize) -> Result<Self> {
        let positions: Vec<ColumnPos> = world.columns()?.collect();
        let bar = console::progress_bar("reading");
        bar.set_length(positions.len() as u64);
        let census = Mutex::new(Self::default());
        let count_share = |first: usize| -> Result<()> {
            for &position in positions.iter().skip(first).step_by(threads) {
                bar.inc(1);
                let Some(column) = world.read_source(position)? else { continue };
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
