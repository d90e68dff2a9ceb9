//! `voxlean render`: one finished frame as a PNG.

use std::path::Path;

use voxlean::{Image, wgpu};

use crate::{Result, args::SceneArgs, console, offscreen::Offscreen};

pub fn run(scene: &SceneArgs, output: &Path) -> Result<()> {
    let offscreen = Offscreen::draw(scene)?;
    console::report_warnings(&offscreen.world);
    save_png(&read_frame(&offscreen)?, output)
}

pub fn save_png(image: &Image, path: &Path) -> Result<()> {
    if !path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png")) {
        return Err(format!(
            "{}: the picture is a PNG; give the output a name that ends in .png",
            path.display()
        )
        .into());
    }
    let [width, height] = image.size();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.rgba())?;
    writer.finish()?;
    std::fs::write(path, bytes).map_err(|error| {
        format!("{}: cannot be written ({error}); choose another output", path.display()).into()
    })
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
