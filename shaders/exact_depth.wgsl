// What a fragment writes on OpenGL. wgpu uses no clip control there, so the rasteriser's depth passes
// through −1 to 1 and keeps 24 bits at best, however small it is: 0.08 of a block, 256 blocks away.
// This is the same value, so a host's geometry still meets ours, at the cost of the early depth test.

struct Output {
    @location(0) color: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

fn output(color: vec4<f32>, position: vec3<f32>) -> Output {
    let clip = view.to_clip * vec4(position, 1.0);
    return Output(color, clip.z / clip.w);
}
