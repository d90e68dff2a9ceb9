//! Finds where to cut endless curves, so that they loop without a visible jump.

use std::ops::Range;

use glam::Vec3;

pub(super) const LONGEST_SECONDS: f32 = 20.0;
const STEP_SECONDS: f32 = 0.001;
const PROBES: usize = 24;
/// How far a curve may be from repeating, as a share of its swing. The stricter is tried first.
const TOLERANCES: [f32; 2] = [0.02, 0.1];
/// A swing that cannot be seen in any channel.
const LEAST_SWING: f32 = 1e-3;

pub(super) struct Signal<F> {
    pub value_at: F,
    /// Whether it is in degrees, so that a whole turn is no change.
    pub is_angle: bool,
}

impl<F: Fn(f32) -> Vec3> Signal<F> {
    fn difference(&self, a: Vec3, b: Vec3) -> Vec3 {
        let turns = if self.is_angle { ((a - b) / 360.0).round() } else { Vec3::ZERO };
        (a - b - turns * 360.0).abs()
    }
}

/// A signal with what it was seen to do.
struct Probed<'a, F> {
    signal: &'a Signal<F>,
    samples: [(f32, Vec3); PROBES],
    swing: Vec3,
}

impl<'a, F: Fn(f32) -> Vec3> Probed<'a, F> {
    /// `None` if it stays still from `start` on.
    fn moving(signal: &'a Signal<F>, start: f32) -> Option<Self> {
        // Uneven, so that no frequency can hide between them, and densest at the start.
        let samples = std::array::from_fn(|probe| {
            let time = start + LONGEST_SECONDS * (probe as f32 / PROBES as f32).powf(2.3);
            (time, (signal.value_at)(time))
        });
        let swings = samples.iter().map(|(_, value)| signal.difference(*value, samples[0].1));
        let swing = swings.fold(Vec3::ZERO, Vec3::max);
        (swing.max_element() > LEAST_SWING).then_some(Self { signal, samples, swing })
    }

    fn repeats_after(&self, seconds: f32, tolerance: f32) -> bool {
        self.samples.iter().all(|&(time, value)| {
            let difference = self.signal.difference((self.signal.value_at)(time + seconds), value);
            difference.cmple(self.swing * tolerance + LEAST_SWING).all()
        })
    }
}

/// The shortest stretch of time after which all signals nearly repeat, which is empty if none
/// moves. It starts late if they have to settle first. If they never repeat, it is the longest.
pub(super) fn find<F: Fn(f32) -> Vec3>(signals: &[Signal<F>]) -> Range<f32> {
    let probe = |start| -> Vec<_> {
        signals.iter().filter_map(|signal| Probed::moving(signal, start)).collect()
    };
    if probe(0.0).is_empty() {
        return 0.0..0.0;
    }
    let mut found = [0.0, LONGEST_SECONDS].into_iter().filter_map(|start| {
        let moving = Some(probe(start)).filter(|moving| !moving.is_empty())?;
        let period = TOLERANCES.into_iter().find_map(|tolerance| shortest(&moving, tolerance))?;
        Some(start..start + period)
    });
    found.next().unwrap_or(0.0..LONGEST_SECONDS)
}

/// The middle of the first run of periods that fit, after those that are too short to show change.
fn shortest<F: Fn(f32) -> Vec3>(signals: &[Probed<F>], tolerance: f32) -> Option<f32> {
    let fits = |period: &f32| signals.iter().all(|probed| probed.repeats_after(*period, tolerance));
    let steps = (LONGEST_SECONDS * 1.02 / STEP_SECONDS) as u32;
    let mut periods = (1..=steps).map(|step| step as f32 * STEP_SECONDS).skip_while(fits);
    let first = periods.find(fits)?;
    Some(first.midpoint(periods.take_while(fits).last().unwrap_or(first)))
}
