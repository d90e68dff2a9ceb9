//! `voxlean inspect`: what a world holds.

use std::{cmp::Reverse, collections::BTreeMap};

use serde_json::json;
use voxlean::{ColumnPos, printable};

use crate::{
    Result,
    census::Census,
    cli::InspectArgs,
    console,
    input::Input,
    search::{Found, Search},
};

/// How many places of a block are listed by default.
const PLACES_IN_TEXT: u32 = 20;
const PLACES_IN_JSON: u32 = 100_000;

pub fn run(args: &InspectArgs) -> Result<()> {
    let input = Input::open(&args.input, &args.world)?;
    let (world, blocks) = (&input.world, input.world.blocks());
    let limit = args.limit.unwrap_or(if args.json { PLACES_IN_JSON } else { PLACES_IN_TEXT });
    let search = args.find.as_ref().map(|text| Search::new(text, blocks, args.at, limit as usize));
    let search = search.transpose()?;
    let census = Census::take(&input, args.world.workers_or_all_cores(), |position, column| {
        search.iter().for_each(|search| search.look_in(position, column));
    })?;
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
    let found = search.map(|search| search.finish(&census)).transpose()?;
    if let Some(Found { places, count }) = found.as_ref().filter(|own| own.count > limit.into()) {
        let listed = places.len();
        console::note(format!(
            "{listed} of {count} places are listed; raise --limit, or narrow the search with --crop"
        ));
    }

    if args.json {
        let bounds = bounds.map(|[min, max]| json!({ "min": min, "max": max }));
        let mut report = json!({
            "columns": census.columns,
            "unfinished_columns": omissions.unfinished,
            "damaged_columns": omissions.damaged,
            "bounds": bounds,
            "state_at": state_at,
            "blocks": counts,
            "warnings": console::warnings(),
        });
        if let Some(Found { places, count }) = found {
            (report["found_count"], report["found"]) = (json!(count), json!(places));
        }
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
    if let Some((name, Found { places, count })) = args.find.as_ref().zip(found) {
        lines.push(format!("{count} of {}", printable(name)));
        lines.extend(places.iter().map(|[x, y, z]| format!("{x},{y},{z}")));
        return console::print(lines.join("\n"));
    }
    let mut by_count: Vec<_> = counts.into_iter().collect();
    by_count.sort_by_key(|(_, count)| Reverse(*count));
    lines.extend(by_count.iter().map(|(name, count)| format!("{count:>14}  {}", printable(name))));
    console::print(lines.join("\n"))
}
