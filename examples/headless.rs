//! Draws the generated world to `headless.png`, without a window: `cargo run --example headless`

use voxlean::{Blocks, Camera, Generator, Image, Options, Renderer, Target, World, wgpu::*};

const SIZE: Extent3d = Extent3d { width: 640, height: 360, depth_or_array_layers: 1 };
const ROW_BYTES: u32 = SIZE.width * 4;
const FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let adapter = pollster::block_on(Instance::default().request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

    let blocks = Blocks::vanilla();
    let mut world = World::new(blocks.clone(), Generator::new(&blocks, 7));
    let mut renderer = Renderer::new(&device, Options::default())?;
    let target = Target::new([SIZE.width, SIZE.height], FORMAT);
    let view = renderer.add_view(target, Camera::looking_at([0.0, 110.0, 0.0], [70.0; 3]))?;
    while !renderer.progress().is_finished() {
        queue.submit(renderer.prepare(&mut world)?);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }

    let [color, depth] = [FORMAT, target.depth].map(|format| {
        let texture = device.create_texture(&TextureDescriptor {
            label: None,
            size: SIZE,
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    });
    let attachment = RenderPassColorAttachment {
        view: &color,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    let pass = RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        depth_stencil_attachment: Some(target.depth_attachment(&depth)),
        ..Default::default()
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    renderer.render(view, &mut encoder.begin_render_pass(&pass));

    let size = u64::from(ROW_BYTES * SIZE.height);
    let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
    let readback = BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    let buffer = device.create_buffer(&readback);
    let layout = TexelCopyBufferLayout { bytes_per_row: Some(ROW_BYTES), ..Default::default() };
    let rows = TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(color.texture().as_image_copy(), rows, SIZE);
    encoder.map_buffer_on_submit(&buffer, MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(PollType::wait_indefinitely())?;
    let picture = Image::new(target.size, &buffer.get_mapped_range(..)?)?;
    Ok(std::fs::write("headless.png", picture.to_png()?)?)
}
