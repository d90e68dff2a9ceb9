//! `profile --fly`: a straight, level flight, and what it costs the render thread.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use glam::{DVec3, Quat, Vec3};
use voxlean::{Flight, FlightLog};

use crate::{Result, console, offscreen::Offscreen};

const BLOCKS_A_SECOND: f64 = 100.0;
const FRAME_SECONDS: f64 = 1.0 / 60.0;

/// Flies the way that the camera faces. No frame takes less than its simulated time, so workers have
/// at least the time that a display would give them.
pub fn ahead(offscreen: &mut Offscreen, frames: u32) -> Result<Option<Flight>> {
    offscreen.draw_finished()?;
    let ahead = (Quat::from_array(offscreen.camera.rotation) * Vec3::NEG_Z).with_y(0.0);
    let step = ahead.normalize_or(Vec3::NEG_Z).as_dvec3() * BLOCKS_A_SECOND * FRAME_SECONDS;
    let mut log = FlightLog::new(&offscreen.renderer.memory());
    let bar = console::progress_bar("flying");
    bar.set_length(frames.into());
    for _ in bar.wrap_iter(0..frames) {
        let time = frame(offscreen, step)?;
        log.record(&offscreen.renderer.memory(), time);
    }
    Ok(log.flight())
}

/// Returns the render thread's CPU time in `prepare`, `render`, `finish` and `submit`.
fn frame(offscreen: &mut Offscreen, step: DVec3) -> Result<Duration> {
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
    let time = start.try_elapsed()?;
    offscreen.gpu.wait()?;
    std::thread::sleep(due.saturating_duration_since(Instant::now()));
    Ok(time)
}
