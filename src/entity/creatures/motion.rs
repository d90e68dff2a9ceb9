//! The movements that creatures have in common.

use std::f32::consts::TAU;

use crate::{Channel, Clip, entity::geometry::UNITS_A_BLOCK};

/// A sine wave that fits a whole number of times into a clip.
#[derive(Clone, Copy)]
pub(super) struct Wave {
    middle: [f32; 3],
    amplitude: [f32; 3],
    beats: u8,
    lag: f32,
}

impl Wave {
    /// One beat about zero.
    pub fn of(amplitude: [f32; 3]) -> Self {
        Self { middle: [0.0; 3], amplitude, beats: 1, lag: 0.0 }
    }

    pub fn about(self, middle: [f32; 3]) -> Self {
        Self { middle, ..self }
    }

    pub fn beats(self, beats: u8) -> Self {
        Self { beats, ..self }
    }

    /// Late by a share of one beat.
    pub fn lagging(self, lag: f32) -> Self {
        Self { lag, ..self }
    }

    fn mirrored(self) -> Self {
        let [middle, amplitude] = [self.middle, self.amplitude].map(|[x, y, z]| [x, -y, -z]);
        Self { middle, amplitude, ..self }
    }
}

impl Clip {
    pub(super) fn waving(self, bone: &str, channel: Channel, wave: Wave) -> Self {
        let frequency = f32::from(wave.beats) / self.seconds;
        self.curve(bone, channel, move |time| {
            let swing = (TAU * (time * frequency - wave.lag)).sin();
            std::array::from_fn(|axis| wave.middle[axis] + wave.amplitude[axis] * swing)
        })
    }

    pub(super) fn swaying(self, bone: &str, degrees: Wave) -> Self {
        self.waving(bone, Channel::Rotation, degrees)
    }

    /// Sways the right bone of a pair, and the left as its mirror image.
    pub(super) fn swaying_both(self, pair: &str, degrees: Wave) -> Self {
        self.swaying(&format!("right_{pair}"), degrees)
            .swaying(&format!("left_{pair}"), degrees.mirrored())
    }

    /// Has a pair of legs of `length` take turns, so that the foot on the ground moves back at one
    /// block a second. The body dips as they spread. `lag` is a share of the clip.
    pub(super) fn striding(self, pair: &str, length: f32, lag: f32) -> Self {
        let seconds = self.seconds;
        let reach = seconds * UNITS_A_BLOCK / 4.0;
        let angle = move |phase: f32| (((phase - 0.5).abs() * 4.0 - 1.0) * reach / length).asin();
        let legs =
            [("right", lag), ("left", lag + 0.5)].into_iter().fold(self, |clip, (side, lag)| {
                let (leg, phase) =
                    (format!("{side}_{pair}"), move |time: f32| (time / seconds + lag).fract());
                let lift = move |time| (-(TAU * phase(time)).sin()).max(0.0) * length / 6.0;
                clip.curve(&leg, Channel::Rotation, move |time| {
                    [angle(phase(time)).to_degrees(), 0.0, 0.0]
                })
                .curve(&leg, Channel::Position, move |time| [0.0, lift(time), 0.0])
            });
        legs.curve("body", Channel::Position, move |time| {
            [0.0, length * (angle((time / seconds + lag).fract()).cos() - 1.0), 0.0]
        })
    }
}
