//! Which frame of an animated sprite shows when.

/// A looping sequence of frames.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Timeline {
    steps: Vec<Step>,
    interpolated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "workers", derive(serde::Serialize, serde::Deserialize))]
struct Step {
    frame: u32,
    end_micros: u64,
}

/// What a sprite shows at one instant: `frame`, faded by `blend` towards `next`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Moment {
    pub frame: u32,
    pub next: u32,
    pub blend: f32,
}

impl Timeline {
    /// Plays `(frame, seconds)` steps in order. A step lasts from a microsecond to a day.
    pub fn new(steps: impl IntoIterator<Item = (u32, f64)>, interpolated: bool) -> Self {
        let mut end_micros = 0;
        let steps = steps.into_iter().map(|(frame, seconds)| {
            end_micros += ((seconds * 1e6).round() as u64).clamp(1, 86_400_000_000);
            Step { frame, end_micros }
        });
        Self { steps: steps.collect(), interpolated }
    }

    /// The frame of each step, to be renumbered.
    pub(super) fn frames_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.steps.iter_mut().map(|step| &mut step.frame)
    }

    pub fn at(&self, seconds: f64) -> Moment {
        let Some(last) = self.steps.last() else { return Moment::default() };
        let now = ((seconds * 1e6).round() as i64).rem_euclid(last.end_micros as i64) as u64;
        let index = self.steps.partition_point(|step| step.end_micros <= now);
        let Step { frame, end_micros } = self.steps[index];
        if !self.interpolated {
            return Moment { frame, next: frame, blend: 0.0 };
        }
        let start = index.checked_sub(1).map_or(0, |before| self.steps[before].end_micros);
        Moment {
            frame,
            next: self.steps[(index + 1) % self.steps.len()].frame,
            blend: (now - start) as f32 / (end_micros - start) as f32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_play_in_order_for_their_times_and_loop() {
        let timeline = Timeline::new([(2, 0.1), (0, 0.3), (1, 0.1)], false);
        let frames = [0.0, 0.1, 0.39, 0.4, 0.5, -0.05].map(|seconds| timeline.at(seconds).frame);
        assert_eq!(frames, [2, 0, 0, 1, 2, 1]);
    }

    #[test]
    fn the_last_frame_fades_into_the_first() {
        let timeline = Timeline::new([(0, 1.0), (1, 2.0)], true);
        assert_eq!(timeline.at(1.5), Moment { frame: 1, next: 0, blend: 0.25 });
    }
}
