// Water. Its bed is lit by its depth already, so a clear surface over that is darker where it is deep.

// Of the widest ripples, in blocks.
const RIPPLE_CELL = 4.0;
const RIPPLE_SLOPE = 0.045;
// How much of the bed it hides, seen from straight above.
const WATER_OPACITY = 0.66;
// Most of its colour. The rest is its sprite's, with the biome's tint.
const WATER_COLOR = vec3(0.0, 0.135, 0.18);
const HEAD_ON_REFLECTANCE = 0.02;

// The surface's slope, and the mean square of that which is finer than `footprint`, a pixel's width
// in blocks. That is left out, or it would shimmer, and widens the glint instead.
fn ripples(position: vec2<f32>, footprint: f32) -> vec3<f32> {
    var point = (look.ripple_origin + position) / RIPPLE_CELL;
    var turn = mat2x2(1.0, 0.0, 0.0, 1.0);
    var fineness = footprint / RIPPLE_CELL;
    var drift = vec2(0.25, 0.125) * look.clock;
    var sum = vec3(0.0);
    for (var octave = 0; octave < 4; octave++) {
        let kept = 1.0 - smoothstep(0.15, 0.5, fineness);
        sum += vec3(noise(point + drift).yz * turn * (RIPPLE_SLOPE * kept), 0.5 * RIPPLE_SLOPE * RIPPLE_SLOPE * (1.0 - kept));
        point = NEXT_OCTAVE * point;
        turn = NEXT_OCTAVE * turn * (1.0 / 2.236);
        fineness *= 2.236;
        drift *= -1.5;
    }
    return sum;
}

// What a ray meets that leaves the water at `position`: the sky, or in the mirror's plane the shore.
fn reflection(position: vec3<f32>, ray: vec3<f32>, slope: vec2<f32>, openness: f32) -> vec3<f32> {
    let sky_seen = veiled(atmosphere(ray), ray, 0.01, 3) * openness;
    let clip = look.to_mirror * vec4(position + vec3(slope.x, 0.0, slope.y) * (1.5 + 0.12 * length(position)), 1.0);
    let shore = textureSampleLevel(mirror, mirror_sampler, clip.xy / clip.w * vec2(0.5, -0.5) + 0.5, 0.0);
    let share = 1.0 - smoothstep(0.4, 1.0, abs(position.y - look.mirror_height));
    return sky_seen * (1.0 - shore.a * share) + shore.rgb * share;
}

// `light` is what falls on it, and `sunlight` the direct part before its angle counts.
fn water(surface: Surface, ray: vec3<f32>, light: vec3<f32>, sunlight: vec3<f32>, footprint: f32) -> vec4<f32> {
    let body = mix(surface.flat_albedo * 0.72, WATER_COLOR, 0.68) * mix(light, vec3(luminance(light)), 0.6);
    if surface.is_cut_face {
        return vec4(body, 1.0);
    }
    if abs(surface.normal.y) < 0.5 {
        return vec4(body * (luminance(surface.albedo) + 0.02) / (luminance(surface.flat_albedo) + 0.02), surface.alpha);
    }
    let ripple = ripples(surface.position.xz, footprint);
    let normal = normalize(vec3(-ripple.x, 1.0, -ripple.y));
    let cosine = abs(dot(ray, normal));
    if surface.normal.y < 0.0 {
        // From below, the sky shows only within Snell's window.
        return vec4(water_fog(surface.sky_light) * (1.0 + 6.0 * ripple.x), 1.0 - 0.8 * smoothstep(0.55, 0.75, cosine));
    }
    let fresnel = mix(HEAD_ON_REFLECTANCE, 0.9, pow(1.0 - min(cosine + 4.0 * ripple.z, 0.999), 5.0));
    let mirrored = reflect(ray, normal);
    let seen = reflection(surface.position, vec3(mirrored.x, abs(mirrored.y), mirrored.z), ripple.xy, surface.sky_light * surface.sky_light);

    // Beckmann's distribution of the slopes that are too fine to draw.
    let halfway = normalize(look.to_light - ray);
    let spread = 0.0008 + ripple.z;
    let facing = max(dot(halfway, normal), 1e-3);
    let facets = exp((1.0 - 1.0 / (facing * facing)) / spread) / spread;
    let glint = sunlight * facets * mix(HEAD_ON_REFLECTANCE, 1.0, pow(1.0 - min(dot(halfway, look.to_light), 0.999), 5.0)) * 0.1;

    // A slanted ray goes further through it.
    let opacity = mix(1.0, WATER_OPACITY, sqrt(cosine));
    let alpha = min(mix(opacity, 1.0, fresnel) + luminance(glint), 1.0);
    return vec4((body * opacity * (1.0 - fresnel) + seen * fresnel + glint) / alpha, alpha);
}
