//! Loads a scene, and makes its report.

use voxlean::{Atlas, Image, MemoryReport, wgpu};

use super::{fly, page::Pictures};
use crate::{
    Result, args::ProfileArgs, canvas::texture_bytes, console, device::DrawOrder,
    offscreen::Offscreen,
};

/// A larger atlas is shown by one of its mip levels, so that the page stays small enough to send.
const LARGEST_PICTURE_SIDE: u32 = 2048;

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
    report.flight = flight.flatten();
    report.targets_bytes += texture_bytes(color) + canvas.bytes();
    console::report_warnings(world);
    report.warnings = console::shareable_warnings();
    report.block_types = renderer.block_costs(world)?;
    if args.compare {
        report.comparisons = renderer.compare(world)?;
    }

    let mut pictures = Pictures::default();
    if args.html.is_some() {
        pictures.frame = Some(gpu.read(color)?);
        pictures.atlas = renderer.atlas().map(pages).unwrap_or_default();
    }
    Ok((report, pictures))
}

fn pages(atlas: &Atlas) -> Vec<Image> {
    let [width, height] = atlas.page_size();
    let fits = |level: &u32| width.max(height) >> level <= LARGEST_PICTURE_SIDE;
    let level = (0..atlas.level_count()).find(fits).unwrap_or(atlas.level_count() - 1);
    (0..atlas.page_count()).filter_map(|page| atlas.page(page, level)).collect()
}
