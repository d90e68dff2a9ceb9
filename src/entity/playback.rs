//! What an entity plays.

use super::ClipId;

/// A clip, and when it plays by [`Mood::clock`](crate::Mood::clock).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Playback {
    /// One of the entity's model.
    pub clip: ClipId,
    /// The time at which the clip is at its beginning. Different ones put a crowd out of step.
    pub start: f64,
    /// From 0.001 to 1,000, or 0 to [pause](Self::paused). Any other than 1 takes 16 more bytes.
    pub speed: f32,
    /// Tells a `start` of zero that was asked for from the default.
    has_start: bool,
}

impl Playback {
    /// From time zero, at the clip's own pace.
    pub fn new(clip: ClipId) -> Self {
        Self { clip, start: 0.0, speed: 1.0, has_start: false }
    }

    /// From the time `start`.
    #[must_use]
    pub fn starting_at(self, start: f64) -> Self {
        Self { start, has_start: true, ..self }
    }

    /// At `speed` times the clip's own pace.
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// At no speed. An entity that plays it already stops where it is, and goes on from there once it
    /// is given a speed again. For any other, use [`paused_at`](Self::paused_at).
    #[must_use]
    pub fn paused(self) -> Self {
        self.with_speed(0.0)
    }

    /// Standing still, `seconds` into the clip.
    #[must_use]
    pub fn paused_at(self, seconds: f32) -> Self {
        self.starting_at(-f64::from(seconds)).paused()
    }

    /// The time that it goes by at `clock`.
    pub(super) fn time(self, clock: f64) -> f64 {
        if self.speed == 0.0 { 0.0 } else { clock }
    }

    pub(super) fn given_start(self) -> Option<f64> {
        (self.has_start || self.start != 0.0).then_some(self.start)
    }
}
