// Noise that repeats every 1,024 of its cells, so that coordinates can wrap without a seam.

fn hashed(cell: vec2<i32>) -> f32 {
    let wrapped = bitcast<vec2<u32>>(cell) & vec2(1023u);
    var hash = (wrapped.x + (wrapped.y << 10u)) * 0x9e3779b1u;
    hash = (hash ^ (hash >> 15u)) * 0x85ebca6bu;
    return f32((hash ^ (hash >> 13u)) & 0xffffu) / 65535.0;
}

// Value noise from 0 to 1, and then its gradient.
fn noise(point: vec2<f32>) -> vec3<f32> {
    let cell = vec2<i32>(floor(point));
    let within = fract(point);
    let weight = within * within * (3.0 - 2.0 * within);
    let first = hashed(cell);
    let along = vec2(hashed(cell + vec2(1, 0)), hashed(cell + vec2(0, 1))) - first;
    let twist = hashed(cell + vec2(1, 1)) - first - along.x - along.y;
    let gradient = 6.0 * within * (1.0 - within) * (along + twist * weight.yx);
    return vec3(first + dot(along, weight) + twist * weight.x * weight.y, gradient);
}

// Turns by 27° and shrinks by the root of 5, in whole numbers, so that the result still repeats.
const NEXT_OCTAVE = mat2x2(2.0, 1.0, -1.0, 2.0);
