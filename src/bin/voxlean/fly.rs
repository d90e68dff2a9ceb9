//! `profile --fly`: a straight, level flight, and what it costs the render thread.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use glam::{DVec3, Quat, Vec3};

use crate::{Result, console, offscreen::Offscreen};

const BLOCKS_A_SECOND: f64 = 100.0;
const FRAME_SECONDS: f64 = 1.0 / 60.0;

pub struct Flight {
    pub frames: Vec<Sample>,
    pub peak_reserved_bytes: u64,
    pub chunks_uploaded: u64,
}

pub struct Sample {
    /// The render thread's CPU time in `prepare`, `render`, `finish` and `submit`.
    pub milliseconds: f64,
}

impl Flight {
    /// Flies the way that the camera faces. No frame takes less than its simulated time, so workers
    /// have at least the time that a display would give them.
    pub fn fly(offscreen: &mut Offscreen, frames: u32) -> Result<Self> {
        offscreen.draw_finished()?;
        let ahead = (Quat::from_array(offscreen.camera.rotation) * Vec3::NEG_Z).with_y(0.0);
        let step = ahead.normalize_or(Vec3::NEG_Z).as_dvec3() * BLOCKS_A_SECOND * FRAME_SECONDS;
        let uploaded_before = offscreen.renderer.memory().chunks_uploaded;
        let bar = console::progress_bar("flying");
        bar.set_length(frames.into());
        let samples =
            bar.wrap_iter(0..frames).map(|_| frame(offscreen, step)).collect::<Result<_>>()?;
        let memory = offscreen.renderer.memory();
        let chunks_uploaded = memory.chunks_uploaded - uploaded_before;
        Ok(Self {
            frames: samples,
            peak_reserved_bytes: memory.peak_reserved_bytes,
            chunks_uploaded,
        })
    }

    /// The median, the 99th percentile and the longest, in milliseconds.
    pub fn render_thread(&self) -> [f64; 3] {
        let mut times: Vec<f64> = self.frames.iter().map(|frame| frame.milliseconds).collect();
        times.sort_by(f64::total_cmp);
        [50, 99, 100].map(|percent| times[(times.len() * percent).div_ceil(100) - 1])
    }
}

fn frame(offscreen: &mut Offscreen, step: DVec3) -> Result<Sample> {
    let due = Instant::now() + Duration::from_secs_f64(FRAME_SECONDS);
    let Offscreen { world, renderer, canvas, camera, mood, herds, .. } = offscreen;
    camera.position = (DVec3::from(camera.position) + step).into();
    mood.clock += FRAME_SECONDS;
    renderer.set_camera(canvas.view, *camera)?;
    renderer.set_mood(*mood);
    if let Some(herds) = herds {
        herds.advance(world, camera.position, mood.clock)?;
    }

    let start = ThreadTime::try_now()?;
    offscreen.draw()?;
    let milliseconds = start.try_elapsed()?.as_secs_f64() * 1e3;
    offscreen.wait()?;
    std::thread::sleep(due.saturating_duration_since(Instant::now()));
    Ok(Sample { milliseconds })
}
