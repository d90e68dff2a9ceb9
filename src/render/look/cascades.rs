//! Fits the cascades' cameras. Each is a pure function of the view, the light and the terrain's
//! bounds, and moves only by whole texels, so shadows neither shimmer nor depend on the way there.

use glam::{DQuat, DVec3, Quat, Vec3, Vec3Swizzles, camera::rh::proj::directx};

use crate::{Camera, Projection};

/// In blocks.
const NEAREST_RADIUS: f64 = 24.0;
const FARTHEST_RADIUS: f64 = 8192.0;
/// How far towards the light casters are looked for.
const LONGEST_SHADOW: f64 = 4096.0;
/// A map is this much wider than its radius, and moves in steps of one part in so many of its width.
const MARGIN: f64 = 1.15;
const STEPS: f64 = 16.0;
/// The light turns in steps of one part in so many of a radian, for the nearest cascade. For each
/// further one they are larger by the root of its radius.
const LIGHT_STEPS: f64 = 8192.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cascade {
    pub camera: Camera,
    /// In blocks from the view's camera. The last serves whatever is left.
    pub radius: f32,
}

/// At most `count`, from the nearest on. `terrain` is its lowest and highest corner, in blocks.
pub(super) fn fit(
    eye: DVec3,
    distance: f64,
    terrain: [DVec3; 2],
    to_light: Vec3,
    count: u32,
) -> Vec<Cascade> {
    let [low, high] = terrain;
    let (middle, spread) = (low.midpoint(high), (high - low).xz().length() / 2.0);
    let reach = distance.min(FARTHEST_RADIUS);
    let (centre, farthest) =
        if spread < 0.8 * reach { (middle, spread) } else { (eye.with_y(middle.y), reach) };
    let farthest = rounded_up(farthest.max(NEAREST_RADIUS));
    // No cascade is spent on empty air around a camera that is far from the terrain.
    let nearest = rounded_up(eye.distance(eye.clamp(low, high)) * 2.0).max(NEAREST_RADIUS);
    let ratio = (farthest / nearest).powf(1.0 / f64::from(count - 1)).max(2.0);
    let radii = (0..count - 1).map(|index| nearest * ratio.powi(index.cast_signed()));
    let spheres = radii
        .filter(|&radius| radius < farthest)
        .map(|radius| around(eye, radius, None, high.y, to_light));
    spheres.chain([around(centre, farthest, Some(high.y - middle.y), high.y, to_light)]).collect()
}

/// To a power of the root of two, so that it seldom changes.
fn rounded_up(blocks: f64) -> f64 {
    ((blocks.log2() * 2.0).ceil() / 2.0).exp2()
}

/// Holds a sphere or, with a `half_height`, an upright cylinder. No terrain lies above `top`.
fn around(
    centre: DVec3,
    radius: f64,
    half_height: Option<f64>,
    top: f64,
    to_light: Vec3,
) -> Cascade {
    let steps = LIGHT_STEPS / (radius / NEAREST_RADIUS).sqrt();
    let to_light = (to_light.as_dvec3() * steps).round().normalize_or(DVec3::Y);
    let (sine, cosine) = (to_light.y.max(0.01), to_light.xz().length());
    let extent = half_height.map_or(DVec3::splat(radius), |half| {
        DVec3::new(radius, radius * sine + half * cosine, radius * cosine + half * sine)
    });
    let (half, camera) = (extent * MARGIN, Camera::looking_at(to_light.into(), [0.0; 3]));
    let (rotation, step): (DQuat, _) =
        (Quat::from_array(camera.rotation).as_dquat().normalize(), half * 2.0 / STEPS);
    let position = rotation * (((rotation.inverse() * centre) / step).round() * step);
    let towards =
        ((top - position.y + half.y * cosine) / sine).clamp(half.z, half.z + LONGEST_SHADOW);
    let half = half.as_vec3();
    let matrix = directx::orthographic(-half.x, half.x, -half.y, half.y, half.z, -towards as f32);
    let camera = Camera { position: position.into(), ..camera };
    Cascade {
        camera: camera.with_projection(Projection::Matrix(matrix.to_cols_array_2d())),
        radius: radius as f32,
    }
}

#[cfg(test)]
mod tests {
    use glam::Mat4;
    use proptest::prelude::*;

    use super::*;
    use crate::{Target, testing::seeded};

    const SIDE: f32 = 1152.0;

    fn clip(cascade: &Cascade, point: DVec3) -> Vec3 {
        let matrix = cascade.camera.matrix_from(point.into(), &Target::depth_only([1; 2]));
        Mat4::from_cols_array_2d(&matrix).transform_point3(Vec3::ZERO)
    }

    proptest! {
        #![proptest_config(seeded(128))]

        #[test]
        fn each_holds_its_radius_and_a_move_shifts_it_by_whole_texels(
            eye in (-3e7..3e7, 0.0..200.0, -9e3..9e3),
            step in (-40.0..40.0, -40.0..40.0),
            light in (-1.0..1.0_f32, 0.02..1.0_f32, -1.0..1.0_f32),
            towards in (-1.0..1.0, -1.0..1.0, -1.0..1.0),
        ) {
            let (eye, light) = (DVec3::from(eye), Vec3::from(light).normalize());
            let terrain = [(eye - 5e3).with_y(-64.0), (eye + 5e3).with_y(256.0)];
            let [cascades, moved] = [eye, eye + DVec3::new(step.0, 0.0, step.1)].map(|eye| fit(eye, 4096.0, terrain, light, 4));
            for (cascade, moved) in cascades.iter().zip(moved) {
                let point = (eye + DVec3::from(towards).normalize() * f64::from(cascade.radius)).clamp(terrain[0], terrain[1]);
                let place = clip(cascade, point);
                prop_assert!(place.abs().max_element() <= 1.0 && place.z >= 0.0, "{place}");
                let texels = (clip(&moved, point) - place).truncate() * SIDE / 2.0;
                prop_assert!(texels.distance(texels.round()) < 0.01, "{texels}");
            }
        }
    }
}
