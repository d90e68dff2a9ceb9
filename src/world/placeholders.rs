//! The columns that stand in for what a source has failed to supply, and when to ask it again.

use std::{collections::BTreeSet, time::Duration};

use rustc_hash::FxHashMap;
use web_time::Instant;

use super::{ColumnPos, push::PendingPushes};

/// Between these, a column waits half as long as it has been missing.
const SHORTEST_WAIT: Duration = Duration::from_millis(100);
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub(super) struct Placeholder {
    pub pushes: PendingPushes,
    since: Instant,
    due: Instant,
}

#[derive(Default)]
pub(super) struct Placeholders {
    by_position: FxHashMap<ColumnPos, Placeholder>,
    schedule: BTreeSet<(Instant, ColumnPos)>,
}

impl Placeholders {
    pub fn get(&self, position: ColumnPos) -> Option<&Placeholder> {
        self.by_position.get(&position)
    }

    pub fn get_or_add(&mut self, position: ColumnPos) -> &mut Placeholder {
        self.by_position.entry(position).or_insert_with(|| {
            let since = Instant::now();
            let due = since + SHORTEST_WAIT;
            self.schedule.insert((due, position));
            Placeholder { pushes: PendingPushes::default(), since, due }
        })
    }

    pub fn remove(&mut self, position: ColumnPos) -> Option<Placeholder> {
        let placeholder = self.by_position.remove(&position)?;
        self.schedule.remove(&(placeholder.due, position));
        Some(placeholder)
    }

    pub fn next_due(&self) -> Option<Instant> {
        self.schedule.first().map(|(due, _)| *due)
    }

    /// A column to ask for now. It comes due again unless it is removed.
    pub fn take_due(&mut self, now: Instant) -> Option<ColumnPos> {
        self.next_due().filter(|due| *due <= now)?;
        let (_, position) = self.schedule.pop_first()?;
        let placeholder = self.by_position.get_mut(&position)?;
        placeholder.due = now + ((now - placeholder.since) / 2).clamp(SHORTEST_WAIT, LONGEST_WAIT);
        self.schedule.insert((placeholder.due, position));
        Some(position)
    }
}
