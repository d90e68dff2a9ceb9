//! Loads a scene, and makes its report.

use std::path::Path;

use voxlean::{MemoryReport, wgpu};

use super::{fly, page::Pictures};
use crate::{
    Result, args::SceneArgs, canvas::texture_bytes, cli::ProfileArgs, console, device::DrawOrder,
    offscreen::Offscreen,
};

/// The pictures are taken only for `--html`.
pub fn profile(args: &ProfileArgs) -> Result<(MemoryReport, Pictures)> {
    // The peak depends on the order in which terrain arrives, and a verdict must not.
    let reproducible = args.fail_over.is_some();
    let order = DrawOrder::Batched(wgpu::Features::empty());
    let mut offscreen = Offscreen::load(&args.scene, reproducible, order)?;
    let flight = args.fly.map(|frames| fly::ahead(&mut offscreen, frames)).transpose()?;
    offscreen.draw_finished()?;

    let Offscreen { gpu, world, renderer, canvas, color, .. } = &offscreen;
    let mut report = renderer.profile(world);
    report.scene = Some(name(&args.scene));
    report.flight = flight.flatten();
    report.targets_bytes += texture_bytes(color) + canvas.bytes();
    console::report_warnings(world);
    report.warnings = console::shareable_warnings();
    report.block_types = renderer.block_costs(world)?;
    if args.compare {
        report.comparisons = renderer.compare(world)?;
    }

    let pictures = match args.html {
        Some(_) => Pictures::new(Some(gpu.read(color)?), renderer.atlas()),
        None => Pictures::default(),
    };
    Ok((report, pictures))
}

/// Without folders, and the same however the path was spelled.
fn name(SceneArgs { input, world, model, seed, entities, .. }: &SceneArgs) -> String {
    let last_part =
        |path: &Path| Some(path.canonicalize().ok()?.file_name()?.to_string_lossy().into_owned());
    let shown = input.as_deref().or(model.path.as_deref().filter(|_| entities.is_none()));
    let parts = [
        shown.map_or_else(|| Some(format!("the generated world of seed {seed}")), last_part),
        world.dimension.as_ref().filter(|&own| own != "overworld").map(|own| format!("({own})")),
        world.crop.map(|crop| format!("cropped to {crop}")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}
