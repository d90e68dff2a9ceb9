//! `voxlean render`: one finished frame as a PNG.

use std::path::Path;

use glam::DVec3;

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
    let picture = offscreen.gpu.read(&offscreen.color)?;
    output.save(&picture)?;
    if let Some(landmark) = offscreen.landmark
        && !offscreen.shows_terrain(&picture)?
    {
        console::warn([format!("no terrain is in view; {}", remedy(scene, landmark))]);
    }
    Ok(())
}

fn remedy(scene: &SceneArgs, landmark: DVec3) -> String {
    let [x, y, z] = landmark.floor().to_array();
    if scene.eye.is_some() || scene.look_at.is_some() {
        format!("turn the camera towards {x},{y},{z}, and move it nearer or raise --distance")
    } else if scene.distance.is_some() {
        "raise --distance, or leave it out".into()
    } else {
        "`voxlean inspect` tells which blocks there are, and where to put --look-at".into()
    }
}
