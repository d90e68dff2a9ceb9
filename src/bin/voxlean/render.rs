//! `voxlean render`: one finished frame as a PNG.

use std::path::Path;

use crate::{
    Result,
    args::{QualityArg, SceneArgs},
    console,
    device::DrawOrder,
    offscreen::Offscreen,
    output::OutputFile,
};

pub fn run(scene: &SceneArgs, output: &Path) -> Result<()> {
    let output = OutputFile::at(output, &["png"])?;
    let scene = &SceneArgs { quality: scene.quality.or(Some(QualityArg::High)), ..scene.clone() };
    // Where a budget ends the terrain depends on the order in which it arrives.
    let reproducible = scene.vram_budget.is_some() && scene.world.workers.is_none();
    let mut offscreen = Offscreen::load(scene, reproducible, DrawOrder::Fixed)?;
    offscreen.draw_finished()?;
    console::report_warnings(&offscreen.world);
    let horizon = offscreen.renderer.memory().horizon;
    console::warn(horizon.map(|blocks| {
        format!("the budget ends the terrain {blocks} blocks from the camera; raise --vram-budget to see more")
    }));
    output.save(&offscreen.gpu.read(&offscreen.color)?)
}
