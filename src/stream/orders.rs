//! What the render thread tells the workers. Its lock is only ever held for a swap.

use std::time::Instant;

use parking_lot::{Condvar, Mutex};

use super::{BatchNumber, ChunkMesh, Focus};
use crate::{ChunkPos, gpu::Allocation, world::Changes};

/// Numbers the orders, so that an answer can say which it has taken into account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sequence(u64);

#[derive(Default)]
pub(super) struct Orders {
    pub sequence: Sequence,
    pub focus: Option<Focus>,
    pub changes: Changes,
    /// Dark chunks that a view has seen for the first time.
    pub sighted: Vec<ChunkPos>,
    /// The last batch of updates that the renderer has applied.
    pub applied: BatchNumber,
    pub retired: Retired,
}

/// What no draw list names any more, to be freed off the render thread.
#[derive(Default)]
pub(crate) struct Retired {
    /// In the lists that their stacks kept them in, by height.
    pub meshes: Vec<Vec<(i32, ChunkMesh)>>,
    pub ranges: Vec<Allocation>,
}

#[derive(Default)]
pub(super) struct Mailbox {
    state: Mutex<State>,
    rung: Condvar,
}

#[derive(Default)]
struct State {
    orders: Orders,
    rings: u64,
    is_closed: bool,
}

impl Mailbox {
    pub fn post(&self, add: impl FnOnce(&mut Orders)) -> Sequence {
        let mut state = self.state.lock();
        add(&mut state.orders);
        state.orders.sequence.0 += 1;
        let sequence = state.orders.sequence;
        drop(state);
        self.ring();
        sequence
    }

    pub fn take(&self) -> Orders {
        let orders = &mut self.state.lock().orders;
        std::mem::replace(
            orders,
            Orders { sequence: orders.sequence, applied: orders.applied, ..Orders::default() },
        )
    }

    /// Wakes the workers.
    pub fn ring(&self) {
        self.state.lock().rings += 1;
        self.rung.notify_all();
    }

    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.ring();
    }

    /// How often it has rung, or `None` once it is closed.
    pub fn rings(&self) -> Option<u64> {
        let state = self.state.lock();
        (!state.is_closed).then_some(state.rings)
    }

    /// Sleeps until it has rung more than `rings` times, or until `deadline`.
    pub fn wait(&self, rings: u64, deadline: Option<Instant>) {
        let mut state = self.state.lock();
        match deadline {
            Some(deadline) => {
                self.rung.wait_while_until(&mut state, |state| state.rings == rings, deadline);
            }
            None => self.rung.wait_while(&mut state, |state| state.rings == rings),
        }
    }
}
