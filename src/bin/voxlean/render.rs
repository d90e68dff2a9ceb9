//! `voxlean render`: one finished frame as a PNG.

use std::path::Path;

use voxlean::wgpu;

use crate::{Result, args::SceneArgs, console, offscreen::Offscreen, output::OutputFile};

pub fn run(scene: &SceneArgs, output: &Path) -> Result<()> {
    let output = OutputFile::at(output, &["png"])?;
    // Where a budget ends the terrain depends on the order in which it arrives.
    let reproducible = scene.vram_budget.is_some() && scene.world.workers.is_none();
    // Unbatched draws have a fixed order, so not even a tie in depth depends on the workers' timing.
    let mut offscreen = Offscreen::load(scene, reproducible, wgpu::Features::empty())?;
    offscreen.draw_finished()?;
    console::report_warnings(&offscreen.world);
    let horizon = offscreen.renderer.memory().horizon;
    console::warn(horizon.map(|blocks| {
        format!("the budget ends the terrain {blocks} blocks from the camera; raise --vram-budget to see more")
    }));
    output.save(&offscreen.gpu.read(&offscreen.color)?)
}
