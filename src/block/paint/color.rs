//! Colours and the ramps of light and shadow made from them.

/// sRGB with straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Color(pub [u8; 4]);

impl Color {
    pub const CLEAR: Self = Self([0; 4]);

    /// Reads `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?;
        let value = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self((value << 8 | 0xff).to_be_bytes())),
            8 => Some(Self(value.to_be_bytes())),
            _ => None,
        }
    }

    /// Lighter by `percent`, or darker if it is negative. Highlights lean warm and shadows cool, in
    /// proportion to saturation, so that greys stay neutral for tinting.
    pub fn shade(self, percent: i32) -> Self {
        let [red, green, blue, alpha] = self.0;
        let brightest = red.max(green).max(blue).max(1);
        let saturation = 1.0 - f32::from(red.min(green).min(blue)) / f32::from(brightest);
        let scale = |channel: u8, warmth: f32| {
            let gain = percent as f32 / 100.0 * (1.0 + warmth * saturation);
            (f32::from(channel) * (1.0 + gain)).round() as u8
        };
        Self([scale(red, 0.05), scale(green, 0.1), scale(blue, -0.2), alpha])
    }

    /// Snaps `level`, nominally in -1..=1, to a ramp whose five tones are `step` percent apart.
    /// Few tones are what makes noise read as pixel art.
    pub fn tone(self, level: f32, step: i32) -> Self {
        self.shade((level * 2.5).round().clamp(-2.0, 2.0) as i32 * step)
    }

    /// As [`Self::tone`], but on a ramp of seven blends from this colour to `high`.
    pub fn toward(self, high: Self, level: f32) -> Self {
        let share = ((level.clamp(-1.0, 1.0) + 1.0) * 3.0).round() / 6.0;
        Self(std::array::from_fn(|channel| {
            let [from, to] = [self, high].map(|color| f32::from(color.0[channel]));
            (from + (to - from) * share).round() as u8
        }))
    }
}
