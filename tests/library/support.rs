//! Small things that many tests need.

use proptest::{
    prelude::Rng,
    test_runner::{Config, RngAlgorithm, RngSeed, TestRng},
};
use voxlean::{Block, BlockId, Blocks, Generator, Image, World};

/// The same `cases` on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x5eed),
        failure_persistence: None,
        max_shrink_iters: 16,
        ..Config::default()
    }
}

pub struct Random(TestRng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, [seed.to_le_bytes(); 4].as_flattened()))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Any point of the cube that reaches `half` from the origin.
    pub fn vector(&mut self, half: f64) -> glam::DVec3 {
        [(); 3]
            .map(|()| (f64::from(self.0.next_u32()) / f64::from(u32::MAX) * 2.0 - 1.0) * half)
            .into()
    }

    /// A point of the cube from `min` to `max` on every axis.
    pub fn point(&mut self, min: i32, max: i32) -> [i32; 3] {
        [(); 3].map(|()| min + self.below((max - min + 1) as usize) as i32)
    }
}

pub fn image(side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Image {
    let rgba: Vec<u8> =
        (0..side * side).flat_map(|index| texel(index % side, index / side)).collect();
    Image::new([side; 2], &rgba).unwrap()
}

/// A block of one flat colour.
pub fn painted(name: &str, rgba: [u8; 4]) -> Block {
    Block::new(name).image(image(16, |_, _| rgba))
}

pub fn state(world: &World, state: &str) -> BlockId {
    world.blocks().state(state).unwrap()
}

/// A world of vanilla blocks, filled with each `(from, to, state)` in turn.
pub fn built(boxes: &[([i32; 3], [i32; 3], &str)]) -> World {
    let mut world = World::empty(Blocks::vanilla());
    for &(from, to, name) in boxes {
        let block = state(&world, name);
        world.edit(|edit| edit.fill(from, to, block)).unwrap();
    }
    world
}

/// Blocks of many shapes, strewn within 4 cells of `middle`.
pub fn jumble(random: &mut Random, middle: [i32; 3]) -> World {
    let states = [
        "stone",
        "oak_slab[type=top]",
        "oak_stairs[shape=inner_left]",
        "oak_fence[north=true,east=true]",
        "glass_pane[west=true]",
        "short_grass",
        "wall_torch",
        "white_banner[rotation=3]",
        "cauldron",
        "white_carpet",
        "lectern",
        "oak_door",
        "rail[shape=ascending_east]",
        "piston_head",
    ];
    let strew = |_| {
        let at = (glam::IVec3::from(middle) + glam::IVec3::from(random.point(-4, 4))).into();
        (at, at, random.pick(&states))
    };
    built(&Vec::from_iter((0..90).map(strew)))
}

/// Every point from `min` to `max`, both included.
pub fn points(min: [i32; 3], max: [i32; 3]) -> impl Iterator<Item = [i32; 3]> {
    (min[0]..=max[0]).flat_map(move |x| {
        (min[1]..=max[1]).flat_map(move |y| (min[2]..=max[2]).map(move |z| [x, y, z]))
    })
}

pub fn generated() -> World {
    let blocks = Blocks::vanilla();
    World::new(blocks.clone(), Generator::new(&blocks, 2))
}
