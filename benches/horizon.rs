//! What the horizon costs: the generated world loaded and flown over at 16,384 blocks, against 512.
//!
//! Loading is timed by the clock, on all cores, and a frame by the render thread's CPU time. The last
//! line is JSON.

mod host;

use std::time::{Duration, Instant};

use host::{Host, Result, median_ms};
use serde_json::json;
use voxlean::{Blocks, Camera, Generator, Options, Reach, Renderer, World, wgpu};

const FRAMES: u32 = 60;
const BLOCKS_A_FRAME: f64 = 100.0 / 60.0;

fn camera(blocks: f64) -> Camera {
    Camera::looking_at([45.0, 110.0, -blocks], [45.0, 109.7, -blocks - 1.0])
}

/// The seconds of loading, the median milliseconds of a frame, and the reserved MiB.
fn measure(host: &Host, distance: u32) -> Result<[f64; 3]> {
    let (blocks, mut options) = (Blocks::vanilla(), Options::default());
    (options.reach, options.workers) =
        (Reach::Distance(distance), std::thread::available_parallelism()?.get());
    let mut world = World::new(blocks.clone(), Generator::new(&blocks, 0));
    let mut renderer = Renderer::new(&host.device, options)?;
    let (view, start) = (renderer.add_view(host.target, camera(0.0))?, Instant::now());
    while !renderer.progress().is_finished() {
        host.queue.submit(renderer.prepare(&mut world)?);
        host.device.poll(wgpu::PollType::wait_indefinitely())?;
        std::thread::sleep(Duration::from_millis(16));
    }
    let (loading, bytes) = (start.elapsed(), renderer.memory().total().reserved_bytes);
    let frames = (0..FRAMES).map(|frame| {
        renderer.set_camera(view, camera(f64::from(frame) * BLOCKS_A_FRAME))?;
        host.time(|| {
            host.submit(renderer.prepare(&mut world)?, |pass| renderer.render(view, pass));
            Ok(())
        })
    });
    Ok([
        loading.as_secs_f64(),
        median_ms(frames.collect::<Result<_>>()?),
        bytes as f64 / f64::from(1 << 20),
    ])
}

fn main() -> Result<()> {
    let host = Host::new([160, 90])?;
    println!("{}", host.adapter);
    let [near, far] = [512, 16_384].map(|distance| {
        measure(&host, distance).inspect(|[seconds, ms, mebibytes]| {
            println!("{distance:>6} blocks load in {seconds:.2} s, take {mebibytes:.1} MiB, and fly at {ms:.2} ms a frame");
        })
    });
    let (near, far) = (near?, far?);
    println!("{}", json!({ "loading": far[0] / near[0], "frame": far[1] / near[1] }));
    Ok(())
}
