//! Counts video memory, and refuses what would pass the budget. An entry lasts as long as its
//! [`Charge`], so nothing can be forgotten.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use parking_lot::Mutex;

/// What frames may still take while a budget that was just lowered is being reached.
const GRACE_BYTES: u64 = 1 << 20;

/// An amount of memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reports", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Usage {
    /// What holds data.
    pub used_bytes: u64,
    /// What was asked of the device: the used bytes and the room beside them.
    pub reserved_bytes: u64,
}

impl Usage {
    /// `used_bytes` within `reserved_bytes`, which is raised to hold them.
    pub fn new(used_bytes: u64, reserved_bytes: u64) -> Self {
        Self { used_bytes, reserved_bytes: reserved_bytes.max(used_bytes) }
    }

    /// With no room to spare.
    pub fn full(bytes: u64) -> Self {
        Self::new(bytes, bytes)
    }

    /// What is reserved and not used.
    pub fn slack_bytes(self) -> u64 {
        self.reserved_bytes.saturating_sub(self.used_bytes)
    }
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            used_bytes: self.used_bytes.saturating_add(other.used_bytes),
            reserved_bytes: self.reserved_bytes.saturating_add(other.reserved_bytes),
        }
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), |sum, usage| sum + usage)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Category {
    /// The arenas of terrain, which get whatever the rest leaves of the budget.
    Meshes,
    /// Templates, the shared quad indices, the draw table and each view's draws.
    TerrainTables,
    Atlas,
    Entities,
    /// Shadow maps.
    Lighting,
    Staging,
}

/// Who has room kept free of meshes, for what it holds now and for replacing that.
#[derive(Clone, Copy)]
pub(crate) enum Claimant {
    Frames,
    Assets,
    DrawTable,
}

#[derive(Default)]
struct Account {
    used: AtomicU64,
    reserved: AtomicU64,
}

impl Account {
    fn usage(&self) -> Usage {
        Usage::new(self.used.load(Relaxed), self.reserved.load(Relaxed))
    }
}

#[derive(Default)]
pub(crate) struct Ledger {
    accounts: [Account; 6],
    /// The same bytes by label. Locked only to make a resource, and to itemise.
    items: Mutex<BTreeMap<(Category, &'static str), Arc<Account>>>,
    total: AtomicU64,
    peak: AtomicU64,
    budget: AtomicU64,
    /// What is enforced: the budget, or more while that is being reached from above.
    ceiling: AtomicU64,
    claims: [AtomicU64; 3],
}

impl Ledger {
    pub(super) fn new() -> Arc<Self> {
        let ledger = Self::default();
        ledger.set_budget(None);
        Arc::new(ledger)
    }

    /// `None` if that would pass the budget, or for meshes their allowance.
    pub(super) fn charge(
        self: &Arc<Self>,
        category: Category,
        label: &'static str,
        bytes: u64,
    ) -> Option<Charge> {
        if category == Category::Meshes
            && self.usage(category).reserved_bytes + bytes > self.mesh_allowance()
        {
            return None;
        }
        let within =
            |total: u64| Some(total + bytes).filter(|&total| total <= self.ceiling.load(Relaxed));
        self.peak
            .fetch_max(self.total.fetch_update(Relaxed, Relaxed, within).ok()? + bytes, Relaxed);
        let item = self.items.lock().entry((category, label)).or_default().clone();
        let charge = Charge {
            ledger: self.clone(),
            category,
            label,
            item,
            reserved_bytes: bytes,
            used_bytes: AtomicU64::new(0),
        };
        for account in charge.accounts() {
            account.reserved.fetch_add(bytes, Relaxed);
        }
        Some(charge)
    }

    pub fn usage(&self, category: Category) -> Usage {
        self.accounts[category as usize].usage()
    }

    /// Each label of `category` that holds anything.
    pub fn itemise(&self, category: Category) -> Vec<(&'static str, Usage)> {
        let items = self.items.lock();
        let own = items.iter().filter(|((own, _), _)| *own == category);
        own.map(|((_, label), account)| (*label, account.usage()))
            .filter(|(_, usage)| usage.reserved_bytes > 0)
            .collect()
    }

    pub fn total(&self) -> u64 {
        self.total.load(Relaxed)
    }

    /// The most that was ever reserved, however briefly.
    pub fn peak(&self) -> u64 {
        self.peak.load(Relaxed)
    }

    pub fn budget(&self) -> Option<u64> {
        Some(self.budget.load(Relaxed)).filter(|&bytes| bytes != u64::MAX)
    }

    pub fn set_budget(&self, budget: Option<u64>) {
        self.budget.store(budget.unwrap_or(u64::MAX), Relaxed);
        self.ceiling.store(u64::MAX, Relaxed);
        self.tighten();
    }

    /// Follows the total down towards the budget.
    pub fn tighten(&self) {
        let (budget, total) = (self.budget.load(Relaxed), self.total());
        self.ceiling.fetch_min(if total <= budget { budget } else { total + GRACE_BYTES }, Relaxed);
    }

    pub fn claim(&self, claimant: Claimant, bytes: u64) {
        self.claims[claimant as usize].store(bytes, Relaxed);
    }

    fn claimed(&self) -> u64 {
        self.claims.iter().map(|claim| claim.load(Relaxed)).sum()
    }

    /// A budget that leaves meshes this much. Staging and the atlas grow with the budget, and an
    /// eighth more covers that.
    pub fn least_budget(&self, mesh_bytes: u64) -> u64 {
        ((self.claimed() + mesh_bytes) * 9 / 8).next_multiple_of(1 << 20)
    }

    /// What the pages of meshes may take; `u64::MAX` without a budget.
    pub fn mesh_allowance(&self) -> u64 {
        self.budget().map_or(u64::MAX, |budget| budget.saturating_sub(self.claimed()))
    }
}

/// One resource's entry in the ledger.
pub(crate) struct Charge {
    ledger: Arc<Ledger>,
    category: Category,
    label: &'static str,
    item: Arc<Account>,
    reserved_bytes: u64,
    used_bytes: AtomicU64,
}

impl Charge {
    pub fn label(&self) -> &'static str {
        self.label
    }

    pub fn reserved(&self) -> u64 {
        self.reserved_bytes
    }

    pub fn used(&self) -> u64 {
        self.used_bytes.load(Relaxed)
    }

    pub fn set_used(&self, bytes: u64) {
        debug_assert!(bytes <= self.reserved_bytes);
        let before = self.used_bytes.swap(bytes, Relaxed);
        for account in self.accounts() {
            account.used.fetch_add(bytes.wrapping_sub(before), Relaxed);
        }
    }

    fn accounts(&self) -> [&Account; 2] {
        [&self.ledger.accounts[self.category as usize], &self.item]
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set_used(0);
        for account in self.accounts() {
            account.reserved.fetch_sub(self.reserved_bytes, Relaxed);
        }
        self.ledger.total.fetch_sub(self.reserved_bytes, Relaxed);
    }
}
