// The sky, and the air between the camera and a surface.

// As `Backdrop` numbers them.
const OVERWORLD = 0u;
const END = 2u;

const CLOUD_HEIGHT = 720.0;
const CLOUD_CELL = 512.0;
const CLOUD_OCTAVES = 5;
// In blocks a second.
const WIND = vec2(4.0, 2.0);
const STAR_CELLS = 70.0;
// In radians.
const STAR_RADIUS = 0.0016;
const SUN_RADIUS = 0.028;
const MOON_RADIUS = 0.034;
const MOONLIGHT = vec3(0.8, 0.86, 1.0);
// In blocks.
const WATER_CLARITY = 22.0;

// Henyey and Greenstein's, scaled to 1 straight ahead.
fn forward_scattering(cosine: f32, anisotropy: f32) -> f32 {
    let least = 1.0 - anisotropy;
    return pow(least * least / max(1.0 + anisotropy * anisotropy - 2.0 * anisotropy * cosine, 1e-6), 1.5);
}

fn darkness() -> f32 {
    return smoothstep(0.02, 0.25, -look.to_sun.y);
}

// The light that the air scatters towards the eye. It goes from the zenith's colour to the horizon's
// with the air's thickness, and a low sun colours only its own side.
fn atmosphere(direction: vec3<f32>) -> vec3<f32> {
    let height = max(direction.y, 0.0);
    let cosine = dot(direction, look.to_sun);
    let lowness = (1.0 - smoothstep(0.05, 0.45, look.to_sun.y)) * (1.0 - darkness());
    let sunward = 0.5 + 0.5 * cosine;
    let shaded_horizon = mix(look.zenith, luminance(look.horizon) * vec3(0.85, 0.72, 0.95), 0.7);
    let horizon = mix(look.horizon, shaded_horizon, lowness * (1.0 - sunward * sunward));
    let thickness = exp(-height * mix(4.5, 6.5 - 3.0 * sunward, lowness));
    let rayleigh = mix(look.zenith * (0.8 + 0.3 * cosine * cosine), horizon, thickness);
    let mie = 0.3 * forward_scattering(cosine, 0.85) + 0.22 * forward_scattering(cosine, 0.5) * mix(0.3, thickness, lowness);
    return rayleigh + look.sun * mie + MOONLIGHT * 0.05 * darkness() * forward_scattering(-cosine, 0.8) * f32(look.backdrop == OVERWORLD);
}

