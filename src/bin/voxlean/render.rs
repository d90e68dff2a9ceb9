//! `voxlean render`: one finished frame as a PNG.

use std::path::Path;

use voxlean::wgpu;

use crate::{Result, args::SceneArgs, console, offscreen::Offscreen, output::OutputFile};

pub fn run(scene: &SceneArgs, output: &Path) -> Result<()> {
    let output = OutputFile::at(output, &["png"])?;
    // Where a budget ends the terrain depends on the order in which it arrives.
    let workers = match (scene.vram_budget, scene.world.workers) {
        (Some(_), None) => 0,
        _ => scene.world.workers_or_all_cores(),
    };
    // Unbatched draws have a fixed order, so not even a tie in depth depends on the workers' timing.
    let mut offscreen = Offscreen::load(scene, workers, wgpu::Features::empty())?;
    offscreen.draw_finished()?;
    console::report_warnings(&offscreen.world);
    let horizon = offscreen.renderer.memory().horizon;
    console::warn(horizon.map(|blocks| {
        format!("the budget ends the terrain {blocks} blocks from the camera; raise --vram-budget to see more")
    }));
    output.save(&offscreen.gpu.read(&offscreen.color)?)
}
