//! What it costs to read the ledger's totals in every frame, while terrain streams.
//!
//! Every other frame of one flight reads them. The last line is JSON, with the median of those
//! frames over the median of the others.

mod host;

use std::{hint::black_box, time::Duration};

use host::{Host, Result, median_ms};
use serde_json::json;
use voxlean::{Blocks, Camera, Generator, Options, Renderer, World};

const FRAMES: u32 = 600;
const READINGS: u32 = 100_000;

fn main() -> Result<()> {
    let (host, blocks) = (Host::new([64, 64])?, Blocks::vanilla());
    let mut world = World::new(blocks.clone(), Generator::new(&blocks, 0));
    let mut renderer = Renderer::new(&host.device, Options::default())?;
    let camera = |x: f64| Camera::looking_at([x, 140.0, 0.0], [x + 60.0, 100.0, 0.0]);
    let view = renderer.add_view(host.target, camera(0.0))?;
    // Frames of nothing are so quick that the flight would end before any terrain came.
    while !renderer.progress().is_finished() {
        host.queue.submit(renderer.prepare(&mut world)?);
        host.device.poll(wgpu::PollType::wait_indefinitely())?;
        std::thread::sleep(Duration::from_millis(4));
    }

    let mut times: [Vec<Duration>; 2] = Default::default();
    for frame in 0..FRAMES {
        let is_reading = frame % 2 == 1;
        renderer.set_camera(view, camera(frame.into()))?;
        times[usize::from(is_reading)].push(host.time(|| {
            host.submit(renderer.prepare(&mut world)?, |pass| renderer.render(view, pass));
            black_box(is_reading.then(|| renderer.memory()));
            Ok(())
        })?);
    }
    let [without, with] = times.map(median_ms);
    let readings = host.time(|| {
        (0..READINGS).for_each(|_| drop(black_box(renderer.memory())));
        Ok(())
    })?;
    let (reading_ns, ratio) = ((readings / READINGS).as_nanos() as u64, with / without);
    println!(
        "{}: a frame takes {without:.3} ms, and {with:.3} with a reading of {reading_ns} ns",
        host.adapter
    );
    println!("{}", json!({ "ratio": ratio, "frame_ms": without, "reading_ns": reading_ns }));
    Ok(())
}
