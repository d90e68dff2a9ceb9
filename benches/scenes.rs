//! Loads the generated world with one worker and with more, with and without an edit in every frame,
//! and draws it in both encodings.
//!
//! Times are by the clock, and a frame's includes the GPU's. Contestants take turns, and each one's
//! fastest round counts. The last line is JSON.

#[expect(dead_code, reason = "this benchmark does not time the render thread")]
mod host;

use std::time::{Duration, Instant};

use host::{Host, Result};
use serde_json::json;
use voxlean::{
    BlockId, Blocks, Camera, Generator, Geometry, Options, Progress, Reach, Renderer, ViewId,
    World, wgpu,
};

const ROUNDS: usize = 3;
const EDITED_PIECES: u32 = 8;

#[derive(Clone, Copy)]
struct Load {
    geometry: Geometry,
    workers: usize,
    distance: u32,
    has_edits: bool,
}

struct Scene {
    world: World,
    renderer: Renderer,
    view: ViewId,
    /// From the first frame on, and so without compiling shaders.
    loading: Duration,
}

impl Scene {
    fn load(
        host: &Host,
        Load { geometry, workers, distance, mut has_edits }: Load,
    ) -> Result<Self> {
        let (blocks, mut options) = (Blocks::vanilla(), Options::default());
        (options.geometry, options.workers, options.reach) =
            (Some(geometry), workers, Reach::Distance(distance));
        let mut world = World::new(blocks.clone(), Generator::new(&blocks, 0));
        let mut renderer = Renderer::new(&host.device, options)?;
        let view = renderer
            .add_view(host.target, Camera::looking_at([45.0, 110.0, -28.0], [0.0, 80.0, -90.0]))?;
        let lamp = [blocks.state("glowstone")?, BlockId::AIR];
        let start = Instant::now();
        for frame in 0.. {
            if has_edits {
                world.edit(|edit| edit.set([45, 108, -32], lamp[frame % 2]))?;
            }
            host.queue.submit(renderer.prepare(&mut world)?);
            host.device.poll(wgpu::PollType::wait_indefinitely())?;
            // Edits never let it finish, so they end once only their own pieces can be left.
            let Progress { pending, total, .. } = renderer.progress();
            if pending == 0 {
                break;
            }
            has_edits &= pending > EDITED_PIECES || total == 1;
            std::thread::sleep(Duration::from_millis(16));
        }
        Ok(Self { world, renderer, view, loading: start.elapsed() })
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
    let usual = Load {
        geometry: Geometry::Packed,
        workers: Options::default().workers,
        distance: 512,
        has_edits: false,
    };
    let loading =
        |loads: [Load; 2]| race(|contestant| Ok(Scene::load(host, loads[contestant])?.loading));
    let workers = std::thread::available_parallelism()?.get().clamp(2, 8);
    let [one, many] = loading([1, workers].map(|workers| Load { workers, ..usual }))?;
    let [calm, edited] = loading([false, true].map(|has_edits| Load { has_edits, ..usual }))?;
    let near = |geometry| Scene::load(host, Load { geometry, distance: 256, ..usual });
    let mut scenes = [near(Geometry::Packed)?, near(Geometry::Indexed)?];
    let [packed, indexed] =
        race(|contestant| scenes[contestant].draw(host))?.map(|seconds| seconds * 1e3);
    println!(
        "{}\nloading takes {one:.2} s with one worker, and {many:.2} with {workers}",
        host.adapter
    );
    println!("it takes {calm:.2} s with the default, and {edited:.2} with an edit in every frame");
    println!("a frame takes {packed:.1} ms packed, and {indexed:.1} indexed");
    let ratios = json!({
        "workers": workers, "speed_up": one / many, "with_edits": edited / calm, "packed_frame": packed / indexed,
    });
    println!("{ratios}");
    Ok(())
}
