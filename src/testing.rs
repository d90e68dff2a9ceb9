//! What the unit tests share.

use proptest::{prelude::ProptestConfig, test_runner::RngSeed};

/// So many cases, and the same ones in every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}