// At most one in each cell of a grid around the eye. Each is widened to `pixel`, the angle that a
// pixel spans, and dimmed to match, so that it does not flicker as the camera turns.
fn starlight(direction: vec3<f32>, pixel: f32) -> vec3<f32> {
    let cell = floor(direction * STAR_CELLS);
    var hash = dot(vec3<u32>(cell + STAR_CELLS), vec3(1u, 0x100u, 0x10000u)) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15u)) * 0x85ebca6bu;
    let random = vec4<f32>((vec4(hash ^ (hash >> 13u)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
    let radius = max(STAR_RADIUS, pixel * 0.8);
    let spot = 1.0 - smoothstep(0.0, radius, distance(direction, normalize(cell + 0.25 + 0.5 * random.xyz)));
    return mix(vec3(0.7, 0.8, 1.0), vec3(1.0, 0.85, 0.7), random.x) * spot * pow(max(random.w, 1e-3), 40.0) * 1.5 * STAR_RADIUS / radius;
}

fn disc(direction: vec3<f32>, centre: vec3<f32>, radius: f32, pixel: f32) -> f32 {
    return 1.0 - smoothstep(radius - pixel, radius + pixel, distance(direction, centre));
}

fn moon(direction: vec3<f32>) -> vec3<f32> {
    let offset = (direction + look.to_sun) / MOON_RADIUS;
    let point = offset.xy + offset.zz * vec2(0.8, -0.4);
    return MOONLIGHT * (1.1 - 0.55 * smoothstep(0.4, 0.75, noise(point * 1.8).x * 0.7 + noise(point * 5.0).x * 0.3));
}

// Their colour and their opacity. Octaves that are finer than `blur`, in radians, are left out.
fn clouds(direction: vec3<f32>, blur: f32, octaves: i32) -> vec4<f32> {
    let slant = 1.0 / (direction.y + 0.14);
    var point = (look.cloud_origin + direction.xz * (slant * CLOUD_HEIGHT) + WIND * look.clock) / CLOUD_CELL;
    var towards = look.to_light.xz;
    var footprint = blur * slant * slant * CLOUD_HEIGHT / CLOUD_CELL;
    var weight = 0.52;
    // The density, and how it grows towards the light.
    var sum = vec2(0.5, 0.0);
    for (var octave = 0; octave < octaves; octave++) {
        let sample = noise(point);
        sum += vec2(sample.x - 0.5, dot(sample.yz, towards)) * weight * saturate(1.5 - 2.0 * footprint);
        point = NEXT_OCTAVE * point;
        towards = NEXT_OCTAVE * towards * 0.5;
        footprint *= 2.236;
        weight *= 0.53;
    }
    let excess = sum.x - (0.83 - 0.65 * look.cloud_cover);
    let lit = saturate(0.8 - 1.3 * sum.y - 2.2 * max(excess, 0.0));
    let cosine = dot(direction, look.to_sun);
    let sunlit = mix(look.direct_light, look.sun * 0.35, 0.4) * (0.85 + 2.0 * forward_scattering(cosine, 0.6));
    let color = mix(look.sky_light, look.horizon, 0.25) * mix(1.0, 0.45, darkness()) + sunlit * lit;
    let opacity = smoothstep(0.0, 0.18, excess) * smoothstep(0.0, 0.2, direction.y) * min(look.cloud_cover * 20.0, 1.0);
    return vec4(color, opacity);
}

// Slow, glowing murk, for the worlds that have no daylight.
fn murk(direction: vec3<f32>) -> f32 {
    let point = direction.xz / (abs(direction.y) + 0.7) * 3.0 + look.clock / 64.0;
    let density = 0.65 * noise(point).x + 0.35 * noise(NEXT_OCTAVE * point).x;
    return density * density * mix(1.0, 0.5, direction.y) * smoothstep(0.0, 0.3, abs(direction.y));
}

// `color` behind the clouds or the murk.
fn veiled(color: vec3<f32>, direction: vec3<f32>, blur: f32, octaves: i32) -> vec3<f32> {
    if look.backdrop != OVERWORLD {
        return color + look.horizon * 1.6 * murk(direction);
    }
    if direction.y <= 0.0 {
        return color;
    }
    let cloud = clouds(direction, blur, octaves);
    return mix(color, cloud.rgb, cloud.a);
}

// Of water that has `openness` of the sky's light.
fn water_fog(openness: f32) -> vec3<f32> {
    let daylight = look.sky_light + look.direct_light * max(look.to_light.y, 0.0);
    return vec3(0.025, 0.14, 0.26) * (daylight * openness + look.ambient_light);
}

// Leaves colours as they are up to the shoulder, and turns what is far brighter to white.
fn tone_mapped(color: vec3<f32>) -> vec3<f32> {
    const SHOULDER = 0.9;
    let peak = max(max(color.r, color.g), max(color.b, SHOULDER));
    let mapped = 1.0 - (1.0 - SHOULDER) * (1.0 - SHOULDER) / (peak + 1.0 - 2.0 * SHOULDER);
    return mix(color * (mapped / peak), vec3(mapped), 1.0 - 1.0 / (0.25 * max(peak - 1.0, 0.0) + 1.0));
}

// `openness` is the sky light there. Air and water are lit by that or by the camera's, so no cave has a daytime.
fn seen_through_air(color: vec3<f32>, position: vec3<f32>, openness: f32) -> vec3<f32> {
    let distance = max(length(position), 1e-3);
    if look.is_under_water != 0u {
        let murky = water_fog(mix(mix(openness, look.eye_openness, 0.3), look.eye_openness, smoothstep(16.0, 64.0, distance)));
        return mix(murky, color * vec3(0.55, 0.85, 1.0), exp(-distance / WATER_CLARITY * vec3(1.5, 1.0, 0.85)));
    }
    let is_lit = max(max(openness, smoothstep(48.0, 160.0, distance) * min(look.eye_openness * 3.0, 1.0)), f32(look.backdrop != OVERWORLD));
    let direction = position / distance;
    // Haze lies low, so a steep ray meets less of it.
    let kept = exp(-distance * look.haze * is_lit * mix(1.0, 0.3, sqrt(abs(direction.y))) * vec3(0.85, 1.0, 1.25));
    let air = atmosphere(direction);
    let fade = smoothstep(look.fade_start, look.fade_end, length(position.xz));
    if fade == 0.0 {
        return mix(air, color, kept);
    }
    return mix(mix(air, color, kept), veiled(air, direction, 0.002, CLOUD_OCTAVES), fade);
}

fn sky(direction: vec3<f32>) -> Output {
    let pixel = length(fwidth(direction));
    var color = atmosphere(direction);
    if look.backdrop == OVERWORLD {
        // They fade towards the horizon, where terrain takes the colour of the bare air.
        let night = mix(starlight(direction, pixel), moon(direction), disc(direction, -look.to_sun, MOON_RADIUS, pixel));
        color += night * darkness() * smoothstep(0.0, 0.2, direction.y);
        color += look.sun * 9.0 * disc(direction, look.to_sun, SUN_RADIUS, pixel * 2.0) * smoothstep(-0.004, 0.004, direction.y);
    } else if look.backdrop == END {
        color += starlight(direction, pixel) * smoothstep(0.0, 0.2, abs(direction.y));
    }
    color = select(veiled(color, direction, pixel, CLOUD_OCTAVES), water_fog(look.eye_openness), look.is_under_water != 0u);
    return Output(vec4(for_target(tone_mapped(color)), 1.0));
}
