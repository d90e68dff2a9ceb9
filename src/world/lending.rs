//! Has a replica load and light a stack's columns, for a world whose own thread has no time to.

use super::{
    Advance, ColumnVersion, LitColumns, StackPos, Supply, Terrain,
    store::{LightState, Ticket},
};

/// A request for one stack. A write near it makes the answer void.
#[derive(Clone, Copy)]
pub(crate) struct Loan {
    pub stack: StackPos,
    ticket: Ticket,
}

impl Terrain {
    /// On the replica: the stack's lit columns, with `None` for a placeholder. Fails while the source
    /// says "not yet".
    pub fn lend(&self, stack: StackPos) -> Option<Vec<ColumnVersion>> {
        while !self.store.read().is_lit(stack, self.blocks.bakery().generation) {
            if let Advance::NotYet = self.light(stack, &mut LitColumns::default()) {
                return None;
            }
        }
        let store = self.store.read();
        Some(stack.columns(0).map(|at| (at, store.whole_column(at).cloned())).collect())
    }

    /// Those of `stacks` that have no light here, and are not being given any.
    pub fn unlit(&self, stacks: impl Iterator<Item = StackPos>) -> Vec<StackPos> {
        let store = self.store.read();
        stacks.filter(|stack| !store.light.contains_key(stack)).collect()
    }

    /// The replica must have all writes so far.
    pub fn begin_loan(&self, stack: StackPos) -> Loan {
        Loan { stack, ticket: self.store.write().begin_lighting(stack, LightState::Requested) }
    }

    /// Puts what was lent in place. Without `columns`, the stack can be asked for again.
    pub fn end_loan(&self, Loan { stack, ticket }: Loan, columns: Option<Vec<ColumnVersion>>) {
        let mut store = self.store.write();
        if store.light.get(&stack) != Some(&LightState::Requested(ticket)) {
            return;
        }
        let Some(columns) = columns else {
            store.light.remove(&stack);
            return;
        };
        store.light.insert(stack, LightState::Borrowed);
        for (at, column) in columns {
            // A placeholder here keeps its pushes, and waits for this world's own source.
            if let Some(column) = column.filter(|_| store.placeholders.get(at).is_none()) {
                let is_bare = column.sections().next().is_none();
                if !column.is_empty() {
                    self.omissions.note(at, Supply::Data);
                }
                store.put(at, if is_bare { self.empty.clone() } else { column });
            }
        }
    }

    /// Has every stack count as unlit, as blocks may now let other light pass.
    pub fn outdate_light(&self) {
        self.store.write().light.clear();
    }
}
