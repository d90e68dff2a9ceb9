//! The easing curves that GeckoLib's keyframes and Molang's `math.ease_*` name.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// Of the share of the time, and of a strength that few curves heed.
type Curve = fn(f32, f32) -> f32;
/// A name, the curve as it eases in, and its usual strength.
type Family = (&'static str, Curve, f32);

const USUAL: [Family; 10] = [
    ("sine", |t, _| 1.0 - (t * FRAC_PI_2).cos(), 1.0),
    ("quad", |t, _| t.powi(2), 1.0),
    ("cubic", |t, _| t.powi(3), 1.0),
    ("quart", |t, _| t.powi(4), 1.0),
    ("quint", |t, _| t.powi(5), 1.0),
    ("expo", |t, _| if t > 0.0 { (10.0 * (t - 1.0)).exp2() } else { 0.0 }, 1.0),
    ("circ", |t, _| 1.0 - (1.0 - t * t).sqrt(), 1.0),
    ("back", |t, strength| t * t * (t + 1.70158 * strength * (t - 1.0)), 1.0),
    ("elastic", elastic, 1.0),
    ("bounce", bounce, 1.0),
];

/// Where GeckoLib departs from the usual.
const GECKOLIB: [Family; 2] =
    [("elastic", geckolib_elastic, 1.0), ("bounce", geckolib_bounce, 0.5)];

#[derive(Clone, Copy)]
pub(super) struct Ease {
    form: Form,
    curve: Curve,
    strength: f32,
}

#[derive(Clone, Copy)]
enum Form {
    In,
    Out,
    InOut,
}

impl Ease {
    /// From a name such as `ease_in_out_sine`.
    pub fn of_molang(name: &str) -> Option<Self> {
        Self::among(&USUAL, name)
    }

    /// From a name such as `easeInOutSine`, and the first of the keyframe's `easingArgs`.
    pub fn of_geckolib(name: &str, strength: Option<f32>) -> Option<Self> {
        let ease = Self::among(&GECKOLIB, name).or_else(|| Self::among(&USUAL, name))?;
        Some(Self { strength: strength.unwrap_or(ease.strength), ..ease })
    }

    /// The share of the way that is done after the share `t` of the time.
    pub fn at(self, t: f32) -> f32 {
        let (t, curve) = (t.clamp(0.0, 1.0), |t| (self.curve)(t, self.strength));
        match self.form {
            Form::In => curve(t),
            Form::Out => 1.0 - curve(1.0 - t),
            Form::InOut if t < 0.5 => curve(2.0 * t) / 2.0,
            Form::InOut => 1.0 - curve(2.0 - 2.0 * t) / 2.0,
        }
    }

    fn among(families: &[Family], name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace('_', "");
        families.iter().find_map(|&(family, curve, strength)| {
            let form = match name.strip_suffix(family)? {
                "easein" => Form::In,
                "easeout" => Form::Out,
                "easeinout" => Form::InOut,
                _ => return None,
            };
            Some(Self { form, curve, strength })
        })
    }
}

fn elastic(t: f32, _: f32) -> f32 {
    t.ceil() * (10.0 * (t - 1.0)).exp2() * ((t - 1.0) * TAU / 0.3).cos()
}

/// Four arcs of one parabola, each twice as wide as the one before.
fn bounce(t: f32, _: f32) -> f32 {
    let arcs = [(0.125, 0.125), (0.5, 0.25), (1.25, 0.5), (2.75, 1.0)];
    let height = |(top, half_width): (f32, f32)| half_width.powi(2) - (2.75 * t - top).powi(2);
    arcs.map(height).into_iter().fold(0.0, f32::max)
}

/// Swings about the goal, ever less.
fn geckolib_elastic(t: f32, half_swings: f32) -> f32 {
    1.0 - (t * FRAC_PI_2).cos().powi(3) * (t * half_swings * PI).cos()
}

/// Falls to the goal and rebounds three times, each time by the share `rebound` of the last.
fn geckolib_bounce(t: f32, rebound: f32) -> f32 {
    // In elevenths of the time.
    let arcs = [(0.0, 4.0), (6.0, 2.0), (9.0, 1.0), (10.5, 0.5)];
    let way = |(count, (top, half_width)): (i32, (f32, f32))| {
        1.0 - rebound.powi(count) * (1.0 - ((11.0 * t - top) / half_width).powi(2))
    };
    (0..).zip(arcs).map(way).fold(f32::INFINITY, f32::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn geckolib_has_curves_of_its_own() {
        let cases = [
            ("easeInBounce", None, 0.25, 0.472656),
            ("easeOutBounce", None, 0.5, 0.46875),
            ("easeInBounce", Some(0.2), 6.0 / 11.0, 0.8),
            ("easeInBounce", Some(0.2), 9.0 / 11.0, 0.96),
            ("easeInElastic", None, 0.5, 1.0),
            ("easeOutElastic", None, 0.75, 0.557611),
            ("easeInOutElastic", Some(2.0), 0.25, 0.676777),
            ("easeInBack", None, 0.5, -0.087698),
            ("easeInBack", Some(2.0), 0.5, -0.300395),
            ("easeInQuad", Some(9.0), 0.25, 0.0625),
        ];
        for (name, strength, time, way) in cases {
            let found = Ease::of_geckolib(name, strength).unwrap().at(time);
            assert!((found - way).abs() < 1e-5, "{name} is at {found}");
        }
        assert_eq!(Ease::of_molang("ease_out_bounce").unwrap().at(0.5), 0.765625);
    }
}
