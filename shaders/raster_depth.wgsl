// What a fragment writes where the rasteriser's depth is as precise as the buffer.

struct Output {
    @location(0) color: vec4<f32>,
}

fn output(color: vec4<f32>, position: vec3<f32>) -> Output {
    return Output(color);
}
