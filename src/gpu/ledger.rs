//! Counts video memory. An entry lasts as long as its [`Charge`], so nothing can be forgotten.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::Relaxed},
};

/// An amount of video memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// What holds data.
    pub used_bytes: u64,
    /// What was asked of the device: the used bytes and the room beside them.
    pub reserved_bytes: u64,
}

impl std::ops::Add for Usage {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            used_bytes: self.used_bytes + other.used_bytes,
            reserved_bytes: self.reserved_bytes + other.reserved_bytes,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Category {
    Terrain,
    Atlas,
    Entities,
    Staging,
}

#[derive(Default)]
struct Account {
    used: AtomicU64,
    reserved: AtomicU64,
}

#[derive(Clone, Default)]
pub(super) struct Ledger([Arc<Account>; 4]);

impl Ledger {
    pub fn charge(&self, category: Category, reserved_bytes: u64) -> Charge {
        let account = self.0[category as usize].clone();
        account.reserved.fetch_add(reserved_bytes, Relaxed);
        Charge { account, reserved_bytes, used_bytes: AtomicU64::new(0) }
    }

    pub fn usage(&self, category: Category) -> Usage {
        let account = &self.0[category as usize];
        Usage {
            used_bytes: account.used.load(Relaxed),
            reserved_bytes: account.reserved.load(Relaxed),
        }
    }
}

/// One resource's entry in the ledger.
pub(crate) struct Charge {
    account: Arc<Account>,
    reserved_bytes: u64,
    used_bytes: AtomicU64,
}

impl Charge {
    pub fn set_used(&self, bytes: u64) {
        debug_assert!(bytes <= self.reserved_bytes);
        let before = self.used_bytes.swap(bytes, Relaxed);
        self.account.used.fetch_add(bytes.wrapping_sub(before), Relaxed);
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.set_used(0);
        self.account.reserved.fetch_sub(self.reserved_bytes, Relaxed);
    }
}
