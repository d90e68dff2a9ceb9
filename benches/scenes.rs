//! Loads the generated world with one worker and with two, and draws it in both encodings.
//!
//! Times are by the clock, and a frame's includes the GPU's. Contestants take turns, and each one's
//! fastest round counts. The last line is JSON.

#[expect(dead_code, reason = "this benchmark does not time the render thread")]
mod host;

use std::time::{Duration, Instant};

use host::{Host, Result};
use serde_json::json;
use voxlean::{Blocks, Camera, Generator, Geometry, Options, Reach, Renderer, ViewId, World, wgpu};

const ROUNDS: usize = 5;

struct Scene {
    world: World,
    renderer: Renderer,
    view: ViewId,
    /// From the first frame on, and so without compiling shaders.
    loading: Duration,
}

impl Scene {
    fn load(host: &Host, geometry: Geometry, workers: usize) -> Result<Self> {
        let (blocks, mut options) = (Blocks::vanilla(), Options::default());
        (options.geometry, options.workers, options.reach) =
            (Some(geometry), workers, Reach::Distance(256));
        let mut world = World::new(blocks.clone(), Generator::new(&blocks, 0));
        let mut renderer = Renderer::new(&host.device, options)?;
        let view = renderer
            .add_view(host.target, Camera::looking_at([45.0, 110.0, -28.0], [0.0, 80.0, -90.0]))?;
        let start = Instant::now();
        loop {
            host.queue.submit(renderer.prepare(&mut world)?);
            host.device.poll(wgpu::PollType::wait_indefinitely())?;
            if renderer.progress().is_finished() {
                return Ok(Self { world, renderer, view, loading: start.elapsed() });
            }
            std::thread::sleep(Duration::from_millis(16));
        }
    }

    fn draw(&mut self, host: &Host) -> Result<Duration> {
        let start = Instant::now();
        host.submit(self.renderer.prepare(&mut self.world)?, |pass| {
            self.renderer.render(self.view, pass)
        });
        Ok(host.device.poll(wgpu::PollType::wait_indefinitely()).map(|_| start.elapsed())?)
    }
}

/// The seconds of two contestants.
fn race(mut turn: impl FnMut(usize) -> Result<Duration>) -> Result<[f64; 2]> {
    let mut seconds = [f64::INFINITY; 2];
    for contestant in (0..2).cycle().take(2 * ROUNDS) {
        seconds[contestant] = seconds[contestant].min(turn(contestant)?.as_secs_f64());
    }
    Ok(seconds)
}

fn main() -> Result<()> {
    let host = &Host::new([640, 360])?;
    let [one, two] =
        race(|contestant| Ok(Scene::load(host, Geometry::Packed, contestant + 1)?.loading))?;
    let mut scenes =
        [Scene::load(host, Geometry::Packed, 2)?, Scene::load(host, Geometry::Indexed, 2)?];
    let [packed, indexed] =
        race(|contestant| scenes[contestant].draw(host))?.map(|seconds| seconds * 1e3);
    println!("{}\nloading takes {one:.2} s with one worker, and {two:.2} with two", host.adapter);
    println!("a frame takes {packed:.1} ms packed, and {indexed:.1} indexed");
    println!("{}", json!({ "two_workers": one / two, "packed_frame": packed / indexed }));
    Ok(())
}
