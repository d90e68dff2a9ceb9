// Lights a surface by the sun or the moon, the sky and lamps.

// Leaves let light through, and face every way, so this share of theirs goes by no normal.
const FOLIAGE_SCATTER = 0.5;

// How bright a level of light looks, as in the plain look.
fn strength(level: f32) -> f32 {
    return level * level * (0.35 + 0.65 * level);
}

fn shade(surface: Surface) -> Output {
    let footprint = max(length(dpdx(surface.position)), length(dpdy(surface.position)));
    let ray = select(look.parallel_rays, normalize(surface.position), all(look.parallel_rays == vec3(0.0)));
    let normal = surface.normal;
    let facing = dot(normal, look.to_light);
    let openness = strength(surface.sky_light);

    // Stored sky light keeps the sun out of caves, wherever the shadow maps end.
    var sunlight = look.direct_light * smoothstep(0.0, 0.75, openness);
    if surface.is_foliage || facing > 0.0 {
        sunlight *= unshadowed(surface.position, select(-normal, normal, facing > 0.0));
    } else {
        sunlight = vec3(0.0);
    }
    let diffuse = mix(max(facing, 0.0), max(look.to_light.y, 0.45), FOLIAGE_SCATTER * f32(surface.is_foliage));
    // A side sees half of the sky and half of the ground, and is a little brighter towards the light.
    let side = dot(normal * normal, vec3(0.68, select(0.45, 1.0, normal.y > 0.0), 0.8));
    let sky_seen = look.sky_light * side * (1.0 + 0.2 * dot(normal.xz, look.to_light.xz));
    let daylight = look.ambient_light * side * (1.0 - openness) + sky_seen * openness;
    let direct = sunlight * diffuse;
    // Lamps add only what the day has not lit already.
    let lamps = max(look.block_light * mix(side, 1.0, 0.4) - daylight - direct, vec3(0.0)) * strength(surface.block_light);
    let light = (daylight + lamps) * surface.occlusion + direct * mix(surface.occlusion, 1.0, 0.5);

    // The bright texels of what emits are its source.
    let glow = surface.emission * (0.5 + 2.2 * luminance(surface.albedo));
    // By moonlight the eye sees less colour.
    let paleness = 0.45 * darkness() * openness * (1.0 - strength(surface.block_light)) * (1.0 - surface.emission);
    var color = vec4(mix(surface.albedo, vec3(luminance(surface.albedo)), paleness) * max(light, vec3(glow)), surface.alpha);
    if surface.is_water {
        color = water(surface, ray, light, sunlight, footprint);
    }
    return Output(vec4(for_target(tone_mapped(seen_through_air(color.rgb, surface.position, surface.sky_light))), color.a));
}
