//! `voxlean inspect`: what a world holds.

use std::{cmp::Reverse, collections::BTreeMap};

use serde_json::json;
use voxlean::{ColumnPos, printable};

use crate::{Result, args::InspectArgs, census::Census, console, input::Input};

pub fn run(args: &InspectArgs) -> Result<()> {
    let input = Input::open(&args.input, &args.world)?;
    let (world, blocks) = (&input.world, input.world.blocks());
    let census = Census::take(&input, args.world.workers_or_all_cores())?;
    let mut counts: BTreeMap<String, u64> = BTreeMap::new();
    for (&state, count) in census.states.iter().filter(|(state, _)| !blocks.is_air(**state)) {
        *counts.entry(blocks.name(state)).or_default() += count;
    }
    let omissions = world.omissions();
    let state_at = args.at.and_then(|at| {
        world.column(ColumnPos::containing(at)).ok()?;
        Some(blocks.describe(world.block(at)?))
    });
    let bounds = census.bounds.map(|corners| corners.map(|corner| corner.to_array()));
    console::report_warnings(world);

    if args.json {
        let bounds = bounds.map(|[min, max]| json!({ "min": min, "max": max }));
        let report = json!({
            "columns": census.columns,
            "unfinished_columns": omissions.unfinished,
            "damaged_columns": omissions.damaged,
            "bounds": bounds,
            "state_at": state_at,
            "blocks": counts,
            "warnings": console::warnings(),
        });
        return console::print_json(format_args!("{report:#}"));
    }
    let mut lines = vec![format!(
        "{} columns, {} blocks of {} kinds",
        census.columns,
        counts.values().sum::<u64>(),
        counts.len()
    )];
    for (count, kind) in [(omissions.unfinished, "unfinished"), (omissions.damaged, "damaged")] {
        lines.extend((count > 0).then(|| format!("{count} {kind} columns are left out")));
    }
    lines.extend(bounds.map(|[min, max]| format!("from {min:?} to {max:?}")));
    lines.extend(
        args.at.zip(state_at).map(|(at, state)| format!("at {at:?}: {}", printable(&state))),
    );
    let mut by_count: Vec<_> = counts.into_iter().collect();
    by_count.sort_by_key(|(_, count)| Reverse(*count));
    lines.extend(by_count.iter().map(|(name, count)| format!("{count:>14}  {}", printable(name))));
    console::print(lines.join("\n"))
}
