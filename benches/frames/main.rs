//! What a frame of the generated world costs, by encoding, quality, distance and the camera's motion.
//!
//! `cargo bench --bench frames -- [WIDTHxHEIGHT] [packed] [indexed] [low] [medium] [high] [occlusion] [DISTANCE...]`
//!
//! With `occlusion`, it compares whole frames with and without occlusion culling instead.
//!
//! The device is a host's usual one: wgpu's default validation is on. Each frame is waited for, and
//! figures are medians. The last line is JSON.

#[expect(dead_code, reason = "this benchmark has its own clocks")]
#[path = "../host/mod.rs"]
mod host;
mod occlusion;

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use host::{Host, Result, median_ms};
use serde_json::json;
use voxlean::{
    Blocks, Camera, Generator, Geometry, Mood, Options, Quality, Reach, Renderer, ViewId, World,
    wgpu,
};

const HEADING: &str =
    "encoding quality  distance   camera  render thread       wall        GPU  calls     quads";
const FRAMES: u32 = 60;
const MOST_DETAIL: u32 = 1024;
const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const EYE: [f64; 3] = [45.0, 110.0, -28.0];
/// Each with its radians and its blocks a frame.
const MOTIONS: [(&str, f64, f64); 3] =
    [("still", 0.0, 0.0), ("turning", 0.01, 0.0), ("flying", 0.0, 100.0 / 60.0)];

fn camera(radians: f64, blocks: f64) -> Camera {
    let ([x, y, z], (east, north)) = (EYE, radians.sin_cos());
    Camera::looking_at([x, y, z - blocks], [x + east, y - 0.3, z - blocks - north])
}

/// Timestamps ahead of a frame's uploads and after its pass.
struct GpuClock {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl GpuClock {
    const FEATURES: wgpu::Features = wgpu::Features::TIMESTAMP_QUERY;

    fn new(device: &wgpu::Device) -> Option<Self> {
        use wgpu::BufferUsages as Usages;
        let buffer = |usage| {
            let size = size_of::<[u64; 2]>() as u64;
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let queries =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
        device.features().contains(Self::FEATURES).then(|| Self {
            queries: device.create_query_set(&queries),
            resolved: buffer(Usages::QUERY_RESOLVE | Usages::COPY_SRC),
            readback: buffer(Usages::COPY_DST | Usages::MAP_READ),
        })
    }

    /// Made ahead of the frame, so that they cost its thread next to nothing.
    fn marks(&self, device: &wgpu::Device) -> [wgpu::CommandBuffer; 2] {
        [0, 1].map(|index| {
            let mut encoder = device.create_command_encoder(&Default::default());
            // In a pass, as Apple's GPUs take none outside one.
            let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(index),
                end_of_pass_write_index: None,
            });
            encoder
                .begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes });
            encoder.finish()
        })
    }

    fn read(&self, Host { device, queue, .. }: &Host) -> Result<Duration> {
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readback, 0, None);
        encoder.map_buffer_on_submit(&self.readback, wgpu::MapMode::Read, .., drop);
        queue.submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        let [start, end]: [u64; 2] =
            bytemuck::pod_read_unaligned(&self.readback.get_mapped_range(..)?);
        self.readback.unmap();
        let nanoseconds =
            end.saturating_sub(start) as f64 * f64::from(queue.get_timestamp_period());
        Ok(Duration::from_nanos(nanoseconds as u64))
    }
}

struct Scene {
    world: World,
    renderer: Renderer,
    view: ViewId,
}

#[derive(Default)]
struct Times {
    render_thread: Vec<Duration>,
    wall: Vec<Duration>,
    gpu: Vec<Duration>,
}

impl Scene {
    fn load(
        host: &Host,
        geometry: Geometry,
        quality: Quality,
        distance: u32,
        detail: Option<u32>,
    ) -> Result<Self> {
        let (blocks, mut options) = (Blocks::vanilla(), Options::default());
        (options.geometry, options.reach) = (Some(geometry), Reach::Distance(distance));
        (options.detail, options.quality) = (detail, quality);
        let world = World::new(blocks.clone(), Generator::new(&blocks, 0));
        let mut renderer = Renderer::new(&host.device, options)?;
        let view = renderer.add_view(host.target, camera(0.0, 0.0))?;
        let mut scene = Self { world, renderer, view };
        scene.settle(host).map(|()| scene)
    }

    fn settle(&mut self, host: &Host) -> Result<()> {
        loop {
            host.queue.submit(self.renderer.prepare(&mut self.world)?);
            host.device.poll(wgpu::PollType::wait_indefinitely())?;
            if self.renderer.progress().is_finished() {
                return Ok(());
            }
            std::thread::sleep(Duration::from_millis(4));
        }
    }

