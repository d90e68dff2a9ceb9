//! What wgpu's allocator reserves, against the budget and the ledger.
