//! Whole frames of a turning camera, with occlusion culling over those without.
//!
//! Rounds alternate, and each figure is the median of a kind's frames. The process's CPU time has a
//! software rasteriser's in it, and suffers less than the clock from other programs.

use std::time::{Duration, Instant};

use cpu_time::{ProcessTime, ThreadTime};
use serde_json::json;
use voxlean::{Camera, Geometry, Quality, wgpu};

use crate::{
    EYE, Scene,
    host::{Host, Result, attachments, median_ms},
};

pub const HEADING: &str =
    "encoding quality  distance        camera     quads      with   wall  process  render thread";
const ROUNDS: u32 = 2;
/// Of a round: those that come to rest, and those that are timed.
const FRAMES: [u32; 2] = [2, 3];
const RADIANS_A_FRAME: f64 = 0.01;
const EYE_HEIGHT: f64 = 1.6;

struct Attachments {
    color: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Attachments {
    fn new(Host { device, target, .. }: &Host) -> Self {
        let [color, depth] = attachments(device, target, wgpu::TextureUsages::TEXTURE_BINDING);
        Self { color, depth }
    }

    /// By the clock, for the process and for this thread.
    fn frame(&self, host: &Host, scene: &mut Scene, culls: bool) -> Result<[Duration; 3]> {
        let (Self { color, depth }, Scene { world, renderer, view }) = (self, scene);
        let (start, process, thread) = (Instant::now(), ProcessTime::now(), ThreadTime::now());
        let uploads = renderer.prepare(world)?;
        let mut encoder = host.device.create_command_encoder(&Default::default());
        if culls {
            renderer
                .render_occluders(*view, &mut host.target.begin_pass(&mut encoder, color, depth));
            renderer.cull_occluded(*view, &mut encoder, depth.texture())?;
            renderer.render(*view, &mut self.resume(&mut encoder));
        } else {
            renderer.render(*view, &mut host.target.begin_pass(&mut encoder, color, depth));
        }
        host.queue.submit(uploads.chain([encoder.finish()]));
        let thread = thread.elapsed();
        host.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok([start.elapsed(), process.elapsed(), thread])
    }

    fn resume<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        use wgpu::{LoadOp::Load, Operations, StoreOp::Store};
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.color,
                depth_slice: None,
                resolve_target: None,
                ops: Operations { load: Load, store: Store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(Operations { load: Load, store: Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}

pub fn measure(
    host: &Host,
    geometry: Geometry,
    quality: Quality,
    distance: u32,
) -> Result<Vec<serde_json::Value>> {
    let mut scene = Scene::load(host, geometry, quality, distance, None)?;
    let (attachments, [x, air, z]) = (Attachments::new(host), EYE);
    let hit = scene.world.cast_ray(EYE, [0.0, -1.0, 0.0], air).ok_or("there is no ground")?;
    let ground = f64::from(hit.beside()[1]) + EYE_HEIGHT;
    let [encoding, quality] =
        [format!("{geometry:?}"), format!("{quality:?}")].map(|name| name.to_lowercase());
    // Each with its height, its bearing and its slope.
    let cameras = [
        ("ground north", ground, 0.0, 0.0),
        ("ground east", ground, 90.0, 0.0),
        ("ground south", ground, 180.0, 0.0),
        ("ground west", ground, 270.0, 0.0),
        ("air north", air, 0.0, 0.0),
        ("high, down", 3.0 * air, 0.0_f64, -2.0),
    ];
    let mut rows = Vec::new();
    for (name, y, degrees, slope) in cameras {
        let camera = |frame: u32| {
            let radians = degrees.to_radians() + f64::from(frame) * RADIANS_A_FRAME;
            Camera::looking_at([x, y, z], [x + radians.sin(), y + slope, z - radians.cos()])
        };
        let (mut times, mut quads) = ([Vec::new(), Vec::new()], [0; 2]);
        for kind in (0..ROUNDS).flat_map(|_| [0, 1]) {
            // A new view, as one that has culled stays ready to.
            let view = scene.renderer.add_view(host.target, camera(0))?;
            scene.renderer.remove_view(std::mem::replace(&mut scene.view, view))?;
            scene.settle(host)?;
            for frame in 0..FRAMES.iter().sum() {
                scene.renderer.set_camera(view, camera(frame))?;
                let time = attachments.frame(host, &mut scene, kind == 1)?;
                times[kind].extend((frame >= FRAMES[0]).then_some(time));
            }
            quads[kind] = scene.renderer.frame_stats(view)?.quads_drawn;
        }
        let medians = [0, 1, 2].map(|clock| {
            times.each_ref().map(|own| median_ms(own.iter().map(|time| time[clock]).collect()))
        });
        let [wall, process, thread] = medians.map(|[without, with]| with / without);
        let [all, left] = quads;
        println!(
            "{encoding:<9}{quality:<8}{distance:>9}{name:>14}{all:>10}{left:>10}{wall:>7.2}{process:>9.2}{thread:>15.2}"
        );
        rows.push(json!({
            "encoding": encoding, "quality": quality, "distance": distance, "camera": name, "quads_drawn": quads,
            "wall_ms": medians[0], "process_ms": medians[1], "render_thread_ms": medians[2],
        }));
    }
    Ok(rows)
}
