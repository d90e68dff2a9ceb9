//! Numbers words in the order that they are first seen, without a branch on whether one is new.

use std::{fmt, hint::select_unpredictable};

/// At most half of the slots are ever taken.
const SLOTS: usize = 1 << 13;

/// Holds up to 4,096 words.
pub(super) struct KeySet {
    /// By hash: a place in `keys`, or 0.
    slots: Box<[u16; SLOTS]>,
    /// From place 1 on.
    keys: Box<[u64; SLOTS]>,
    count: u16,
}

/// Keeps the count in a register while many words are numbered.
pub(super) struct Adder<'a> {
    slots: &'a mut [u16; SLOTS],
    keys: &'a mut [u64; SLOTS],
    count: u16,
    final_count: &'a mut u16,
}

impl KeySet {
    #[inline(always)]
    pub fn adder(&mut self) -> Adder<'_> {
        Adder {
            slots: &mut self.slots,
            keys: &mut self.keys,
            count: self.count,
            final_count: &mut self.count,
        }
    }

    /// By number.
    pub fn list(&self) -> &[u64] {
        &self.keys[1..=self.count.into()]
    }

    pub fn clear(&mut self) {
        self.slots.fill(0);
        self.count = 0;
    }
}

impl Adder<'_> {
    #[inline(always)]
    pub fn number(&mut self, key: u64) -> u32 {
        self.keys[(usize::from(self.count) + 1) % SLOTS] = key;
        let mut slot = ((key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> (64 - SLOTS.ilog2())) as usize;
        let is_anothers =
            |place: u16| (self.keys[usize::from(place) % SLOTS] ^ key).min(place.into()) != 0;
        while is_anothers(self.slots[slot]) {
            slot = (slot + 1) % SLOTS;
        }
        let is_new = self.slots[slot] == 0;
        self.count += u16::from(is_new);
        let place = select_unpredictable(is_new, self.count, self.slots[slot]);
        self.slots[slot] = place;
        u32::from(place) - 1
    }
}

impl Drop for Adder<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.final_count = self.count;
    }
}

impl Default for KeySet {
    fn default() -> Self {
        Self { slots: bytemuck::zeroed_box(), keys: bytemuck::zeroed_box(), count: 0 }
    }
}

impl fmt::Debug for KeySet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.list()).finish()
    }
}
