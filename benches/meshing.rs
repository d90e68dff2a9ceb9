//! The mesher's time on generated terrain, from the same code natively and in a page.
//! `scripts/bench-page` runs both, and gives their ratio.

use std::hint::black_box;

use voxlean::{Blocks, ChunkPos, Generator, Mesher, World};
use web_time::Instant;

const ROUNDS: usize = 15;

/// For each chunk, in the fastest round. The first has loaded and lit them.
#[cfg_attr(target_family = "wasm", wasm_bindgen::prelude::wasm_bindgen)]
pub fn microseconds() -> f64 {
    let blocks = Blocks::vanilla();
    let world = World::new(blocks.clone(), Generator::new(&blocks, 7));
    let corners = (0..6).flat_map(|x| (0..6).flat_map(move |z| (0..4).map(move |y| [x, y, z])));
    let chunks =
        Vec::from_iter(corners.map(|corner| ChunkPos::containing(corner.map(|own| own * 32))));
    let mut mesher = Mesher::default();
    let round = |_| {
        let start = Instant::now();
        for &chunk in &chunks {
            black_box(mesher.mesh(&world, chunk).expect("the generator has every chunk"));
        }
        start.elapsed().as_secs_f64() * 1e6 / chunks.len() as f64
    };
    (0..ROUNDS).map(round).fold(f64::INFINITY, f64::min)
}

fn main() {
    if cfg!(not(target_family = "wasm")) {
        println!("{:.1}", microseconds());
    }
}
