// The plain look: baked light, fog, and a gradient with a sun or with stars.

const STAR_CELLS = 40.0;
// In radians.
const STAR_RADIUS = 0.0026;
const MOONLIGHT = vec3(0.78, 0.84, 1.0);
const MOON_HALO = vec3(0.014, 0.024, 0.055);

fn shade(surface: Surface) -> Output {
    return Output(vec4(for_target(fogged(surface.albedo * surface.baked_light, surface.position)), surface.alpha));
}

// At most one in each cell of a grid around the eye. Each is widened to `pixel`, the angle that a
// pixel spans, and dimmed to match, so that it does not flicker as the camera turns.
fn stars(direction: vec3<f32>, pixel: f32) -> f32 {
    let cell = floor(direction * STAR_CELLS);
    var hash = dot(vec3<u32>(cell + STAR_CELLS), vec3(1u, 0x100u, 0x10000u)) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15u)) * 0x85ebca6bu;
    let random = vec4<f32>((vec4(hash ^ (hash >> 13u)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
    let star = normalize(cell + 0.25 + 0.5 * random.xyz);
    let radius = max(STAR_RADIUS, pixel);
    let spot = 1.0 - smoothstep(0.0, radius, distance(direction, star));
    return spot * pow(max(random.w, 1e-3), 24.0) * STAR_RADIUS / radius;
}

fn night_lights(direction: vec3<f32>, pixel: f32) -> vec3<f32> {
    let toward_moon = max(-dot(direction, view.to_sun), 1e-3);
    let disc = smoothstep(0.9994, 0.9995, toward_moon);
    return MOONLIGHT * max(disc, stars(direction, pixel)) + MOON_HALO * pow(toward_moon, 120.0);
}

fn sky(direction: vec3<f32>) -> Output {
    let disc = smoothstep(0.9991, 0.9994, dot(direction, view.to_sun)) * smoothstep(-0.01, 0.01, direction.y);
    var color = sky_color(direction) + view.sun * disc;
    let pixel = length(fwidth(direction));
    if view.to_sun.y < 0.0 {
        // They fade towards the horizon, where terrain takes the colour of the bare sky.
        let darkness = smoothstep(0.0, 0.25, -view.to_sun.y) * smoothstep(0.0, 0.25, direction.y);
        color += night_lights(direction, pixel) * darkness;
    }
    return Output(vec4(for_target(color), 1.0));
}
