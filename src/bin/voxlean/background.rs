//! What lies behind a picture that has no sky.

use std::{fmt, str::FromStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// In sRGB.
    Color([u8; 3]),
    Transparent,
}

impl Default for Background {
    fn default() -> Self {
        Self::Color([0; 3])
    }
}

impl Background {
    /// What a pass clears to, with premultiplied alpha. A target that `is_encoded` blends in sRGB.
    pub fn clear_color(self, is_encoded: bool) -> voxlean::wgpu::Color {
        let Self::Color(color) = self else { return voxlean::wgpu::Color::TRANSPARENT };
        let [r, g, b] = color.map(|level| blended_level(level, is_encoded).into());
        voxlean::wgpu::Color { r, g, b, a: 1.0 }
    }

    /// Puts it behind a pixel that was drawn on nothing, and gives that straight alpha.
    ///
    /// Browsers and editors lay a PNG over a colour in sRGB, not in linear light, and so does this.
    /// A transparent picture on a page is then the same as one that was drawn on the page's colour.
    pub fn fill_in(self, pixel: &mut [u8; 4], is_encoded: bool) {
        let [color @ .., coverage] = *pixel;
        if coverage == u8::MAX {
            return;
        }
        let alpha = f32::from(coverage) / 255.0;
        let straight = |level| {
            let level = (blended_level(level, is_encoded) / alpha).min(1.0);
            (if is_encoded { level } else { encode(level) } * 255.0).round()
        };
        let color = if coverage == 0 { [0.0; 3] } else { color.map(straight) };
        let (behind, coverage) = match self {
            Self::Color(behind) => (Some(behind), u8::MAX),
            Self::Transparent => (None, coverage),
        };
        let [r, g, b] = [0, 1, 2].map(|channel| {
            let own = color[channel];
            behind
                .map_or(own, |behind| own * alpha + f32::from(behind[channel]) * (1.0 - alpha))
                .round() as u8
        });
        *pixel = [r, g, b, coverage];
    }
}

/// A stored level as the GPU blends it.
fn blended_level(level: u8, is_encoded: bool) -> f32 {
    match f32::from(level) / 255.0 {
        encoded if is_encoded => encoded,
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    }
}

fn encode(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

impl FromStr for Background {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.trim_start_matches('#');
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, color @ ..]) if digits.len() == 6 && !digits.starts_with('+') => {
                Ok(Self::Color(color))
            }
            _ if text.eq_ignore_ascii_case("transparent") => Ok(Self::Transparent),
            _ => Err("expected six hexadecimal digits, as in 87ceeb, or `transparent`"),
        }
    }
}

impl fmt::Display for Background {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Color([r, g, b]) => write!(formatter, "{r:02x}{g:02x}{b:02x}"),
            Self::Transparent => formatter.write_str("transparent"),
        }
    }
}
