// The debug views of `Overlay`. They borrow the light's varying, so ordinary pipelines carry nothing
// for them.

override SHOWS_QUADS = false;
override SHOWS_BYTES = false;
override SHOWS_LEVELS = false;

// The square root of a colour, as the light is.
fn heat(kibibytes: i32) -> vec3<f32> {
    let fourfolds = clamp(log2(max(f32(kibibytes), 1.0)) / 2.0, 0.0, 4.0);
    return 0.2 + 0.8 * saturate(vec3(fourfolds - 2.0, min(fourfolds, 4.0 - fourfolds), 2.0 - fourfolds));
}

// White, and then six hues in turn.
fn level_color(level: u32) -> vec3<f32> {
    var hues = array(vec3(1.0, 0.3, 0.3), vec3(1.0, 1.0, 0.3), vec3(0.3, 1.0, 0.3), vec3(0.3, 1.0, 1.0), vec3(0.3, 0.3, 1.0), vec3(1.0, 0.3, 1.0));
    return select(hues[(level + 5u) % 6u], vec3(1.0), level == 0u);
}

// `corner` is where the vertex lies along its quad's width and height.
fn overlaid_light(light: vec3<f32>, shade: f32, corner: vec2<u32>, kibibytes: i32, level: u32) -> vec3<f32> {
    if SHOWS_QUADS {
        return vec3(vec2<f32>(corner), shade);
    }
    if SHOWS_BYTES {
        return heat(kibibytes) * shade;
    }
    if SHOWS_LEVELS {
        return level_color(level) * shade;
    }
    return light * shade;
}

fn is_overlaid() -> bool {
    return SHOWS_QUADS || SHOWS_BYTES || SHOWS_LEVELS;
}

fn overlaid_albedo(albedo: vec3<f32>, light: vec3<f32>) -> vec3<f32> {
    if SHOWS_QUADS {
        let pixels_inside = min(light.xy, 1.0 - light.xy) / max(fwidth(light.xy), vec2(1e-6));
        let inside = saturate(min(pixels_inside.x, pixels_inside.y));
        return mix(albedo, vec3(0.6), 0.3) * light.z * (0.1 + 0.9 * inside * inside);
    }
    if SHOWS_BYTES || SHOWS_LEVELS {
        return light * light * (0.45 + dot(albedo, vec3(0.3)));
    }
    return albedo;
}
