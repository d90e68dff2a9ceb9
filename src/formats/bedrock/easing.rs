//! The easing curves that GeckoLib's keyframes and Molang's `math.ease_*` name.

use std::f32::consts::{FRAC_PI_2, TAU};

type Curve = fn(f32) -> f32;

/// Each family as it eases in. The other two forms follow from that.
const FAMILIES: [(&str, Curve); 10] = [
    ("sine", |t| 1.0 - (t * FRAC_PI_2).cos()),
    ("quad", |t| t.powi(2)),
    ("cubic", |t| t.powi(3)),
    ("quart", |t| t.powi(4)),
    ("quint", |t| t.powi(5)),
    ("expo", |t| if t > 0.0 { (10.0 * (t - 1.0)).exp2() } else { 0.0 }),
    ("circ", |t| 1.0 - (1.0 - t * t).sqrt()),
    ("back", |t| t * t * (2.70158 * t - 1.70158)),
    ("elastic", |t| t.ceil() * (10.0 * (t - 1.0)).exp2() * ((t - 1.0) * TAU / 0.3).cos()),
    ("bounce", bounce),
];

#[derive(Clone, Copy)]
pub(super) enum Ease {
    In(Curve),
    Out(Curve),
    InOut(Curve),
}

impl Ease {
    /// From `easeInOutSine` or `ease_in_out_sine`.
    pub fn named(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace('_', "");
        FAMILIES.into_iter().find_map(|(family, curve)| match name.strip_suffix(family)? {
            "easein" => Some(Self::In(curve)),
            "easeout" => Some(Self::Out(curve)),
            "easeinout" => Some(Self::InOut(curve)),
            _ => None,
        })
    }

    /// The share of the way that is done after the share `t` of the time.
    pub fn at(self, t: f32) -> f32 {
        let t = t.clamp(0.0, 1.0);
        match self {
            Self::In(curve) => curve(t),
            Self::Out(curve) => 1.0 - curve(1.0 - t),
            Self::InOut(curve) if t < 0.5 => curve(2.0 * t) / 2.0,
            Self::InOut(curve) => 1.0 - curve(2.0 - 2.0 * t) / 2.0,
        }
    }
}

/// Four arcs of one parabola, each twice as wide as the one before.
fn bounce(t: f32) -> f32 {
    let arcs = [(0.125, 0.125), (0.5, 0.25), (1.25, 0.5), (2.75, 1.0)];
    let height = |(top, half_width): (f32, f32)| half_width.powi(2) - (2.75 * t - top).powi(2);
    arcs.map(height).into_iter().fold(0.0, f32::max)
}
