// Draws an outline, whose lines the CPU has widened into ribbons.

struct OutlineFragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) @interpolate(flat, either) color: u32,
}

@vertex
fn outline_vertex(@location(0) position: vec3<f32>, @location(1) color: u32) -> OutlineFragment {
    return OutlineFragment(view.to_clip * vec4(position, 1.0), position, color);
}

// It glows, so that it has its own colour in any light.
@fragment
fn outline_fragment(in: OutlineFragment) -> Written {
    var surface: Surface;
    surface.position = in.position;
    surface.normal = face_normal(in.position);
    surface.albedo = linear_tint(in.color);
    surface.flat_albedo = surface.albedo;
    surface.alpha = f32(in.color >> 24u) / 255.0;
    surface.occlusion = 1.0;
    surface.emission = 1.0;
    surface.baked_light = vec3(1.0);
    surface.cell_width = 1.0;
    return written(shade(surface), in.position);
}