    /// No frame takes less than a display's, so that the workers have their time.
    fn frame(&mut self, host: &Host, clock: Option<&GpuClock>, times: &mut Times) -> Result<()> {
        let [before, after] = clock.map_or([None, None], |own| own.marks(&host.device).map(Some));
        let (start, thread) = (Instant::now(), ThreadTime::now());
        let uploads = self.renderer.prepare(&mut self.world)?;
        let pass = host.pass(|pass| self.renderer.render(self.view, pass));
        host.queue.submit(before.into_iter().chain(uploads).chain([pass]).chain(after));
        // Windows counts a thread's time in steps of a whole frame.
        times.render_thread.push(if cfg!(windows) { start.elapsed() } else { thread.elapsed() });
        host.device.poll(wgpu::PollType::wait_indefinitely())?;
        times.wall.push(start.elapsed());
        times.gpu.extend(clock.map(|clock| clock.read(host)).transpose()?);
        std::thread::sleep(FRAME_TIME.saturating_sub(start.elapsed()));
        Ok(())
    }
}

fn measure(
    host: &Host,
    geometry: Geometry,
    quality: Quality,
    distance: u32,
) -> Result<Vec<serde_json::Value>> {
    let mut scene =
        Scene::load(host, geometry, quality, distance, Some(distance.min(MOST_DETAIL)))?;
    let clock = GpuClock::new(&host.device);
    let [encoding, quality] =
        [format!("{geometry:?}"), format!("{quality:?}")].map(|name| name.to_lowercase());
    let mut rows = Vec::new();
    for (motion, radians, blocks) in MOTIONS {
        let mut times = Times::default();
        for frame in (0..FRAMES).map(f64::from) {
            scene.renderer.set_camera(scene.view, camera(frame * radians, frame * blocks))?;
            let mut mood = Mood::default();
            mood.clock = frame * FRAME_TIME.as_secs_f64();
            scene.renderer.set_mood(mood);
            scene.frame(host, clock.as_ref(), &mut times)?;
        }
        let stats = scene.renderer.frame_stats(scene.view)?;
        let (thread, wall) = (median_ms(times.render_thread), median_ms(times.wall));
        let gpu = clock.is_some().then(|| median_ms(times.gpu));
        let shown = gpu.map_or("-".into(), |gpu| format!("{gpu:.3}"));
        let (calls, quads) = (stats.calls, stats.quads_drawn);
        println!(
            "{encoding:<9}{quality:<8}{distance:>9}{motion:>9}{thread:>15.3}{wall:>11.3}{shown:>11}{calls:>7}{quads:>10}"
        );
        rows.push(json!({
            "encoding": encoding, "quality": quality, "distance": distance, "camera": motion, "render_thread_ms": thread,
            "wall_ms": wall, "gpu_ms": gpu, "calls": calls, "quads_drawn": quads,
        }));
    }
    Ok(rows)
}

fn main() -> Result<()> {
    let (mut size, mut geometries, mut distances) = ([1920, 1080], Vec::new(), Vec::new());
    let (mut qualities, mut has_occlusion) = (Vec::new(), false);
    for word in std::env::args().skip(1) {
        match (word.as_str(), word.split_once('x')) {
            ("--bench", _) => {}
            ("packed", _) => geometries.push(Geometry::Packed),
            ("indexed", _) => geometries.push(Geometry::Indexed),
            ("low", _) => qualities.push(Quality::Low),
            ("medium", _) => qualities.push(Quality::Medium),
            ("high", _) => qualities.push(Quality::High),
            ("occlusion", _) => has_occlusion = true,
            (_, Some((width, height))) => size = [width.parse()?, height.parse()?],
            _ => distances.push(word.parse().map_err(|_| format!("`{word}` is no distance"))?),
        }
    }
    if geometries.is_empty() {
        geometries.push(Geometry::Packed);
        geometries.extend((!has_occlusion).then_some(Geometry::Indexed));
    }
    if qualities.is_empty() {
        qualities = vec![Quality::Low, Quality::High];
    }
    if distances.is_empty() {
        distances = if has_occlusion { vec![4096] } else { vec![256, 512, 1024] };
    }

    let host = Host::with_features(size, Renderer::WANTED_FEATURES | GpuClock::FEATURES)?;
    println!("{}×{} on {}, in milliseconds", size[0], size[1], host.adapter);
    let (heading, measure): (_, fn(&_, _, _, _) -> _) = match has_occlusion {
        true => (occlusion::HEADING, occlusion::measure),
        false => (HEADING, measure),
    };
    println!("{heading}");
    let mut rows = Vec::new();
    for geometry in geometries {
        for &distance in &distances {
            for &quality in &qualities {
                rows.append(&mut measure(&host, geometry, quality, distance)?);
            }
        }
    }
    println!("{}", json!({ "adapter": host.adapter, "size": size, "rows": rows }));
    Ok(())
}
