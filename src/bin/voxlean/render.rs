//! `voxlean render`: one finished frame as a PNG.

use std::path::Path;

use voxlean::{Image, wgpu};

use crate::{Result, args::SceneArgs, console, offscreen::Offscreen, picture::PictureFile};

pub fn run(scene: &SceneArgs, output: &Path) -> Result<()> {
    let output = PictureFile::at(output)?;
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
    output.save(&read_frame(&offscreen)?)
}

fn read_frame(offscreen: &Offscreen) -> Result<Image> {
    let Offscreen { gpu, color, .. } = offscreen;
    let row_bytes = color.width() * 4;
    let pitch = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("readback"),
        size: u64::from(pitch) * u64::from(color.height()),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
    encoder.copy_texture_to_buffer(
        color.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        color.size(),
    );
    // A mapping that failed shows when its range is asked for.
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    gpu.queue.submit([encoder.finish()]);
    offscreen.wait()?;
    let padded = buffer.get_mapped_range(..)?;
    let rows: Vec<&[u8]> =
        padded.chunks(pitch as usize).map(|row| &row[..row_bytes as usize]).collect();
    Ok(Image::new([color.width(), color.height()], &rows.concat())?)
}
