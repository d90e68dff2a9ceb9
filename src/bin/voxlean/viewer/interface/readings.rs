//! What the interface shows.

use voxlean::Hit;

use crate::viewer::{history::History, scene::Scene, timer::PASSES};

pub struct Readings<'a> {
    pub scene: &'a Scene,
    pub history: &'a History,
    pub gpu_milliseconds: Option<[f64; PASSES.len()]>,
    pub aim: Option<Hit>,
    pub has_mouse: bool,
    /// Whether the aim is a finger's.
    pub has_tapped: bool,
}
